"""Prompts and replies as chats, for fine-tuning."""

import json
from collections.abc import Callable, Collection, Iterator
from typing import Any

from arena.analysis.export.common import RANK, REQUEST, SCORE
from arena.analysis.export.rows import filled
from arena.analysis.metrics.catalogue import events_of
from arena.analysis.metrics.common import is_reply
from arena.analysis.redaction.redactor import Redactor
from arena.analysis.summary import summarise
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
Chat = tuple[list[dict[str, Any]], Row]  # its messages, and its place in the match


def chats_of(
    transcript: Transcript, players: Collection[str], bot_prompts: PromptFor | None, redactor: Redactor | None
) -> list[tuple[list[dict[str, Any]], Row, str]]:
    """Return each chat's messages, its row of the index and its player's real name, in the order of play.

    With no `players`, everyone's are wanted. Without `bot_prompts`, bots are left out.
    """
    holders, match = Holders(transcript), summarise(transcript)

    def wanted(player: Record) -> bool:
        return not players or fold(player["name"]) in map(fold, players)

    found = [*_model_chats(transcript), *(_bot_chats(transcript, wanted, bot_prompts) if bot_prompts else ())]
    chats, rows, names = [], [], []
    for chat, about in sorted(found, key=lambda each: each[1]["step"]):
        seat = about["seat"]
        if wanted(player := holders.at(seat, about["step"])):
            names.append(player["name"])
            chats.append(
                [{**said, "content": redactor.clean(said["content"])} for said in chat] if redactor else chat
            )
            outcome = {"score": match.scores[seat], "rank": match.ranks[seat]} if match.finished else {}
            rows.append({**about, **outcome})
    with events_of(transcript):
        return list(zip(chats, filled(rows, INDEX, transcript, redactor), names, strict=True))


def _model_chats(transcript: Transcript) -> Iterator[Chat]:
    """Yield a chat for each reply that gave a legal move. No failed reply is in it, lest it be learned."""
    calls = filter(is_reply, transcript.of("call"))
    good = {call["request"]: call["reply"] for call in calls if call["problem"] is None}
    moves = {(move["step"], move["seat"]): move for move in transcript.of("move")}
    for request, prompt in all_prompts(transcript.records):
        about = {"step": request["step"], "seat": request["seat"], "request": request["id"]}
        reply, move = good.get(request["id"]), moves.get((request["step"], request["seat"]))
        if reply and prompt[2:]:  # its own words may speak of the correction, so it is written afresh
            reply = move and _as_reply(move)
        if reply:
            yield [*prompt[:2], {"role": "assistant", "content": reply}], about


def _as_reply(move: Record) -> str:
    """A stored answer, as a model is told to write it."""
    return json.dumps({key: move[key] for key in _ANSWER if key in move}, ensure_ascii=False)


def _bot_chats(transcript: Transcript, wanted: Callable[[Record], bool], prompt_for: PromptFor) -> list[Chat]:
    """Return a chat for each move that a bot chose, written as a model is told to write it."""
    holders, chats = Holders(transcript), list[Chat]()

    def is_wanted(record: Record) -> bool:
        if record["record"] != "move" or record["source"] != "agent" or record["step"] < holders.forked_at:
            return False
        player = holders.at(record["seat"], record["step"])
        return kind_of(player["spec"]) == "bot" and wanted(player)

    def add(recorded: RecordedGame, move: Record) -> None:
        if is_wanted(move) and move["seat"] in recorded.waiting():
            chat = [*prompt_for(recorded, move["seat"]), {"role": "assistant", "content": _as_reply(move)}]
            chats.append((chat, {"step": move["step"], "seat": move["seat"]}))

    if any(map(is_wanted, transcript.records)):
        replay(transcript, check=add)
    return chats
