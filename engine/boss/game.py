"""I'm the Boss! as a `Game`."""

from pathlib import Path
from random import Random
from typing import Any, cast

from arena.engine.answer import Move
from arena.engine.boss import sampling, waiting
from arena.engine.boss.bargaining import bound_by_offer
from arena.engine.boss.conditions import CONDITIONS
from arena.engine.boss.content import BossContent, BossOptions
from arena.engine.boss.moves import MOVES, Pass, Propose
from arena.engine.boss.pledges import PLEDGES
from arena.engine.boss.resample import resample
from arena.engine.boss.state import BossState
from arena.engine.boss.turns import set_up
from arena.engine.boss.view import BossView
from arena.engine.errors import InputError
from arena.engine.game import Game
from arena.engine.setup import Setup
from arena.engine.state import View


class Boss(Game):
    id = "boss"
    title = "I'm the Boss!"
    seat_counts = range(3, 7)
    moves = MOVES
    options_model = BossOptions
    content_model = BossContent
    content_file = Path(__file__).with_name("board.toml")
    scores_are_shares = True
    pledges = PLEDGES
    conditions = CONDITIONS
    pass_move = Pass()
    ends_wait = staticmethod(waiting.ends_wait)

    def check_setup(self, setup: Setup) -> None:
        if cast(BossOptions, setup.options).boards_each == 2 and setup.seats != 3:
            raise InputError(f"boards_each=2 is for three seats, not {setup.seats}; leave it at 1")

    def new_state(self, setup: Setup, seed: int) -> BossState:
        state = BossState(setup, seed)
        set_up(state)
        return state

    def default_move(self, view: View) -> Move:
        return self.read_move(sampling.default_move(cast(BossView, view)))

    def sample_move(self, view: View, rng: Random) -> Move:
        return self.read_move(sampling.sample_move(cast(BossView, view), rng))

    def resample(self, view: View, rng: Random) -> BossState:
        return resample(self.setup_of(view), cast(BossView, view), rng)

    def preview(self, view: View, move: Move) -> dict[str, Any] | None:
        """For a proposal, name the partners whose standing offers it meets, who so accept it at once."""
        deal = self.resample(view, Random(0)).deal  # offers are public, so any invented world will do
        if deal is None or not isinstance(move, Propose):
            return None
        return {"accepted": [partner.seat for partner in move.partners if bound_by_offer(deal, partner)]}


BOSS = Boss()
