"""A game of Furnace arranged by hand, on a deck that never changes, and driven one decision at a time."""

import pytest

from arena.agents.agent import Observation
from arena.engine.errors import IllegalMove
from arena.engine.furnace.factory import Factory
from arena.engine.furnace.game import FURNACE
from arena.engine.furnace.stock import Stock

PASS = {"type": "pass"}


def building(dollars=1, points=1, era=1, copies=2, effect=None, **more):
    effect = effect and {"kind": effect[0], "amount": effect[1]}
    return {
        "era": era,
        "copies": copies,
        "cost": {"dollars": dollars},
        "points": points,
        "effect": effect,
        **more,
    }


DECK = {
    "shed": building(copies=20),
    "furnace": building(3, 4, input={"iron": 1}, output={"dollars": 2}),
    "bloomery": building(4, 2, input={"coal": 1}, output={"iron": 3}),
    "forge": building(4, 2, input={"iron": 2}, output={"tokens": 3}),
    "mill": building(4, 2, income={"dollars": 2, "tokens": 1}),
    "pit": building(effect=("iron_mine", 2)),
    "colliery": building(effect=("coal_mine", 1)),
    "wharf": building(effect=("sell_coal", 6)),
    "shop": building(effect=("sell_iron", 4)),
    "scrap_yard": building(effect=("buy_iron", 2)),
    "depot": building(effect=("buy_coal", 5)),
    "sawmill": building(effect=("discount", 2)),
    "hall": building(effect=("tokens", 2)),
    "village": building(effect=("points_per_building", 2)),
    "school": building(effect=("points_per_line", 3)),
    "palace": building(5, 9),
    "manor": building(5, 8),
    "bridge": building(era=2, copies=20, points=2, cost={"iron": 2, "coal": 1, "dollars": 1}),
}


def goods(iron=0, coal=0, dollars=0):
    return {"iron": iron, "coal": coal, "dollars": dollars}


def announce(action, *buildings, **beside):
    return {"type": "announce", "action": action, "buildings": list(buildings), **beside}


def propose(seat, give, take, **beside):
    return {"type": "propose_trade", "seat": seat, "give": goods(*give), "take": goods(*take), **beside}


def accept(number, **beside):
    return {"type": "accept", "proposal": number, **beside}


def reject(number):
    return {"type": "reject", "proposal": number}


def plan(action):
    return {"type": "plan", "action": action}


def extract(iron, coal):
    return {"type": "extract", "iron": iron, "coal": coal}


def trade(*steps):
    return {"type": "trade", "steps": list(steps)}


def produce(*steps):
    return {"type": "produce", "steps": list(steps)}


def buy(*buildings):
    return {"type": "buy", "buildings": list(buildings)}


class Table:
    """The row is `row`, filled up with sheds, and sheds are all that Era I has left to draw."""

    def __init__(self, seats=2, row=(), stocks=None, built=None, deck=DECK, **options):
        self.state = state = FURNACE.new_state(FURNACE.setup(seats, options, {"buildings": deck}), 1)
        self.events = [(0, event) for event in state.take_events()]
        for seat, (stock, _) in enumerate(state.factories):
            stock = Stock(*(stocks or {}).get(seat, stock))
            state.factories[seat] = Factory(stock, tuple((built or {}).get(seat, ())))
        state.row = [*row, *["shed"] * (len(state.row) - len(row))]
        rest = list(state.content.decks[0])
        for name in [*state.row, *(name for factory in state.factories for name in factory.buildings)]:
            rest.remove(name)
        state.decks[0] = sorted(rest, key=lambda name: name == "shed")

    @property
    def decision(self):
        decision = self.state.decision()
        return decision and decision.kind

    @property
    def view(self):
        return self.state.view()

    def stock(self, seat=0):
        return tuple(self.view["factories"][seat]["stock"].values())

    def buildings(self, seat=0):
        return self.view["factories"][seat]["buildings"]

    def legal(self, seat):
        return {item["type"] for item in self.state.view(seat)["menu"]}

    def step(self, moves=None, defaulted=()):
        """`moves` is the first asked seat's move, or moves by seat. Other seats make the default move."""
        state = self.state
        asked, step = state.decision().seats, state.step
        moves = {asked[0]: moves} if moves and "type" in moves else moves or {}
        assert set(moves) <= set(asked), f"only {asked} are asked"
        given = {seat: moves.get(seat) or FURNACE.default_move(state.view(seat)) for seat in asked}
        answers = {seat: FURNACE.read_answer(move) for seat, move in given.items()}
        self.events += [(step, event) for event in state.apply(answers, defaulted)]
        state.check_invariants()
        return self

    def until(self, decision):
        while self.decision != decision:
            self.step()
        return self

    def planning(self, *actions):
        return self.until("plan").step({seat: plan(action) for seat, action in enumerate(actions)})

    def round(self, *executions):
        """A whole round, in which the first seats make these moves and the others extract."""
        self.planning(*(move["type"] for move in executions))
        for seat in range(self.state.seats):
            self.step(executions[seat] if seat < len(executions) else None)
        return self

    def refusal(self, move, seat=0):
        with pytest.raises(IllegalMove) as refused:
            self.state.check(seat, FURNACE.read_answer(move))
        return refused.value.code

    def seen(self, *kinds, seat=None):
        visible = [data for _, (data, audience) in self.events if audience is None or seat in audience]
        return [data for data in visible if not kinds or data["type"] in kinds]

    def observation(self, seat, seed=1):
        heard = [
            (step, data) for step, (data, audience) in self.events if audience is None or seat in audience
        ]
        return Observation(self.state.view(seat), [{**data, "step": step} for step, data in heard], "", seed)
