"""Time-outs in a contest: a default move for each, and a forfeit after several in a row."""

from collections import Counter
from collections.abc import Callable, Sequence

from arena.agents.player import Ask, Mistake
from arena.record.format import Record
from arena.record.write import Sink
from arena.seats.remote_player import RemotePlayer

FORFEIT = Mistake("forfeit", "The player forfeited this match after running out of time.")


class Forfeits:
    """A player that has forfeited is absent: until it moves again, its first time-out forfeits a match."""

    def __init__(self, after: int, note: Callable[[str], None]) -> None:
        self.after = after
        self.absent: set[str] = set()
        self._note = note

    def forfeited(self, name: str) -> None:
        if name not in self.absent:
            self.absent.add(name)
            self._note(f"{name} keeps running out of time, so it forfeits its matches until it moves again.")


class TimeOuts:
    """Counts one match's time-outs as its records pass through to `sink`."""

    def __init__(
        self, forfeits: Forfeits, names: Sequence[str], earlier: Sequence[Record], sink: Sink
    ) -> None:
        self._forfeits = forfeits
        self._names = names
        self._sink = sink
        self._in_a_row: Counter[int] = Counter()
        self._forfeited: set[int] = set()
        for move in (record for record in earlier if record["record"] == "move"):
            self._count(move)
            if any(mistake["kind"] == FORFEIT.kind for mistake in move.get("mistakes", ())):
                self._forfeited.add(move["seat"])

    def write(self, records: Sequence[Record]) -> None:
        self._sink.write(records)
        for move in (record for record in records if record["record"] == "move"):
            self._count(move)
            if move["source"] == "agent":
                self._forfeits.absent.discard(self._names[move["seat"]])

    def _count(self, move: Record) -> None:
        if move["source"] == "timeout":
            self._in_a_row[move["seat"]] += 1
        elif move["source"] == "agent":
            self._in_a_row[move["seat"]] = 0

    def forfeits(self, seat: int) -> bool:
        name = self._names[seat]
        allowed = 1 if name in self._forfeits.absent else self._forfeits.after
        if seat not in self._forfeited and self._in_a_row[seat] >= allowed:
            self._forfeited.add(seat)
            self._forfeits.forfeited(name)
        return seat in self._forfeited


class ContestPlayer(RemotePlayer):
    """Once it has forfeited, its moves are made at once, so that the others can finish the match."""

    def __init__(self, time_outs: TimeOuts) -> None:
        super().__init__()
        self._time_outs = time_outs

    async def attempt(self, ask: Ask) -> None:
        if self._time_outs.forfeits(ask.seat) and ask.seat not in ask.recorded.answers:
            ask.note_mistake(FORFEIT)
            ask.accept_default("timeout")
        await super().attempt(ask)
