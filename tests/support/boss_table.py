"""A game of I'm the Boss! arranged by hand, and driven one decision at a time."""

import pytest

from arena.engine.boss.game import BOSS
from arena.engine.errors import IllegalMove

PASS, ROLL, DRAW, OPEN, CLOSE, INVITE, ABANDON, TAKE_OVER, STOP = (
    {"type": name}
    for name in ("pass", "roll", "draw", "open_deal", "close", "invite", "abandon", "play_boss", "play_stop")
)
RECRUITS = ["recruit"] * 3


def offer(investors, ask, **beside):
    return {"type": "offer", "investors": list(investors), "ask": ask, **beside}


def propose(own, *partners):
    terms = [{"seat": seat, "investors": list(names), "amount": amount} for seat, names, amount in partners]
    return {"type": "propose", "own": list(own), "partners": terms}


def accept(number):
    return {"type": "accept", "proposal": number}


def reject(number):
    return {"type": "reject", "proposal": number}


def travel(investor, seat, target="board"):
    return {"type": "play_travel", "investor": investor, "seat": seat, "target": target}


def recruit(investor):
    return {"type": "play_recruit", "investor": investor}


class Table:
    """By default seats 0 to 3 hold A, E, C and D and no cards, on space 5: A and E, for a pot of 6."""

    def __init__(self, boards=("A", "E", "C", "D"), hands=None, space=5, tiles_placed=0, seed=1, **options):
        self.state = state = BOSS.start(len(boards), seed, options)
        state.take_events()
        state.deck = list(state.content.deck)
        state.boards = [frozenset(held) for held in boards]
        state.hands = [list((hands or {}).get(seat, ())) for seat in range(len(boards))]
        for card in (card for hand in state.hands for card in hand):
            state.deck.remove(card)
        state.marker = space
        state.covered = [other for other in range(16) if other != space][:tiles_placed]
        self.events = []

    @property
    def decision(self):
        decision = self.state.decision()
        return decision and decision.kind

    @property
    def asked(self):
        return list(self.state.decision().seats)

    @property
    def deal(self):
        return self.state.view()["deal"]

    def hand(self, seat):
        return sorted(self.state.hands[seat])

    def legal(self, seat):
        return {item["type"] for item in self.state.view(seat)["menu"]}

    def step(self, moves=None):
        """`moves` is the one asked seat's move, or moves by seat. Other asked seats pass."""
        moves = {self.asked[0]: moves} if moves and "type" in moves else moves or {}
        assert set(moves) <= set(self.asked), f"only {self.asked} are asked"
        self.events += self.state.apply(
            {seat: BOSS.read_answer(moves.get(seat, PASS)) for seat in self.asked}
        )
        return self

    def steps(self, *several):
        for moves in several:
            self.step(moves)
        return self

    def refusal(self, seat, move):
        with pytest.raises(IllegalMove) as refused:
            self.state.check(seat, BOSS.read_answer(move))
        return refused.value.code

    def seen(self, seat, *kinds):
        visible = [data for data, audience in self.events if audience is None or seat in audience]
        return [data for data in visible if not kinds or data["type"] in kinds]


def opened(*arguments, **keywords):
    """Seat 0 has opened a deal, and the first table round is to be answered."""
    return Table(*arguments, **keywords).step(OPEN)


def proposed(*arguments, **keywords):
    """Proposal 1 gives seat 1 $2M for E, and the table is to answer."""
    return opened(*arguments, **keywords).steps({}, propose("A", (1, "E", 2)))


def at_last_call(*arguments, **keywords):
    return proposed(*arguments, **keywords).step({1: accept(1)})
