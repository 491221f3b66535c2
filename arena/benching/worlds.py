"""The worlds in which an answer is scored: invented ones in which the bots would have done as they did.

Worlds invented afresh at each decision would give a bot cards that it has just shown it lacks. A player
would then be paid, round after round, for waiting to counter an attack that is never going to come.
So worlds are invented as a turn begins and follow it, and those that go another way are dropped.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from arena.agents.agent import Observation
from arena.engine.answer import Answer
from arena.engine.pledges import OpenPledge
from arena.engine.state import State
from arena.grading.reference import Reference
from arena.record.format import Record
from arena.record.recorded import RecordedGame

Act = Callable[[Observation], Answer]

_TRIES_A_WORLD = 6


class _Step(NamedTuple):
    """As it really went."""

    answers: Mapping[int, Answer]
    standing: Collection[int]  # the seats that passed by a standing order, and so showed nothing
    seen: Sequence[Sequence[Record]]
    seeds: Sequence[int]
    open_pledges: tuple[OpenPledge, ...]


class Worlds:
    """For one seat of one game. Call `begin` before each step is scored, and `end` after it."""

    def __init__(
        self, reference: Reference, acts: Sequence[Act], seat: int, seed: Callable[..., int]
    ) -> None:
        self._reference, self._acts, self._seat, self._seed = reference, acts, seat, seed
        self._first: State | None = None  # the last decision of the seat before it heard from the others
        self._known = Observation({}, (), "", 0)  # what it knew there
        self._steps: list[_Step] = []
        self._tried: dict[int, tuple[State | None, int]] = {}  # each world, and the steps that it has taken

    def begin(self, recorded: RecordedGame, new_turn: bool) -> None:
        decision = recorded.state.decision()
        if new_turn:
            self._first = None
        heard = self._first is not None and any(step.answers.keys() != {self._seat} for step in self._steps)
        if decision and self._seat in decision.seats and not heard:
            self._first, self._steps, self._tried = recorded.state.clone(), [], {}
            self._known = Observation(
                self._first.view(self._seat), recorded.seen_by(self._seat).copy(), "", 0
            )

    def end(self, recorded: RecordedGame, answers: Mapping[int, Answer], standing: Collection[int]) -> None:
        if self._first is not None:
            seats = range(recorded.state.seats)
            seen = [recorded.seen_by(seat).copy() for seat in seats]
            seeds = [recorded.agent_seed(seat) for seat in seats]
            self._steps.append(_Step(answers, standing, seen, seeds, recorded.state.open_pledges))

    def now(self, state: State, wanted: int) -> list[State]:
        """So many worlds, not to be changed. If fewer are left, the real one joins them, with new luck."""
        tried = map(self._follow, range(_TRIES_A_WORLD * wanted))
        found = list(islice((world for world in tried if world is not None), wanted))
        for world in found:
            world.open_pledges = state.open_pledges  # a view does not show them
        if len(found) < wanted:
            found.append(state.clone())
            found[-1].reseed(self._seed("real", state.step))
        return found

    def _follow(self, number: int) -> State | None:
        assert self._first is not None
        if number not in self._tried:
            seed = self._seed("world", self._first.step, number)
            self._tried[number] = self._reference.invent(self._known, seed), 0
        world, taken = self._tried[number]
        if world is not None and not all(self._takes(world, step) for step in self._steps[taken:]):
            world = None
        self._tried[number] = world, len(self._steps)
        return world

    def _takes(self, world: State, step: _Step) -> bool:
        """Whether the world goes the same way. Who is asked to react is a secret, so that may differ."""
        decision, answers = world.decision(), {}
        world.open_pledges = step.open_pledges
        assert decision is not None
        for seat in {*decision.seats, *step.answers}:
            real = step.answers.get(seat)
            if seat not in decision.seats:
                same = _is_pass(real)
            elif real and (seat == self._seat or seat in step.standing):
                same, answers[seat] = True, real
            else:
                own = self._acts[seat](Observation(world.view(seat), step.seen[seat], "", step.seeds[seat]))
                same = (own.move, own.pledge) == (real.move, real.pledge) if real else _is_pass(own)
                answers[seat] = own
            if not same:
                return False
        world.apply(answers)
        return True


def _is_pass(answer: Answer | None) -> bool:
    return answer is None or (answer.move.type == "pass" and answer.pledge is None)
