"""The moves of Furnace. Their docstrings are shown to players."""

from typing import Annotated, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from arena.engine.answer import Move
from arena.engine.furnace.stock import Stock

Action = Literal["extract", "trade", "produce", "buy"]
Exchange = Literal["sell_iron", "sell_coal", "buy_iron", "buy_coal"]
Number = Annotated[int, Field(strict=True, ge=0)]

ACTIONS: tuple[Action, ...] = get_args(Action)


class Announce(Move):
    """Tell everyone which card you mean to plan; it binds nobody. `buildings` is [] unless you say buy."""

    type: Literal["announce"] = "announce"
    action: Action
    buildings: list[str]


class Goods(BaseModel):
    """One side of a trade between seats."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    iron: Number
    coal: Number
    dollars: Number

    def as_stock(self) -> Stock:
        return Stock(self.iron, self.coal, self.dollars)


class ProposeTrade(Move):
    """Offer another seat a binding swap: you hand over `give` and get `take`, at least one thing each way."""

    type: Literal["propose_trade"] = "propose_trade"
    seat: Number
    give: Goods
    take: Goods


class Accept(Move):
    """Accept a trade proposed to you. It is carried out at once, if both of you can still pay."""

    type: Literal["accept"] = "accept"
    proposal: Number


class Reject(Move):
    """Refuse a trade proposed to you."""

    type: Literal["reject"] = "reject"
    proposal: Number


class Pass(Move):
    """Do nothing. Your last announcement of this round stands."""

    type: Literal["pass"] = "pass"


class Plan(Move):
    """Secretly pick your action card for this round. All your workers go on it."""

    type: Literal["plan"] = "plan"
    action: Action


class Extract(Move):
    """Send workers to your mines: `iron` and `coal` count workers, and each takes 1."""

    type: Literal["extract"] = "extract"
    iron: Number
    coal: Number


class Trade(Move):
    """Exchange with the supply, in order. Each step takes one worker and buys or sells 1 iron or 1 coal."""

    type: Literal["trade"] = "trade"
    steps: list[Exchange]


class Produce(Move):
    """Run your buildings, in order. Each step takes one worker and runs the building that it names once."""

    type: Literal["produce"] = "produce"
    steps: list[str]


class Buy(Move):
    """Buy buildings from the row, in order. Each takes one worker and one empty column."""

    type: Literal["buy"] = "buy"
    buildings: list[str]


Execution = Extract | Trade | Produce | Buy

MOVES = (Announce, ProposeTrade, Accept, Reject, Pass, Plan, Extract, Trade, Produce, Buy)
