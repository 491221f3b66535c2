"""How a seat in a play-out takes its turn."""

from functools import lru_cache

from arena.engine.boss.content import CLAN, HAND_LIMIT, WILD_TRAVEL
from arena.games.boss.bots.value.manners import Manner
from arena.games.boss.bots.value.packed import (
    ANY_RECRUIT,
    DISCARD,
    DRAW,
    EACH,
    EVERYONE,
    OPEN,
    RECRUIT,
    RECRUIT_SET,
    ROLL,
    Act,
    card_names,
    clans,
    pack_cards,
)
from arena.games.boss.bots.value.simulator import Simulator

_FULL_HAND_GAIN = 0.45  # of a whole draw
_KEEP_FIRST = {"boss": 5, "stop": 4, **dict.fromkeys(CLAN.values(), 3), WILD_TRAVEL: 2, "recruit": 2}
_OPEN, _ROLL, _DRAW = (OPEN,), (ROLL,), (DRAW,)


def take_turn(sim: Simulator, manner: Manner) -> Act:
    seat, rules = sim.active, sim.rules
    hand = sim.hands[seat]
    if sim.phase == "hand_limit":
        return recruit(sim, seat) if holds_recruit_set(sim, seat) else (DISCARD, spare_cards(hand))
    needs = rules.spaces[sim.marker][0]
    able = sim.boards[seat] | clans(hand)
    unseen = needs.shortfall[able | sum(sim.boards)]
    takings = (needs.number + 1 - needs.shortfall[able]) * 0.5**unseen
    if sim.phase == "turn" and takings < manner.good_space:
        return _ROLL
    if sim.idle >= min(3 * rules.seats, rules.options.max_idle_turns - 2):
        opens = unseen <= 1
    else:
        room = min(1, max(_FULL_HAND_GAIN, (HAND_LIMIT - sim.sizes[seat]) / (HAND_LIMIT / 2)))
        opens = takings >= max(1, manner.patience * room * rules.lateness(sim.placed, sim.turn))
    return _OPEN if opens else _ROLL if sim.phase == "turn" else _DRAW


@lru_cache(maxsize=1024)
def spare_cards(hand: int) -> int:
    """The cards to discard from a hand that is over the limit."""
    names = card_names(hand)
    worst_first = sorted(names, key=lambda name: _KEEP_FIRST.get(name, 1) - names.count(name) / 2)
    return pack_cards(worst_first[: len(names) - HAND_LIMIT])


def recruit(sim: Simulator, seat: int) -> Act:
    """A board that helps in this deal if there is one, and then the strongest rival's."""
    lacked = ~(sim.boards[seat] | clans(sim.hands[seat]))
    helpful = sim.needs.usable & ~sim.away if sim.boss >= 0 else 0
    if centre := EVERYONE - sum(sim.boards):
        return (
            RECRUIT,
            EACH[centre & lacked & helpful or centre & lacked or centre & helpful or centre][0],
            None,
        )
    helpful &= lacked
    *_, board, owner = max([
        (held & helpful > 0, held.bit_count(), sim.money[owner], EACH[held & helpful or held][-1], owner)
        for owner, held in enumerate(sim.boards)
        if held and owner != seat
    ])  # fmt: skip
    return RECRUIT, board, owner


def holds_recruit_set(sim: Simulator, seat: int) -> bool:
    """And has a board to spend it on."""
    return sim.hands[seat] & ANY_RECRUIT >= RECRUIT_SET and sim.boards[seat] != EVERYONE
