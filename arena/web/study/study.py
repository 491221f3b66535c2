"""A study while it runs: admitting participants, seating them, and keeping to its limits."""

import logging
import secrets
from itertools import count
from statistics import fmean
from typing import Any, Literal

from arena.agents.settings import PlayerSettings
from arena.engine.chance import derive_seed
from arena.errors import Stopped
from arena.providers.limits.budget import Budget
from arena.record.participant import GROUP, Completion, Participant
from arena.seats.refusal import Refusal
from arena.seats.tokens import digest, new_token
from arena.support.text import one_line
from arena.web.hosted_table import HostedTable, TableTerms
from arena.web.study.assignment import assign
from arena.web.study.file import Design
from arena.web.study.folder import StudyFolder
from arena.web.study.places import Places
from arena.web.study.survey import checked_answers
from arena.web.table_file import SUFFIX, StoredTable
from arena.web.table_store import TableStore, new_table_id, timestamp

Stage = Literal["game", "survey", "done"]
Closure = Literal["full", "budget", "host", "failure"]

_CODE_LETTERS = "ACDEFHJKMNPRTUVWXY3479"  # none that looks like another

log = logging.getLogger("arena.web")


class Study:
    def __init__(self, design: Design, tables: TableStore) -> None:
        """Call this before `tables.restore`, so that the study's tables go on under its cap."""
        design.check_opponents(tables.services)
        self.design = design
        self.failure: str | None = None  # why a game was last cut short, until the host has seen to it
        self.tables = tables
        self.folder = folder = StudyFolder(tables.folder)
        try:
            folder.read(design.fingerprint())
            self.places = Places(folder, tables, 60 * design.keys.idle_minutes)
        except BaseException:
            folder.close()
            raise
        self.places.on_fallback = lambda: self._stop_admitting("an opponent made mostly default moves")
        self.budget = Budget(design.keys.budget, self.places.spent_before)
        self._by_hash = {each.token_hash: table_id for table_id, each in folder.participants.items()}
        self.consent_version = digest(design.keys.consent)[:12]
        self.survey_version = digest(repr(design.keys.survey))[:12]
        folder.state.consents[self.consent_version] = design.keys.consent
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
        if len(self.places.holders()) >= self.design.keys.participants:
            return "full"
        if cap is not None and (cap == state.exhausted_budget or self.budget.spent + self._to_come() > cap):
            return "budget"
        return "host" if state.held_by_host else "failure" if self.failure else None

    def _to_come(self) -> float:
        """What the games in play and one more may cost, going by those that have finished."""
        in_play = sum(stored.status == "open" for stored in self.tables.stored.values() if stored.participant)
        return fmean(self.places.finished_costs or [0.0]) * (in_play + 1)

    def set_admitting(self, admitting: bool) -> None:
        self.places.update()  # so that an earlier failure does not stop admissions again
        self.failure, self.folder.state.held_by_host = None, not admitting
        self.folder.save_state()

    def admit(self, token: str, external_id: str | None, link_ids: dict[str, str], shown: str | None) -> None:
        """Record a visitor's consent and give them a table. Nothing is kept of anyone before this.

        `shown` is the version of the text that they read. It can be left out until the text first changes.
        """
        if self.table_of(token):
            return
        if self.closure():
            raise Refusal(409, "study_closed", "This study takes no more participants now.")
        if shown != self.consent_version and (shown or len(self.folder.state.consents) > 1):
            raise Refusal(
                409, "page_changed", "This text has changed since you opened it. Please read it again."
            )
        earlier, holders = self.folder.participants.values(), self.places.holders()
        cells = [(each.condition, each.seat) for each in holders]
        seats = {name: condition.seats for name, condition in self.design.conditions.items()}
        condition, seat = assign(seats, cells, secrets.SystemRandom())
        participant = Participant(
            id=f"p{max((int(each.id[1:]) for each in earlier), default=0) + 1:04}",
            external_id=external_id,
            link_ids=link_ids,
            token_hash=digest(token),
            condition=condition,
            seat=seat,
            seed=self._unused_seed(
                {each.seed for each in holders if (each.condition, each.seat) == (condition, seat)}
            ),
            consented=timestamp(),
            consent=self.consent_version,
        )
        table_id = new_table_id(self.design.conditions[condition].setup.game)
        self.folder.save(table_id, participant)
        self._by_hash[participant.token_hash] = table_id
        self.places.note_visit(table_id)
        try:
            self._make_table(table_id)
        except Refusal:  # too many tables are open
            self.folder.remove(table_id)
            del self._by_hash[participant.token_hash]
            raise Refusal(409, "study_closed", "This study has no room now. Try again later.") from None

    def _unused_seed(self, used: set[int | None]) -> int | None:
        """A replacement gets the luck of the one who left."""
        if (seed := self.design.keys.seed) is None:
            return None
        return next(each for number in count() if (each := derive_seed(seed, number)) not in used)

    def _make_table(self, table_id: str) -> None:
        participant = self.folder.participants[table_id]
        condition = self.design.conditions[participant.condition]
        if (begun := self.folder.transcript(table_id)) and begun.of("move", "request"):
            return
        # The server may have died while it made this table.
        (self.folder.path / f"{table_id}.jsonl").unlink(missing_ok=True)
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
        fields = {"condition": participant.condition, "names_shown": condition.names_shown}
        fields |= {"study": self.folder.state.id, "participant": participant.id}
        self.tables.create(table_id, stored, condition.setup, players, participant.seed, **fields)

    def stage(self, table_id: str) -> Stage:
        """Where a participant is. Whatever a crash left undone for them is done first."""
        if not (self.folder.path / f"{table_id}{SUFFIX}").exists():
            self._make_table(table_id)
        self.places.note_visit(table_id)
        self.places.update()
        if (stored := self.tables.stored.get(table_id)) and stored.status == "open":
            return "game"
        if not self.design.keys.survey or self.outcome(table_id) == "abandoned":
            self.complete(table_id, None)
        return "done" if self.folder.participants[table_id].completed else "survey"

    def outcome(self, table_id: str) -> Completion:
        """How an ended game went. A table that is too damaged to load was cut short."""
        return self.places.outcomes.get(table_id, "cut_short")

    def complete(self, table_id: str, answers: dict[str, Any] | None, shown: str | None = None) -> None:
        """Give the participant their code. The first answers stand, and None skips the survey."""
        participant, keys = self.folder.participants[table_id], self.design.keys
        if participant.completed:
            return
        if shown not in (None, self.survey_version):
            raise Refusal(409, "page_changed", "The questions have changed. Please check your answers.")
        given, prefix = {
            "finished": (keys.completion_code, ""),
            "cut_short": (keys.cut_short_code, "CUT-"),
            "abandoned": (keys.abandoned_code, "LEFT-"),
        }[self.outcome(table_id)]
        code = given or prefix + "".join(secrets.choice(_CODE_LETTERS) for _ in range(8))
        checked = [] if answers is None else checked_answers(keys.survey, answers)
        done = {"answers": checked, "completed": timestamp(), "code": code}
        self.folder.save(table_id, participant.model_copy(update=done))

    def _cut_short(self, table: HostedTable, stop: Stopped) -> None:
        """Nobody may be watching the lobby, so the participant goes on to the survey and a code."""
        table.close(stop)
        if stop.reason == "budget":
            log.warning("%s is cut short, and admissions stop: %s", table.id, one_line(stop.message))
            self.folder.state.exhausted_budget = self.budget.cap
            self.folder.save_state()
        else:
            self._stop_admitting(stop.message)

    def _stop_admitting(self, why: str) -> None:
        log.warning("a game is cut short, and admissions stop: %s", one_line(why))
        self.failure = why
