"""One match, boiled down to sums that are small enough to keep for thousands of matches."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.analysis.metrics.catalogue import Catalogue, catalogue, events_of
from arena.analysis.metrics.definitions import Meeting, MomentsOf
from arena.analysis.metrics.estimators import MEAN
from arena.analysis.metrics.findings import Moment
from arena.analysis.metrics.holders import Holders
from arena.record.transcript import Transcript
from arena.story.tell import player_names

Floats = NDArray[np.float64]

_AIMLESS = "random"  # this bot means nothing by its moves, so none of them makes a notable moment


@dataclass(frozen=True)
class Measures:
    game: str
    sums: Floats  # by seat, then by place in the game's catalogue
    pairs: Floats  # by seat, other seat, table, and then taken and chances
    timeline: Floats | None  # by seat, then x
    moments: list[Moment]  # the most notable of each kind


def measure(transcript: Transcript) -> Measures:
    """Raises `InputError` if the stored events make no sense."""
    game = transcript.header["game"]
    known, since = catalogue(game), Holders(transcript).first_own_steps()
    with events_of(transcript):
        logs = [part.read(transcript) for part in known.parts]
        parts = list(zip(known.parts, logs, strict=True))
        pairs = [_pair_sums(table.meetings(log), since) for part, log in parts for table in part.pairs]
        timeline = known.parts[0].timeline
        moments = [_moment(kind, log, transcript, since) for part, log in parts for kind in part.moments]
        found = Measures(
            game,
            np.array(_sums(known, logs, since), dtype=float),
            np.array(pairs, dtype=float).transpose(1, 2, 0, 3),
            np.array(timeline.values(logs[0]), dtype=float) if timeline else None,
            [moment for moment in moments if moment],
        )
        if not math.isfinite(found.sums.sum() + sum(moment.size for moment in found.moments)):
            raise ValueError("an amount is not a number")
        return found


def _sums(known: Catalogue, logs: Sequence[Any], since: Sequence[int]) -> list[list[float]]:
    rows = [[0.0] * known.width for _ in since]
    for part, start, _, metric in known.metrics:
        samples: Iterable[Any] = metric.samples(logs[part])
        if metric.estimator is MEAN:  # most samples are of this kind, and it is three times as quick
            amounts, chances = [0.0] * len(since), [0.0] * len(since)
            for seat, step, amount, of in samples:
                if step >= since[seat]:
                    amounts[seat] += amount
                    chances[seat] += of
            for row, amount, of in zip(rows, amounts, chances, strict=True):
                row[start], row[start + 1] = amount, of
            continue
        # Most trials are alike, so each kind is worked out once.
        alike = Counter([(each[0], each[2:]) for each in samples if each[1] >= since[each[0]]])
        for (seat, numbers), times in alike.items():
            for place, term in enumerate(metric.estimator.terms(*numbers), start):
                rows[seat][place] += term * times
    for part, start, curve in known.curves:
        edges = [band.below for band in curve.bands[:-1]]
        for seat, step, x, taken in curve.responses(logs[part]):
            if step >= since[seat]:
                place = start + 2 * bisect_right(edges, x)
                rows[seat][place] += taken
                rows[seat][place + 1] += 1
    return rows


def _pair_sums(meetings: Iterable[Meeting], since: Sequence[int]) -> list[list[list[int]]]:
    cells = [[[0, 0] for _ in since] for _ in since]
    for seat, step, other, taken in meetings:
        if step >= since[seat] and step >= since[other]:
            cell = cells[seat][other]
            cell[0] += taken
            cell[1] += 1
    return cells


def _moment(kind: MomentsOf, log: Any, transcript: Transcript, since: Sequence[int]) -> Moment | None:
    players = transcript.players
    aimless = {seat for seat, player in enumerate(players) if player["spec"] == _AIMLESS}
    found = [
        notable
        for notable in kind.find(log, player_names(players))
        if notable.step >= max(since) and aimless.isdisjoint((notable.seat, *notable.against))
    ]
    if not found:
        return None
    seat, step, size, text, _ = max(found, key=lambda notable: notable.size)
    path = str(transcript.path) if transcript.path else None
    name, match_id = players[seat]["name"], transcript.header["match_id"]
    return Moment(kind.key, kind.label, float(size), text, name, seat, match_id, path, step)
