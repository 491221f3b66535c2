"""Showing who is waiting on a model, why, and for how long."""

from collections import defaultdict
from collections.abc import Sequence

from arena.engine.words import listed
from arena.providers.limits.waiting import Wait, duration
from arena.support.text import count, one_line

_PHASES = ("retrying", "queued", "answering")  # the most worrying first
_MOST_NAMED = 3


def wait_lines(waits: Sequence[Wait], limit: int = 6) -> list[str]:
    """One line for each model and reason, so that hundreds of calls take a few."""
    groups: defaultdict[tuple[str, str], list[Wait]] = defaultdict(list)
    for wait in waits:
        groups[wait.phase, wait.model].append(wait)
    order = sorted(groups, key=lambda key: (_PHASES.index(key[0]), key[1]))
    shown = order if len(order) <= limit else order[: limit - 1]
    lines = [_line(groups[key]) for key in shown]
    if rest := sum(len(groups[key]) for key in order[len(shown) :]):
        lines.append(f"and {count(rest, 'more call')}")
    return lines


def _line(waits: list[Wait]) -> str:
    oldest = max(waits, key=lambda wait: wait.seconds)
    names = sorted({wait.who for wait in waits})
    who = listed(names) if len(names) == len(waits) <= _MOST_NAMED else count(len(waits), "call")
    waited = duration(oldest.seconds)
    if oldest.phase == "retrying":
        soonest = duration(min(wait.retry_in or 0.0 for wait in waits))
        state = f"{oldest.why}, {count(oldest.faults, 'failure')} in {waited}, next try in {soonest}"
    elif oldest.phase == "queued":
        state = f"queued for {waited}" + (f", {oldest.why}" if oldest.why else "")
    else:
        state = f"answering for {waited}" + (f", try {oldest.faults + 1}" if oldest.faults else "")
    return one_line(f"{oldest.model} ({who}): {state}")
