"""Drawing the table of I'm the Boss!."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from arena.engine.boss.view import BossView, DealView
from arena.engine.words import listed
from arena.games.boss.story import attack_in_words, cards_in_words
from arena.support.text import count


def draw(view: BossView, names: Sequence[str]) -> RenderableType:
    deal, tiles = view["deal"], view["content"]["tiles"]
    parts: list[RenderableType] = [*(_deal(deal, names) if deal else _road_ahead(view)), _seats(view, names)]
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


def _road_ahead(view: BossView) -> Iterator[RenderableType]:
    """The marker's space, and before a roll the six that the die can reach."""
    spaces, price = view["content"]["spaces"], view["content"]["tiles"][len(view["covered"])]["price"]
    ring = [(view["marker"] + offset) % len(spaces) for offset in range(len(spaces))]
    open_spaces = [index for index in ring if index not in view["covered"]]
    table = Table("", Column("Space", justify="right"), "Needs", Column("Pot", justify="right"), box=None)
    for die in range(7 if view["decision"] == "turn" else 1):
        index = open_spaces[die % len(open_spaces)]
        cells = (
            f"roll {die}" if die else "▶ here",
            index,
            spaces[index]["needs"],
            f"${spaces[index]['shares'] * price}M",
        )
        table.add_row(*map(str, cells), style="dim" if die else "bold")
    yield table


def _deal(deal: DealView, names: Sequence[str]) -> Iterator[RenderableType]:
    yield Text.assemble(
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
    for word in deal["offers"]:
        if word["seat"] == seat:
            left = [investor for investor in word["investors"] if investor in deal["supply"][seat]]
            return f"{''.join(left) or 'peace'} for ${word['ask']}M"
    return ""


def _part(deal: DealView, seat: int) -> str:
    proposal = deal["proposal"]
    if proposal is None:
        return ""
    if seat == deal["boss"]:
        return f"keeps ${proposal['keeps']}M" + (
            f", brings {''.join(proposal['own'])}" if proposal["own"] else ""
        )
    for partner in proposal["partners"]:
        if partner["seat"] == seat:
            agreed = " ✓" if seat in proposal["accepted"] else ""
            return f"${partner['amount']}M for {''.join(partner['investors']) or 'peace'}{agreed}"
    return "left out"
