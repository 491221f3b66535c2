"""A sheet is one player's file of stored calls. Every figure of a bench is read from the sheets."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Protocol

from pydantic import BaseModel, Field

from arena.agents.model.conversation import Conversation, answer_in
from arena.agents.model.prompt.builder import Prompter
from arena.agents.player import Ask, Mistake
from arena.agents.settings import PlayerSettings
from arena.benching.papers import Paper
from arena.benching.positions.position import Position
from arena.benching.positions.suite import Size
from arena.engine.answer import Answer
from arena.engine.errors import IllegalMove
from arena.grading.marks import Marked
from arena.providers.types import Mode, Question
from arena.record.calls import StoredCalls
from arena.record.format import Record, Seated
from arena.record.recorded import RecordedGame
from arena.record.write import Sink
from arena.support.machine import cores
from arena.support.workers import spread

Role = Literal["player", "listener", "judge"]
Word = Annotated[str, Field(pattern=r"^\w[\w.-]{0,63}$")]

FIRST_ANSWERS = 30  # a player is stopped if none of its first so many answers is legal

_BATCH = 100  # items that a worker reads at a time


class Item(Protocol):
    """One decision that is asked once. It must pickle."""

    @property
    def id(self) -> str:
        """The key of its answer in a sheet."""

    @property
    def seat(self) -> int: ...

    def start(self, sink: Sink | None = None) -> RecordedGame:
        """A fresh game that waits for this seat's answer."""


class Query(NamedTuple):
    """A question for a judge, which is no decision of a game."""

    id: str
    question: Callable[[Mode], Question]  # built when it is asked, for the judge's output mode


class Given(NamedTuple):
    """What a stored reply comes to."""

    answer: Answer | None  # None if it gave no legal move
    problem: str  # why it gave none
    reply: str
    reasoning: str
    marked: Marked | None = None  # for a legal answer to a position


class Sitting(BaseModel):
    """The record with which each run begins its part of a sheet."""

    record: Literal["bench"] = "bench"
    sheet: Word  # random, so that no name shows in an id or in the name of a file
    folder: Word  # random too. It is the same in all the sheets of one bench
    role: Role
    player: Seated
    suite: Word
    size: Size
    pins: dict[str, Any]  # the versions of all that the marks rest on
    files: dict[Word, str] = {}  # the digests of a private suite's files
    prompts: str  # a hash of the prompts, or "" for a player that gets none
    helpers: Annotated[list[Word], Field(max_length=200)] = []  # the sheets of its listeners and its judge
    version: Word
    date: Word


@dataclass(eq=False)
class Sheet:
    """A model that both plays and listens has a sheet for each role."""

    path: Path
    sittings: list[Sitting]  # the last holds the largest size so far, and all the helpers so far
    paper: Paper
    calls: StoredCalls
    helpers: list["Sheet"] = field(default_factory=list)
    _given: dict[str, Given] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return self.sittings[0].sheet

    @property
    def role(self) -> Role:
        return self.sittings[0].role

    @property
    def player(self) -> Seated:
        return self.sittings[-1].player

    @property
    def name(self) -> str:
        return self.player["name"]

    def record(self, key: str) -> Record | None:
        """The stored `call` or `answer`, or None if that was not answered yet."""
        return self.calls.replies.get((self.player["identity"], key))

    def given(self, item: Item, ask: Ask | None = None) -> Given | None:
        """None if the item was not answered yet. Pass the item's `ask` if you have it, to save a replay."""
        if item.id not in self._given and (record := self.record(item.id)):
            self._given[item.id] = read_answer(item, record, ask)
        return self._given.get(item.id)

    def marks(self) -> dict[str, float]:
        """The mark of each position that was answered, by its id. With no legal move it is the worst."""
        return {
            position.id: given.marked.mark if given.marked else position.worst
            for position in self.paper.positions
            if (given := self.given(position))
        }

    def can_play(self) -> bool | None:
        """Whether one of its first answers was legal, or None while that is still open."""
        first = [self.given(position) for position in self.paper.positions[:FIRST_ANSWERS]]
        if any(given and given.answer for given in first):
            return True
        return None if None in first else False


def question_at(item: Item, settings: PlayerSettings | None = None) -> Question:
    """The prompt that a model with these settings, or the default ones, gets for an item."""
    ask = Ask(item.start(), item.seat)
    prompter = Prompter(ask.recorded.game, settings or PlayerSettings(spec="any/model"))
    return Conversation(prompter, ask).question()


def read_answer(item: Item, record: Record, ask: Ask | None = None) -> Given:
    """Read a `call` or an `answer` record as real play would, and mark its move if the item has marks."""
    ask = ask or Ask(item.start(), item.seat)
    words = record.get("reply", ""), record.get("reasoning", "")
    try:
        if record["record"] == "call":
            answer = answer_in(ask, record["reply"], record["ending"])
        elif record["answer"] is None:
            raise Mistake("error", (record["problem"] or {}).get("reason", "It gave no answer."))
        else:
            answer = ask.check(record["answer"])
    except IllegalMove as refusal:
        return Given(None, refusal.message, *words)
    except Mistake as mistake:
        return Given(None, mistake.reason, *words)
    marked = item.mark(answer.move, ask.observation) if isinstance(item, Position) else None
    return Given(answer, "", *words, marked)


def read_together(wanted: Iterable[tuple[Sheet, Item | Query]]) -> None:
    """Read many answers ahead of `Sheet.given`: on all cores, and with one replay of each item for all."""
    readers: dict[str, tuple[Item, list[Sheet]]] = {}
    for sheet, item in wanted:
        if not isinstance(item, Query) and item.id not in sheet._given and sheet.record(item.id):
            readers.setdefault(item.id, (item, []))[1].append(sheet)
    jobs = [(item, [sheet.record(item.id) or {} for sheet in sheets]) for item, sheets in readers.values()]
    batches = [jobs[start : start + _BATCH] for start in range(0, len(jobs), _BATCH)]
    done = spread(_read_batch, batches, cores() if len(batches) > 2 else 1)
    for (item, sheets), answers in zip(readers.values(), chain.from_iterable(done), strict=True):
        for sheet, given in zip(sheets, answers, strict=True):
            sheet._given[item.id] = given


def _read_batch(jobs: Sequence[tuple[Item, Sequence[Record]]]) -> list[list[Given]]:
    asks = ((item, records, Ask(item.start(), item.seat)) for item, records in jobs)
    return [[read_answer(item, record, ask) for record in records] for item, records, ask in asks]
