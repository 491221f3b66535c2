"""What is measured in a match, beyond what every game gets."""

from collections.abc import Iterator
from typing import Any

import arena
from arena_ultimatum.rules import POT


def read(transcript: arena.Transcript) -> list[dict[str, Any]]:
    return [event for event, _audience in transcript.events()]


@arena.metric("Generosity", unit="share", per="offers", headline=True)
def generosity(events: list[dict[str, Any]]) -> Iterator[arena.Sample]:
    """The share of the pot that it offered, when it proposed."""
    for event in events:
        if event["type"] == "split":
            yield arena.Sample(event["seat"], event["step"], event["give"] / POT)


METRICS = arena.GameMetrics(read, groups={"Offers": [generosity]})
