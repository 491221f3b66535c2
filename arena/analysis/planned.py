"""The matches that a tournament's plan calls for, so that those never begun are counted too."""

from collections.abc import Iterable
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


def plans_in(paths: Iterable[Path], left_out: LeftOut) -> dict[Path, Plan]:
    """Read the plans among these folders, by folder. A damaged one is added to `left_out`."""
    plans = {}
    for folder in find_plans(paths):
        try:
            plans[folder] = read_plan(folder)
        except InputError as error:
            left_out.damaged.append(Damaged(folder / PLAN_FILE, str(error)))
    return plans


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
