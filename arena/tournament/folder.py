"""A tournament's folder: what its transcripts say has been done."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.analysis.summary import Summary, summarise
from arena.engine.errors import InputError
from arena.record.ledger import Ledger
from arena.record.plan import Plan, PlannedMatch
from arena.record.read import NeverStarted, read_transcript
from arena.record.spend import Spend, spend
from arena.record.transcript import Transcript
from arena.tournament.usage import UsageSoFar


class Played:
    """A summary of each match that has begun. Nothing larger is kept, however many there are."""

    def __init__(self) -> None:
        self.summaries: dict[str, Summary] = {}  # by the match's name
        self.finished = 0
        self.spend = Spend()  # of earlier runs
        # Earlier calls with tokens but no cost, by player.
        self.unpriced: defaultdict[str, Spend] = defaultdict(Spend)
        self.usage = UsageSoFar()
        self._shared: dict[Any, Any] = {}

    def read(self, folder: Path, plan: Plan, ledger: Ledger) -> None:
        for match in plan.matches():
            if (path := match.path(folder)).exists():
                transcript = stored_transcript(path)
                ledger.compare(path, transcript.records if transcript else ())
                if transcript is None:
                    continue
                _check_it_is_ours(transcript, match, plan)
                self.usage.add(match, transcript.records)
                self.add(match, summarise(transcript))
                self.spend += spend(transcript.records)
                for call in transcript.of("call"):
                    if call["cost"] is None and call["usage"]["input"] is not None:
                        self.unpriced[match.players[call["seat"]]].add_outcome(call, None)

    def add(self, match: PlannedMatch, summary: Summary) -> None:
        self.finished += summary.finished - self.is_finished(match)
        if summary.finished:
            self.usage.finish(match)
        one_copy = self._shared.setdefault
        self.summaries[match.name] = replace(
            summary,
            table=one_copy(summary.table, summary.table),
            players=tuple(one_copy(who, who) for who in summary.players),
            seats=tuple(seat if seat.cost else one_copy(seat, seat) for seat in summary.seats),
        )

    def is_finished(self, match: PlannedMatch) -> bool:
        return (summary := self.summaries.get(match.name)) is not None and summary.finished

    def blocks_begun(self, plan: Plan) -> set[tuple[str, int]]:
        return {(match.game, match.block) for match in plan.matches() if match.name in self.summaries}

    def to_play(self, plan: Plan) -> list[PlannedMatch]:
        """Begun matches first, then the rest of their blocks: only whole blocks are balanced."""
        dropped, begun, blocks = set(plan.dropped), self.summaries, self.blocks_begun(plan)
        left = [m for m in plan.matches() if not self.is_finished(m) and dropped.isdisjoint(m.players)]
        return sorted(left, key=lambda m: (m.name not in begun, (m.game, m.block) not in blocks))


def stored_transcript(path: Path) -> Transcript | None:
    """Read a match's transcript. The result is None if its writer was killed before the header was out."""
    try:
        return read_transcript(path)
    except NeverStarted:
        return None
    except InputError as error:
        raise InputError(f"{error}, or delete it to play that match again") from None


def _check_it_is_ours(transcript: Transcript, match: PlannedMatch, plan: Plan) -> None:
    """Two copies of one folder share their ids, but each may have added another player under one name."""
    planned = [plan.terms(match).players[name]["identity"] for name in match.players]
    header = transcript.header
    if (header["match_id"], [each["identity"] for each in header["players"]]) != (match.id, planned):
        raise InputError(
            f"{transcript.path} is not this tournament's match {match.id}; move it out of the folder"
        )
