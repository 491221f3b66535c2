"""Grading some steps of one match."""

from collections import defaultdict
from typing import NamedTuple

from arena.agents.player import Ask
from arena.engine.setup import Setup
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


def own_moves(transcript: Transcript) -> dict[int, list[Record]]:
    """By step, the moves that players chose: no default or forced ones."""
    moves = defaultdict(list)
    for move in sorted(transcript.of("move"), key=lambda move: move["seat"]):
        if is_chosen(move["source"]):
            moves[move["step"]].append(move)
    return moves


def grade_stretch(stretch: Stretch) -> Graded:
    moves, found = own_moves(stretch.transcript), Graded([], [])
    reference = reference_for(_setup(stretch.transcript))

    def grade_step(recorded: RecordedGame) -> None:
        state = recorded.state
        if state.step not in stretch.steps:
            return
        found.chances.append(_chances(reference, state))
        for move in moves[state.step]:
            known, made = Ask(recorded, move["seat"]).observation, recorded.game.read_move(move["move"])
            if grade := grade_decision(reference, known, made, stretch.effort):
                found.grades.append(grade)

    replay(stretch.transcript, on_step=grade_step)
    return found


def _setup(transcript: Transcript) -> Setup:
    header = transcript.header
    return find_game(header["game"]).stored_setup(
        len(header["players"]), header["options"], header["content"]
    )


def _chances(reference: Reference, state: State) -> list[float]:
    result = state.result()
    placing = placings([-rank for rank in result.ranks]) if result else reference.value(state).placing
    return [round(float(each), 1) for each in placing.clip(0, 100)]
