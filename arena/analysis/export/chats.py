"""Prompts and replies as chats, for fine-tuning."""

from typing import Any, NamedTuple

from arena.analysis.export.common import RANK, REQUEST, SCORE
from arena.analysis.export.rows import filled
from arena.analysis.metrics.catalogue import events_of
from arena.analysis.metrics.common import is_reply
from arena.analysis.redaction.redactor import Redactor
from arena.analysis.table_schema import MATCH_ID, PLAYER, SEAT, STEP, Column, Row, Table
from arena.record.format import Record
from arena.record.prompts import all_prompts
from arena.record.transcript import Transcript

INDEX = Table(
    "chat_index",
    "One row for each line of chats.jsonl, to choose among them.",
    (
        Column("line", "integer", "The line of chats.jsonl, from 1."),
        MATCH_ID,
        STEP,
        SEAT,
        PLAYER,
        REQUEST,
        SCORE,
        RANK,
    ),
    lambda _: (),
)


class Chat(NamedTuple):
    messages: list[dict[str, Any]]
    about: Row


def _was_played(call: Record) -> bool:
    return call["problem"] is None and is_reply(call)


def chats_of(transcript: Transcript, redactor: Redactor | None = None) -> list[Chat]:
    """One for each reply that gave a legal move, after exactly the prompt that was sent."""
    good = {call["request"]: call["reply"] for call in transcript.of("call") if _was_played(call)}
    result = transcript.result
    chats, rows = [], []
    for request, prompt in all_prompts(transcript.records):
        if request["id"] in good:
            # A second try shows the model its mistake, which is not to be learned.
            chat: list[dict[str, Any]] = [
                {**said, "weight": 0} if said["role"] == "assistant" else said for said in prompt
            ]
            chat.append({"role": "assistant", "content": good[request["id"]]})
            chats.append(
                [{**said, "content": redactor.clean(said["content"])} for said in chat] if redactor else chat
            )
            seat = request["seat"]
            outcome = {"score": result["scores"][seat], "rank": result["ranks"][seat]} if result else {}
            rows.append({"step": request["step"], "seat": seat, "request": request["id"], **outcome})
    with events_of(transcript):
        return list(map(Chat, chats, filled(rows, INDEX, transcript, redactor)))
