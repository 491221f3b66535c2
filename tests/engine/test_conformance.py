"""The suite must be able to fail: each of these games breaks one promise."""

import pytest

from arena.engine.boss.game import Boss
from arena.engine.boss.state import BossState
from arena.engine.boss.turns import set_up
from arena.engine.conformance import check_conformance
from arena.engine.errors import IllegalMove


class ShowsHands(BossState):
    def visible(self, seat):
        return {**super().visible(seat), "hands": self.hands} if seat is None else super().visible(seat)


class ShowsWhoIsAsked(BossState):
    def advance(self, answers, defaulted):
        self.emit({"type": "asked", "seats": list(answers)})
        super().advance(answers, defaulted)


class BroadcastsWhispers(BossState):
    def speak(self, seat, answer, step=None):
        self.emit({"type": "speech", "say": answer.say})


class SharesItsDeck(BossState):
    def detach(self):
        deck = self.deck
        super().detach()
        self.deck = deck


class FinesMistakes(BossState):
    def check_move(self, seat, move):
        try:
            super().check_move(seat, move)
        except IllegalMove:
            self.notes[seat] += "!"
            raise


class PrintsMoney(BossState):
    def advance(self, answers, defaulted):
        self.money[0] += 1
        super().advance(answers, defaulted)


class HidesPass(BossState):
    def menu(self, seat):
        return [item for item in super().menu(seat) if item["type"] != "pass"]


@pytest.mark.parametrize(
    ("broken", "complaint"),
    [
        (ShowsHands, "a view shows a secret"),
        (ShowsWhoIsAsked, "a step shows a secret"),
        (BroadcastsWhispers, "a step shows a secret"),
        (SharesItsDeck, "clone|card was lost"),
        (FinesMistakes, "a refused move changed"),
        (PrintsMoney, "payouts do not equal pots"),
        (HidesPass, "the menu leaves out"),
    ],
)
def test_the_suite_catches_a_broken_game(broken, complaint):
    class Broken(Boss):
        def new_state(self, setup, seed):
            state = broken(setup, seed)
            set_up(state)
            return state

    with pytest.raises(AssertionError, match=complaint):
        check_conformance(Broken())
