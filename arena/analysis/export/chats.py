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

_ANSWER = ("move", "say", "to", "note", "pledge", "wait")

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


class ChatFilter(NamedTuple):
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


def chats_of(transcript: Transcript, wanted: ChatFilter, redactor: Redactor | None = None) -> list[Chat]:
    """Return the chats of the wanted players in one match, in the order of play."""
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
    """Yield a chat for each reply that gave a legal move. No failed reply is in it, lest it be learned."""
    good = {call["request"]: call["reply"] for call in transcript.of("call") if _was_played(call)}
    moves = {(move["step"], move["seat"]): move for move in transcript.of("move")}
    for request, prompt in all_prompts(transcript.records):
        about = {"step": request["step"], "seat": request["seat"], "request": request["id"]}
        reply, move = good.get(request["id"]), moves.get((request["step"], request["seat"]))
        if reply and prompt[2:]:  # its own words may speak of the correction, so it is written afresh
            reply = move and _as_reply(move)
        if reply:
            yield Chat([*prompt[:2], {"role": "assistant", "content": reply}], about)


def _as_reply(move: Record) -> str:
    """A stored answer, as a model is told to write it."""
    return json.dumps({key: move[key] for key in _ANSWER if key in move}, ensure_ascii=False)


def _bot_chats(transcript: Transcript, wanted: ChatFilter) -> list[Chat]:
    """Return a chat for each move that a bot chose, written as a model is told to write it."""
    holders, chats, prompt_for = Holders(transcript), list[Chat](), wanted.bot_prompts

    def is_wanted(record: Record) -> bool:
        if record["record"] != "move" or record["source"] != "agent" or record["step"] < holders.forked_at:
            return False
        player = holders.at(record["seat"], record["step"])
        return kind_of(player["spec"]) == "bot" and wanted.includes(player)

    def add(recorded: RecordedGame, move: Record) -> None:
        if prompt_for and is_wanted(move) and move["seat"] in recorded.waiting():
            chat = [*prompt_for(recorded, move["seat"]), {"role": "assistant", "content": _as_reply(move)}]
            chats.append(Chat(chat, {"step": move["step"], "seat": move["seat"]}))

    if prompt_for and any(map(is_wanted, transcript.records)):
        replay(transcript, check=add)
    return chats
