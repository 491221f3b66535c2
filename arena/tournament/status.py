"""Where a tournament stands: its plan, what its folder holds, and what is left. Nothing here writes."""

import secrets
from dataclasses import dataclass
from pathlib import Path

from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.providers.limits.admission import no_price
from arena.record.plan import Plan, PlannedMatch
from arena.record.spend import Spend
from arena.support.text import count
from arena.tournament.file import Tournament
from arena.tournament.folder import Played, stored_plan
from arena.tournament.planning import as_begun, make_plan, remarks
from arena.tournament.preflight import Preflight


@dataclass(frozen=True)
class Status:
    tournament: Tournament
    plan: Plan
    played: Played
    left: list[PlannedMatch]  # in the order in which to start them
    preflight: Preflight
    charged: float  # the dollars of earlier runs that count against the budget
    unpriced: bool  # some earlier call has no known cost
    notes: list[str]


def read_status(tournament: Tournament, folder: Path | None) -> Status:
    stored = stored_plan(folder) if folder else None
    tournament, played = as_begun(tournament, stored), Played()
    if folder and stored:
        played.read(folder, stored)
    plan = make_plan(tournament, stored, lambda match: match.name in played.summaries)
    if not stored:
        plan = plan.model_copy(update={"run": secrets.token_hex(4)})
    left, preflight = played.to_play(plan), Preflight(folder)
    earlier, notes = played.spend + preflight.spend, list(remarks(plan, stored))
    charged = earlier.charged
    if tournament.keys.budget is not None:
        for _, player in tournament.entrants(left):
            if player.kind == "model" and _cost_now(player, Spend(calls=1)) is None:
                raise InputError(f"{tournament.source}: players.{player.name}: {no_price(player.spec)}")
        charged += _priced_late(tournament, played, notes)
    return Status(tournament, plan, played, left, preflight, charged, earlier.cost is None, notes)


def _priced_late(tournament: Tournament, played: Played, notes: list[str]) -> float:
    """A budget that is added later also covers the calls that had no price when they were made."""
    players = next(iter(next(iter(tournament.tables.values())).values())).players
    total = 0.0
    for name, used in played.unpriced.items():
        cost = _cost_now(players[name], used) if name in players and players[name].kind == "model" else None
        if cost is None:
            notes.append(f"The budget leaves out {count(used.calls, 'earlier call')} of {name}: no price.")
        total += cost or 0.0
    return total


def _cost_now(player: PlayerSettings, used: Spend) -> float | None:
    from arena.agents.model.access import model_of

    tokens = (-(-(number or 0) // used.calls) for number in (used.input, used.output))
    each = model_of(player, need_key=False).estimate(*tokens)
    return None if each is None else each * used.calls
