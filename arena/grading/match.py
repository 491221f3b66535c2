"""Grading some steps of one match."""

from collections import defaultdict
from typing import NamedTuple

from arena.agents.player import Ask
from arena.engine.answer import Move
from arena.engine.state import State
from arena.grading.decision import VERSION, grade_decision
from arena.grading.play_outs import reference_for
from arena.grading.reference import Reference, placings
from arena.record.beside import transcript_hash
from arena.record.format import Record
from arena.record.grades import Grade, Grades
from arena.record.holders import is_chosen
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.transcript import Transcript
from arena.registry import find_game


class Stretch(NamedTuple):
    """A job for a worker. Its result does not depend on how the match was cut into stretches."""

    transcript: Transcript
    steps: range
    effort: int


class Graded(NamedTuple):
    chances: list[list[float]]
    grades: list[Grade]


def begin_grades(transcript: Transcript, effort: int) -> tuple[Grades, int]:
    """Grades with nothing in them yet, and the number of positions. Raises `InputError` unless it replays."""
    state = replay(transcript).state
    reference = reference_for(state.setup)
    begun = Grades(
        transcript=transcript_hash(transcript),
        version=f"grader {VERSION}, {reference.version}",
        effort=effort,
        method=reference.method,
        parts=list(reference.parts),
    )
    return begun, state.step + 1


def grade_stretch(stretch: Stretch) -> Graded:
    """Grade each move that a player chose, from all that the seat knew when it moved."""
    transcript, found = stretch.transcript, Graded([], [])
    header = transcript.header
    game = find_game(header["game"])
    reference = reference_for(game.stored_setup(len(header["players"]), header["options"], header["content"]))
    hints = defaultdict(list)
    for hint in transcript.of("hint"):
        hints[hint["step"], hint["seat"]].append(hint["move"])

    def grade_move(recorded: RecordedGame, seat: int, move: Move) -> None:
        hinted = move.model_dump(mode="json") in hints[recorded.state.step, seat]
        if grade := grade_decision(reference, Ask(recorded, seat).observation, move, stretch.effort, hinted):
            found.grades.append(grade)

    def on_step(recorded: RecordedGame) -> None:
        if recorded.state.step in stretch.steps:
            found.chances.append(_chances(reference, recorded.state))
            for seat, answer in recorded.answers.items():  # so far, only the passes of standing orders
                grade_move(recorded, seat, answer.move)

    def on_record(recorded: RecordedGame, record: Record) -> None:
        if record["record"] == "move" and record["step"] in stretch.steps and is_chosen(record["source"]):
            grade_move(recorded, record["seat"], game.read_move(record["move"]))

    replay(transcript, on_step=on_step, check=on_record)
    found.grades.sort(key=lambda grade: (grade.step, grade.seat))
    return found


def _chances(reference: Reference, state: State) -> list[float]:
    result = state.result()
    placing = placings([-rank for rank in result.ranks]) if result else reference.value(state).placing
    return [round(float(each), 1) for each in placing.clip(0, 100)]
