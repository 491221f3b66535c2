"""What the rest of a bench may cost, from a sample of its very prompts. It makes no call and needs no key."""

from collections.abc import Sequence
from statistics import fmean
from typing import Final

from typing_extensions import TypedDict

from arena.agents.settings import PlayerSettings
from arena.benching.plan import unanswered
from arena.benching.positions.suite import Size
from arena.benching.run import BenchRun
from arena.benching.sheets import Item, Query, Role, Sheet, question_at
from arena.record.calls import folder_spend
from arena.running.estimate import Ends, ends, estimate_calls

_ENDS: Final = ("low", "central", "high")
_SAMPLED = 100  # prompts of each player, at an odd stride, since the games take turns


class SheetEstimate(TypedDict):
    name: str
    role: Role
    answers: int
    calls: int
    cost: Ends | None  # None if it is not known
    basis: str  # `measured` from this player's stored replies, or `assumed`


class BenchEstimate(TypedDict):
    """What `arena bench --dry-run --json` prints."""

    suite: str
    size: Size
    players: list[SheetEstimate]
    calls: int
    cost: Ends | None
    spent: float
    budget: float | None


def estimate(run: BenchRun) -> BenchEstimate:
    """The calls and dollars that the answers still missing will take."""
    _, sheets = run.enter()
    left: dict[Sheet, dict[str, Item | Query]] = {sheet: {} for sheet in sheets}
    for player in sheets:
        for sheet, item in unanswered(player, guess=True) if player.role == "player" else ():
            left[sheet][item.id] = item
    players = [_of_sheet(sheet, sheets[sheet], list(items.values())) for sheet, items in left.items()]
    costs = [each["cost"] for each in players if each["cost"]]
    total = ends(*(sum(each[end] for each in costs) for end in _ENDS))
    return {
        "suite": run.suite.id,
        "size": run.size,
        "players": players,
        "calls": sum(each["calls"] for each in players),
        "cost": total if len(costs) == len(players) else None,
        "spent": folder_spend(run.path).charged,
        "budget": run.runner.budget.cap,
    }


def _of_sheet(sheet: Sheet, settings: PlayerSettings, items: Sequence[Item | Query]) -> SheetEstimate:
    calls, basis = len(items) * (settings.kind == "model"), "assumed"
    cost = ends(0.0, 0.0, 0.0) if settings.kind == "bot" or not items else None
    if calls:
        characters = calls * fmean(_prompt_length(item, settings) for item in items[:: calls // _SAMPLED | 1])
        priced = estimate_calls(settings, calls, characters, sheet.calls.spend(sheet.player["identity"]))
        cost, basis = priced["cost"], priced["basis"]
    return SheetEstimate(
        name=sheet.name, role=sheet.role, answers=len(items), calls=calls, cost=cost, basis=basis
    )


def _prompt_length(item: Item | Query, settings: PlayerSettings) -> int:
    question = item.question("prompt") if isinstance(item, Query) else question_at(item, settings)
    return sum(len(message["content"]) for message in question.messages())
