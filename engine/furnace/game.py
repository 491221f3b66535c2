"""Furnace as a `Game`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any, cast

from arena.engine.answer import Move, Wait
from arena.engine.errors import InputError
from arena.engine.furnace import sampling
from arena.engine.furnace.actions import carry_out
from arena.engine.furnace.checks import as_execution
from arena.engine.furnace.content import OPENING_ROW, Cards, FurnaceContent, FurnaceOptions
from arena.engine.furnace.moves import MOVES, Pass
from arena.engine.furnace.pledges import PLEDGES
from arena.engine.furnace.resample import resample
from arena.engine.furnace.rounds import set_up
from arena.engine.furnace.state import FurnaceState
from arena.engine.furnace.view import FurnaceView, factory_of, factory_view
from arena.engine.game import Game
from arena.engine.setup import Setup
from arena.engine.state import View


class Furnace(Game):
    id = "furnace"
    title = "Furnace"
    seat_counts = range(2, 5)
    moves = MOVES
    options_model = FurnaceOptions
    content_model = FurnaceContent
    content_file = Path(__file__).with_name("buildings.toml")
    pledges = PLEDGES
    pass_move = Pass()

    def check_setup(self, setup: Setup) -> None:
        held, needed = len(cast(FurnaceContent, setup.content).decks[0]), OPENING_ROW[setup.seats]
        if held < needed:
            raise InputError(
                f"{setup.seats} seats open with {needed} Era I buildings and this deck has {held}; add more"
            )

    def new_state(self, setup: Setup, seed: int) -> FurnaceState:
        state = FurnaceState(setup, seed)
        set_up(state)
        return state

    def default_move(self, view: View) -> Move:
        return self.read_move(sampling.default_move(cast(FurnaceView, view)))

    def sample_move(self, view: View, rng: Random) -> Move:
        return self.read_move(sampling.sample_move(self.cards_of(view), cast(FurnaceView, view), rng))

    def resample(self, view: View, rng: Random) -> FurnaceState:
        return resample(self.setup_of(view), cast(FurnaceView, view), rng)

    def preview(self, view: View, move: Move) -> dict[str, Any] | None:
        """The seat's factory as this `execute` move would leave it, with the `change` in its stock."""
        seat = view["seat"]
        if view["decision"] != "execute" or seat not in view["asked"]:
            return None
        cards, before = self.cards_of(view), factory_of(view["factories"][seat])
        execution = as_execution(self.read_move(move), view["plans"][seat])
        after = carry_out(cards, before, view["row"], view["options"]["max_workers"], execution)
        return {**factory_view(cards, after), "change": after.stock.minus(before.stock).as_dict()}

    def ends_wait(self, seat: int, order: Wait, seen: Sequence[Mapping[str, Any]]) -> bool:
        """A seat is involved by a trade proposed to it, an answer to its own, or the lapse of its answer."""
        event, kind = seen[-1], seen[-1]["type"]
        if kind == "round_started" or order == "deal":
            return bool(kind == "round_started")
        if kind == "trade_proposed":
            return bool(event["partner"] == seat)
        return kind in ("trade_done", "trade_rejected", "trade_failed", "lapsed") and event["seat"] == seat

    def cards_of(self, view: View) -> Cards:
        return cast(FurnaceContent, self.setup_of(view).content).cards


FURNACE = Furnace()
