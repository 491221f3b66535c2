"""Playing out the rest of a turn in an invented world, with every seat following a style."""

from collections.abc import Mapping, Sequence
from typing import cast

from arena.engine.answer import Answer, Move
from arena.engine.boss.state import BossState
from arena.engine.boss.view import BossView, visible
from arena.games.boss.bots.policy import choose
from arena.games.boss.bots.search.evaluation import win_chance
from arena.games.boss.bots.style import Style

Answers = Mapping[int, Answer]


class World:
    """One guess at the hidden cards and the dice, in which any number of moves can be tried."""

    def __init__(self, state: BossState, seat: int, styles: Sequence[Style]) -> None:
        self._state = state
        self._seat = seat
        self._styles = styles
        self._sealed = self._answers(state)  # the others answer at the same time, so alike for every move

    def play_out(self, move: Move) -> float:
        """The seat's chance of winning when this turn ends, if it makes `move` now."""
        start, state = self._state, self._state.clone()
        answers: Answers = {**self._sealed, self._seat: Answer(move)}
        while True:
            last = state.deal.boss if state.deal else state.active
            state.advance(answers, ())  # styles make only legal moves, so the checks of `apply` are spared
            if state.pending is None or state.turn != start.turn:
                return win_chance(state, self._seat, len(start.covered), next_to_play=last + 1)
            answers = self._answers(state)

    def _answers(self, state: BossState) -> Answers:
        assert state.pending is not None
        if not state.pending.seats:
            return {}
        # One view serves each seat in turn. It has no menu, which styles do not read.
        view = visible(state, None)
        view["seats"], view["decision"] = state.seats, state.pending.kind
        view["options"], view["content"] = state.setup.plain_options, state.setup.plain_content
        answers = {}
        for seat in state.pending.seats:
            view["seat"], view["hand"] = seat, state.hands[seat]
            answers[seat] = Answer(choose(cast(BossView, view), self._styles[seat])[0])
        return answers
