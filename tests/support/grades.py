"""Grades that a test makes up, for everything that only reads them."""

from arena.record.beside import transcript_hash
from arena.record.grades import Grade, Grades, write_grades

PARTS = ["early", "late"]


def made_up_grades(transcript, losses, best=None, chances=None):
    """Every own move is graded. `losses` are by (step, seat), and such a move is a blunder against `best`."""
    seats, steps = len(transcript.players), transcript.last_step + 2
    grades = [
        Grade(
            step=move["step"],
            seat=move["seat"],
            part=PARTS[move["step"] >= steps // 2],
            move=move["move"],
            best=(best or {"type": "pass"}) if loss else move["move"],
            loss=loss,
            error=loss / 10,
            score_loss=loss / 5,
            net_loss=loss - 1,
            label="blunder" if loss else "fine",
        )
        for move in transcript.of("move")
        for loss in [losses.get((move["step"], move["seat"]), 0)]
        if move["source"] == "agent"
    ]
    made = Grades(
        transcript=transcript_hash(transcript),
        version="made up",
        effort=1,
        method="Made up.",
        parts=PARTS,
        finished=True,
        chances=chances or [[50] * seats] * steps,
        grades=grades,
    )
    write_grades(transcript.path, made)
    return made
