"""What `arena grade --json` prints. docs/grading.md says what each field means."""

from typing import Any, TypedDict

from arena.record.grades import Label


class DearMove(TypedDict):
    """A grade that is not fine, with its place and its words."""

    match_id: str
    file: str
    player: str
    step: int
    seat: int
    part: str
    move: dict[str, Any]
    best: dict[str, Any]
    loss: float
    error: float
    score_loss: float
    net_loss: float | None
    label: Label
    move_text: str
    best_text: str
    cost_text: str


class Interval(TypedDict):
    low: float | None
    high: float | None


class NetLoss(Interval):
    value: float
    games: int


class MeanLoss(Interval):
    decisions: int
    mean_loss: float
    blocks: int  # the seeds behind the interval
    labels: dict[Label, int]


class PlayerLosses(MeanLoss):
    name: str
    net_loss: NetLoss | None
    parts: dict[str, MeanLoss]


class Losses(TypedDict):
    matches: int
    players: list[PlayerLosses]  # least net loss first
    worst: list[DearMove]
    dearest: dict[str, list[DearMove]]  # each player's, by part of the game
    notes: list[str]


class TableLosses(Losses):
    title: str


class Graded(Losses):
    tables: list[TableLosses]  # losses compare fairly only within one of these
    graded: int
    kept: int
    problems: list[str]
