"""Each player's net loss, its mean loss in each part of the game, and the moves behind those figures."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from arena.analysis.ratings.jackknife import MIN_BLOCKS, Estimate, Floats, mean, ratio
from arena.analysis.ratings.student import critical_t
from arena.analysis.summary import Summary, Who, who_of
from arena.record.format import DEFAULTED
from arena.record.grades import ASSUMPTION, FAULTS, Grades, Label, find_grades
from arena.record.holders import Holders
from arena.record.transcript import Transcript
from arena.viewer.account import Account

WORST_KEPT = 10
_WHICH_TO_COMPARE = (
    "Compare players by net loss: the placing that they give up in a game against the reference's routine "
    "play. Mean loss shows where a player goes wrong, but a seat that is behind has less to lose."
)
_MOST_DEFAULTS = 0.1  # of a seat's decisions; they are not graded, so more would flatter its net loss
_FEWEST_DECISIONS = 10  # most losses are 0, so fewer give an interval that is too narrow
_SUMS = 3 + len(FAULTS)  # decisions, their losses, the squares of those, and a count of each fault


Held = tuple[int, Who]  # a seat, and the player who held it when a move was made


class Moment(NamedTuple):
    """A move that was not fine."""

    player: str
    match_id: str
    path: str
    grade: dict[str, Any]
    words: dict[str, Any]  # see `Account.verdict`

    def as_json(self) -> dict[str, Any]:
        words = {"move_text": self.words["made"], "best_text": self.words["best"]}
        return {"match_id": self.match_id, "file": self.path, "player": self.player, **self.grade, **words}


class MatchLosses(NamedTuple):
    made_by: str  # the version and the effort
    method: str
    parts: list[str]
    sums: dict[tuple[Held, str], Floats]  # by who held which seat, and by part
    moments: list[tuple[Held, Moment]]
    nets: dict[int, float]  # by seat; only of a whole game


def match_losses(transcript: Transcript) -> MatchLosses | str | None:
    """Or why its grades cannot be used; None if it has none. What a fork inherited is left out."""
    grades, problem = find_grades(transcript)
    if grades is None:
        return problem
    holders, account = Holders(transcript), Account(transcript, grades)
    place = transcript.header["match_id"], str(transcript.path)
    sums: dict[tuple[Held, str], Floats] = {}
    moments = []
    for grade in (each for each in grades.grades if each.step >= holders.forked_at):
        held = grade.seat, who_of(holders.at(grade.seat, grade.step))
        row = sums.setdefault((held, grade.part), np.zeros(_SUMS))
        row += [1, grade.loss, grade.loss**2, *(grade.label == label for label in FAULTS)]
        if grade.label != "fine":
            moments.append((held, Moment("", *place, grade.model_dump(mode="json"), account.verdict(grade))))
    nets = _nets(transcript, grades) if transcript.result and not holders.forked_at else {}
    made_by = f"{grades.version}, effort {grades.effort}"
    return MatchLosses(made_by, grades.method, grades.parts, sums, moments, nets)


def _nets(transcript: Transcript, grades: Grades) -> dict[int, float]:
    """Give the net loss of each seat that made most of its moves itself."""
    nets: dict[int, float] = defaultdict(float)
    for grade in grades.grades:
        if grade.net_loss is not None:
            nets[grade.seat] += grade.net_loss
    moves = Counter(move["seat"] for move in transcript.of("move"))
    defaults = Counter(move["seat"] for move in transcript.of("move") if move["source"] in DEFAULTED)
    return {seat: net for seat, net in nets.items() if defaults[seat] <= _MOST_DEFAULTS * moves[seat]}


@dataclass(frozen=True)
class Net:
    """One player's mean net loss in a whole game."""

    games: int
    mean: Estimate

    def as_json(self) -> dict[str, Any]:
        return {"value": self.mean.value, "low": self.mean.low, "high": self.mean.high, "games": self.games}


@dataclass(frozen=True)
class Loss:
    """One player's, in one part of the game or in all."""

    decisions: int
    mean: Estimate
    faults: dict[Label, int]
    dearest: Moment | None

    def as_json(self) -> dict[str, Any]:
        loss = self.mean
        figures = {"mean_loss": loss.value, "low": loss.low, "high": loss.high, "blocks": loss.blocks}
        return {"decisions": self.decisions, **figures, "labels": self.faults}


@dataclass(frozen=True)
class Losses:
    matches: int
    players: dict[str, Loss]  # least net loss first
    nets: dict[str, Net]  # of those that played a whole game
    parts: dict[str, dict[str, Loss]]  # by part, then by player
    worst: list[Moment]
    notes: list[str]

    def as_json(self) -> dict[str, Any]:
        players = [
            {
                "name": name,
                **loss.as_json(),
                "net_loss": self.nets[name].as_json() if name in self.nets else None,
                "parts": {part: each[name].as_json() for part, each in self.parts.items() if name in each},
            }
            for name, loss in self.players.items()
        ]
        worst = [moment.as_json() for moment in self.worst]
        return {"matches": self.matches, "players": players, "worst": worst, "notes": self.notes}


class LossPool:
    """Adds up matches. It keeps a row of sums for each seat and part, and only the dearest moves."""

    def __init__(self) -> None:
        self._matches = 0
        self._made_by: dict[str, str] = {}
        self._parts: dict[str, None] = {}
        self._sums: dict[Who, dict[str | None, list[tuple[int, Floats]]]] = {}  # None: all parts
        self._nets: dict[Who, list[tuple[int, float]]] = {}
        self._dearest: dict[tuple[Who, str | None], Moment] = {}
        self._worst: list[tuple[Who, Moment]] = []

    @property
    def players(self) -> Iterable[Who]:
        return self._sums

    def add(self, match: MatchLosses, summary: Summary) -> None:
        def player(seat: int, holder: Who) -> Who:
            """The summary knows more of a player, such as its model's version, unless the seat was shared."""
            return holder if summary.players[seat].mixed else summary.players[seat]

        self._matches += 1
        self._made_by[match.made_by] = match.method
        self._parts |= dict.fromkeys([*match.parts, *(part for _, part in match.sums)])
        own: dict[tuple[Who, str | None], Floats] = defaultdict(lambda: np.zeros(_SUMS))
        for (held, part), row in match.sums.items():
            own[player(*held), part] += row
            own[player(*held), None] += row
        for (who, where), row in own.items():
            self._sums.setdefault(who, {}).setdefault(where, []).append((summary.seed, row))
        for seat, net in match.nets.items():
            if not summary.players[seat].mixed:
                self._nets.setdefault(summary.players[seat], []).append((summary.seed, net))
        moments = [(player(*held), moment) for held, moment in match.moments]
        for who, moment in moments:
            for key in ((who, moment.grade["part"]), (who, None)):
                self._dearest[key] = min(self._dearest.get(key, moment), moment, key=_dearest_first)
        self._worst = sorted(self._worst + moments, key=lambda each: _dearest_first(each[1]))[:WORST_KEPT]

    def losses(self, labels: Mapping[Who, str]) -> Losses:
        """Of the players that have a label."""
        overall = {who: self._loss(who, None, labels[who]) for who in self._sums if who in labels}
        nets = {who: _net(games) for who, games in self._nets.items()}

        def rank(who: Who) -> tuple[bool, float | None, str]:
            return who not in nets, nets.get(who, overall[who]).mean.value, labels[who]

        order = sorted(overall, key=rank)
        parts = {
            part: {
                labels[who]: self._loss(who, part, labels[who]) for who in order if part in self._sums[who]
            }
            for part in self._parts
        }
        return Losses(
            self._matches,
            {labels[who]: overall[who] for who in order},
            {labels[who]: nets[who] for who in order if who in nets},
            {part: players for part, players in parts.items() if players},
            [moment._replace(player=labels[who]) for who, moment in self._worst if who in labels],
            self._notes(overall.values()),
        )

    def _loss(self, who: Who, part: str | None, label: str) -> Loss:
        rows = self._sums[who][part]
        decisions, total, squares, *faults = np.sum([row for _, row in rows], axis=0).tolist()
        loss = ratio((seed, row[1], row[0]) for seed, row in rows)
        if decisions < _FEWEST_DECISIONS:
            loss = Estimate(loss.value, blocks=loss.blocks)
        elif loss.blocks < MIN_BLOCKS:
            loss = _over_decisions(int(decisions), total, squares, loss.blocks)
        dearest = self._dearest.get((who, part))
        counts = dict(zip(FAULTS, map(int, faults), strict=True))
        return Loss(int(decisions), loss, counts, dearest and dearest._replace(player=label))

    def _notes(self, overall: Iterable[Loss]) -> list[str]:
        notes = [*dict.fromkeys(self._made_by.values()), ASSUMPTION, _WHICH_TO_COMPARE]
        if any(loss.mean.blocks < MIN_BLOCKS for loss in overall):
            notes.append(
                f"With fewer than {MIN_BLOCKS} seeds an interval is taken over single decisions, "
                "so it describes these games and does not rank the players."
            )
        if len(self._made_by) > 1:
            notes.append(f"These grades were made in different ways: {'; '.join(sorted(self._made_by))}.")
        return notes


def _net(games: Sequence[tuple[int, float]]) -> Net:
    """Luck can take one game's sum past what a placing can differ by, but not the mean of all games."""
    found = mean(games)
    if found.value is not None and found.low is not None and found.high is not None:
        most = max(100, abs(found.value))
        found = replace(found, low=max(found.low, -most), high=min(found.high, most))
    return Net(len(games), found)


def _dearest_first(moment: Moment) -> tuple[float, str, int]:
    return -moment.grade["loss"], moment.match_id, moment.grade["step"]


def _over_decisions(decisions: int, total: float, squares: float, blocks: int) -> Estimate:
    loss = total / decisions
    reach = critical_t(decisions - 1) * math.sqrt(max(0.0, squares / decisions - loss**2) / (decisions - 1))
    return Estimate(loss, loss - reach, loss + reach, blocks) if reach else Estimate(loss, blocks=blocks)
