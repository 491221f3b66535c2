"""A seat's legal moves. Entries are cached, since the same few come up again and again."""

from functools import lru_cache

from arena.engine.boss.bargaining import cheapest_agreed
from arena.engine.boss.content import HAND_LIMIT, lineups, usable
from arena.engine.boss.position import Deal, Position, StandingOffer
from arena.engine.menu import Menu, MenuEntry, between, either, entry, list_of, object_of, one_of, subset_of

_FIXED = {
    "turn": [entry("open_deal"), entry("roll")],
    "landed": [entry("open_deal"), entry("draw")],
    "reaction": [entry("play_stop"), entry("pass")],
}
_PASS, _PLAY_BOSS = entry("pass"), entry("play_boss")
_CLOSE, _INVITE, _ABANDON = entry("close"), entry("invite"), entry("abandon")


def menu_for(state: Position, seat: int) -> Menu:
    assert state.pending is not None
    if (decision := state.pending.kind) in _FIXED:
        return _FIXED[decision]
    deal, hand = state.deal, state.hands[seat]
    if deal is None:
        excess = len(hand) - HAND_LIMIT
        return [
            entry("discard", cards=list_of(one_of(sorted(set(hand))), excess, excess)),
            *_recruit(state, seat),
        ]
    attacks = [_travel(*target) for target in state.travel_targets(deal, seat)] + _recruit(state, seat)
    if decision == "boss":
        return [*_leading(state, deal), *attacks, _ABANDON]
    if "boss" in hand:
        attacks.append(_PLAY_BOSS)
    if decision == "last_call":
        return [*attacks, _PASS]
    menu = [_offer(_could_supply(state, deal, seat), deal.pot)]
    if deal.proposal and deal.proposal.amount_for(seat) is not None:
        number = one_of([deal.proposal.number])
        menu += [entry("accept", proposal=number), entry("reject", proposal=number)]
    return [*menu, *attacks, _PASS]


def _could_supply(state: Position, deal: Deal, seat: int) -> frozenset[str]:
    return state.supply(deal, seat).union(state.clans_in_hand(seat)).intersection(usable(deal.needs))


def _recruit(state: Position, seat: int) -> Menu:
    targets = state.recruit_targets(seat)
    return [entry("play_recruit", investor=one_of(targets))] if targets else []


def _leading(state: Position, deal: Deal) -> Menu:
    own = _could_supply(state, deal, deal.boss)
    if deal.rounds_left:
        others = {
            seat: StandingOffer(state.supply(deal, seat).intersection(usable(deal.needs)), 0)
            for seat in state.after(deal.boss)
        }
        everyone = own.union(*(other.investors for other in others.values()))
        possible = any(lineup <= everyone for lineup in lineups(deal.needs))
    else:
        others = {
            seat: StandingOffer(word.investors & state.supply(deal, seat), word.ask)
            for seat, word in deal.offers.items()
        }
        possible = cheapest_agreed(deal.needs, deal.pot, own, others) is not None
    menu = [_propose(own, tuple(sorted(others.items())), deal.pot)] if possible else []
    if deal.proposal and deal.proposal.agreed:
        menu.append(_CLOSE)
    return [*menu, _INVITE] if deal.rounds_left else menu


@lru_cache(maxsize=128)
def _travel(investor: str, seat: int, target: str) -> MenuEntry:
    return entry("play_travel", investor=one_of([investor]), seat=one_of([seat]), target=one_of([target]))


@lru_cache(maxsize=1024)
def _offer(investors: frozenset[str], pot: int) -> MenuEntry:
    return entry("offer", investors=subset_of(sorted(investors)), ask=between(0, pot))


@lru_cache(maxsize=256)
def _propose(own: frozenset[str], others: tuple[tuple[int, StandingOffer], ...], pot: int) -> MenuEntry:
    partners = either(
        object_of(seat=one_of([seat]), investors=subset_of(sorted(investors)), amount=between(least, pot))
        for seat, (investors, least) in others
    )
    return entry("propose", own=subset_of(sorted(own)), partners=list_of(partners, 0, len(others)))
