"""A transcript as compact data for the replay viewer. It leaves out the seed and players' settings."""

import base64
import json
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from arena.engine.errors import InputError
from arena.record.format import Record
from arena.record.grades import Grades, find_grades
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.transcript import Transcript
from arena.registry import installed_game
from arena.story.tell import Line, player_names, pledge_in_words, tell
from arena.viewer.account import Account, Data
from arena.viewer.browser import glossary
from arena.viewer.requests import requests_data

_MOVE_FIELDS = ("step", "seat", "move", "say", "to", "note", "source", "mistakes", "wait")


def packed_replay(transcript: Transcript) -> str:
    return pack(replay_data(transcript))


def pack(data: Data) -> str:
    """Write data as deflated JSON in base64, which is safe anywhere in a page."""
    return base64.b64encode(zlib.compress(json.dumps(data, separators=(",", ":")).encode())).decode()


def replay_data(transcript: Transcript) -> Data:
    """`frames[n]` changes the views to what they were before step n; the last is the end."""
    header = transcript.header
    frames, problem = _frames(transcript)
    game = installed_game(header["game"])
    result = transcript.result
    grades, unusable = find_grades(transcript)
    account = Account(transcript, grades, _names)
    return {
        "game": header["game"],
        "title": game.title if game else header["game"],
        "names": account.names,
        "frames": frames,
        "glossary": glossary(header["game"], header["content"]) if frames else {},
        "problem": problem,
        "events": [
            {"event": event, "audience": audience, "line": _line(account, event)}
            for event, audience in transcript.events()
        ],
        "moves": list(_moves(transcript, grades, account)),
        **requests_data(transcript),
        "chances": grades and grades.chances,
        "stale_grades": bool(unusable),
        "account": account.as_data(),
        "is_episode": "bench" in header,
        "result": result and _only(result, ("scores", "ranks", "reason")),
    }


def _names(players: list[Record]) -> list[str]:
    names = [player["name"] for player in players]
    return [
        full if names.count(name) > 1 else name
        for name, full in zip(names, player_names(players), strict=True)
    ]


def _moves(transcript: Transcript, grades: Grades | None, account: Account) -> Iterator[Data]:
    """Each answer in words, with what became of it: it can lapse, and its speech can go unheard."""
    graded = {(grade.step, grade.seat): grade for grade in grades.grades} if grades else {}
    hints = {(hint["step"], hint["seat"]): hint["move"] for hint in transcript.of("hint")}
    heard, lapses = {}, {}
    for event, _ in transcript.events():
        if event["type"] in ("speech", "pledged"):
            heard[event["type"], str(event.get("id"))] = event
        elif event["type"] == "lapsed":
            lapses[str(event.get("given_at", event["step"])), str(event.get("seat"))] = _line(account, event)
    for move in transcript.of("move"):
        place = step, seat = move["step"], move["seat"]
        pledged = heard.get(("pledged", f"{step}.{seat}"), move)  # as heard, it can say more
        names = account.names_for(move)
        more = {
            "player": names[seat] != account.names[seat] and names[seat],
            "text": account.move(move["move"], seat, step),
            "lapse": (lapses.get((str(step), str(seat))) or {}).get("text"),
            "heard": [kind for kind in ("speech", "pledged") if (kind, f"{step}.{seat}") in heard],
            "pledge": "pledge" in pledged and _pledge(account.game, pledged["pledge"], names),
            "hint": place in hints and account.move(hints[place], seat, step),
            "grade": place in graded and account.lesson(graded[place]),
        }
        yield _only(move, _MOVE_FIELDS) | {key: value for key, value in more.items() if value}


def _pledge(game_id: str, pledge: Record, names: list[str]) -> str:
    try:
        return pledge_in_words(game_id, pledge, names)
    except (LookupError, TypeError, ValueError):  # damaged, or from other rules
        return json.dumps(pledge)


def _only(record: Record, fields: tuple[str, ...]) -> Data:
    return {name: record[name] for name in fields if name in record}


def _line(account: Account, event: Record) -> dict[str, str] | None:
    """A line has the names of those who held the seats then."""
    names = account.names_for(event)
    try:
        line = tell(account.game, event, names)
    except InputError:  # the game is not installed here
        line = Line(json.dumps(event, ensure_ascii=False))
    if line and event["type"] == "speech" and names != account.names:
        return {**line._asdict(), "speaker": names[event["seat"]]}
    return line and line._asdict()


def _frames(transcript: Transcript) -> tuple[list[list[Any]], str | None]:
    """Each frame has a change for the public view, then one for what each seat sees differently."""
    frames: list[list[Any]] = []
    before: list[Data] = [{}] * (len(transcript.header["players"]) + 1)

    def add_frame(recorded: RecordedGame) -> None:
        state = recorded.state
        public = state.view(None)
        own = [{"seat": seat, **_changed(public, state.visible(seat))} for seat in range(state.seats)]
        now = [public, *own]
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
    return [_changed(old, new), [key for key in old if key not in new]]


def _changed(old: Data, new: Mapping[str, Any]) -> Data:
    return {key: value for key, value in new.items() if old.get(key, ...) != value}
