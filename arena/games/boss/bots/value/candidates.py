"""The moves that are worth trying at a decision."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from arena.engine.boss.content import HAND_LIMIT
from arena.games.boss.bots.value.deal_policy import Policy, shown, travels
from arena.games.boss.bots.value.lead_policy import plans_of
from arena.games.boss.bots.value.manners import OWN
from arena.games.boss.bots.value.packed import ANY_BOSS, CARD, EACH, Act, card_names, clans, pack_cards
from arena.games.boss.bots.value.simulator import Simulator
from arena.games.boss.bots.value.turn_policy import holds_recruit_set, recruit, spare_cards
from arena.games.boss.bots.value.worlds import BossWorlds

_ASKS = (0.6, 0.85, 1.05, 1.25, 1.6)  # in shares for each investor
_BIDS = (0.55, 0.9, 1.2)
_MOST_TRAVELS = 3


def candidates(worlds: BossWorlds) -> list[Act | None]:
    """What the reference would do without looking ahead comes first. None is a pass."""
    sim, seat = worlds.start, worlds.seat
    policy = Policy(sim, [worlds.own] * sim.rules.seats)
    found = [policy.answer(sim, seat)]
    for act in chain(_others(sim, seat, policy), _peace_offerings(worlds, policy)):
        if act not in found:
            found.append(act)
    return found


def _others(sim: Simulator, seat: int, policy: Policy) -> Iterator[Act | None]:
    if sim.phase in ("turn", "landed"):
        yield from (("open_deal",), ("roll" if sim.phase == "turn" else "draw",))
    elif sim.phase == "reaction":
        yield from (("play_stop",), None)
    elif sim.phase == "hand_limit":
        yield from _recruits(sim, seat)
        yield from _discards(sim.hands[seat])
    elif sim.phase == "boss":
        yield from _as_boss(sim, policy)
    else:
        yield None
        if sim.phase == "table":
            yield from _as_partner(sim, seat)
        yield from _recruits(sim, seat)
        # The other attacks do most once the boss has shown its hand and counts on the deal.
        if sim.phase == "last_call":
            if sim.hands[seat] & ANY_BOSS:
                yield ("play_boss",)
            yield from travels(sim, seat)[:_MOST_TRAVELS]


def _recruits(sim: Simulator, seat: int) -> Iterator[Act]:
    """The policy's board, and one from each other owner."""
    if holds_recruit_set(sim, seat):
        first = recruit(sim, seat)
        yield first
        lacked = ~clans(sim.hands[seat]) & (sim.needs.usable if sim.boss >= 0 else -1)
        for owner, boards in enumerate(sim.boards):
            if owner != first[2] and boards & sim.recruitable(seat):
                yield "play_recruit", EACH[boards & lacked or boards][0], owner


def _discards(hand: int) -> Iterator[Act]:
    yield "discard", spare_cards(hand)
    names = card_names(hand)
    for spare in ("travel", "recruit"):
        order = sorted(
            names, key=lambda name: (not name.startswith(spare), CARD[name] >= CARD["boss"], name < "d")
        )
        yield "discard", pack_cards(order[: len(names) - HAND_LIMIT])


def _as_partner(sim: Simulator, seat: int) -> Iterator[Act]:
    supply, least = sim.supply[seat], 0
    if sim.parts and seat in sim.parts:
        if not sim.waiting >> seat & 1:
            return
        yield ("accept",)
        lots, least = [sim.parts[seat][0]], sim.parts[seat][1] + 1
    else:
        able, boss = supply | clans(sim.hands[seat]), sim.supply[sim.boss]
        lots = [sim.needs.wanted(boss, each, each & ~shown(sim, seat)) for each in (able, supply)]
    for investors, rates in zip(lots, (_ASKS, _ASKS[1::2]), strict=False):
        for rate in rates if investors else ():
            ask = min(sim.pot, int(rate * sim.share * investors.bit_count() + 0.5))
            if ask >= least:
                yield "offer", investors, ask, investors & ~supply
    if sim.parts is None and lots[0]:
        yield from _undercuts(sim, seat, lots[0])


def _undercuts(sim: Simulator, seat: int, investors: int) -> Iterator[Act]:
    """Just below each offer that these investors could replace."""
    for rival, (theirs, ask) in sim.offers.items():
        if rival != seat and theirs and ask > 1 and not sim.needs.shortfall[shown(sim, rival) | investors]:
            yield "offer", investors, ask - 1, investors & ~sim.supply[seat]


def _as_boss(sim: Simulator, policy: Policy) -> Iterator[Act]:
    boss = sim.boss
    if sim.parts is not None and not sim.waiting:
        yield ("close",)
        return
    able, thrifty = sim.supply[boss] | clans(sim.hands[boss]), policy.able(sim, boss)
    # Meeting every ask, with and without its spare clan cards; then bidding.
    for own, most in ((able, 2), (thrifty, 1)):
        yield from [plan[3] for plan in plans_of(sim, OWN, own, 1, sim.pot) if plan[2]][:most]
    for rate in _BIDS:
        yield from [plan[3] for plan in plans_of(sim, OWN, able, rate, 0)[:1]]
    yield from _recruits(sim, boss)
    if not sim.rounds_left:
        yield ("abandon",)


def _peace_offerings(worlds: BossWorlds, policy: Policy) -> Iterator[Act]:
    """As boss: proposals that meet each threat, and all of them."""
    sim = worlds.start
    demands = worlds.heard.demands if sim.phase == "boss" else ()
    for met in [*[(each,) for each in demands], demands] if demands else ():
        plans = plans_of(sim, replace(OWN, owes=met), policy.able(sim, sim.boss), OWN.last_bid, OWN.ceiling)
        yield from [plan[3] for plan in plans[:1]]
