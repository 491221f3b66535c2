"""A player's line in a table, and the plain totals behind it."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict, cast

from arena.analysis.ratings.jackknife import NOT_NEGATIVE, SHARE, UNBOUNDED, Bounds, Estimate, mean
from arena.analysis.ratings.rate import Extreme
from arena.analysis.summary import SeatSummary, Summary, Who

OfSeat = Callable[[Summary, int], float]


class HeldSeats(NamedTuple):
    """The seats that one player held in one match."""

    match: Summary
    seats: list[int]

    def average(self, of_seat: OfSeat) -> float:
        """Average a measure over these seats. It is NaN if the match gives the measure no value."""
        return math.fsum([of_seat(self.match, seat) for seat in self.seats]) / len(self.seats)


def score(match: Summary, seat: int) -> float:
    return match.scores[seat]


def win(match: Summary, seat: int) -> float:
    best = min(match.ranks)
    return (match.ranks[seat] == best) / match.ranks.count(best)


def share(match: Summary, seat: int) -> float:
    """Return the seat's part of all the money paid, or NaN if none was."""
    total = sum(match.scores)
    return match.scores[seat] / total if total else math.nan


class PlayerScores(TypedDict):
    """One player's row of `arena score --json`. Each `low` and `high` is an end of a 95% interval."""

    name: str
    spec: str
    rating: float | None
    low: float | None
    high: float | None
    extreme: Extreme | None
    tiers: list[int]
    group: int | None
    matches: int
    blocks: int
    wins: float
    win_share: float | None
    win_share_low: float | None
    win_share_high: float | None
    mean_score: float | None
    mean_score_low: float | None
    mean_score_high: float | None
    score_share: float | None
    score_share_low: float | None
    score_share_high: float | None
    decisions: int
    legal_rate: float | None
    fallbacks: int
    fallback_rate: float | None
    timeouts: int
    output_modes: list[str]
    cost: float | None
    cost_per_match: float | None
    model_versions: dict[str, int]
    prompt_versions: dict[str, list[str]]
    hints: int
    forfeits: int


@dataclass(frozen=True)
class Standing:
    """`cost` and `served` cover unfinished matches too, which were paid for. All else leaves them out."""

    name: str
    spec: str
    matches: int
    wins: float
    score: Estimate
    share: Estimate | None
    win_share: Estimate
    decisions: int
    first_try: int
    fallbacks: int
    timeouts: int
    modes: tuple[str, ...]
    cost: float | None
    cost_per_match: float | None
    served: dict[str, int]  # calls, by the model version that answered
    hints: int
    forfeits: int
    prompts: dict[str, list[str]]  # match ids by the version of their prompts, if there was more than one
    # The rest stay as they are for a player who has no rating.
    group: int | None = None  # from 1: which set of connected players its rating belongs to
    rating: Estimate = field(default_factory=Estimate)
    tiers: tuple[int, ...] = ()
    extreme: Extreme | None = None
    pinned: bool = False

    @property
    def legal_rate(self) -> float | None:
        return self.first_try / self.decisions if self.decisions else None

    @property
    def fallback_rate(self) -> float | None:
        return self.fallbacks / self.decisions if self.decisions else None

    def as_json(self) -> PlayerScores:
        values = vars(self) | self.rating.as_json("rating") | {"blocks": self.score.blocks}
        spans = {
            "win_share": self.win_share,
            "mean_score": self.score,
            "score_share": self.share or Estimate(),
        }
        for name, found in spans.items():
            values |= {name: found.value, f"{name}_low": found.low, f"{name}_high": found.high}
        values |= {"legal_rate": self.legal_rate, "fallback_rate": self.fallback_rate}
        values |= {"tiers": list(self.tiers), "output_modes": list(self.modes)}
        values |= {"model_versions": self.served, "prompt_versions": self.prompts}
        return cast(PlayerScores, {name: values[name] for name in PlayerScores.__annotations__})


def seats_held(match: Summary, labels: Mapping[Who, str]) -> dict[str, HeldSeats]:
    held: dict[str, HeldSeats] = {}
    for seat, who in enumerate(match.players):
        held.setdefault(labels[who], HeldSeats(match, [])).seats.append(seat)
    return held


def plain_rows(matches: Iterable[Summary], labels: Mapping[Who, str], shares: bool) -> list[Standing]:
    """Return each player's totals with no rating, ordered by share of wins and then by score."""
    by_player: dict[str, list[HeldSeats]] = defaultdict(list)
    scores = NOT_NEGATIVE
    for match in matches:
        scores = UNBOUNDED if min(match.scores, default=0) < 0 else scores
        for label, held in seats_held(match, labels).items():
            by_player[label].append(held)
    rows = [_row(label, by_player[label], who.spec, shares, scores) for who, label in labels.items()]
    return sorted(
        rows, key=lambda row: (not row.matches, -(row.win_share.value or 0), -(row.score.value or 0))
    )


def _row(label: str, everything: Sequence[HeldSeats], spec: str, shares: bool, scores: Bounds) -> Standing:
    finished = [held for held in everything if held.match.finished]
    seats = _seats(finished)

    def averaged(of_seat: OfSeat, bounds: Bounds) -> Estimate:
        values = ((held.match.seed, held.average(of_seat)) for held in finished)
        return mean((each for each in values if not math.isnan(each[1])), bounds)

    paid = total_cost([seat.cost for seat in seats])
    prompts = defaultdict(list)
    for held in finished:
        for version in dict.fromkeys(each for seat in _seats([held]) for each in seat.prompts):
            prompts[version].append(held.match.match_id)
    return Standing(
        name=label,
        spec=spec,
        matches=len(finished),
        wins=math.fsum(win(held.match, seat) for held in finished for seat in held.seats),
        score=averaged(score, scores),
        share=averaged(share, SHARE) if shares else None,
        win_share=averaged(win, SHARE),
        decisions=sum(seat.decisions for seat in seats),
        first_try=sum(seat.first_try for seat in seats),
        fallbacks=sum(seat.fallbacks for seat in seats),
        timeouts=sum(seat.timeouts for seat in seats),
        modes=tuple(sorted({mode for seat in seats for mode in seat.modes})),
        cost=total_cost([seat.cost for seat in _seats(everything)]),
        cost_per_match=paid / len(seats) if seats and paid is not None else None,
        served=served(_seats(everything)),
        hints=sum(seat.hints for seat in seats),
        forfeits=sum(seat.forfeited for seat in seats),
        prompts=dict(prompts) if len(prompts) > 1 else {},
    )


def served(seats: Iterable[SeatSummary]) -> dict[str, int]:
    """Calls by the model version that answered, the most first."""
    calls: Counter[str] = Counter()
    for seat in seats:
        for version, number in seat.served:
            calls[version] += number
    return dict(sorted(calls.items(), key=lambda each: (-each[1], each[0])))


def _seats(matches: Iterable[HeldSeats]) -> list[SeatSummary]:
    return [held.match.seats[seat] for held in matches for seat in held.seats]


def total_cost(costs: Sequence[float | None]) -> float | None:
    """Add up costs. The total is unknown, or None, if any one is."""
    return None if None in costs else math.fsum(filter(None, costs))
