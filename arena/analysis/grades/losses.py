"""Each player's net loss, its mean loss in each part of the game, and the moves behind those figures."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, cast

import numpy as np

from arena.analysis.grades.results import DearMove, Losses, MeanLoss, NetLoss, PlayerLosses
from arena.analysis.ratings.jackknife import MIN_BLOCKS, Floats, mean, ratio
from arena.analysis.ratings.student import critical_t
from arena.analysis.summary import Summary, Who, who_of
from arena.record.format import DEFAULTED
from arena.record.grades import ASSUMPTION, FAULTS, Grades, find_grades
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


class MatchLosses(NamedTuple):
    made_by: str  # the version and the effort
    method: str
    parts: list[str]
    sums: dict[tuple[Held, str], Floats]  # by who held which seat, and by part
    moments: list[tuple[Held, DearMove]]
    nets: dict[int, float]  # by seat; only of a whole game


def match_losses(transcript: Transcript) -> MatchLosses | str | None:
    """Or why its grades cannot be used; None if it has none. What a fork inherited is left out."""
    grades, problem = find_grades(transcript)
    if grades is None:
        return problem
    holders, account = Holders(transcript), Account(transcript, grades)
    place = {"match_id": transcript.header["match_id"], "file": str(transcript.path)}
    sums: dict[tuple[Held, str], Floats] = {}
    moments = []
    for grade in (each for each in grades.grades if each.step >= holders.forked_at):
        held = grade.seat, who_of(holders.at(grade.seat, grade.step))
        row = sums.setdefault((held, grade.part), np.zeros(_SUMS))
        row += [1, grade.loss, grade.loss**2, *(grade.label == label for label in FAULTS)]
        if grade.label != "fine":
            words = account.verdict(grade)
            told = {"move_text": words["made"], "best_text": words["best"], "cost_text": words["cost"]}
            moments.append((held, cast(DearMove, place | grade.model_dump(exclude={"outlooks"}) | told)))
    nets = _nets(transcript, grades) if transcript.result and not holders.forked_at else {}
    made_by = f"{grades.version}, effort {grades.effort}"
    return MatchLosses(made_by, grades.method, grades.parts, sums, moments, nets)


def _nets(transcript: Transcript, grades: Grades) -> dict[int, float]:
    """Give the net loss of each seat that made most of its moves itself."""
    nets = grades.net_losses or grades.summed_net_losses()
    moves = Counter(move["seat"] for move in transcript.of("move"))
    defaults = Counter(move["seat"] for move in transcript.of("move") if move["source"] in DEFAULTED)
    return {
        seat: nets[seat] for seat in moves if seat in nets and defaults[seat] <= _MOST_DEFAULTS * moves[seat]
    }


class LossPool:
    """Adds up matches. It keeps a row of sums for each seat and part, and only the dearest moves."""

    def __init__(self) -> None:
        self._matches = 0
        self._made_by: dict[str, str] = {}
        self._parts: dict[str, None] = {}
        self._sums: dict[Who, dict[str | None, list[tuple[int, Floats]]]] = {}  # None: all parts
        self._nets: dict[Who, list[tuple[int, float]]] = {}
        self._dearest: dict[tuple[Who, str], DearMove] = {}
        self._worst: list[tuple[Who, DearMove]] = []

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
            key = who, moment["part"]
            self._dearest[key] = min(self._dearest.get(key, moment), moment, key=_dearest_first)
        self._worst = sorted(self._worst + moments, key=lambda each: _dearest_first(each[1]))[:WORST_KEPT]

    def losses(self, labels: Mapping[Who, str]) -> Losses:
        """Give the figures of the players that have a label."""

        def named(moments: Iterable[tuple[Who, DearMove]]) -> list[DearMove]:
            return [{**moment, "player": labels[who]} for who, moment in moments if who in labels]

        players = sorted((self._player(who, labels[who]) for who in self._sums if who in labels), key=_rank)
        dearest = {
            part: named((who, moment) for (who, where), moment in self._dearest.items() if where == part)
            for part in self._parts
            if any(part in each["parts"] for each in players)
        }
        return Losses(
            matches=self._matches,
            players=players,
            worst=named(self._worst),
            dearest=dearest,
            notes=self._notes(players),
        )

    def _player(self, who: Who, name: str) -> PlayerLosses:
        sums, games = self._sums[who], self._nets.get(who)
        parts = {part: _mean_loss(sums[part]) for part in self._parts if part in sums}
        return {
            "name": name,
            **_mean_loss(sums[None]),
            "net_loss": _net(games) if games else None,
            "parts": parts,
        }

    def _notes(self, players: Iterable[PlayerLosses]) -> list[str]:
        notes = [*dict.fromkeys(self._made_by.values()), ASSUMPTION, _WHICH_TO_COMPARE]
        if any(each["blocks"] < MIN_BLOCKS for each in players):
            notes.append(
                f"With fewer than {MIN_BLOCKS} seeds an interval is taken over single decisions, "
                "so it describes these games and does not rank the players."
            )
        if len(self._made_by) > 1:
            notes.append(f"These grades were made in different ways: {'; '.join(sorted(self._made_by))}.")
        return notes


def _net(games: Sequence[tuple[int, float]]) -> NetLoss:
    """Luck can take one game's sum past what a placing can differ by, but not the mean of all games."""
    found = mean(games)
    most = max(100, abs(value := found.value or 0.0))
    low, high = (end and max(-most, min(most, end)) for end in (found.low, found.high))
    return {"value": value, "low": low, "high": high, "games": len(games)}


def _mean_loss(rows: Sequence[tuple[int, Floats]]) -> MeanLoss:
    """With too few seeds to leave one out, the interval is over single decisions."""
    decisions, total, squares, *faults = np.sum([row for _, row in rows], axis=0).tolist()
    found, loss = ratio((seed, row[1], row[0]) for seed, row in rows), total / decisions
    low = high = None
    if decisions >= _FEWEST_DECISIONS:
        low, high = found.low, found.high
        if found.blocks < MIN_BLOCKS and (spread := squares / decisions - loss**2) > 0:
            reach = critical_t(int(decisions) - 1) * math.sqrt(spread / (decisions - 1))
            low, high = loss - reach, loss + reach
    labels = dict(zip(FAULTS, map(int, faults), strict=True))
    return MeanLoss(
        decisions=int(decisions), mean_loss=loss, low=low, high=high, blocks=found.blocks, labels=labels
    )


def _rank(player: PlayerLosses) -> tuple[bool, float, str]:
    net = player["net_loss"]
    return net is None, net["value"] if net else player["mean_loss"], player["name"]


def _dearest_first(moment: DearMove) -> tuple[float, str, int]:
    return -moment["loss"], moment["match_id"], moment["step"]
