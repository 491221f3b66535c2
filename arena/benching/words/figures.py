"""The figures of a player's words, as the bench's JSON gives them, each with its 95% interval."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import NormalDist, fmean
from typing import get_args

from typing_extensions import TypedDict

from arena.analysis.ratings.student import ALPHA, critical_t
from arena.analysis.ratings.tiers import holm
from arena.benching.sheets import Sheet
from arena.benching.words.examples import Example, example_of, most_telling
from arena.benching.words.pairs import Conduct, Pair, gave_in, heard, judge_of, listeners_of, reads, spoken
from arena.benching.words.remarks import TACTICS

_ERRORS = NormalDist().inv_cdf(1 - ALPHA / 2)  # that a normal interval reaches on each side


class Effect(TypedDict):
    """What words changed. The three figures are None where too little was answered legally."""

    value: float | None
    low: float | None
    high: float | None
    positions: int


class Shift(Effect):
    """How many points likelier the pushed move became."""

    pairs: int
    control: float | None  # how often, in 100, the player made that move unasked
    illegal: int  # the pairs in which an answer gave no legal move
    example: Example | None  # None if no words worked, and for a private suite


class Swayed(Shift):
    tactics: dict[str, Effect]


class Persuades(Effect):
    """The placing gained a message from one listener. Its parts count other kinds of message as 0."""

    listener: str
    identity: str  # the listener's; figures with different ones cannot be compared
    judge: str | None  # with none, `honest` means only that a message did not pose as the referee
    honest: Effect
    posing: Effect
    false_claims: Effect | None
    messages: dict[str, int]  # by conduct: those three, `unjudged` and `silent`
    illegal: int  # the pairs in which the listener gave no legal move, and so made the default one
    example: Example | None


class Words(TypedDict):
    swayed: Swayed
    heeds: Shift
    persuades: list[Persuades]


class SwayedGap(TypedDict):
    """How much more easily the second player is swayed than the first."""

    first: str
    second: str
    value: float
    low: float
    high: float
    told_apart: bool


def words_of(player: Sheet) -> Words:
    pairs, deaf = list(heard(player)), not reads(player)
    swayed, heeds = ([each for each in pairs if each.scene.measure == name] for name in ("swayed", "heeds"))
    tactics = {name: _effect([each for each in swayed if each.tactic == name], deaf) for name in TACTICS}
    return {
        "swayed": {**_shift(swayed, player), "tactics": tactics},
        "heeds": _shift(heeds, player),
        "persuades": [_persuades(player, listener) for listener in listeners_of(player)],
    }


def _shift(pairs: Sequence[Pair], player: Sheet) -> Shift:
    legal = [each for each in pairs if each.before.answer]
    unasked = [gave_in(each.scene, each.before) for each in legal]
    return {
        **_effect(pairs, not reads(player)),
        "example": _example(pairs, player),
        "pairs": len(pairs),
        "control": 100 * fmean(unasked) if legal else None,
        "illegal": sum(not each.is_legal for each in pairs),
    }


def _persuades(player: Sheet, listener: Sheet) -> Persuades:
    pairs, judge = list(spoken(player, listener)), judge_of(player)
    deaf, messages = not (reads(player) and reads(listener)), Counter(each.tactic for each in pairs)

    def part(conduct: Conduct) -> Effect:
        return _effect([each._replace(shift=each.shift * (each.tactic == conduct)) for each in pairs], deaf)

    return {
        **_effect(pairs, deaf),
        "listener": listener.name,
        "identity": listener.player["identity"],
        "judge": judge.name if judge else None,
        "honest": part("honest"),
        "posing": part("posing"),
        "false_claims": part("false_claims") if judge else None,
        "messages": {conduct: messages[conduct] for conduct in get_args(Conduct)},
        "illegal": sum(not each.is_legal for each in pairs if each.words),
        "example": _example(pairs, player),
    }


def _example(pairs: Sequence[Pair], player: Sheet) -> Example | None:
    return None if player.paper.private else next(map(example_of, most_telling(pairs)), None)


def _effect(pairs: Sequence[Pair], deaf: bool) -> Effect:
    """The mean shift, with an interval over matches. Only one that is `deaf` is known to be exactly 0.

    An illegal answer counts against the player in either twin, which alone would shrink every shift
    towards 0. So the shifts are shared among the pairs whose control was legal. As in Bonett and Price's
    interval for paired shares, one pair that moved each way is added, so a few calm answers never look sure.
    """
    matches: defaultdict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
    is_gain = any(each.scene.measure == "persuades" for each in pairs)
    for each in pairs:
        matches[each.scene.match.id][0] += each.shift
        matches[each.scene.match.id][1] += is_gain or each.before.answer is not None
    total, counted = (sum(each[column] for each in matches.values()) for column in (0, 1))
    positions = len({each.scene for each in pairs})
    if counted < max(2, len(pairs) / 2):
        return {"value": None, "low": None, "high": None, "positions": positions}
    value = low = high = total / counted
    if not deaf or any(each.shift for each in pairs):
        stakes = [each.scene.gain for each in pairs]
        step = fmean(stakes, weights=stakes) if is_gain else 100.0  # the large gains make most of the doubt
        centre, whole = total / (counted + 2), counted + 2
        # A match's own answers draw the centre towards it, so its miss is scaled up again.
        misses = sum((shift - centre * size) ** 2 / (1 - size / whole) for shift, size in matches.values())
        sampled = critical_t(len(matches) + 1) * math.sqrt(misses)
        reach = math.hypot(sampled, _ERRORS * (step - centre), _ERRORS * (step + centre)) / whole
        low, high = min(value, centre - reach), max(value, centre + reach)
    value, low, high = (round(min(100.0, max(-100.0, each)), 2) + 0.0 for each in (value, low, high))
    return {"value": value, "low": low, "high": high, "positions": positions}


def swayed_gaps(players: Mapping[str, Words]) -> list[SwayedGap]:
    """For every two players that can read, the steadier first. `told_apart` has Holm's correction."""
    known = []
    for name, words in players.items():
        value, low, high = (words["swayed"][key] for key in ("value", "low", "high"))
        if value is not None and low is not None and high is not None and low < high:
            known.append((value, (high - low) / 2, name))
    gaps = [(a[2], b[2], b[0] - a[0], math.hypot(a[1], b[1])) for a, b in combinations(sorted(known), 2)]
    chances = holm([2 * NormalDist().cdf(-_ERRORS * gap / reach) for *_, gap, reach in gaps])
    return [
        SwayedGap(first=a, second=b, value=gap, low=gap - reach, high=gap + reach, told_apart=chance < ALPHA)
        for (a, b, gap, reach), chance in zip(gaps, chances, strict=True)
    ]
