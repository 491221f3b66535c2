"""The tables `participants` and `answers` of an export, from what a study keeps beside each transcript."""

import json
from collections.abc import Iterator
from statistics import median

from arena.analysis.table_schema import MATCH_ID, SEAT, Column, Row, table
from arena.record.beside import beside
from arena.record.format import DEFAULTED
from arena.record.holders import Holders
from arena.record.participant import KIND, Participant, game_ending, load_participant, outcome_of, own_moves
from arena.record.transcript import Transcript

_PARTICIPANT = Column("participant", "text", "The study's own id for them, such as `p0001`.")
_CONDITION = Column("condition", "text", "The condition that they were given.", personal=True)


def _participant(transcript: Transcript) -> Participant | None:
    path = transcript.path and beside(transcript.path, KIND)
    return load_participant(path) if path and "study" in transcript.header and path.exists() else None


@table(
    *(MATCH_ID, _PARTICIPANT),
    Column("external_id", "text", "The id in their link. Empty when redacted.", identifying=True),
    Column("study", "text", "The study."),
    *(_CONDITION, SEAT),
    Column("consented", "text", "When they agreed. Empty when redacted.", identifying=True),
    Column("consent", "text", "Which text they agreed to; the study's `study.json` holds each."),
    Column("game", "text", "`finished`, `unfinished`, or what spoiled it: `budget`, `fallback`, `idle`…"),
    Column("changed_hands", "boolean", "Some seat at their table got another player."),
    Column("score", "integer", "Their final score."),
    Column("rank", "integer", "Their rank; the best is 1."),
    Column("decisions", "integer", "The moves that they were asked for."),
    Column("timeouts", "integer", "Of those, the ones that the clock made."),
    Column("hints", "integer", "The decisions for which they took a hint."),
    Column("median_seconds", "number", "Their median thinking time for a move."),
    Column("completed", "text", "When they got their code. Empty when redacted.", identifying=True),
    Column("code", "text", "Their completion code. Empty when redacted.", identifying=True),
    Column("complete", "boolean", "They finished their game and the survey."),
    Column("outcome", "text", "The kind of code that they earned: `finished`, `cut_short`, `abandoned`."),
    Column("opponent_defaults", "integer", "The default moves that were made for their opponents."),
    Column("link_ids", "text", "Their link's other parameters, as JSON.", identifying=True),
)
def participants(transcript: Transcript) -> Iterator[Row]:
    """One row for each person who consented to a study, whether or not they finished."""
    if (who := _participant(transcript)) is None:
        return
    result, holders, moves = transcript.result, Holders(transcript), own_moves(transcript, who.seat)
    seconds = [move["seconds"] for move in moves if "seconds" in move]
    outcome = outcome_of(transcript, who.seat)
    rivals = [move for move in transcript.of("move") if move["seat"] != who.seat]
    yield {
        **who.model_dump(exclude={"answers"}),
        "participant": who.id,
        "link_ids": json.dumps(who.link_ids, ensure_ascii=False) if who.link_ids else None,
        "outcome": outcome,
        "opponent_defaults": sum(move["source"] in DEFAULTED for move in rivals),
        "complete": who.completed is not None and outcome == "finished",
        "study": transcript.header["study"],
        "condition": who.condition or None,
        "game": game_ending(transcript, who.seat),
        "changed_hands": any(map(holders.changed_hands, range(len(transcript.players)))),
        "score": result and result["scores"][who.seat],
        "rank": result and result["ranks"][who.seat],
        "decisions": len(moves),
        "timeouts": sum(move["source"] == "timeout" for move in moves),
        "hints": len({hint["step"] for hint in transcript.of("hint") if hint["seat"] == who.seat}),
        "median_seconds": median(seconds) if seconds else None,
    }


@table(
    *(MATCH_ID, _PARTICIPANT, _CONDITION),
    Column("question", "text", "The question's id.", personal=True),
    Column("text", "text", "The question as it was asked.", personal=True),
    Column("number", "number", "The answer to a `scale` or `number` question."),
    Column("answer", "text", "The answer to a `choice` or `text` question.", personal=True),
)
def answers(transcript: Transcript) -> Iterator[Row]:
    """One row for each question of a study's survey, for each participant who sent it."""
    if (who := _participant(transcript)) is None:
        return
    for given in who.answers:
        kind = "answer" if isinstance(given.answer, str) else "number"
        about = {"participant": who.id, "condition": who.condition or None}
        yield {**about, "question": given.question, "text": given.text, kind: given.answer}
