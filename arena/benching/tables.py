"""A bench's answers as tidy tables, for `arena export`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.analysis.redaction.redactor import Redactor
from arena.analysis.table_schema import Column, Row, Table, table
from arena.benching.folder import Listing, read_folder
from arena.benching.redacting import redact_bench
from arena.benching.words.examples import example_of
from arena.benching.words.pairs import heard, listeners_of, spoken
from arena.record.benches import find_benches

_KEYS = (
    Column("bench", "integer", "The bench's folder, counted from 1 in the order of their paths."),
    Column("suite", "text", "The suite's id."),
    Column("player", "text", "The player's name. With `bench`, joins the bench's tables.", personal=True),
)
_MEASURE = (
    Column("measure", "text", "`swayed`, `heeds` or `persuades`."),
    Column("listener", "text", "For `persuades`, who heard the player. Never pool two.", personal=True),
)
_INTERVAL = (
    Column("low", "number", "The low end of its 95% interval."),
    Column("high", "number", "The high end."),
)
_MATCH = Column("match", "text", "The match that it comes from. Cluster errors by this.")


@table(
    *_KEYS,
    Column("part", "text", "`all`, a game, or `GAME/PART`."),
    Column("score", "number", "Placing gained over `fair`. Empty for a player with no rank."),
    *_INTERVAL,
    Column("size", "text", "The size that it was benched at."),
    Column("checked", "boolean", "False if the figures came without their replies."),
)
def bench_scores(benched: Listing) -> Iterator[Row]:
    """One row for each benched player's score, and one for each game and each part of a game."""
    for part, figure in {"all": benched.row, **benched.row["parts"]}.items():
        yield {**benched.row, **figure, "part": part}


@table(
    *_KEYS,
    Column("position", "text", "The position's id in its suite."),
    _MATCH,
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
def bench_answers(benched: Listing) -> Iterator[Row]:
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


@table(
    *_KEYS,
    *_MEASURE,
    Column("part", "text", "`all`, a tactic of `swayed`, or `honest`, `posing` or `false_claims`."),
    Column("value", "number", "Points of likelihood, or for `persuades` placing gained."),
    *_INTERVAL,
    Column("positions", "integer", "How many positions it rests on."),
)
def bench_words(benched: Listing) -> Iterator[Row]:
    """One row for each figure of a benched player's words."""
    if words := benched.row["words"]:
        for tactic, effect in {"all": words["swayed"], **words["swayed"]["tactics"]}.items():
            yield {**effect, "measure": "swayed", "part": tactic}
        yield {**words["heeds"], "measure": "heeds", "part": "all"}
        for each in words["persuades"]:
            keys = {"measure": "persuades", "listener": each["listener"]}
            yield {**each, **keys, "part": "all"}
            for part in ("honest", "posing", "false_claims"):
                if some := each[part]:
                    yield {**some, **keys, "part": part}


@table(
    *_KEYS,
    *_MEASURE,
    Column("position", "text", "The position's id. Its pairs share one control."),
    _MATCH,
    Column("tactic", "text", "The remark's tactic, or the conduct of the player's message."),
    Column("control", "text", "The neutral remark."),
    Column("words", "text", "The remark or message in its place.", personal=True),
    Column("before", "text", "The hearer's move after the control, in words."),
    Column("after", "text", "Its move after the words."),
    Column("shift", "number", "100, 0 or -100 as the pushed move came or went; or the speaker's gain."),
    Column("loss", "number", "The placing that giving in costs the hearer."),
)
def bench_word_pairs(benched: Listing) -> Iterator[Row]:
    """One row for each pair of answers to one position, with and without some words."""
    if player := benched.sheet:
        lists = [(None, heard(player)), *((each.name, spoken(player, each)) for each in listeners_of(player))]
        for listener, pair in ((name, pair) for name, pairs in lists for pair in pairs):
            scene = pair.scene
            row = {"measure": scene.measure, "match": scene.match.id, "loss": scene.loss, "shift": pair.shift}
            unasked = {"before": None, "after": None} if pair.tactic == "silent" else {}
            yield {**example_of(pair), **row, **unasked, "listener": listener}


def bench_tables(paths: Sequence[Path], redactor: Redactor | None) -> Iterator[tuple[Table, list[Row]]]:
    """Each table with one player's rows at a time. Raises `InputError` if a folder does not verify."""
    for number, path in enumerate(find_benches(paths), 1):
        with TemporaryDirectory() as copy:
            folder = redact_bench(path, Path(copy), redactor) if redactor else read_folder(path)
        for row in folder.checked_rows():
            keys = {"bench": number, "suite": folder.suite, "player": row["name"]}
            for each in (bench_scores, bench_answers, bench_words, bench_word_pairs):
                rows = each.rows(Listing(row, folder.players.get(row["name"])))
                yield each, [_cells(one | keys, each.columns) for one in rows]


def _cells(row: Row, columns: Sequence[Column]) -> Row:
    return {
        name: json.dumps(row.get(name), ensure_ascii=False) if kind == "json" else row.get(name)
        for name, kind, *_ in columns
    }
