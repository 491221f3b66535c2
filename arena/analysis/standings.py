"""Standings: every table that some matches make up, with what was unfinished or left out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NotRequired, TypedDict

from arena.analysis.loading import LeftOut
from arena.analysis.pooling import Pooling
from arena.analysis.ratings import wording
from arena.analysis.ratings.experiments import Experiment, experiments
from arena.analysis.ratings.notes import experiment_notes, notes
from arena.analysis.ratings.rated_table import RatedTable, TableScores
from arena.analysis.ratings.rows import PlayerScores, Standing, plain_rows
from arena.analysis.ratings.titles import title
from arena.analysis.summary import Summary, TableKey, rated_labels
from arena.engine.errors import InputError
from arena.engine.validation import fold, unknown
from arena.engine.words import listed
from arena.support.text import one_line

_KIND_ORDER = ("blocks", "loose", "forks")
LISTED = 5  # unfinished matches, for each reason


class MatchCounts(TypedDict):
    finished: int
    unfinished: int


class Scores(TypedDict):
    """What `arena score --json` prints. docs/json.md says what each field holds."""

    matches: MatchCounts
    games: dict[str, list[PlayerScores]]
    tables: list[TableScores]
    experiments: list[dict[str, Any]]
    unfinished: list[dict[str, Any]]
    damaged: list[dict[str, str]]
    left_out: dict[str, int]
    deleted: dict[str, float]
    merged: dict[str, list[str]]
    unmeasured: NotRequired[list[str]]


@dataclass(frozen=True)
class Standings:
    tables: list[RatedTable]
    games: dict[str, list[Standing]]  # a game's one table; if it has several, their totals with no ratings
    experiments: list[Experiment]
    unfinished: list[Summary]
    left_out: LeftOut
    merged: dict[str, list[str]]  # the other names that each name stands for

    @property
    def finished(self) -> int:
        return sum(table.finished for table in self.tables)

    def remarks(self, each: int = LISTED) -> list[str]:
        """A line for each thing that is left out or merged, and for so many unfinished ones of a kind."""
        lines = [f"Unfinished: {line}" for line in wording.unfinished_lines(self.unfinished, each)]
        lines += wording.left_out_lines(self.left_out)
        for name, others in self.merged.items():
            lines.append(f"Rated as one player under the name {name}: {listed([name, *others])}.")
        return list(map(one_line, lines))

    def as_json(self) -> Scores:
        return {
            "matches": {"finished": self.finished, "unfinished": len(self.unfinished)},
            "games": {game: [row.as_json() for row in rows] for game, rows in self.games.items()},
            "tables": [{**table.as_json(), "notes": notes(table)} for table in self.tables],
            "experiments": [{**each.as_json(), "notes": experiment_notes(each)} for each in self.experiments],
            "unfinished": [_unfinished_json(match) for match in self.unfinished],
            "damaged": [{"path": str(path), "problem": problem} for path, problem in self.left_out.damaged],
            "left_out": {"copies": self.left_out.copies, "forks": self.left_out.forks},
            "deleted": {"replayed": self.left_out.replayed, "cost": self.left_out.lost},
            "merged": self.merged,
        }


def standings(
    summaries: Iterable[Summary],
    planned: Iterable[Summary] = (),
    left_out: LeftOut | None = None,
    pooling: Pooling | None = None,
) -> Standings:
    """Rate these matches. Any match in `planned` that has no summary counts as unfinished.

    `pooling` must already have been applied to `summaries`.
    """
    left_out, pooling = left_out or LeftOut(), pooling or Pooling()
    matches = list(summaries)
    left_out.replayed = sum(match.replayed for match in matches)
    matches += _not_begun(map(pooling.apply, planned), matches, left_out)
    anchor = _anchor(pooling, matches)
    by_table: dict[TableKey, list[Summary]] = defaultdict(list)
    for match in matches:
        by_table[match.table].append(match)
    baselines = {match.table for match in matches if match.baseline}
    keys = sorted(
        by_table, key=lambda key: (key.game, _KIND_ORDER.index(key.kind), key not in baselines, key)
    )
    tables = [RatedTable(key, title(key, keys), by_table[key], anchor) for key in keys]
    return Standings(
        tables=tables,
        games={game: _game_rows(game, tables, matches) for game in dict.fromkeys(key.game for key in keys)},
        experiments=experiments(matches),
        unfinished=sorted((match for match in matches if not match.finished), key=_listing_order),
        left_out=left_out,
        merged={name: list(others) for name, others in pooling.merged.items()},
    )


def _anchor(pooling: Pooling, matches: Sequence[Summary]) -> str | None:
    """The label of the player that the user named."""
    if pooling.anchor is None:
        return None
    labels = rated_labels(who for match in matches for who in match.players).values()
    known = {other: name for name, others in pooling.merged.items() for other in others}
    known |= {label: label for label in labels}
    found = known.get(pooling.anchor) or {fold(name): known[name] for name in known}.get(fold(pooling.anchor))
    if found is None:
        raise InputError(f"the anchor is an {unknown('player', pooling.anchor, known)}")
    return found


def _place(match: Summary) -> object:
    return match.table.game, match.table.condition, match.block, match.rotation


def _not_begun(planned: Iterable[Summary], begun: Sequence[Summary], left_out: LeftOut) -> list[Summary]:
    taken = {_place(match) for match in begun}
    damaged = {path for path, _ in left_out.damaged}
    # Two runs of one seeded file have the same places, so each run's own folder says what it lacks.
    folders = {match.path.parent for match in begun if match.path}
    missing = {}
    for match in planned:
        own = match.path if match.path and match.path.parent in folders else None
        if _place(match) not in taken or (own and (own in damaged or not own.exists())):
            missing[_place(match), own] = match
    return [
        replace(match, stopped="damaged") if match.path in damaged else match for match in missing.values()
    ]


def _game_rows(game: str, tables: Sequence[RatedTable], matches: Sequence[Summary]) -> list[Standing]:
    own = [table for table in tables if table.key.game == game]
    if len(own) == 1:
        return own[0].rows
    labels = rated_labels(who for table in own for who in table.labels)
    return plain_rows((match for match in matches if match.table.game == game), labels, own[0].has_shares)


def _listing_order(match: Summary) -> tuple[Any, ...]:
    return (
        not match.failing,
        match.stopped,
        match.table,
        match.block or (),
        match.rotation or 0,
        match.match_id,
    )


def _unfinished_json(match: Summary) -> dict[str, Any]:
    return {
        "match_id": match.match_id,
        "path": match.path and str(match.path),
        "game": match.table.game,
        "condition": match.table.condition or None,
        "block": match.block and match.block.number,
        "rotation": match.rotation,
        "players": [who.name for who in match.players],
        "reason": match.stopped,
        "failing_seats": list(match.failing),
    }
