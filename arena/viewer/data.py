"""A transcript as compact data for the replay viewer. It leaves out the seed and players' settings."""

import base64
import json
import zlib
from contextlib import suppress
from typing import Any

from arena.record.format import Record
from arena.record.prompts import all_prompts
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.transcript import Transcript
from arena.registry import installed_game
from arena.story.tell import Line, player_names, tell
from arena.viewer.browser import glossary
from engine.errors import InputError

Data = dict[str, Any]

_MOVE_FIELDS = ("step", "seat", "move", "say", "to", "note", "source", "mistakes")
_CALL_FIELDS = ("step", "seat", "reply", "reasoning", "model", "cost", "latency", "problem")


def packed_replay(transcript: Transcript, prompts: bool = True) -> str:
    """`replay_data` as deflated JSON in base64, which is safe anywhere in a page."""
    text = json.dumps(replay_data(transcript, prompts), separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode())).decode()


def replay_data(transcript: Transcript, prompts: bool = True) -> Data:
    """`frames[n]` changes the views to what they were before step n; the last is the end."""
    header, players = transcript.header, transcript.players
    names = _names(players)
    frames, problem = _frames(transcript)
    game = installed_game(header["game"])
    result = transcript.result
    return {
        "game": header["game"],
        "title": game.title if game else header["game"],
        "names": names,
        "frames": frames,
        "glossary": glossary(header["game"], header["content"]) if frames else {},
        "problem": problem,
        "events": [
            {"event": event, "audience": audience, "line": _line(header["game"], event, names)}
            for event, audience in transcript.events()
        ],
        "moves": [_only(move, _MOVE_FIELDS) for move in transcript.of("move")],
        **_calls(transcript, prompts),
        "result": result and _only(result, ("scores", "ranks", "reason")),
    }


def _names(players: list[Record]) -> list[str]:
    names = [player["name"] for player in players]
    return [
        full if names.count(name) > 1 else name
        for name, full in zip(names, player_names(players), strict=True)
    ]


def _only(record: Record, fields: tuple[str, ...]) -> Data:
    return {name: record[name] for name in fields if name in record}


def _line(game_id: str, event: Record, names: list[str]) -> dict[str, str] | None:
    line: Line | None
    try:
        line = tell(game_id, event, names)
    except InputError:  # the game is not installed here
        line = Line(json.dumps(event, ensure_ascii=False))
    return line and line._asdict()


def _frames(transcript: Transcript) -> tuple[list[list[Any]], str | None]:
    """Each frame has a change for the public view, then one for what each seat sees differently."""
    frames: list[list[Any]] = []
    before: list[Data] = [{}] * (len(transcript.header["players"]) + 1)

    def add_frame(recorded: RecordedGame) -> None:
        state = recorded.state
        public = state.view(None)
        now = [public] + [
            {
                key: value
                for key, value in state.view(seat).items()
                if key != "menu" and value != public.get(key, ...)
            }
            for seat in range(state.seats)
        ]
        frames.append([_change(old, new) for old, new in zip(before, now, strict=True)])
        before[:] = now

    try:
        replay(transcript, on_step=add_frame)
    except InputError as error:
        why = str(error).removeprefix(f"{transcript.path}, ")
        return [], f"This match does not replay here, so only its log is shown ({why})."
    return frames, None


def _change(old: Data, new: Data) -> list[Any]:
    """The keys to set and the keys to drop."""
    changed = {key: value for key, value in new.items() if old.get(key, ...) != value}
    return [changed, [key for key in old if key not in new]]


def _calls(transcript: Transcript, prompts: bool) -> Data:
    """A prompt is a list of numbers in `paragraphs`, since prompts repeat most of each other."""
    paragraphs: dict[str, int] = {}
    sent: dict[int, list[Any]] = {}
    with suppress(InputError):  # a damaged prompt must not hide the replies
        for request, messages in all_prompts(transcript.records if prompts else ()):
            sent[request["id"]] = [
                [
                    message["role"],
                    [
                        paragraphs.setdefault(part, len(paragraphs))
                        for part in message["content"].split("\n\n")
                    ],
                ]
                for message in messages
            ]
    calls = [
        {**_only(call, _CALL_FIELDS), "prompt": sent.get(call["request"])} for call in transcript.of("call")
    ]
    return {"calls": calls, "paragraphs": list(paragraphs)}
