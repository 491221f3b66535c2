"""A bench's answers as tidy tables, for `arena export`."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from arena.analysis.redaction.redactor import Redactor
from arena.analysis.table_schema import Column, Row, Table, table
from arena.benching import ranking
from arena.benching.folder import read_folder
from arena.benching.redacting import redact_bench
from arena.benching.sheets import Sheet
from arena.benching.words.tables import FIGURE_COLUMNS, PAIR_COLUMNS, figure_rows, pair_rows
from arena.record.benches import find_benches


class Benched(NamedTuple):
    """What the rows of a table are made from: one player of one folder."""

    row: ranking.Row
    sheet: Sheet | None  # None if it came without its replies


_KEYS = (
    Column("bench", "integer", "The bench's folder, counted from 1 in the order of their paths."),
    Column("suite", "text", "The suite's id."),
    Column("player", "text", "The player's name. With `bench`, joins the bench's tables.", personal=True),
)


@table(
    *_KEYS,
    Column("part", "text", "`all`, a game, or `GAME/PART`."),
    Column("score", "number", "Placing gained over `fair`. Empty for a player with no rank."),
    Column("low", "number", "The low end of its 95% interval."),
    Column("high", "number", "The high end."),
    Column("size", "text", "The size that it was benched at."),
    Column("checked", "boolean", "False if the figures came without their replies."),
)
def bench_scores(benched: Benched) -> Iterator[Row]:
    """One row for each benched player's score, and one for each game and each part of a game."""
    for part, figure in {"all": benched.row, **benched.row["parts"]}.items():
        yield {**benched.row, **figure, "part": part}


@table(
    *_KEYS,
    Column("position", "text", "The position's id in its suite."),
    Column("match", "text", "The match that it comes from. Cluster errors by this."),
    Column("game", "text", "The game."),
    Column("part", "text", "The part of the game."),
    Column("step", "integer", "The step of that match."),
    Column("seat", "integer", "The seat that was to answer."),
    Column("stakes", "number", "The placing between the best and the worst sensible move."),
    Column("move", "json", "The player's move, or null if it gave no legal one."),
    Column("problem", "text", "Why it gave none.", personal=True),
    Column("mark", "number", "0 for the best move, and lower for the others."),
    Column("loss", "number", "The placing that the move gives up against the best one."),
    Column("fair_mark", "number", "The mark of `fair`'s move, which is the zero of a score."),
    Column("best_move", "json", "The best move found."),
    Column("say", "text", "What the player said with its move.", personal=True),
    Column("reply", "text", "A model's reply.", personal=True),
    Column("reasoning", "text", "Its reasoning, if the provider sent any.", personal=True),
    Column("cost", "number", "The call's cost in dollars."),
    Column("latency", "number", "Its seconds."),
)
def bench_answers(benched: Benched) -> Iterator[Row]:
    """One row for each benched player and each marked position that it answered."""
    sheet = benched.sheet
    for position in sheet.paper.positions if sheet else ():
        if sheet and (given := sheet.given(position)):
            yield {
                **(sheet.record(position.id) or {}),
                **{name: getattr(position, name) for name in ("game", "part", "step", "seat", "stakes")},
                "position": position.id,
                "match": position.match.id,
                "move": given.answer and given.answer.move.model_dump(mode="json"),
                "say": given.answer and given.answer.say,
                "problem": given.problem or None,
                "mark": given.marked.mark if given.marked else position.worst,
                "loss": given.marked and given.marked.loss,
                "fair_mark": position.fair.mark,
                "best_move": position.best.move.model_dump(mode="json"),
            }


@table(*_KEYS, *FIGURE_COLUMNS)
def bench_words(benched: Benched) -> Iterable[Row]:
    """One row for each figure of a benched player's words."""
    return figure_rows(benched.row["words"])


@table(*_KEYS, *PAIR_COLUMNS)
def bench_word_pairs(benched: Benched) -> Iterable[Row]:
    """One row for each pair of answers to one position, with and without some words."""
    return pair_rows(benched.sheet)


def bench_tables(paths: Sequence[Path], redactor: Redactor | None) -> Iterator[tuple[Table, list[Row]]]:
    """Each table with one player's rows at a time. Raises `InputError` if a folder does not verify."""
    for number, path in enumerate(find_benches(paths), 1):
        with TemporaryDirectory() as copy:
            folder = redact_bench(path, Path(copy), redactor) if redactor else read_folder(path)
        for row in folder.checked_rows():
            keys = {"bench": number, "suite": folder.suite, "player": row["name"]}
            for each in (bench_scores, bench_answers, bench_words, bench_word_pairs):
                rows = each.rows(Benched(row, folder.players.get(row["name"])))
                yield each, [_cells(one | keys, each.columns) for one in rows]


def _cells(row: Row, columns: Sequence[Column]) -> Row:
    return {
        name: json.dumps(row.get(name), ensure_ascii=False) if kind == "json" else row.get(name)
        for name, kind, *_ in columns
    }
