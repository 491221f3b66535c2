"""Grading the moves of one match."""

from collections import defaultdict
from collections.abc import Callable

from arena.agents.player import Ask
from arena.engine.answer import Move
from arena.engine.state import State
from arena.grading.decision import VERSION, grade_decision
from arena.grading.marks import placing_gained
from arena.grading.play_outs import reference_for
from arena.grading.reference import Reference, placings
from arena.record.format import Record
from arena.record.grades import Grades
from arena.record.holders import is_chosen
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.transcript import Transcript

_PLACING_A_LOG_ODD = 25  # the slope at even odds


def begin_grades(transcript: Transcript, effort: int) -> Grades:
    """Make grades with nothing in them yet. Raises `InputError` unless the match can be set up."""
    reference = _reference(transcript)
    version, parts = f"grader {VERSION}, {reference.version}", list(reference.parts)
    return Grades(transcript="", version=version, effort=effort, method=reference.method, parts=parts)


def add_grades(
    transcript: Transcript, grades: Grades, until: float, on_step: Callable[[int], object] = lambda step: None
) -> None:
    """Go on from where `grades` end, up to the step `until`. Raises `InputError` unless the match replays.

    Each move that a player chose is graded from all that its seat knew when it moved.
    """
    reference, first = _reference(transcript), len(grades.chances)
    hints = defaultdict(list)
    for hint in transcript.of("hint"):
        hints[hint["step"], hint["seat"]].append(hint["move"])

    def grade_move(recorded: RecordedGame, seat: int, move: Move) -> None:
        hinted = move.model_dump(mode="json") in hints[recorded.state.step, seat]
        if grade := grade_decision(reference, Ask(recorded, seat).observation, move, grades.effort, hinted):
            grades.grades.append(grade)

    def begin_step(recorded: RecordedGame) -> None:
        if first <= recorded.state.step < until:
            on_step(recorded.state.step)
            grades.chances.append(_chances(reference, recorded.state))
            for seat, answer in recorded.answers.items():  # so far, only the passes of standing orders
                grade_move(recorded, seat, answer.move)

    def before_record(recorded: RecordedGame, record: Record) -> None:
        if record["record"] == "move" and first <= record["step"] < until and is_chosen(record["source"]):
            grade_move(recorded, record["seat"], recorded.game.read_move(record["move"]))

    replay(transcript, on_step=begin_step, check=before_record)
    grades.grades.sort(key=lambda grade: (grade.step, grade.seat))
    if reference.learned:
        sums, game_id = grades.summed_net_losses(), transcript.header["game"]
        grades.net_losses = {seat: round(net_loss_a_game(game_id, sums[seat]), 2) for seat in sorted(sums)}


def net_loss_a_game(game_id: str, summed: float) -> float:
    """Put a seat's summed net losses on the bench's scale, where no figure passes what a game allows."""
    return 0.0 - placing_gained(game_id, -summed / _PLACING_A_LOG_ODD)


def _reference(transcript: Transcript) -> Reference:
    return reference_for(replay(transcript.before(0)).state.setup)


def _chances(reference: Reference, state: State) -> list[float]:
    result = state.result()
    placing = placings([-rank for rank in result.ranks]) if result else reference.value(state).placing
    return [round(float(each), 1) for each in placing.clip(0, 100)]
