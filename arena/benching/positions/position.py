"""One decision of one seat, with its real history and the marks of its sensible moves."""

from dataclasses import dataclass

from arena.agents.agent import Observation
from arena.agents.player import Ask
from arena.benching.positions.matches import BotMatch
from arena.engine.answer import Move
from arena.engine.errors import InputError
from arena.engine.setup import Setup
from arena.grading.marks import Marked, Opinion
from arena.grading.play_outs import reference_for
from arena.record.recorded import RecordedGame
from arena.record.write import Sink


@dataclass(frozen=True, eq=False)
class Position:
    """Positions with the same `match.id` are not independent of one another."""

    match: BotMatch
    step: int
    seat: int
    part: str
    stakes: float  # the placing between its best and worst sensible moves
    worst: float  # the mark of a reply with no legal move; no legal move gets less
    options: tuple[Marked, ...]  # the sensible moves, best first
    fair: Marked  # what `fair` did here, which sets the zero of a score and has no say in any mark

    @property
    def id(self) -> str:
        return f"{self.match.id}-{self.step:03}-{self.seat}"

    @property
    def game(self) -> str:
        return self.match.game

    @property
    def setup(self) -> Setup:
        return self.match.setup

    @property
    def best(self) -> Marked:
        return self.options[0]

    def start(self, sink: Sink | None = None) -> RecordedGame:
        """A fresh game that waits for this seat. Its history is written to `sink`."""
        recorded = self.match.at(self.step, sink)
        if self.seat not in recorded.waiting():
            raise InputError(f"position {self.id} is damaged: its seat has no decision to make")
        return recorded

    def observation(self) -> Observation:
        return Ask(self.start(), self.seat).observation

    def mark(self, move: Move, observation: Observation | None = None) -> Marked:
        """Mark any legal move. One that is not stored is played out, in the same worlds as the others."""
        for known in (*self.options, self.fair):
            if known.move == move:
                return known
        opinion = Opinion(reference_for(self.setup), observation or self.observation())
        opinion.part = self.part  # finding it again would list all the sensible moves
        [marked] = opinion.marked([move], self.stakes, self.best.move)
        return marked._replace(mark=max(marked.mark, self.worst))
