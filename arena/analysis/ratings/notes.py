"""What a reader must know before quoting a table. The terminal, the JSON and the report all say it."""

from collections.abc import Iterator

from arena.analysis.ratings.jackknife import MIN_BLOCKS
from arena.analysis.ratings.rated_table import Table
from arena.analysis.ratings.rows import Row
from arena.support.text import count
from engine.words import listed


def unit(table: Table) -> str:
    return "block" if table.key.kind == "blocks" else "seed"


def extent(table: Table) -> str:
    played = f"{count(table.finished, 'match', 'matches')} in {count(table.blocks, unit(table))}"
    played = played if table.key.kind == "blocks" else played.replace(" in ", " on ")
    return played + (f", {table.unfinished:,} unfinished" if table.unfinished else "")


def notes(table: Table) -> list[str]:
    return [*_about_the_design(table), *_about_players(table), *_about_failures(table)]


def _about_the_design(table: Table) -> Iterator[str]:
    key = table.key
    if table.groups and table.blocks < MIN_BLOCKS:
        yield f"Intervals and tiers need {MIN_BLOCKS} {unit(table)}s; until then the order may be luck."
    if key.kind == "loose":
        yield "Seats were not rotated, so a good seat counts as skill. `arena tournament` rotates them."
    if key.kind == "forks":
        yield "Forks share their parent's opening, so they show who did best from there on."
    if key.copies:
        yield "Some player held several seats. Its seats are averaged, and copies may favour each other."
    if table.incomplete_blocks:
        yield (
            f"Incomplete blocks: {table.incomplete_blocks:,} of {table.blocks:,}. "
            "Their finished matches count, so the seats are not quite balanced."
        )
    if len(groups := table.groups) > 1:
        yield (
            f"These {len(groups)} groups never met, so ratings compare only within a group. "
            f"Seating {listed([group[0].name for group in groups])} together would join them."
        )


def _about_players(table: Table) -> Iterator[str]:
    enough = table.blocks >= MIN_BLOCKS
    for extreme in ("unbeaten", "winless"):
        rows = [row for row in table.rows if row.extreme == extreme]
        if rows and enough:
            said = listed(
                [f"{row.name} is {extreme} in {count(row.rating.blocks, unit(table))}" for row in rows]
            )
            yield f"{said}: such a rating gives the order, not the size of the gap."
    if enough and (names := [row.name for row in table.rows if row.extreme == "one_sided"]):
        yield f"Against the rest, results went all one way for {listed(names)}: the gap has no known size."
    if enough and (names := [row.name for row in table.rows if _lacks_interval(row)]):
        yield f"No interval for {listed(names)}: under {MIN_BLOCKS} {unit(table)}s, or one result in all."
    if names := [label for who, label in table.labels.items() if who.mixed]:
        yield f"A seat that changed hands is credited to neither player, and is not rated: {listed(names)}."
    if names := sorted({who.name for who, label in table.labels.items() if label != who.name}):
        yield f"Players with other settings or versions share the name {listed(names)}; they are kept apart."


def _lacks_interval(row: Row) -> bool:
    return row.rated is not None and row.extreme is None and row.rating.low is None


def _about_failures(table: Table) -> Iterator[str]:
    if table.refit is None:
        return
    was = {row.name: row.rating.value for row in table.rows}
    for name, failures in table.refit.failures.items():
        instead = "" if was[name] is None else f", not {was[name]:.0f}"
        yield (
            f"{count(failures, 'match', 'matches')} stopped on {name}'s turn. Ranked last there, "
            f"it is rated {table.refit.ratings[name].value:.0f}{instead}."
        )
