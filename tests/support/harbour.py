"""A game that is only its moves, with kinds of field that the built-in games lack."""

from typing import Literal

from pydantic import BaseModel

from arena.engine.answer import Move
from arena.engine.furnace.game import Furnace


class Place(BaseModel):
    x: int
    y: int = 0


class Ship(Move):
    type: Literal["ship"] = "ship"
    to: Place
    cargo: dict[str, int]
    reason: str = ""
    crew: int | None = None


class Harbour(Furnace):
    moves = (Ship,)
