from random import Random

import numpy as np

from arena.agents.agent import Observation
from arena.games.boss.bots.value.manners import RIVALS
from arena.games.boss.bots.value.packed import CARD, card_names, count
from arena.games.boss.bots.value.position import Rules
from arena.games.boss.bots.value.reference import BossReference
from arena.games.boss.bots.value.rivals import manner_odds
from arena.games.boss.bots.value.worlds import Worlds
from tests.support.boss_table import OPEN, Table, offer, opened


def worlds_of(table, seat, number=40):
    worlds = Worlds(Rules(table.state.setup), Observation(table.state.view(seat), table.seen(seat), "", 0))
    return [worlds.invent(Random(seed))[0] for seed in range(number)]


def test_a_world_has_every_card_once_and_hands_of_the_right_size():
    table = Table(hands={0: ["boss"], 1: ["stop"] * 4, 3: ["recruit"] * 12})
    for sim in worlds_of(table, 0):
        hands = [card_names(hand) for hand in sim.hands]
        assert (hands[0], list(map(len, hands))) == (["boss"], [1, 4, 0, 12])
        assert sum(sim.hands) + sum(sim.deck) == sum(CARD[name] for name in table.state.content.deck)


def test_a_clan_card_that_went_back_to_a_hand_is_remembered():
    table = opened(hands={2: ["clan_E", "stop"]}).steps({2: offer("E", 2)}, {"type": "abandon"})
    assert all(count(sim.hands[2], CARD["clan_E"]) for sim in worlds_of(table, 1))


def test_a_refilled_deck_holds_only_what_was_discarded():
    table = Table(hands={0: ["recruit"] * 12, 1: ["boss"] * 2})
    table.steps({"type": "roll"}, {"type": "draw"}, {"type": "discard", "cards": ["recruit"] * 3})
    table.events.append(({"type": "deck_refilled", "count": 3}, None))
    state = table.state
    state.hands[1:], state.discards, state.deck = [state.hands[1], [], []], state.deck, state.discards
    assert {card for sim in worlds_of(table, 0) for card in sim.deck} == {CARD["recruit"]}


def test_a_seat_that_asks_much_is_expected_to_go_on_asking_much():
    table = Table(tiles_placed=9).steps(OPEN, {1: offer("E", 10), 2: offer("", 0)})
    expected = manner_odds(4, table.seen(0)) @ np.array([manner.first_ask for manner in RIVALS])
    assert expected[1] > expected[2] + 0.2
    assert expected[2] == expected[3]


def test_the_value_sees_hoarded_cards_and_boards():
    def placing(**keywords):
        state = Table(tiles_placed=5, **keywords).state
        return BossReference(state.setup).value(state).placing[2]

    hands = {seat: ["recruit", "stop", "recruit", "clan_B"] for seat in range(4)}
    plain = placing(hands=hands)
    assert placing(hands={**hands, 2: [*hands[2], "boss"]}) > plain + 2
    assert placing(hands=hands, boards=("A", "E", "CF", "D")) > plain + 2
