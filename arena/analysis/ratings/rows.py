"""A player's line in a table, and the plain totals behind it."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypedDict, cast

from arena.analysis.ratings.jackknife import NOT_NEGATIVE, SHARE, UNBOUNDED, Bounds, Estimate, mean
from arena.analysis.ratings.rate import Extreme
from arena.analysis.summary import SeatSummary, Summary, Who
from arena.registry import installed_game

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


def has_shares(game_id: str) -> bool:
    """Whether a seat's part of all the scores means anything in this game."""
    game = installed_game(game_id)
    return game is not None and game.scores_are_shares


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


class Standing:
    """`cost` and `model_versions` cover unfinished matches too, which were paid for. Nothing else does."""

    def __init__(
        self, name: str, spec: str, played: Sequence[HeldSeats], shares: bool, scores: Bounds
    ) -> None:
        finished = [held for held in played if held.match.finished]
        seats = _seats(finished)
        self.name, self.spec, self.matches = name, spec, len(finished)
        self.wins = math.fsum(win(held.match, seat) for held in finished for seat in held.seats)
        self.score = _mean_of(score, finished, scores)
        self.share = _mean_of(share, finished, SHARE) if shares else None
        self.win_share = _mean_of(win, finished, SHARE)
        self.decisions = asked = sum(seat.decisions for seat in seats)
        self.legal_rate = sum(seat.first_try for seat in seats) / asked if asked else None
        self.fallbacks = sum(seat.fallbacks for seat in seats)
        self.fallback_rate = self.fallbacks / asked if asked else None
        self.timeouts = sum(seat.timeouts for seat in seats)
        self.hints = sum(seat.hints for seat in seats)
        self.forfeits = sum(seat.forfeited for seat in seats)
        self.output_modes = sorted({mode for seat in seats for mode in seat.modes})
        self.cost, paid = _total_cost(_seats(played)), _total_cost(seats)
        self.cost_per_match = paid / len(seats) if seats and paid is not None else None
        self.model_versions = served(_seats(played))
        self.prompt_versions = _prompt_versions(finished)
        # The rest stay as they are for a player who has no rating.
        self.group: int | None = None  # from 1: which set of connected players its rating belongs to
        self.rating = Estimate()
        self.tiers: tuple[int, ...] = ()
        self.extreme: Extreme | None = None
        self.pinned = False

    def as_json(self) -> PlayerScores:
        values = vars(self) | self.rating.as_json("rating")
        values |= {"blocks": self.score.blocks, "tiers": list(self.tiers)}
        means = {
            "win_share": self.win_share,
            "mean_score": self.score,
            "score_share": self.share or Estimate(),
        }
        for name, found in means.items():
            values |= {name: found.value, f"{name}_low": found.low, f"{name}_high": found.high}
        return cast(PlayerScores, {name: values[name] for name in PlayerScores.__annotations__})


def plain_rows(matches: Iterable[Summary], labels: Mapping[Who, str], shares: bool) -> list[Standing]:
    """Return each player's totals with no rating, ordered by share of wins and then by score."""
    played: dict[Who, list[HeldSeats]] = defaultdict(list)
    scores = NOT_NEGATIVE
    for match in matches:
        scores = UNBOUNDED if min(match.scores, default=0) < 0 else scores
        for who in set(match.players):
            played[who].append(HeldSeats(match, [n for n, each in enumerate(match.players) if each == who]))
    rows = [Standing(label, who.spec, played[who], shares, scores) for who, label in labels.items()]
    return sorted(
        rows, key=lambda row: (not row.matches, -(row.win_share.value or 0), -(row.score.value or 0))
    )


def _mean_of(of_seat: OfSeat, finished: Iterable[HeldSeats], bounds: Bounds) -> Estimate:
    values = ((held.match.seed, held.average(of_seat)) for held in finished)
    return mean((each for each in values if not math.isnan(each[1])), bounds)


def _prompt_versions(finished: Iterable[HeldSeats]) -> dict[str, list[str]]:
    """Match ids by the version of their prompts, if there was more than one."""
    found = defaultdict(list)
    for held in finished:
        for version in dict.fromkeys(each for seat in _seats([held]) for each in seat.prompts):
            found[version].append(held.match.match_id)
    return dict(found) if len(found) > 1 else {}


def served(seats: Iterable[SeatSummary]) -> dict[str, int]:
    """Calls by the model version that answered, the most first."""
    calls: Counter[str] = Counter()
    for seat in seats:
        for version, number in seat.served:
            calls[version] += number
    return dict(sorted(calls.items(), key=lambda each: (-each[1], each[0])))


def _seats(matches: Iterable[HeldSeats]) -> list[SeatSummary]:
    return [held.match.seats[seat] for held in matches for seat in held.seats]


def _total_cost(seats: Iterable[SeatSummary]) -> float | None:
    """The total is unknown, or None, if any seat's cost is."""
    costs = [seat.cost for seat in seats]
    return None if None in costs else math.fsum(filter(None, costs))
