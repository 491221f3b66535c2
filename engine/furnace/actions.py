"""The four action cards, as pure functions: a move gives a new factory whole, or is refused whole."""

from collections.abc import Iterator, Mapping, Sequence

from arena.engine.errors import IllegalMove
from arena.engine.furnace import moves
from arena.engine.furnace.content import COLUMNS, Cards, Line
from arena.engine.furnace.factory import Factory, exchanges, mined, price, production_lines, with_building
from arena.engine.furnace.stock import Stock, goods_in_words
from arena.engine.validation import brief


def carry_out(
    cards: Cards, factory: Factory, row: Sequence[str], workers: int, move: moves.Execution
) -> Factory:
    if isinstance(move, moves.Extract):
        _check_workers(move.iron + move.coal, workers)
        stock = factory.stock.plus(mined(cards, factory.buildings, move.iron, move.coal))
    elif isinstance(move, moves.Buy):
        _check_workers(len(move.buildings), workers)
        return _buy(cards, factory, row, move.buildings)
    else:
        _check_workers(len(move.steps), workers)
        stock = _run(lines_for(cards, factory.buildings, move.type), factory.stock, move.steps)
    return Factory(stock, factory.buildings)


def lines_for(cards: Cards, buildings: tuple[str, ...], action: str) -> Mapping[str, Line]:
    """The steps that a `trade` or a `produce` can name."""
    return exchanges(cards, buildings) if action == "trade" else production_lines(cards, buildings)


def _check_workers(needed: int, workers: int) -> None:
    if needed > workers:
        raise IllegalMove(
            "too_many_workers", f"That takes {needed} workers and you have {workers}. Use {workers} at most."
        )


def _run(lines: Mapping[str, Line], stock: Stock, steps: Sequence[str]) -> Stock:
    for number, step in enumerate(steps, 1):
        if step not in lines:
            mend = f"Choose from: {', '.join(lines)}." if lines else "You have none, so send no steps: []."
            raise IllegalMove("no_line", f"You have no production line called {brief(step)}. {mend}")
        needs, makes = lines[step]
        if not stock.covers(needs):
            mend = f"Stop after step {number - 1}" if number > 1 else "Send no steps"
            raise IllegalMove(
                "cannot_pay",
                f"Step {number} ({step}) needs {goods_in_words(needs.goods())}, and by then you hold "
                f"{goods_in_words(stock.goods())}. {mend}, or choose others.",
            )
        stock = stock.minus(needs).plus(makes)
    return stock


def reachable(lines: Mapping[str, Line], stock: Stock, workers: int) -> dict[Stock, tuple[str, ...]]:
    """Map each stock that so many workers can leave to one of the shortest runs of steps that does so."""
    reached: dict[Stock, tuple[str, ...]] = {stock: ()}
    newest = reached
    for _ in range(workers):
        newest = {
            after: (*steps, name)
            for held, steps in newest.items()
            for name, (needs, makes) in lines.items()
            if held.covers(needs) and (after := held.minus(needs).plus(makes)) not in reached
        }
        reached |= newest
    return reached


def check_in_row(row: Sequence[str], wanted: Sequence[str]) -> None:
    for name in wanted:
        if name not in row:
            raise IllegalMove("not_in_row", f"{brief(name)} is not in the row. {_choices(row)}")
        if wanted.count(name) > row.count(name):
            raise IllegalMove(
                "not_in_row", f"The row holds only {row.count(name)} of {name}. Name each card once."
            )


def _choices(row: Sequence[str]) -> str:
    return f"Choose from: {', '.join(row)}." if row else "The row is empty, so name no building: []."


def _buy(cards: Cards, factory: Factory, row: Sequence[str], wanted: Sequence[str]) -> Factory:
    check_in_row(row, wanted)
    if len(wanted) > (empty := COLUMNS - len(factory.buildings)):
        raise IllegalMove(
            "factory_full", f"Your factory has room for {empty} more. Name no more buildings than that."
        )
    for name in wanted:
        cost = price(cards, factory.buildings, name)
        if not factory.stock.covers(cost):
            raise IllegalMove(
                "cannot_pay",
                f"{name} costs you {goods_in_words(cost.goods())}, and by then you hold "
                f"{goods_in_words(factory.stock.goods())}. Leave it out.",
            )
        factory = with_building(cards, factory, name)
    return factory


def affordable(cards: Cards, factory: Factory, row: Sequence[str]) -> list[str]:
    """The buildings that this factory could buy next."""
    if len(factory.buildings) >= COLUMNS:
        return []
    return [
        name for name in dict.fromkeys(row) if factory.stock.covers(price(cards, factory.buildings, name))
    ]


def purchases(cards: Cards, factory: Factory, row: Sequence[str], workers: int) -> Iterator[tuple[str, ...]]:
    """The buildings of each legal `buy` of at least one, in order."""
    for name in affordable(cards, factory, row) if workers else ():
        yield (name,)
        for rest in purchases(cards, with_building(cards, factory, name), without(row, [name]), workers - 1):
            yield (name, *rest)


def without(row: Sequence[str], bought: Sequence[str]) -> list[str]:
    """Return the row without these buildings. A name means the leftmost copy."""
    left = list(row)
    for name in bought:
        left.remove(name)
    return left
