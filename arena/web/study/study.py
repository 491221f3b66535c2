"""A study while it runs: admitting participants, seating them, and keeping to its limits."""

import logging
import secrets
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from statistics import fmean
from typing import Any, Literal

from arena.agents.settings import PlayerSettings
from arena.engine.chance import derive_seed
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.providers.limits.budget import Budget
from arena.record.participant import GROUP, Participant
from arena.record.read import NeverStarted, read_transcript
from arena.seats.refusal import Refusal
from arena.seats.tokens import digest, new_token
from arena.support.text import one_line
from arena.web.hosted_table import Table, TableTerms
from arena.web.study.assignment import assign
from arena.web.study.file import Design
from arena.web.study.folder import StudyFolder
from arena.web.study.survey import checked_answers
from arena.web.table_file import SUFFIX, StoredTable
from arena.web.table_store import TableStore, new_table_id, timestamp

Stage = Literal["game", "survey", "done"]
Closure = Literal["full", "budget", "host", "failure"]

_LONGEST_GAME = timedelta(hours=1)  # an open game that is older is taken to be left, and to cost no more
_CODE_LETTERS = "ACDEFHJKMNPRTUVWXY3479"  # none that looks like another

log = logging.getLogger("arena.web")


class Study:
    def __init__(self, design: Design, tables: TableStore) -> None:
        """Call this before `tables.restore`, so that the study's tables go on under its cap."""
        design.check_opponents(tables.services)
        self.design = design
        self.failure: str | None = None  # why a game was last cut short, until the host has seen to it
        self._tables = tables
        self.folder = folder = StudyFolder(tables.folder, design.fingerprint())
        try:
            costs = sum(map(folder.charged, folder.participants))
        except InputError:
            folder.close()
            raise
        self.budget = Budget(design.keys.budget, costs)
        self._finished_costs: dict[str, float] = {}
        self._by_hash = {each.token_hash: table_id for table_id, each in folder.participants.items()}
        self._consent = digest(design.keys.consent)[:12]
        folder.state.consents[self._consent] = design.keys.consent
        folder.save_state()
        tables.study_terms = TableTerms(design.config, tables.times, self.budget, self.path, self._cut_short)

    @property
    def path(self) -> str:
        return f"/study/{self.folder.state.key}"

    def table_of(self, token: str) -> str | None:
        return self._by_hash.get(digest(token))

    def closure(self) -> Closure | None:
        """Why nobody new is admitted."""
        state, cap = self.folder.state, self.budget.cap
        if len(self.folder.participants) >= self.design.keys.participants:
            return "full"
        if cap is not None and (cap == state.exhausted_budget or self.budget.spent + self._to_come() > cap):
            return "budget"
        return "host" if state.held_by_host else "failure" if self.failure else None

    def _to_come(self) -> float:
        """What the games in play and one more may cost, going by those that have finished."""
        recent, in_play = (datetime.now(UTC) - _LONGEST_GAME).isoformat(), 0
        for table_id in self.folder.participants:
            stored = self._tables.stored.get(table_id)
            if stored and stored.status == "finished" and table_id not in self._finished_costs:
                self._finished_costs[table_id] = self.folder.charged(table_id)
            in_play += bool(stored and stored.status == "open" and stored.created > recent)
        return fmean(self._finished_costs.values() or [0.0]) * (in_play + 1)

    def set_admitting(self, admitting: bool) -> None:
        self.failure, self.folder.state.held_by_host = None, not admitting
        self.folder.save_state()

    def admit(self, token: str, external_id: str | None) -> str:
        """Record a visitor's consent and give them a table. Nothing is kept of anyone before this."""
        if table_id := self.table_of(token):
            return table_id
        if self.closure():
            raise Refusal(409, "study_closed", "This study takes no more participants now.")
        keys, earlier = self.design.keys, self.folder.participants.values()
        cells = [(each.condition, each.seat) for each in earlier]
        seats = {name: condition.seats for name, condition in self.design.conditions.items()}
        condition, seat = assign(seats, cells, secrets.SystemRandom())
        participant = Participant(
            id=f"p{max((int(each.id[1:]) for each in earlier), default=0) + 1:04}",
            external_id=external_id,
            token_hash=digest(token),
            condition=condition,
            seat=seat,
            seed=None if keys.seed is None else derive_seed(keys.seed, cells.count((condition, seat))),
            consented=timestamp(),
            consent=self._consent,
        )
        table_id = new_table_id(self.design.conditions[condition].setup.game)
        self.folder.save(table_id, participant)
        try:
            self._make_table(table_id)
        except Refusal:  # too many tables are open
            self.folder.remove(table_id)
            raise Refusal(409, "study_closed", "This study has no room now. Try again later.") from None
        finally:
            if table_id in self.folder.participants:
                self._by_hash[participant.token_hash] = table_id
        return table_id

    def _make_table(self, table_id: str) -> None:
        participant = self.folder.participants[table_id]
        condition = self.design.conditions[participant.condition]
        opening = self.folder.path / f"{table_id}.jsonl"
        if opening.exists():  # the server died while it made this table
            with suppress(NeverStarted):
                if read_transcript(opening).of("move", "request"):
                    return
            opening.unlink()
        players = list(condition.opponents)
        players.insert(participant.seat, PlayerSettings(spec="human", name=GROUP))
        stored = StoredTable(
            created=timestamp(),
            settings=condition.settings.model_copy(),
            seat_hashes={participant.seat: participant.token_hash},
            watch_hash=digest(new_token()),
            participant=participant.id,
            condition=participant.condition,
        )
        fields: dict[str, Any] = {"condition": participant.condition, "names_shown": condition.names_shown}
        fields |= {"study": self.folder.state.id, "participant": participant.id}
        given = {key: value for key, value in fields.items() if value}
        self._tables.create(table_id, stored, condition.setup, players, participant.seed, **given)

    def stage(self, table_id: str) -> Stage:
        """Where a participant is. Whatever a crash left undone for them is done first."""
        if not (self.folder.path / f"{table_id}{SUFFIX}").exists():
            self._make_table(table_id)
        if (stored := self._tables.stored.get(table_id)) and stored.status == "open":
            return "game"
        if not self.design.keys.survey:
            self.complete(table_id, {})
        return "done" if self.folder.participants[table_id].completed else "survey"

    def complete(self, table_id: str, answers: dict[str, Any]) -> None:
        """The first answers stand."""
        participant, keys = self.folder.participants[table_id], self.design.keys
        if participant.completed is None:
            code = keys.completion_code or "".join(secrets.choice(_CODE_LETTERS) for _ in range(8))
            done = {"answers": checked_answers(keys.survey, answers), "completed": timestamp(), "code": code}
            self.folder.save(table_id, participant.model_copy(update=done))

    def _cut_short(self, table: Table, stop: Stopped) -> None:
        """Nobody may be watching the lobby, so the participant goes on to the survey and the code."""
        log.warning("%s is cut short, and admissions stop: %s", table.id, one_line(stop.message))
        table.close(stop)
        if stop.reason == "budget":
            self.folder.state.exhausted_budget = self.budget.cap
            self.folder.save_state()
        else:
            self.failure = stop.message
