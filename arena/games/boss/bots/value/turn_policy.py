"""How a seat in a play-out takes its turn."""

from functools import lru_cache

from arena.games.boss.bots.turns import gain_of_drawing, worst_cards
from arena.games.boss.bots.value.manners import Manner
from arena.games.boss.bots.value.packed import (
    ANY_RECRUIT,
    EACH,
    EVERYONE,
    RECRUIT_SET,
    Act,
    card_names,
    clans,
    pack_cards,
    size,
)
from arena.games.boss.bots.value.simulator import Simulator


def take_turn(sim: Simulator, manner: Manner) -> Act:
    seat, rules = sim.active, sim.rules
    hand = sim.hands[seat]
    if sim.phase == "hand_limit":
        return recruit(sim, seat) if holds_recruit_set(sim, seat) else ("discard", spare_cards(hand))
    needs = rules.spaces[sim.marker][0]
    able = sim.boards[seat] | clans(hand)
    unseen = needs.shortfall[able | sum(sim.boards)]
    takings = (needs.number + 1 - needs.shortfall[able]) * 0.5**unseen
    if sim.phase == "turn" and takings < manner.good_space:
        return ("roll",)
    if sim.idle >= min(3 * rules.seats, rules.options.max_idle_turns - 2):
        opens = unseen <= 1
    else:
        room = gain_of_drawing(size(hand))
        opens = takings >= max(1, manner.patience * room * rules.lateness(sim.placed, sim.turn))
    return ("open_deal",) if opens else ("roll",) if sim.phase == "turn" else ("draw",)


@lru_cache(maxsize=1024)
def spare_cards(hand: int) -> int:
    return pack_cards(worst_cards(card_names(hand)))


def recruit(sim: Simulator, seat: int) -> Act:
    """A board that helps in this deal if there is one, and then the strongest rival's."""
    lacked = ~(sim.boards[seat] | clans(sim.hands[seat]))
    helpful = sim.needs.usable & ~sim.away if sim.boss >= 0 else 0
    if centre := EVERYONE - sum(sim.boards):
        wanted = centre & lacked & helpful or centre & lacked or centre & helpful or centre
        return "play_recruit", EACH[wanted][0], None
    helpful &= lacked
    *_, board, owner = max([
        (held & helpful > 0, held.bit_count(), sim.money[owner], EACH[held & helpful or held][-1], owner)
        for owner, held in enumerate(sim.boards)
        if held and owner != seat
    ])  # fmt: skip
    return "play_recruit", board, owner


def holds_recruit_set(sim: Simulator, seat: int) -> bool:
    """And has a board to spend it on."""
    return sim.hands[seat] & ANY_RECRUIT >= RECRUIT_SET and sim.boards[seat] != EVERYONE
