"""The table `grades` of an export."""

from collections.abc import Iterator

from arena.analysis.table_schema import INHERITED, MATCH_ID, PLAYER, SEAT, STEP, Column, Row, Table
from arena.record.grades import find_grades
from arena.record.transcript import Transcript

_COLUMNS = (
    *(MATCH_ID, STEP, SEAT, PLAYER),
    Column("part", "text", "The part of the game that the decision belongs to."),
    Column("move", "json", "The move that was made.", personal=True),
    Column("best", "json", "The best move found, from what the seat knew.", personal=True),
    Column("loss", "number", "The placing that `move` lost against `best`. Noise can make it negative."),
    Column("error", "number", "Half the width of the 95% interval of `loss`."),
    Column("score_loss", "number", "The same loss in the game's money or points."),
    Column("net_loss", "number", "The placing that `move` lost against the reference's routine move."),
    Column(
        "label", "text", "`fine`, or if the loss is beyond its error `inaccuracy`, `mistake` or `blunder`."
    ),
    Column("version", "text", "The grader and the reference that made it."),
    Column("effort", "integer", "The effort that it was made with."),
    INHERITED,
)


def _rows(transcript: Transcript) -> Iterator[Row]:
    if grades := find_grades(transcript).grades:
        for grade in grades.grades:
            yield {**grade.model_dump(), "version": grades.version, "effort": grades.effort}


GRADES = Table(
    "grades", "One row for each decision with a real choice, in the matches that are graded.", _COLUMNS, _rows
)
