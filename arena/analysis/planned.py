"""The matches that a tournament's plan calls for, so that those never begun are counted too."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.analysis.loading import Damaged, LeftOut
from arena.analysis.summary import Summary, summarise
from arena.engine.errors import InputError
from arena.record.plan import PLAN_FILE, Plan, PlannedMatch, find_plans, read_plan
from arena.record.transcript import Transcript


def planned_matches(plan: Plan, folder: Path) -> list[Summary]:
    """Every match of the plan, as if none had begun."""
    return [_unplayed(plan, match, folder) for match in plan.matches()]


def planned_in(paths: Iterable[Path], left_out: LeftOut) -> list[Summary]:
    """The same for all the plans in these folders. A damaged plan is added to `left_out`."""
    planned = []
    for folder in find_plans(paths):
        try:
            planned += planned_matches(read_plan(folder), folder)
        except InputError as error:
            left_out.damaged.append(Damaged(folder / PLAN_FILE, str(error)))
    return planned


def planned_seeds(paths: Iterable[Path]) -> dict[str, int]:
    """The seed of each tournament in these folders, by its id."""
    seeds = {}
    for folder in find_plans(paths):
        with suppress(InputError):  # `planned_in` names a damaged plan
            plan = read_plan(folder)
            seeds[plan.tournament] = plan.seed
    return seeds


def _unplayed(plan: Plan, match: PlannedMatch, folder: Path) -> Summary:
    terms = plan.terms(match)
    header = {
        "record": "header",
        "match_id": match.id,
        "game": match.game,
        "seed": plan.games[match.game].blocks[match.block].seed,
        "options": terms.options,
        "content_hash": terms.content_hash,
        "versions": {"rules": terms.rules, "package": ""},
        "players": [terms.players[name] for name in match.players],
        "tournament": match.tournament,
        "block": match.block,
        "rotation": match.rotation,
        "condition": match.condition,
        "baseline": match.condition in plan.conditions[:1],
    }
    dropped = any(name in plan.dropped for name in match.players)
    unplayed = summarise(Transcript([header], match.path(folder)))
    return replace(unplayed, stopped="dropped" if dropped else "not begun")
