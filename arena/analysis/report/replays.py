"""Which matches a report carries. They are few, so that a report of thousands stays small."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from arena.analysis.metrics.findings import Moment
from arena.analysis.study import Study
from arena.analysis.summary import Summary
from arena.record.read import read_transcript
from arena.viewer.data import packed_replay
from engine.errors import InputError

MAX_REPLAYS = 12
MAX_GRADED = 24  # more, for the dearest moves behind the plots of grades
MAX_BYTES = 6_000_000


@dataclass(frozen=True)
class Replay:
    number: int
    match: Summary
    packed: str


def top_moments(moments: Sequence[Moment]) -> list[Moment]:
    """The most notable of each kind."""
    best: dict[str, Moment] = {}
    for moment in moments:
        best.setdefault(moment.kind, moment)
    return list(best.values())


def choose_replays(study: Study) -> dict[str, Replay]:
    """By path. The tables take turns: the matches behind their notable moments, then their first ones."""
    by_path = {str(match.path): match for match in study.summaries}
    chosen: dict[str, Replay] = {}
    room = MAX_BYTES
    usual = list(dict.fromkeys(_wanted(study)))[:MAX_REPLAYS]
    for path in usual + [path for path in _behind_grades(study) if path not in usual][:MAX_GRADED]:
        try:
            packed = packed_replay(read_transcript(Path(path)))
        except InputError:  # it changed since it was read; its moments then name the file instead
            continue
        if len(packed) <= room:
            room -= len(packed)
            chosen[path] = Replay(len(chosen) + 1, by_path[path], packed)
    return chosen


def _behind_grades(study: Study) -> Iterable[str]:
    parts = [part for losses in study.losses.values() for part in losses.parts.values()]
    moments = [loss.dearest for part in parts for loss in part.values() if loss.dearest]
    return dict.fromkeys(moment.path for moment in sorted(moments, key=lambda each: -each.grade["loss"]))


def _wanted(study: Study) -> Iterator[str]:
    notable = [[moment.path for moment in top_moments(found.moments)] for found in study.findings.values()]
    first = [
        [str(match.path) for match in study.summaries if match.table == table.key and match.finished][
            :MAX_REPLAYS
        ]
        for table in study.standings.tables
    ]
    for queues in (notable, first):
        for turn in zip_longest(*queues):
            yield from filter(None, turn)
