"""Drawing the table of I'm the Boss!."""

from collections.abc import Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from arena.engine.boss.sampling import live_offers
from arena.engine.boss.view import BossView, DealView
from arena.engine.words import listed
from arena.games.boss.seen import deal_on, part_in, spaces_ahead
from arena.games.boss.story import attack_in_words, cards_in_words
from arena.support.text import count


def draw(view: BossView, names: Sequence[str]) -> RenderableType:
    deal, tiles = view["deal"], view["content"]["tiles"]
    parts: list[RenderableType] = [_deal(deal, names) if deal else _road_ahead(view), _seats(view, names)]
    if view["centre"]:
        parts.append(Text(f"Boards in the centre: {listed(view['centre'])}", "dim"))
    parts.append(Text.assemble(("Your hand: ", "bold"), cards_in_words(view["hand"] or [])))
    if attack := view["attack"]:
        parts.append(Text(f"{names[attack['seat']]} plays {attack_in_words(attack, names)}.", "bold red"))
    elif view["decision"] == "last_call":
        parts.append(Text("Going once, going twice…", "bold yellow"))
    placed = len(view["covered"])
    most = min(len(tiles), view["options"]["deals"])
    title = f"Tile {placed + 1} of {most}: ${tiles[placed]['price']}M a share"
    return Panel(Group(*parts), title=Text(title), title_align="left", border_style="blue", expand=False)


def _road_ahead(view: BossView) -> Table:
    """The marker's space, and before a roll the six that the die can reach."""
    reached = (spaces_ahead(view) * 6)[:6] if view["decision"] == "turn" else []
    table = Table("", Column("Space", justify="right"), "Needs", Column("Pot", justify="right"), box=None)
    for die, space in enumerate([view["marker"], *reached]):
        needs, pot = deal_on(view, space)
        how = f"roll {die}" if die else "▶ here"
        table.add_row(how, str(space), needs, f"${pot}M", style="dim" if die else "bold")
    return table


def _deal(deal: DealView, names: Sequence[str]) -> Text:
    return Text.assemble(
        (f"Deal: ${deal['pot']}M for {deal['needs']}", "bold"),
        f"   {names[deal['boss']]} is boss, with {count(deal['rounds_left'], 'more round')}",
    )


def _seats(view: BossView, names: Sequence[str]) -> Table:
    deal = view["deal"]
    table = Table(Column("Player", overflow="fold"), box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("Money", justify="right")
    table.add_column("Cards", justify="right")
    table.add_column("Investors")
    if deal:
        table.add_column("Offer")
        table.add_column(f"Proposal {deal['proposal']['number']}" if deal["proposal"] else "")
    for seat, name in enumerate(names):
        held = [
            f"{board} (away)" if deal and board in deal["away"] else board for board in view["boards"][seat]
        ]
        held += [f"clan {investor}" for investor in deal["laid"][seat]] if deal else []
        mine = seat == view["seat"]
        cells = [
            name + " ← you" * mine,
            f"${view['money'][seat]}M",
            str(view["hand_sizes"][seat]),
            ", ".join(held),
        ]
        cells += [_offer(deal, seat), _part(deal, seat)] if deal else []
        table.add_row(*map(Text, cells), style="bold" if mine else "")
    return table


def _offer(deal: DealView, seat: int) -> str:
    word = live_offers(deal).get(seat)
    return f"{''.join(sorted(word.investors)) or 'peace'} for ${word.ask}M" if word else ""


def _part(deal: DealView, seat: int) -> str:
    proposal = deal["proposal"]
    if proposal is None:
        return ""
    if seat == deal["boss"]:
        return f"keeps ${proposal['keeps']}M" + (
            f", brings {''.join(proposal['own'])}" if proposal["own"] else ""
        )
    if part := part_in(proposal, seat):
        agreed = " ✓" if seat in proposal["accepted"] else ""
        return f"${part['amount']}M for {''.join(part['investors']) or 'peace'}{agreed}"
    return "left out"
