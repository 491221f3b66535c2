"""Which matches a report carries. They are few, so that a report of thousands stays small."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from urllib.parse import urlencode

from arena.analysis.analyse import Analysis
from arena.analysis.summary import Summary, TableKey
from arena.engine.errors import InputError
from arena.record.read import read_transcript
from arena.viewer.data import packed_replay

MAX_REPLAYS = 12
MAX_QUOTED = 12  # more, for the examples of pledges
MAX_GRADED = 24  # more, for the dearest moves behind the plots of grades
MAX_BYTES = 6_000_000


@dataclass(frozen=True)
class EmbeddedReplay:
    match: Summary
    packed: str

    def address(self, step: int | None = None, seat: int | None = None) -> str:
        """It names the match, so it opens the same one in a report that was built again."""
        fields = {"replay": self.match.match_id, "step": step, "move": seat}
        return "#" + urlencode({name: value for name, value in fields.items() if value is not None})


def choose_replays(analysis: Analysis) -> dict[str, EmbeddedReplay]:
    """Pack replays, by path. Tables take turns: notable matches, an unfinished one, then the first."""
    by_path = {str(match.path): match for match in analysis.summaries}
    chosen: dict[str, EmbeddedReplay] = {}
    room = MAX_BYTES
    usual = list(dict.fromkeys(_wanted(analysis)))[:MAX_REPLAYS]
    usual += [path for path in _behind_quotes(analysis) if path not in usual][:MAX_QUOTED]
    for path in usual + [path for path in _behind_grades(analysis) if path not in usual][:MAX_GRADED]:
        try:
            packed = packed_replay(read_transcript(Path(path)))
        except InputError:  # it changed since it was read; its moments then name the file instead
            continue
        if len(packed) <= room:
            room -= len(packed)
            chosen[path] = EmbeddedReplay(by_path[path], packed)
    return chosen


def _behind_quotes(analysis: Analysis) -> Iterable[str]:
    """List the transcripts that the report quotes from, the most quoted first."""
    evidence = [each for found in analysis.findings.values() for each in found.evidence]
    quoted = Counter(example.path for each in evidence for example in each.examples if example.path)
    return [path for path, _ in quoted.most_common()]


def _behind_grades(analysis: Analysis) -> Iterable[str]:
    moves = [
        move for losses in analysis.losses.values() for part in losses["dearest"].values() for move in part
    ]
    return dict.fromkeys(move["file"] for move in sorted(moves, key=lambda move: -move["loss"]))


def _wanted(analysis: Analysis) -> Iterator[str]:
    notable = [[moment.path for moment in found.top_moments] for found in analysis.findings.values()]
    own: dict[TableKey, list[Summary]] = {table.key: [] for table in analysis.standings.tables}
    for match in sorted(analysis.summaries, key=lambda each: not each.finished):
        own[match.table].append(match)
    first = [[str(match.path) for match in matches[:MAX_REPLAYS]] for matches in own.values()]
    stopped = [[str(match.path) for match in matches if not match.finished][:1] for matches in own.values()]
    for queues in (notable, stopped, first):
        for turn in zip_longest(*queues):
            yield from filter(None, turn)
