"""Who holds one of a study's places. Only those who finish keep one, and an idle one lapses."""

import asyncio
from collections.abc import Callable

from arena.errors import Stopped
from arena.record.participant import Completion, Participant, game_ending, outcome_of
from arena.record.spend import spend
from arena.record.transcript import Transcript
from arena.web.study.folder import StudyFolder
from arena.web.table_store import TableStore

_IDLE = Stopped("idle", "the participant made no move for too long")


class Places:
    """A study's places, by table id. Idle time restarts with the server: an outage is nobody's fault."""

    def __init__(self, folder: StudyFolder, tables: TableStore, idle_seconds: float) -> None:
        self.outcomes: dict[str, Completion] = {}  # of the games that have ended
        self.finished_costs: list[float] = []
        self.spent_before = 0.0
        self.on_fallback: Callable[[], None] = lambda: None  # an opponent spoiled a game that ran to its end
        self._folder, self._tables, self._idle_seconds = folder, tables, idle_seconds
        self._now = asyncio.get_running_loop().time
        self._last_seen = dict.fromkeys(folder.participants, self._now())
        for table_id in folder.participants:
            if transcript := folder.transcript(table_id):
                self.spent_before += spend(transcript.records).charged
                if transcript.result:
                    self._settle(table_id, transcript)

    def note_visit(self, table_id: str) -> None:
        self._last_seen[table_id] = self._now()

    def update(self) -> None:
        """Close the tables whose participants have left, and settle the games that have ended."""
        for table_id, participant in self._folder.participants.items():
            if table_id in self.outcomes or not (stored := self._tables.stored.get(table_id)):
                continue
            self.note_visit(table_id)  # the time for the survey runs from the end of the game
            table = self._tables.find(table_id) if stored.status == "open" else None
            if table and table.live.idle_seconds(participant.seat) > self._idle_seconds:
                table.close(_IDLE)
            if stored.status != "open" and (transcript := self._folder.transcript(table_id)):
                self._settle(table_id, transcript)

    def _settle(self, table_id: str, transcript: Transcript) -> None:
        seat = self._folder.participants[table_id].seat
        self.outcomes[table_id] = outcome_of(transcript, seat) or "cut_short"
        if transcript.result:
            self.finished_costs.append(spend(transcript.records).charged)
            if game_ending(transcript, seat) == "fallback":
                self.on_fallback()

    def holders(self) -> list[Participant]:
        """Those who have finished, and those who are still at their game or their survey."""
        self.update()
        recently = self._now() - self._idle_seconds
        return [
            participant
            for table_id, participant in self._folder.participants.items()
            if self.outcomes.get(table_id, "finished") == "finished"
            and (participant.completed or self._last_seen[table_id] >= recently)
        ]
