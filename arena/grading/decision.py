"""Advising on one decision and grading it, by one search, from nothing but what its seat knew."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from arena.agents.agent import Observation
from arena.analysis.ratings.student import critical_t
from arena.engine.answer import Move
from arena.engine.chance import derive_seed
from arena.grading.best_move import Round, race
from arena.grading.marks import worths
from arena.grading.reference import Floats, Prospects, Reference
from arena.record.grades import Grade, Label

VERSION = 5  # raise it whenever the same reference could give other grades
DEFAULT_EFFORT = 2

# The least loss of each label, in placing.
LABELS: dict[Label, float] = {"blunder": 12, "mistake": 6, "inaccuracy": 3}

# For each unit of effort:
_SEARCH_PLAY_OUTS = 64
_OPENING_PLAY_OUTS = 6
_PRICING_WORLDS = (6, 14, 32)  # the later ones only while it is in doubt whether the move is fine

_TRIFLE = 1  # in placing; a move that cannot beat the leader by this is not tried further
_NOTABLE = 2.5  # in placing; the search ends once no move is likely to beat the move made by this
_LIKELY = 1.5  # standard errors
_UNSEEN = 0.5  # a few worlds miss rare events, so this much of their own variance counts as one more's
_PRECISE = 0.6  # of a loss; the error at which pricing stops


class _Trial:
    """A race between a decision's sensible moves. The move `made` is played alongside, and has no say."""

    def __init__(self, reference: Reference, observation: Observation, made: Move | None = None) -> None:
        self._reference, self._observation, self._view = reference, observation, observation.view
        self.moves = reference.candidates(observation)
        self._made = made or self.moves[0]
        self._opening: tuple[list[Move], Prospects] | None = None  # the first moves and play-outs
        self._own: list[float] = []  # the worth of the move made, in each world of the race

    def rounds(self, effort: int) -> Iterator[Round]:
        def play(moves: list[Move], seeds: list[int]) -> Floats:
            tried = moves if self._made in moves else [*moves, self._made]
            worth = worths(self._reference, self._view, tried, self._play_out(tried, seeds))
            self._own += worth[:, tried.index(self._made)].tolist()
            return worth[:, : len(moves)]

        budget, opening = effort * _SEARCH_PLAY_OUTS, effort * _OPENING_PLAY_OUTS
        return race(play, self.moves, budget, opening, self._seed("search"), _TRIFLE)

    def could_lose(self, standing: Round) -> bool:
        """Say whether a move that is still in the race may be notably better than the move made."""
        results, worlds = standing.results, len(standing.results)
        gains = results - np.array(self._own)[:, None] - self._premiums(standing.moves).clip(0)
        spread = gains.var(axis=0, ddof=1) + _UNSEEN * results.var(axis=0, ddof=1) / worlds
        return bool((gains.mean(axis=0) + _LIKELY * np.sqrt(spread / worlds)).max() >= _NOTABLE)

    def loss_against(self, best: Move, effort: int) -> dict[str, Any]:
        """Give a grade's fields on its loss, or none if the two moves come to the same thing.

        The worlds are fresh, since those of the race flatter its choice. A price can excuse a move but never
        convict it, as it stands for a habit: putting off a recruit set by one step costs nothing.
        """
        seat, moves = self._view["seat"], [self._made, best]
        played = Prospects(*np.empty((2, 0, 2, self._reference.setup.seats)))
        for worlds in _PRICING_WORLDS:
            seeds = [self._seed("price", world) for world in range(len(played.placing), effort * worlds)]
            played = Prospects(*map(np.vstack, zip(played, self._play_out(moves, seeds), strict=True)))
            losses = np.diff(played.placing[..., seat])[:, 0] + min(0, self._premiums([best])[0])
            loss = _rounded(losses.mean())
            error = _rounded(critical_t(len(losses) - 1) * losses.std(ddof=1) / math.sqrt(len(losses)))
            if label_of(loss + error, 0) == "fine" or label_of(loss, error / _PRECISE) != "fine":
                break
        scores, label = played.scores.mean(axis=0).round(2).tolist(), label_of(loss, error)
        if not (loss or error or scores[0][seat] != scores[1][seat]):
            return {}
        placing = max(played.placing[:, 1, seat].mean(), loss)
        outlooks = [{"placing": _rounded(placing - loss * (not n)), "scores": scores[n]} for n in (0, 1)]
        return {
            "best": best.model_dump(mode="json"),
            "loss": loss,
            "error": error,
            "score_loss": round(scores[1][seat] - scores[0][seat], 2),
            "label": label,
            "outlooks": None if label == "fine" else outlooks,
        }

    def net_loss(self) -> float:
        """Give what the move lost against the reference's first thought, in the first worlds played.

        Play-outs go on with such moves, so over a game these add up to the placing lost against a seat that
        makes them all. Losses against the best do not add up: a seat with more to play for has more to miss.
        """
        assert self._opening
        moves, played = self._opening
        placing = played.placing[..., self._view["seat"]].mean(axis=0) + self._premiums(moves)
        return _rounded(placing[moves.index(self.moves[0])] - placing[moves.index(self._made)])

    def _play_out(self, moves: list[Move], seeds: list[int]) -> Prospects:
        played = self._reference.play_out(self._observation, moves, seeds)
        self._opening = self._opening or (moves, played)
        return played

    def _premiums(self, moves: list[Move]) -> Floats:
        """Give what the marks add to each move for its kind, beyond what they add to the move made."""
        nothing = np.zeros((len(moves) + 1, self._reference.setup.seats))
        prices = worths(self._reference, self._view, [*moves, self._made], Prospects(nothing, nothing))
        return np.asarray(prices[:-1] - prices[-1])

    def _seed(self, *purpose: str | int) -> int:
        """The observation's own seed comes from the match's, which the seat did not know."""
        return derive_seed(*purpose, self._view["seat"], self._view["step"])


def advised_move(reference: Reference, observation: Observation) -> Move:
    """Find the move for a hint. It is also the `best` of a grade that is not fine, at the default effort."""
    trial = _Trial(reference, observation)
    return [trial.moves[0], *(each.choice for each in trial.rounds(DEFAULT_EFFORT))][-1]


def grade_decision(
    reference: Reference, observation: Observation, made: Move, effort: int, hinted: bool = False
) -> Grade | None:
    """Grade the move made, or give None if the seat had no real choice.

    A move that was `hinted` is the best, whatever a longer search would find.
    """
    view, trial = observation.view, _Trial(reference, observation, made)
    best, move = trial.moves[0], made.model_dump(mode="json")
    for standing in trial.rounds(effort):
        best = standing.choice
        if hinted or not trial.could_lose(standing):
            best = made
            break
    lost = {} if hinted or best == made else trial.loss_against(best, effort)
    if len(trial.moves) == 1 and not lost:
        return None
    place = {"step": view["step"], "seat": view["seat"], "part": reference.part(view, made)}
    return Grade(**{**place, "move": move, "best": move, "net_loss": trial.net_loss(), **lost})


def label_of(loss: float, error: float) -> Label:
    return next((label for label, least in LABELS.items() if loss >= least and loss > error), "fine")


def _rounded(placing: float) -> float:
    return round(min(100.0, max(-100.0, float(placing))), 2) + 0.0  # never -0.0
