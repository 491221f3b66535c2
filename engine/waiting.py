"""Standing orders to pass. A seat under one is not asked where it could pass, and nobody else can tell."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.engine.answer import Move, Wait
from arena.engine.game import Game
from arena.engine.menu import Menu, move_types


class StandingOrders:
    def __init__(self, game: Game) -> None:
        self._game = game
        self.by_seat: dict[int, Wait] = {}

    def give(self, seat: int, order: Wait | None) -> None:
        """Set a seat's standing order. None and `never` cancel it."""
        if order and order != "never":
            self.by_seat[seat] = order
        else:
            self.by_seat.pop(seat, None)

    def hear(self, seat: int, seen: Sequence[Mapping[str, Any]]) -> None:
        """Let the order lapse if the last of the events that its seat has seen ends it."""
        event, order = seen[-1], self.by_seat[seat]
        spoken_to = event["type"] in ("speech", "pledged") and event["seat"] != seat and seat in event["to"]
        if (spoken_to and order == "involved") or self._game.ends_wait(seat, order, seen):
            del self.by_seat[seat]

    def move_for(self, menu: Menu) -> Move | None:
        """The pass that an order makes, or None where the seat must be asked after all."""
        passing = self._game.pass_move
        return passing if passing and passing.type in move_types(menu) else None
