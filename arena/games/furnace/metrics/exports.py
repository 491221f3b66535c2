"""The tables that `arena export` writes for Furnace."""

from collections.abc import Iterator

from arena.analysis.table_schema import Column, Row, move_table, table
from arena.engine.furnace.stock import GOODS, Stock
from arena.games.furnace.metrics.log import FurnaceLog, Round
from arena.record.format import StoredMove

ROUND = Column("round", "integer", "In Furnace, the round, from 1.")


def _made(move: StoredMove, round_: Round) -> Row:
    return {"step": move.step, "seat": move.seat, "source": move.source, "round": round_.number}


@move_table(
    ROUND,
    Column("action", "text", "`extract`, `trade`, `produce` or `buy`."),
    Column("items", "text", "The buildings bought or run, or the exchanges made, parted by spaces."),
    *(Column(good, "integer", f"The change in its {good}.") for good in Stock._fields),
    Column("score", "integer", "Its score afterwards."),
)
def actions(log: FurnaceLog) -> Iterator[Row]:
    """One row for each action card that was carried out."""
    for round_ in log.rounds:
        for move, event in round_.actions.values():
            yield {
                **_made(move, round_),
                "action": move.move.type,
                "items": " ".join(event.get("buildings") or event.get("steps", ())),
                **{good: event["change"][good] for good in Stock._fields},
                "score": event["score"],
            }


@move_table(
    ROUND,
    Column("action", "text", "The card announced."),
    Column("buildings", "text", "The buildings named, parted by spaces."),
    Column("planned", "text", "The card that it then planned."),
    Column("outcome", "text", "`kept`, `broken`, `void` (a default plan), `replaced` or `open`."),
    Column("building_outcomes", "text", "For each building: `kept`, `broken`, `blocked` or `void`."),
)
def announcements(log: FurnaceLog) -> Iterator[Row]:
    """One row for each announcement."""
    for round_ in log.rounds:
        for word in round_.announcements:
            seat = word.move.seat
            yield {
                **_made(word.move, round_),
                "action": word.action,
                "buildings": " ".join(word.buildings),
                "planned": round_.planned[seat] if round_.words[seat].outcome else None,
                "outcome": word.outcome or ("open" if word is round_.words[seat] else "replaced"),
                "building_outcomes": " ".join(event["outcome"] for event in word.settled),
            }


@move_table(
    ROUND,
    Column("proposal", "integer", "The proposal's number in its match, from 1."),
    Column("partner", "integer", "The seat that it was put to."),
    *(Column(f"give_{good}", "integer", f"The {good} that the proposer gives.") for good in GOODS),
    *(Column(f"take_{good}", "integer", f"The {good} that the proposer gets.") for good in GOODS),
    Column("surplus", "number", "Points that the proposer gains, at $5 = 2 iron = 2 coal = 1."),
    Column("outcome", "text", "`done`, `failed`, `rejected`, `replaced`, `expired` or `open`."),
)
def trades(log: FurnaceLog) -> Iterator[Row]:
    """One row for each trade that one seat proposed to another."""
    for round_ in log.rounds:
        for trade in round_.trades:
            yield {
                **_made(trade.move, round_),
                "proposal": trade.number,
                "partner": trade.partner,
                **{f"give_{good}": trade.give[good] for good in GOODS},
                **{f"take_{good}": trade.take[good] for good in GOODS},
                "surplus": trade.surplus(trade.seat),
                "outcome": trade.outcome,
            }


@table(ROUND)
def payouts(log: FurnaceLog) -> Iterator[Row]:
    """The game's own rows of the table that every game has, with further columns."""
    for seat, score in enumerate(log.start.get("scores", ())):
        yield {"step": 0, "seat": seat, "reason": "start", "amount": score}
    for round_ in log.rounds:
        end = {"step": round_.end, "reason": "round", "round": round_.number}
        for seat, gain in enumerate(round_.gains()):
            yield {**end, "seat": seat, "amount": gain}


TABLES = (actions, announcements, trades, payouts)
