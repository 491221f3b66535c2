"""Prompts and replies as chats, for fine-tuning."""

import json
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from arena.analysis.export.common import RANK, REQUEST, SCORE
from arena.analysis.export.rows import filled
from arena.analysis.metrics.catalogue import events_of
from arena.analysis.metrics.common import is_reply
from arena.analysis.redaction.redactor import Redactor
from arena.analysis.table_schema import MATCH_ID, PLAYER, SEAT, STEP, Column, Row, Table
from arena.engine.validation import fold
from arena.record.format import Record
from arena.record.holders import Holders
from arena.record.prompts import Message, all_prompts
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.seated import kind_of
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


# The messages that a model would get in a seat. It comes from above, since analysis knows no agents.
PromptFor = Callable[[RecordedGame, int], list[Message]]


class Wanted(NamedTuple):
    players: Collection[str] = ()  # by name; with none, everyone
    bot_prompts: PromptFor | None = None  # without it, bots are left out

    def includes(self, player: Record) -> bool:
        return not self.players or fold(player["name"]) in map(fold, self.players)


class Chat(NamedTuple):
    messages: list[dict[str, Any]]
    about: Row
    player: str = ""  # its name before any redaction


def _was_played(call: Record) -> bool:
    return call["problem"] is None and is_reply(call)


def chats_of(transcript: Transcript, wanted: Wanted, redactor: Redactor | None = None) -> list[Chat]:
    """In the order of play."""
    holders, result = Holders(transcript), transcript.result
    found = sorted(
        (*_model_chats(transcript), *_bot_chats(transcript, wanted)), key=lambda chat: chat.about["step"]
    )
    chats, rows, names = [], [], []
    for chat, about, _ in found:
        seat = about["seat"]
        if wanted.includes(player := holders.at(seat, about["step"])):
            names.append(player["name"])
            chats.append(
                [{**said, "content": redactor.clean(said["content"])} for said in chat] if redactor else chat
            )
            outcome = {"score": result["scores"][seat], "rank": result["ranks"][seat]} if result else {}
            rows.append({**about, **outcome})
    with events_of(transcript):
        return list(map(Chat, chats, filled(rows, INDEX, transcript, redactor), names))


def _model_chats(transcript: Transcript) -> Iterator[Chat]:
    """One for each reply that gave a legal move, after exactly the prompt that was sent."""
    good = {call["request"]: call["reply"] for call in transcript.of("call") if _was_played(call)}
    for request, prompt in all_prompts(transcript.records):
        if request["id"] in good:
            # A second try shows the model its mistake, which is not to be learned.
            chat: list[dict[str, Any]] = [
                {**said, "weight": 0} if said["role"] == "assistant" else said for said in prompt
            ]
            chat.append({"role": "assistant", "content": good[request["id"]]})
            yield Chat(chat, {"step": request["step"], "seat": request["seat"], "request": request["id"]})


def _bot_chats(transcript: Transcript, wanted: Wanted) -> list[Chat]:
    """One for each move that a bot chose, written as a model is told to write it."""
    holders, chats, prompt_for = Holders(transcript), list[Chat](), wanted.bot_prompts

    def is_wanted(record: Record) -> bool:
        if record["record"] != "move" or record["source"] != "agent" or record["step"] < holders.forked_at:
            return False
        player = holders.at(record["seat"], record["step"])
        return kind_of(player["spec"]) == "bot" and wanted.includes(player)

    def add(recorded: RecordedGame, move: Record) -> None:
        if prompt_for and is_wanted(move) and move["seat"] in recorded.waiting():
            reply = json.dumps(recorded.game.read_answer(move).as_dict(), ensure_ascii=False)
            chat = [*prompt_for(recorded, move["seat"]), {"role": "assistant", "content": reply}]
            chats.append(Chat(chat, {"step": move["step"], "seat": move["seat"]}))

    if prompt_for and any(map(is_wanted, transcript.records)):
        replay(transcript, check=add)
    return chats
