"""Matches of scripted players, kept as their answers, so that no later change of a player can alter one."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import islice
from typing import Self

from arena.agents.agent import Observation
from arena.agents.roster import identity_of
from arena.agents.scripted import Policy, play_bots
from arena.engine.answer import Answer
from arena.engine.errors import IllegalMove, InputError
from arena.engine.setup import Setup
from arena.record.format import Record
from arena.record.header import new_header
from arena.record.recorded import RecordedGame
from arena.record.write import MemorySink, Sink
from arena.registry import find_game

_NO_DATE = "1970-01-01T00:00:00+00:00"  # a history must be the same bytes whenever it is rebuilt

_History = tuple[tuple[str, ...], ...]  # by step, each asked seat's answer as JSON


class _Nowhere:
    def write(self, records: Sequence[Record]) -> None:
        """Keep nothing."""


_NOWHERE = _Nowhere()


@dataclass(frozen=True)
class BotMatch:
    """A match with the built-in components, or the first steps of one."""

    id: str
    game: str
    options: str  # as JSON
    seed: int
    players: tuple[str, ...]  # a name for each seat
    answers: _History = ()

    @classmethod
    def played(
        cls, setup: Setup, seed: int, match_id: str, names: Sequence[str], policies: Sequence[Policy]
    ) -> Self:
        """Play a whole match. Standing orders are dropped, so every seat is asked wherever it could be."""
        match = cls(match_id, setup.game, json.dumps(setup.plain_options), seed, tuple(names))
        recorded = RecordedGame(match.header(), MemorySink())
        given: dict[int, list[str]] = {}

        def answer(observation: Observation) -> Answer:
            own = replace(policies[observation.view["seat"]](observation), wait=None)
            given.setdefault(recorded.state.step, []).append(compact(own))
            return own

        for _ in play_bots(recorded, [answer] * setup.seats):
            pass
        return replace(
            match, answers=tuple(tuple(given.get(step, ())) for step in range(recorded.state.step))
        )

    @property
    def setup(self) -> Setup:
        return _setup(self.game, len(self.players), self.options)

    def header(self) -> Record:
        seated = [{"name": name, "spec": "scripted", "settings": {}} for name in self.players]
        players = [{**each, "identity": identity_of(each)} for each in seated]
        return new_header(self.setup, players, self.seed, match_id=self.id, started=_NO_DATE)

    def until(self, step: int) -> Self:
        """The match without the answers of that step and later ones."""
        return replace(self, answers=self.answers[:step])

    def steps(self) -> Iterator[RecordedGame]:
        """One game, which goes on between items: as it stands before each step, and after the last."""
        return self._steps_from(RecordedGame(self.header(), _NOWHERE))

    def at(self, step: int, sink: Sink | None = None) -> RecordedGame:
        """A game of the caller's own, before any answer of that step. Its history is written to `sink`."""
        reached, history = _reached(self.until(0), sink is not None), self.answers[:step]
        if history not in reached:
            earlier = max((each for each in list(reached) if each == history[: len(each)]), key=len)
            start = _copy(reached[earlier], _NOWHERE if sink is None else MemorySink())
            reached[history] = next(islice(self._steps_from(start), step - len(earlier), None))
        return _copy(reached[history], _NOWHERE if sink is None else sink)

    def _steps_from(self, recorded: RecordedGame) -> Iterator[RecordedGame]:
        # A move's record takes a third of a replay's time, so none is made unless it is kept.
        give = recorded.hold if recorded.sink is _NOWHERE else recorded.submit
        yield recorded
        for answers in self.answers[recorded.state.step :]:
            try:
                for seat, text in zip(recorded.waiting(), answers, strict=True):
                    give(seat, answer_in(self.game, text))
                recorded.advance()
            except (IllegalMove, ValueError, RecursionError) as error:
                raise InputError(f"match {self.id} does not replay at step {recorded.state.step}") from error
            yield recorded


def compact(answer: Answer) -> str:
    """An answer as short JSON, which `answer_in` reads back."""
    return json.dumps({key: each for key, each in answer.as_dict().items() if each}, separators=(",", ":"))


@lru_cache(maxsize=16_384)
def answer_in(game_id: str, text: str) -> Answer:
    return find_game(game_id).read_answer(json.loads(text))


@cache
def _setup(game_id: str, seats: int, options: str) -> Setup:
    """The components are given, so that stored options can never name a file to read them from."""
    game = find_game(game_id)
    return game.setup(seats, json.loads(options), game.setup(seats).plain_content)


@lru_cache(maxsize=256)
def _reached(start: BotMatch, written: bool) -> dict[_History, RecordedGame]:
    """The games already rebuilt from a match's start. Its positions are asked for at about the same time."""
    return {(): RecordedGame(start.header(), MemorySink() if written else _NOWHERE)}


def _copy(recorded: RecordedGame, sink: Sink) -> RecordedGame:
    if isinstance(recorded.sink, MemorySink):
        sink.write(recorded.sink.records)
    return recorded.branch(sink)
