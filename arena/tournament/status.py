"""Where a tournament stands: its plan, what its folder holds, and what is left. Nothing here writes."""

import os
import secrets
from dataclasses import dataclass
from pathlib import Path

from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.providers.limits.admission import no_price
from arena.record.calls import TEST_CALLS, old_test_calls, read_calls
from arena.record.ledger import Ledger
from arena.record.plan import Plan, PlannedMatch
from arena.record.spend import Spend, spend
from arena.support.text import count
from arena.tournament.file import Tournament
from arena.tournament.folder import Played
from arena.tournament.lost_plan import stored_plan
from arena.tournament.planning import as_begun, make_plan, remarks


@dataclass(frozen=True)
class Status:
    tournament: Tournament
    plan: Plan
    played: Played
    left: list[PlannedMatch]  # in the order in which to start them
    earlier: Spend  # of all earlier runs, with their test calls and the matches that were deleted
    ledger: Ledger
    notes: list[str]


def read_status(tournament: Tournament, folder: Path | None) -> Status:
    stored = stored_plan(tournament, folder) if folder else None
    tournament, played = as_begun(tournament, stored), Played()
    ledger, earlier = Ledger(folder or Path(os.devnull)), Spend()
    if folder:
        if stored:
            played.read(folder, stored, ledger)
        test_calls = spend(read_calls(folder / TEST_CALLS, ledger).records) + old_test_calls(folder)[1]
        earlier = played.spend + test_calls + Spend(charged=sum(ledger.lost().values()))
    plan = make_plan(tournament, stored, lambda match: match.name in played.summaries)
    if not stored:
        plan = plan.model_copy(update={"run": secrets.token_hex(4)})
    left, notes = played.to_play(plan), [*remarks(plan, stored), *ledger.notes()]
    if tournament.keys.budget is not None:
        for _, player in tournament.entrants(left):
            if player.kind == "model" and _cost_now(player, Spend(calls=1)) is None:
                raise InputError(f"{tournament.source}: players.{player.name}: {no_price(player.spec)}")
        earlier.charged += _priced_late(tournament, played, notes)
    return Status(tournament, plan, played, left, earlier, ledger, notes)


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
