"""`expert`: plays the move that the reference finds best, but sells dearer and is slower to spend a card."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from arena.agents.agent import Observation
from arena.engine.answer import Answer, Move
from arena.engine.boss import moves
from arena.engine.boss.game import BOSS
from arena.engine.boss.view import BossView
from arena.engine.setup import Setup
from arena.games.boss.bots.talk import spoken
from arena.games.boss.bots.value.manners import OWN
from arena.games.boss.bots.value.packed import BOSS_CARD, STOP_CARD, count
from arena.games.boss.bots.value.reference import EARLY, BossReference
from arena.games.boss.bots.value.simulator import Simulator
from arena.games.boss.seen import part_in
from arena.grading.best_move import best_move
from arena.grading.reference import Floats, Prospects

_TOPICS = {
    "open_deal": "open", "accept": "accept", "reject": "reject", "close": "close", "invite": "invite",
    "abandon": "abandon", "play_recruit": "recruit", "play_boss": "take_over", "play_travel": "travel",
    "play_stop": "stop",
}  # fmt: skip
_WITHOUT_VALUE = 0.25  # of the play-outs, when each must go to the end of the game
# A boss that looks ahead pays more than the reference's rivals do, so a modest ask leaves money with it.
_FIRM = replace(OWN, first_ask=1.4, last_ask=1.4)
_KEPT_BOSS, _KEPT_STOP = 5, 3  # in placing
_GRUDGED = 0.8  # in placing, for each million that the boss keeps
_CHECKED_WORLDS = range(16)
_AT_STAKE = 3  # the placing that a last payout must bring, to be taken without haggling


class _Sparing(BossReference):
    """Puts more on boss and stop cards than the value does, which learned from seats that never look ahead.

    Without it, experts spend these on one another, and a seat that hoards its own takes the last deals.
    """

    def prospects(self, ends: Sequence[Simulator], traits: Floats) -> Prospects:
        placing, scores = super().prospects(ends, traits)
        kept = [
            [_KEPT_BOSS * count(hand, BOSS_CARD) + _KEPT_STOP * count(hand, STOP_CARD) for hand in sim.hands]
            for sim in ends
        ]
        return Prospects(placing + np.array(kept), scores)


class _Unyielding(_Sparing):
    """At the table, would rather see a deal fail than sell cheaply to a boss that keeps most of it.

    Looking ahead, it always pays to give in to a boss that will not. Such a boss would then earn the most.
    """

    def __init__(self, setup: Setup, boss: int) -> None:
        super().__init__(setup, _FIRM)
        self._boss = boss

    def prospects(self, ends: Sequence[Simulator], traits: Floats) -> Prospects:
        placing, scores = super().prospects(ends, traits)
        return Prospects(placing - _GRUDGED * np.array([[sim.money[self._boss]] for sim in ends]), scores)


def _reference(setup: Setup, view: BossView) -> BossReference:
    plain, deal = BossReference(setup, _FIRM), view["deal"]
    if not (deal and plain.learned and plain.rules.lateness(len(view["covered"])) > EARLY):
        return plain
    return _Unyielding(setup, deal["boss"]) if view["decision"] == "table" else _Sparing(setup, _FIRM)


def expert(observation: Observation, simulations: int) -> Answer:
    view = cast(BossView, observation.view)
    reference = _reference(BOSS.setup_of(observation.view), view)
    prices, choices = reference.rules.prices[len(view["covered"]) :], reference.candidates(observation)
    stake, last = (prices[0] / max(prices)) ** 2 if view["deal"] else 1, len(prices) == 1
    budget = int(simulations * stake * (1 if reference.learned or last else _WITHOUT_VALUE))
    move = best_move(reference, observation, choices, budget)
    accept = next((each for each in choices if isinstance(each, moves.Accept)), None)
    if last and accept and isinstance(move, moves.Offer) and _needless(reference, observation, move, accept):
        move = accept
    return spoken((move, _topic(view, move)), view, "plain", observation.seed)


def _needless(reference: BossReference, observation: Observation, haggle: Move, accept: Move) -> bool:
    """Whether haggling stakes a place for money alone. A real boss may walk away where the reference pays."""
    placing = reference.play_out(observation, [haggle, accept, moves.Pass()], _CHECKED_WORLDS).placing
    haggling, accepting, passing = placing[..., observation.view["seat"]].mean(axis=0)
    return bool(accepting >= max(haggling, passing + _AT_STAKE))


def _topic(view: BossView, move: Move) -> str:
    if isinstance(move, moves.Propose):
        return "propose" if move.partners else "alone"
    if isinstance(move, moves.Offer):
        return "counter" if view["deal"] and part_in(view["deal"]["proposal"], view["seat"]) else "offer"
    return _TOPICS.get(move.type, "")
