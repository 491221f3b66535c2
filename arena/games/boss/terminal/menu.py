"""The moves of I'm the Boss! as a menu, and the questions that build an offer or a proposal."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product

from arena.engine.boss.bargaining import cheapest_agreed
from arena.engine.boss.content import HAND_LIMIT, lineups
from arena.engine.boss.sampling import live_offers
from arena.engine.boss.view import BossView, DealView
from arena.engine.menu import MenuEntry, listed_values
from arena.engine.words import listed
from arena.games.boss.review import BUTTONS, PASSES, REVIEW
from arena.games.boss.seen import payouts
from arena.terminal.dialog import Dialog
from arena.terminal.screen import Choice, PlainMove

_EXPLAINED = {
    "open_deal": " here, as its boss",
    "roll": " and move on",
    "close": ": going once, going twice…",
    "invite": " again (costs a round)",
    "play_boss": " with a boss card",
}


def choices(view: BossView, names: Sequence[str]) -> list[Choice]:
    found: list[Choice] = []
    for item in view["menu"]:
        kind = item["type"]
        if kind in BUTTONS:
            found.append(Choice(BUTTONS[kind] + _EXPLAINED.get(kind, ""), {"type": kind}))
        elif kind == "pass":
            found.append(Choice(PASSES[view["decision"] or "table"], {"type": kind}))
        elif kind == "discard":
            found.append(
                Choice(f"Discard down to {HAND_LIMIT} cards…", partial(_discard, view["hand"] or []))
            )
        elif kind in ("play_recruit", "play_travel"):
            for values in product(*(allowed["enum"] for allowed in item["fields"].values())):
                move = {"type": kind, **dict(zip(item["fields"], values, strict=True))}
                found.append(Choice(REVIEW.move(move, view["seat"] or 0, (), names), move))
        elif view["deal"]:
            found += _bargaining(view["deal"], view["seat"] or 0, names, item)
    return found


def _bargaining(deal: DealView, seat: int, names: Sequence[str], item: MenuEntry) -> Iterator[Choice]:
    if item["type"] == "offer":
        yield Choice(
            "Make an offer…", partial(_offer, deal, seat, listed_values(item["fields"]["investors"]))
        )
    elif item["type"] == "propose":
        own = frozenset(listed_values(item["fields"]["own"]))
        if agreed := cheapest_agreed(deal["needs"], deal["pot"], own, live_offers(deal)):
            paid = [f"{names[partner.seat]} ${partner.amount}M" for partner in agreed.partners]
            keeps = deal["pot"] - sum(partner.amount for partner in agreed.partners)
            how = f"Meet the best offers: pay {listed(paid)}" if paid else "Do the deal alone"
            laying = _clans(deal, seat, agreed.own)
            yield Choice(f"{how}{laying}, and keep ${keeps}M", agreed.model_dump())
        yield Choice("Propose a split…", partial(_propose, deal, names, own))
    elif proposal := deal["proposal"]:
        label = f"{item['type'].title()} ${payouts(proposal, deal['boss'])[seat]}M"
        yield Choice(label, {"type": item["type"], "proposal": proposal["number"]})


def _clans(deal: DealView, seat: int, investors: Sequence[str]) -> str:
    needed = [investor for investor in investors if investor not in deal["supply"][seat]]
    return f" (lays your clan {listed(needed)})" if needed else ""


async def _discard(hand: Sequence[str], dialog: Dialog) -> PlainMove:
    kept, cards = sorted(hand), []
    while len(kept) > HAND_LIMIT:
        options = [
            (f"{card.replace('_', ' ')} (you hold {kept.count(card)})", card) for card in dict.fromkeys(kept)
        ]
        cards.append(await dialog.choose(f"Discard which? {len(kept) - HAND_LIMIT} to go", options))
        kept.remove(cards[-1])
    return {"type": "discard", "cards": cards}


def _only_enter(entry: str) -> None:
    if entry:
        raise ValueError(entry)


async def _offer(deal: DealView, seat: int, able: Sequence[str], dialog: Dialog) -> PlainMove:
    options = [(investor + _clans(deal, seat, [investor]), investor) for investor in able]
    investors = await dialog.choose_some("Offer which investors?", options)
    what = listed(investors) or "keeping the peace"
    ask = await dialog.number(f"Millions for {what}", 0, deal["pot"])
    return {"type": "offer", "investors": investors, "ask": ask}


async def _propose(deal: DealView, names: Sequence[str], own: frozenset[str], dialog: Dialog) -> PlainMove:
    boss, offers = deal["boss"], live_offers(deal)
    able = {seat: frozenset(supply) for seat, supply in enumerate(deal["supply"])}
    if not deal["rounds_left"]:
        able = {seat: word.investors for seat, word in offers.items()}
    team = await _pick_team(deal, names, {**able, boss: own}, dialog)
    idle = [(names[seat], seat) for seat in able if seat != boss and seat not in team]
    team |= {seat: [] for seat in await dialog.choose_some("Pay anyone else to keep the peace?", idle)}
    mine, left, partners = team.pop(boss, []), deal["pot"], []
    for seat, investors in sorted(team.items()):
        asked = offers[seat].ask if seat in offers and offers[seat].ask <= left else None
        question = f"You have ${left}M. Millions to {names[seat]} for {listed(investors) or 'peace'}"
        amount = await dialog.number(question, 0, left, asked)
        left -= amount
        partners.append({"seat": seat, "investors": investors, "amount": amount})
    await dialog.ask(
        f"You keep ${left}M. Enter to propose it, b to go back", _only_enter, "Press Enter, or type b."
    )
    return {"type": "propose", "own": mine, "partners": partners}


async def _pick_team(
    deal: DealView, names: Sequence[str], able: Mapping[int, frozenset[str]], dialog: Dialog
) -> dict[int, list[str]]:
    """Who supplies what. Only choices that can complete the deal are offered."""

    def supplier(seat: int, investor: str) -> str:
        return "You" + _clans(deal, seat, [investor]) if seat == deal["boss"] else names[seat]

    everyone = frozenset[str]().union(*able.values())
    possible = [sorted(lineup) for lineup in lineups(deal["needs"]) if lineup <= everyone]
    team: dict[int, list[str]] = {}
    for investor in await dialog.choose(
        "Which investors?", [(listed(lineup), lineup) for lineup in possible]
    ):
        options = [(supplier(seat, investor), seat) for seat in sorted(able) if investor in able[seat]]
        team.setdefault(await dialog.choose(f"Who supplies {investor}?", options), []).append(investor)
    return team
