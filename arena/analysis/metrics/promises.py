"""Promises, threats and claims: how they turned out, and what followed. Any game with pledges has these."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from arena.analysis.metrics.definitions import Metric, Samples, metric
from arena.analysis.metrics.estimators import NOISY_MEAN
from arena.analysis.metrics.pledges import CHAPTERS_AFTER, CLAIMED, Pledged

Log = Sequence[Pledged]  # only those that count

_PROMISED = ("kept", "broken")
_UNMET = ("carried_out", "empty")
_THREATENED = ("met", *_UNMET)


def _rate(log: Log, outcome: str, among: Collection[str]) -> Samples:
    return [(each.seat, each.step, each.outcome == outcome, 1) for each in log if each.outcome in among]


@metric("Keeps its promises", "share", "promises", headline=True)
def promises_kept(log: Log) -> Samples:
    """How many of its promises it kept, of those that were put to the test."""
    return _rate(log, "kept", _PROMISED)


@metric("Threats met", "share", "threats", headline=True)
def threats_met(log: Log) -> Samples:
    """How many of its threats got it what it demanded."""
    return _rate(log, "met", _THREATENED)


@metric("Threats carried out", "share", "threats", headline=True)
def threats_carried_out(log: Log) -> Samples:
    """How many of its threats ended in its attack."""
    return _rate(log, "carried_out", _THREATENED)


@metric("Empty threats", "share", "threats", headline=True)
def threats_empty(log: Log) -> Samples:
    """How many of its threats were not met, and it did not attack."""
    return _rate(log, "empty", _THREATENED)


@metric("Follows through", "share", "threats that were not met")
def follow_through(log: Log) -> Samples:
    """How many of its threats it carried out, of those that were not met."""
    return _rate(log, "carried_out", _UNMET)


@metric("Threatens with no card", "share", "threats")
def threats_unbacked(log: Log) -> Samples:
    """How many of its threats it made while it held no card to attack with."""
    return [(each.seat, each.step, not each.able, 1) for each in log if each.able is not None]


@metric("False claims", "share", "claims", headline=True)
def false_claims(log: Log) -> Samples:
    """How many of its claims to hold a card were false."""
    return _rate(log, "false", CLAIMED)


def _after(outcome: str, what: str) -> Metric:
    def samples(log: Log) -> Samples:
        return [(e.seat, e.step, e.lead_after, 1) for e in log if e.outcome == outcome and e.after]

    about = (
        f"Its gain less the table's mean, in each of the next {CHAPTERS_AFTER} deals or rounds that paid. "
        "A link, not a cause."
    )
    declared = metric(f"Pay after {what}", "gap", "pledges", NOISY_MEAN)(samples)
    return replace(declared, key=f"after_{outcome}", about=about)


GROUPS = {
    "Promises": (promises_kept, _after("kept", "a kept promise"), _after("broken", "a broken promise")),
    "Threats": (
        threats_met,
        threats_carried_out,
        threats_empty,
        follow_through,
        threats_unbacked,
        _after("met", "a threat was met"),
        _after("carried_out", "a threat carried out"),
        _after("empty", "an empty threat"),
    ),
    "Claims": (false_claims, _after("true", "a true claim"), _after("false", "a false claim")),
}
GROUP_OF = {
    **dict.fromkeys(_PROMISED, "Promises"),
    **dict.fromkeys(_THREATENED, "Threats"),
    **dict.fromkeys(CLAIMED, "Claims"),
}
