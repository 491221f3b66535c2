"""What a study keeps of one participant, in a file beside their transcript, and how their game went."""

from collections import Counter
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from arena.engine.datafile import read_table
from arena.engine.errors import InputError
from arena.engine.validation import brief, validated
from arena.record.format import DEFAULTED, Record
from arena.record.holders import Holders
from arena.record.transcript import Transcript

KIND = "participant"
SUFFIX = f".{KIND}.json"
FORMAT = 1
GROUP = "people"  # the name of every participant's seat, so that they are rated as one player

Completion = Literal["finished", "cut_short", "abandoned"]


class SurveyAnswer(BaseModel):
    question: str
    text: str  # the question as it was asked
    answer: int | float | str | None


class Participant(BaseModel):
    format: Literal[1] = 1
    id: str  # the study's own, and the only one that a transcript holds
    external_id: str | None  # from the link
    link_ids: dict[str, str] = {}  # the link's other parameters, such as a recruiter's ids
    token_hash: str
    condition: str
    seat: int
    seed: int | None
    consented: str  # when
    consent: str  # a hash of the text that they agreed to
    completed: str | None = None
    code: str | None = None
    answers: list[SurveyAnswer] = []


def load_participant(path: Path) -> Participant:
    table = read_table(path)
    if (version := table.get("format")) != FORMAT:
        raise InputError(f"{path} has format {brief(version)} and this version reads {FORMAT}; upgrade arena")
    return validated(Participant, table, str(path))


def own_moves(transcript: Transcript, seat: int) -> list[Record]:
    """The moves that the participant was asked for, also those that the clock then made."""
    holders = Holders(transcript)
    moves = [move for move in transcript.of("move") if move["seat"] == seat and move["source"] != "standing"]
    return [move for move in moves if holders.at(seat, move["step"])["spec"] == "human"]


def game_ending(transcript: Transcript, seat: int) -> str:
    """`finished`, `unfinished`, `fallback` if an opponent mostly made default moves, or why play stopped."""
    if transcript.result:
        made = Counter((move["seat"], move["source"]) for move in transcript.of("move"))
        others = set(range(len(transcript.players))) - {seat}
        broken = any(sum(made[each, source] for source in DEFAULTED) > made[each, "agent"] for each in others)
        return "fallback" if broken else "finished"
    last = transcript.records[-1]
    return last["reason"] if last["record"] == "stopped" and last["reason"] != "interrupted" else "unfinished"


def outcome_of(transcript: Transcript, seat: int) -> Completion | None:
    """Which code a game earns, or None while it goes on. One who made under half their moves had left."""
    ending = game_ending(transcript, seat)
    if ending == "unfinished":
        return None
    chosen = sum(move["source"] == "agent" for move in own_moves(transcript, seat))
    asked = sum(move["seat"] == seat and move["source"] != "standing" for move in transcript.of("move"))
    if ending == "idle" or (ending == "closed" and not chosen) or (transcript.result and 2 * chosen < asked):
        return "abandoned"
    return "finished" if ending == "finished" else "cut_short"
