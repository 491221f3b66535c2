"""What a reader must know before quoting a table. The terminal, the JSON and the report all say it."""

from collections.abc import Iterator, Mapping

from arena.analysis.ratings.experiments import Experiment
from arena.analysis.ratings.jackknife import MIN_BLOCKS
from arena.analysis.ratings.rate import CENTRE
from arena.analysis.ratings.rated_table import RatedTable
from arena.engine.words import listed
from arena.program import PROGRAM
from arena.support.text import count


def extent(table: RatedTable) -> str:
    within = "in" if table.key.kind == "blocks" else "on"
    played = f"{count(table.finished, 'match', 'matches')} {within} {count(table.blocks, table.unit)}"
    return played + (f", {table.unfinished:,} unfinished" if table.unfinished else "")


def notes(table: RatedTable) -> list[str]:
    design = [*_about_versions(table), *_about_the_design(table), *_about_the_anchor(table)]
    return [*design, *_about_players(table), *_about_gaps(table), *_about_failures(table)]


def versions_in_words(served: Mapping[str, int]) -> str:
    return listed([f"{version} ({count(calls, 'call')})" for version, calls in served.items()])


def _about_versions(table: RatedTable) -> Iterator[str]:
    for row in table.rows:
        served, prompts = row.model_versions, row.prompt_versions
        if len(served) > 1 and row.group:
            yield (
                f"{row.name} was answered by {len(served)} model versions, rated here as one player: "
                f"{versions_in_words(served)}. --split-versions rates them apart."
            )
        if prompts and row.group:
            sets = [f"{key[:6]} ({count(len(ids), 'match', 'matches')})" for key, ids in prompts.items()]
            yield (
                f"{row.name} went on after an upgrade, so it is rated as one player under the prompts "
                f"{listed(sets)}. `prompt_versions` in --json names the matches."
            )


def _about_the_anchor(table: RatedTable) -> Iterator[str]:
    if table.pinned:
        yield f"{table.pinned} is pinned at {CENTRE:.0f}, so each interval is that of the gap to it."
    elif table.anchor and table.groups:
        yield f"{table.anchor} is not rated here, so these ratings centre on their own mean."


def _about_gaps(table: RatedTable) -> Iterator[str]:
    if any((gap.estimate.low or 0) > 0 and not gap.told_apart for gap in table.neighbours):
        yield (
            "A gap can stay above zero in its own interval and still not be told apart: among "
            f"{len(table.gaps)} pairs, one such gap often comes by luck. The tiers allow for that."
        )


def _about_the_design(table: RatedTable) -> Iterator[str]:
    key = table.key
    if table.groups and table.blocks < MIN_BLOCKS:
        yield f"Intervals and tiers need {MIN_BLOCKS} {table.unit}s; until then the order may be luck."
    if key.kind == "loose":
        yield f"Seats were not rotated, so a good seat counts as skill. `{PROGRAM} tournament` rotates them."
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


def _about_players(table: RatedTable) -> Iterator[str]:
    enough = table.blocks >= MIN_BLOCKS
    for extreme in ("unbeaten", "winless"):
        rows = [row for row in table.rows if row.extreme == extreme]
        if rows and enough:
            said = listed(
                [f"{row.name} is {extreme} in {count(row.rating.blocks, table.unit)}" for row in rows]
            )
            yield f"{said}: such a rating gives the order, not the size of the gap."
    if enough and (names := [row.name for row in table.rows if row.extreme == "one_sided"]):
        yield f"Against the rest, results went all one way for {listed(names)}: the gap has no known size."
    estimated = [row for row in table.rows if row.group and not row.pinned and row.extreme is None]
    if enough and (names := [row.name for row in estimated if row.rating.low is None]):
        yield f"No interval for {listed(names)}: under {MIN_BLOCKS} {table.unit}s, or one result in all."
    if names := [label for who, label in table.labels.items() if who.mixed]:
        yield f"A seat that changed hands in a match counts for nobody, and is not rated: {listed(names)}."
    for names in table.aliases():
        yield f"{listed(names)} are the same player with the same settings. --merge-names rates them as one."
    if names := [f"{row.name} ({row.hints:,})" for row in table.rows if row.hints]:
        yield f"These players took hints from a bot, so the play is not all their own: {listed(names)}."
    if names := sorted({who.name for who, label in table.labels.items() if label != who.name}):
        yield f"Different players, settings or versions share the name {listed(names)}; they are kept apart."


def _about_failures(table: RatedTable) -> Iterator[str]:
    for row in table.rows:
        if row.forfeits:
            played = count(row.matches, "match", "matches")
            yield f"{row.name} forfeited {row.forfeits:,} of its {played}. A forfeit counts as last place."
    if table.refit is None:
        return
    was = {row.name: row.rating.value for row in table.rows}
    for name, failures in table.refit.failures.items():
        instead = "" if was[name] is None else f", not {was[name]:.0f}"
        yield (
            f"{count(failures, 'match', 'matches')} stopped on {name}'s turn. Ranked last there, "
            f"it is rated {table.refit.ratings[name].value:.0f}{instead}."
        )


def experiment_notes(experiment: Experiment) -> list[str]:
    return [
        f"A difference may come from a change of model: {name} was answered by {versions_in_words(served)}."
        for name, served in experiment.changed_versions.items()
    ]
