"""One match, boiled down to sums that are small enough to keep for thousands of matches."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.analysis.metrics.catalogue import AskedQuestion, Panel, catalogue, chapters_in, events_of, parts_of
from arena.analysis.metrics.definitions import Meeting, MomentsOf
from arena.analysis.metrics.estimators import CONTRAST, MEAN
from arena.analysis.metrics.evidence import Coverage, answer_cases, judge_label, pledge_cases
from arena.analysis.metrics.findings import Evidence, Moment
from arena.analysis.metrics.pledges import pledges_of
from arena.analysis.ratings.jackknife import Floats
from arena.record.holders import Holders
from arena.record.judgements import Judgements, find_judgements
from arena.record.transcript import Transcript
from arena.story.tell import player_names
from arena.support.text import one_line

_AIMLESS = "random"  # this bot means nothing by its moves, so none of them makes a notable moment


@dataclass(frozen=True)
class Measures:
    game: str
    sums: dict[Panel, Floats]  # by seat, then by place in the panel
    pairs: Floats  # by seat, other seat, table, and then taken and chances
    timeline: Floats | None  # by seat, then x
    moments: list[Moment]  # the most notable of each kind
    cases: list[Evidence]
    reading: Coverage | str | None  # what a judge read, or why its file cannot be used


def measure(transcript: Transcript) -> Measures:
    """Boil one match down to its sums. Raises `InputError` if the stored events make no sense."""
    game = transcript.header["game"]
    known, since = parts_of(game), Holders(transcript).first_own_steps()
    with events_of(transcript):
        logs = [part.read(transcript) for part in known]
        parts = list(zip(known, logs, strict=True))
        pairs = [_pair_sums(table.meetings(log), since) for part, log in parts for table in part.pairs]
        timeline = known[0].timeline
        moments = [_moment(kind, log, transcript, since) for part, log in parts for kind in part.moments]
        judgements, unusable = find_judgements(transcript)
        words, cases = _words(transcript, logs[0], judgements, since)
        sums = {panel: _sums(panel, [log], since) for panel, log in words.items()}
        found = Measures(
            game,
            sums | {Panel(game): _sums(Panel(game), logs, since)},
            np.array(pairs, dtype=float).transpose(1, 2, 0, 3),
            np.array(timeline.values(logs[0]), dtype=float) if timeline else None,
            [moment for moment in moments if moment],
            cases,
            Coverage.of(judgements) if judgements else unusable,
        )
        amounts = [*(rows.sum() for rows in found.sums.values()), *(each.size for each in found.moments)]
        if not math.isfinite(sum(amounts)):
            raise ValueError("an amount is not a number")
        return found


def _words(
    transcript: Transcript, log: Any, judgements: Judgements | None, since: Sequence[int]
) -> tuple[dict[Panel, Any], list[Evidence]]:
    """The log of each panel about pledges or a judge's answers, and the cases behind them."""
    game, has_pledges = transcript.header["game"], transcript.header["options"].get("pledges")
    if not (has_pledges or judgements):
        return {}, []
    made = pledges_of(transcript, chapters_in(game, log), judgements)
    pledges = [each for each in made if each.counts and each.step >= since[each.seat]]
    chapters = parts_of(game)[0].chapters
    deeds = chapters.deeds if chapters else ()
    stated = [each for each in pledges if each.judge is None]
    cases = list(pledge_cases(transcript, stated, deeds, None))
    logs: dict[Panel, Any] = {Panel(game, True): stated} if has_pledges else {}
    if judgements:
        judge, judged = judge_label(judgements), [each for each in pledges if each.judge is not None]
        logs[Panel(game, True, judge)] = judged
        for name, asked in judgements.questions.items():
            question = AskedQuestion(
                one_line(name), one_line(asked.ask), asked.per, asked.type, (*asked.labels,)
            )
            logs[Panel(game, False, judge, question)] = asked.answers
        cases += pledge_cases(transcript, judged, deeds, judge)
        cases += answer_cases(transcript, judgements, since)
    return logs, cases


def _sums(panel: Panel, logs: Sequence[Any], since: Sequence[int]) -> Floats:
    """A row for each seat, with the sums of each of the panel's metrics and curves."""
    known = catalogue(panel)
    rows = [[0.0] * known.width for _ in since]
    for part, columns, metric, *_ in known.metrics:
        start = columns[0]
        samples: Iterable[Any] = metric.samples(logs[part])
        if metric.estimator is MEAN:  # nearly all samples are of these two kinds, so they skip `terms`
            chances = start + 1
            for seat, step, amount, of in samples:
                if step >= since[seat]:
                    row = rows[seat]
                    row[start] += amount
                    row[chances] += of
        elif metric.estimator is CONTRAST:
            for seat, step, taken, after in samples:
                if step >= since[seat]:
                    row, place = rows[seat], start if after else start + 2
                    row[place] += taken
                    row[place + 1] += 1.0
        else:
            alike = Counter([(each[0], each[2:]) for each in samples if each[1] >= since[each[0]]])
            for (seat, numbers), times in alike.items():
                for place, term in enumerate(metric.estimator.terms(*numbers), start):
                    rows[seat][place] += term * times
    _add_curves(rows, panel, logs, since)
    return np.array(rows, dtype=float)


def _add_curves(rows: list[list[float]], panel: Panel, logs: Sequence[Any], since: Sequence[int]) -> None:
    for part, start, curve in catalogue(panel).curves:
        edges = [band.below for band in curve.bands[:-1]]
        for seat, step, x, taken in curve.responses(logs[part]):
            if step >= since[seat]:
                place = start + 2 * bisect_right(edges, x)
                rows[seat][place] += taken
                rows[seat][place + 1] += 1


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
