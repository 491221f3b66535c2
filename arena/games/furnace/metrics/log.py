"""A match of Furnace as rounds, built from the stored records. Nothing is replayed."""

from dataclasses import dataclass, field

from arena.analysis.metrics.definitions import feed
from arena.engine.furnace.factory import DOLLARS_A_POINT, GOODS_A_POINT
from arena.record.format import Record, StoredMove
from arena.record.holders import is_chosen
from arena.record.transcript import Transcript


def own(move: StoredMove) -> bool:
    return is_chosen(move.source)


def points(goods: Record) -> float:
    """What goods score at the end, before rounding."""
    return float((goods["iron"] + goods["coal"]) / GOODS_A_POINT + goods["dollars"] / DOLLARS_A_POINT)


@dataclass(slots=True, eq=False)
class Word:
    """An announcement. Only a seat's last one of a round gets an outcome."""

    move: StoredMove
    action: str
    buildings: list[str]
    outcome: str | None = None
    settled: list[Record] = field(default_factory=list)  # a `building_settled` event for each building


@dataclass(slots=True, eq=False)
class Trade:
    move: StoredMove
    number: int
    partner: int
    give: Record
    take: Record
    outcome: str = "open"
    end: int = -1
    answers: list[StoredMove] = field(default_factory=list)  # the partner's moves while it could accept
    answer_lapsed: bool = False

    @property
    def seat(self) -> int:
        return self.move.seat

    def surplus(self, seat: int) -> float:
        """Points that this side would gain, rounded so that an even swap is exactly 0."""
        gain = round(points(self.take) - points(self.give), 6)
        return gain if seat == self.seat else -gain

    @property
    def accepted(self) -> bool:
        return self.outcome in ("done", "failed")

    @property
    def answered(self) -> bool:
        """It ended, and its partner had its own say: an answer, or only chances that it let go by."""
        if self.accepted or self.outcome == "rejected":
            return own(self.answers[-1])
        return self.end >= 0 and bool(self.answers) and all(map(own, self.answers)) and not self.answer_lapsed


@dataclass(slots=True, eq=False)
class Round:
    number: int
    opening_scores: list[int]
    row: list[str] = field(default_factory=list)
    talk: list[StoredMove] = field(default_factory=list)  # the moves that did not lapse
    announcements: list[Word] = field(default_factory=list)
    words: dict[int, Word] = field(default_factory=dict)  # each seat's last announcement
    trades: list[Trade] = field(default_factory=list)
    plans: dict[int, StoredMove] = field(default_factory=dict)
    planned: list[str] = field(default_factory=list)  # by seat, once the plans are revealed
    actions: dict[int, tuple[StoredMove, Record]] = field(default_factory=dict)  # the move, and its event
    end: int | None = None
    scores: list[int] = field(default_factory=list)

    def gains(self) -> list[int]:
        """The points that each seat gained. Empty until the round has ended."""
        return [now - before for now, before in zip(self.scores, self.opening_scores, strict=False)]


@dataclass(slots=True)
class FurnaceLog:
    header: Record
    seats: int
    finished: bool
    start: Record = field(default_factory=dict)  # the `game_started` event
    rounds: list[Round] = field(default_factory=list)


def read(transcript: Transcript) -> FurnaceLog:
    header = transcript.header
    reader = _Reader(FurnaceLog(header, len(header["players"]), transcript.result is not None))
    feed(reader, transcript)
    return reader.log


class _Reader:
    def __init__(self, log: FurnaceLog) -> None:
        self.log = log
        self.step = 0
        self.moves: dict[int, StoredMove] = {}  # each seat's latest
        self.open: dict[int, Trade] = {}

    @property
    def round(self) -> Round:
        return self.log.rounds[-1]

    def move(self, record: StoredMove) -> None:
        self.moves[record.seat] = record
        if record.decision == "plan":
            self.round.plans[record.seat] = record
        elif record.decision == "talk":
            self.round.talk.append(record)
            for trade in self.open.values():
                if trade.partner == record.seat and "accept" in record.legal:
                    trade.answers.append(record)

    def on_game_started(self, event: Record) -> None:
        self.log.start = event

    def on_round_started(self, event: Record) -> None:
        rounds = self.log.rounds
        rounds.append(Round(event["round"], rounds[-1].scores if rounds else self.log.start["scores"]))

    def on_row_shown(self, event: Record) -> None:
        self.round.row = event["row"]

    def on_announced(self, event: Record) -> None:
        word = Word(self.moves[event["seat"]], event["action"], event["buildings"])
        self.round.announcements.append(word)
        self.round.words[event["seat"]] = word

    def on_plans_revealed(self, event: Record) -> None:
        self.round.planned = event["plans"]

    def on_announcement_settled(self, event: Record) -> None:
        self.round.words[event["seat"]].outcome = event["outcome"]

    def on_building_settled(self, event: Record) -> None:
        self.round.words[event["seat"]].settled.append(event)

    def on_trade_proposed(self, event: Record) -> None:
        if event["replaces"] is not None:
            self._close(event["replaces"], "replaced")
        trade = Trade(
            self.moves[event["seat"]], *(event[key] for key in ("proposal", "partner", "give", "take"))
        )
        self.open[trade.number] = trade
        self.round.trades.append(trade)

    def on_trade_done(self, event: Record) -> None:
        self._close(event["proposal"], event["type"].removeprefix("trade_"))

    on_trade_failed = on_trade_rejected = on_trade_expired = on_trade_done

    def _close(self, number: int, outcome: str) -> None:
        trade = self.open.pop(number)
        trade.outcome, trade.end = outcome, self.step

    def on_lapsed(self, event: Record) -> None:
        move = self.moves[event["seat"]]
        self.round.talk.remove(move)
        for trade in self.round.trades:
            trade.answer_lapsed |= move in trade.answers

    def on_bought(self, event: Record) -> None:
        self.round.actions[event["seat"]] = self.moves[event["seat"]], event

    on_extracted = on_exchanged = on_produced = on_bought

    def on_round_ended(self, event: Record) -> None:
        self.round.end, self.round.scores = self.step, event["scores"]
