"""What a bot reads from the events that it has seen, since it keeps nothing between decisions."""

from collections.abc import Mapping, Sequence
from typing import Any

Events = Sequence[Mapping[str, Any]]


def foes_of(seat: int, events: Events) -> list[int]:
    """Who attacked this seat or left it out of a done deal, since the deal before this one opened."""
    foes, openings = set(), 0
    for event in reversed(events):
        kind = event["type"]
        attacked = kind == "attacked" and event["victim"] == seat
        left_out = kind == "deal_done" and not event["payouts"][seat]
        if attacked or left_out:
            foes.add(event["seat"])
        openings += kind == "deal_opened"
        if openings == 2:
            break
    return sorted(foes - {seat})
