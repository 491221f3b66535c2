"""Where a learner is seated: in the bench's episodes, or in whole games against bots of the user's choice."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from arena.agents.player import Ask
from arena.agents.roster import describe
from arena.agents.scripted import bots_of
from arena.agents.settings import PlayerSettings, parse_player
from arena.engine.errors import InputError
from arena.engine.setup import Setup
from arena.engine.validation import validated
from arena.grading.decision import DEFAULT_EFFORT, grade_decision
from arena.grading.play_outs import reference_for
from arena.record.format import Record
from arena.record.header import new_header
from arena.record.recorded import RecordedGame
from arena.record.write import MemorySink
from arena.registry import find_game

# Gets each step once all its answers are in, and the records so far. Gives the learner's reward for it.
Grader = Callable[[RecordedGame, Sequence[Record]], float]


class Start(NamedTuple):
    """Where one episode begins."""

    records: Sequence[Record]
    step: int
    seat: int


@dataclass(frozen=True)
class WholeGames:
    setup: Setup
    opponents: Sequence[Record]

    @classmethod
    def against(
        cls, game_id: str, names: Sequence[object], options: Mapping[str, Any] | None
    ) -> "WholeGames":
        if isinstance(names, str | Mapping):
            raise InputError('give the opponents as a list, such as ["fair", "greedy"]')
        game = find_game(game_id)
        opponents = [
            parse_player(each) if isinstance(each, str) else validated(PlayerSettings, each, "opponent")
            for each in names
        ]
        for each in opponents:
            if each.kind != "bot":
                raise InputError(
                    f"opponent {each.name!r} is no bot; choose from {', '.join(bots_of(game.id))}"
                )
        return cls(game.setup(len(opponents) + 1, options), [describe(each, game) for each in opponents])

    def start(self, seed: int, learner: Record) -> Start:
        seat = seed % self.setup.seats
        players = [*self.opponents[:seat], learner, *self.opponents[seat:]]
        RecordedGame(new_header(self.setup, players, seed, condition="training"), sink := MemorySink())
        return Start(sink.records, 0, seat)

    def grader(self, start: Start) -> Grader:
        """Less than 0 by the loss that `arena grade` finds in the learner's move."""

        def grade(recorded: RecordedGame, _: Sequence[Record]) -> float:
            if start.seat not in recorded.answers:
                return 0.0
            known, move = Ask(recorded, start.seat).observation, recorded.answers[start.seat].move
            found = grade_decision(reference_for(self.setup), known, move, DEFAULT_EFFORT)
            return -found.loss if found else 0.0

        return grade
