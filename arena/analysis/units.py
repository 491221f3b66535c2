"""Numbers as people read them, the same in the terminal and on a page."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from arena.record.spend import dollars

Unit = Literal["share", "share_gap", "number", "gap", "dollars", "dollars_gap"]
GAPS: dict[Unit, Unit] = {"share": "share_gap", "number": "gap", "dollars": "dollars_gap"}  # of a difference


def percent(value: float | None, digits: int = 0) -> str:
    """Show a share, but never as 0% if it happened, nor as 100% if it did not always."""
    if value is None:
        return "-"
    shown, step = f"{value:.{digits}%}", 10**-digits
    if 0 < value < 1 and float(shown[:-1]) in (0, 100):
        return f"<{step:g}%" if value < 0.5 else f">{100 - step:g}%"
    return shown


def number(value: float | None, digits: int = 1, sign: bool = False, thousands: str = "") -> str:
    if value is None:
        return "-"
    rounded = round(value, digits) + 0.0  # adding zero drops the sign of a negative zero
    return f"{rounded:{'+' if sign and rounded else ''}{thousands}.{digits}f}"


points = partial(number, digits=0)  # of a rating


def shown(value: float | None, unit: Unit) -> str:
    """A value as people read it: `42.0%`, `+3.1%`, `1.25`, `-0.40` or `$0.0031`."""
    if value is None:
        return "-"
    if unit.startswith("dollars"):
        return ("-" if value < 0 else "+" if value and unit == "dollars_gap" else "") + dollars(abs(value))
    if unit.startswith("share"):
        return percent(value, 1) if unit == "share" else f"{number(100 * value, sign=True)}%"
    return number(value, 2 if abs(value) < 100 else 0, unit == "gap", ",")


def span(low: float | None, high: float | None, show: Callable[[float], str] = points) -> str:
    return "-" if low is None or high is None else f"{show(low)} to {show(high)}"
