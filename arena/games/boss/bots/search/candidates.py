"""The few moves that are worth trying at a decision."""

from collections.abc import Iterator

from arena.engine.boss import moves
from arena.engine.boss.view import BossView
from arena.games.boss.bots import cards, leading, partner, turns
from arena.games.boss.bots.lineups import wanted_from, with_clans
from arena.games.boss.bots.open_deal import Choice, SeenDeal
from arena.games.boss.bots.policy import choose
from arena.games.boss.bots.style import Style

_ASKS = (0.7, 1.0, 1.25)  # in shares for each investor
_BIDS = (0.6, 0.9, 1.15)
_MOST_TRAVELS = 3


def candidates(view: BossView, style: Style) -> list[Choice]:
    """The move that `style` would make comes first."""
    found = [choose(view, style)]
    for choice in _others(view, style):
        if all(choice[0] != move for move, _ in found):
            found.append(choice)
    return found


def _others(view: BossView, style: Style) -> Iterator[Choice]:
    decision, deal = view["decision"], view["deal"]
    if decision in ("turn", "landed"):
        yield turns.OPEN_DEAL, "open"
        yield (turns.ROLL if decision == "turn" else turns.DRAW), ""
    elif decision == "reaction":
        yield cards.PLAY_STOP, "stop"
        yield cards.PASS, ""
    elif deal:
        table = SeenDeal(view, deal, style)
        if decision == "boss":
            yield from _as_boss(table)
        else:
            yield cards.PASS, ""
            yield from _attacks(table)
        if decision == "table":
            yield from _as_partner(table)


def _attacks(table: SeenDeal) -> Iterator[Choice]:
    if choice := cards.recruit(table.view):
        yield choice
    # The other attacks do most once the boss has shown its hand and counts on the deal.
    if table.proposal and table.view["decision"] == "last_call":
        if "boss" in table.hand:
            yield cards.PLAY_BOSS, "take_over"
        for investor, seat in list(cards.within_reach(table, table.proposal))[:_MOST_TRAVELS]:
            yield cards.travel_against(table, investor, seat), "travel"


def _as_partner(table: SeenDeal) -> Iterator[Choice]:
    if table.has_accepted():
        return
    if table.proposal and table.part:
        yield moves.Accept(proposal=table.proposal["number"]), "accept"
        investors, topic = tuple(table.part["investors"]), "counter"
    else:
        supply = table.deal["supply"]
        shown = frozenset(supply[table.seat])
        boss = frozenset(supply[table.boss])
        investors = wanted_from(table.deal["needs"], boss, with_clans(shown, table.hand), shown)
        topic = "offer"
    for rate in _ASKS if investors else ():
        ask = min(table.pot, int(rate * table.share * len(investors) + 0.5))
        if table.part is None or ask > table.part["amount"]:
            yield partner.offer_move(investors, ask), topic


def _as_boss(table: SeenDeal) -> Iterator[Choice]:
    proposal = table.proposal
    agreed = proposal is not None and len(proposal["accepted"]) == len(proposal["partners"])
    if agreed:
        yield leading.CLOSE, "close"
    elif choice := cards.recruit(table.view):
        yield choice
    for rate in () if agreed else _BIDS:
        for plan in sorted(leading.plans(table, rate), key=lambda plan: plan.burden)[:1]:
            yield plan.move(), leading.topic_of(table, plan)
    if not agreed and not table.deal["rounds_left"]:
        yield leading.ABANDON, "abandon"
