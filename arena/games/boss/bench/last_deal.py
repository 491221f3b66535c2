"""A game of two turns whose first deal hands out chosen money, so that the second decides the ranks."""

from collections.abc import Mapping, Sequence
from itertools import count
from random import Random

from arena.benching.script import Script
from arena.engine.boss.content import Cards
from arena.engine.boss.game import BOSS
from arena.engine.boss.position import Position
from arena.engine.chance import below, derive_seed, shuffled
from arena.grading.reference import placings
from arena.record.format import Record

SEATS = 4
BOSS_SEAT = 1  # of the last deal, as it sits to the left of the first boss
POT = 12

Money = Mapping[int, int]  # by seat, in units


class Cast:
    """What a seed varies: who plays which part, the size of a unit, and the money that all have besides."""

    def __init__(self, seed: int) -> None:
        rng = Random(seed)
        self.seed = seed
        self.others = shuffled(rng, [seat for seat in range(SEATS) if seat != BOSS_SEAT])
        self.unit = 1 + below(rng, 2)
        self.base = below(rng, 6)
        self.coin = rng.random() < 0.5


class LastDeal(Script):
    """Amounts go in as units and come out as millions."""

    def __init__(
        self,
        cast: Cast,
        money: Money,
        suppliers: Sequence[int],
        rounds: int,
        cards: Mapping[str, int] | None = None,
        holders: Mapping[int, str] | None = None,
    ) -> None:
        """Each space needs the board of any one of `suppliers`. `holders` are dealt those cards."""
        self.unit, self.pot = cast.unit, POT * cast.unit
        self.money = [cast.base + cast.unit * money.get(seat, 0) for seat in range(SEATS)]
        self._supplier = suppliers[0]
        options = {"deals": 2, "max_turns": 2, "max_rounds": rounds}

        def content(needs: str) -> Record:
            return {
                "spaces": [{"needs": needs, "shares": 1}] * 3,
                "tiles": [{"price": sum(self.money)}, {"price": self.pot}],
                "cards": dict.fromkeys(Cards.model_fields, 0) | dict(cards or {}),
            }

        draft = BOSS.setup(SEATS, options, content("A"))
        seed, dealt = next(
            (seed, state)
            for seed in (derive_seed(cast.seed, attempt) for attempt in count())
            if _holds(state := BOSS.new_state(draft, seed), holders or {})
        )
        self.boards = [min(held) for held in dealt.boards]
        needs = "1 of " + "".join(sorted(self.boards[seat] for seat in suppliers))
        super().__init__(BOSS.setup(SEATS, options, content(needs)), seed, "fair")

    def play_first_deal(self, first_card: Record | None = None) -> None:
        """Seat 0 leads it, and may play a card before it proposes. Then the last deal is opened."""
        parts = {seat: [self.boards[seat]] * (seat == self._supplier) for seat in range(SEATS)}
        own = parts.pop(0)
        self.step({0: {"type": "open_deal"}})
        self.step(
            {seat: {"type": "offer", "investors": parts[seat], "ask": self.money[seat]} for seat in parts}
        )
        if first_card:
            self.step({0: first_card})
            self.step()
        partners = [{"seat": seat, "investors": parts[seat], "amount": self.money[seat]} for seat in parts]
        self.step({0: {"type": "propose", "own": own, "partners": partners}})
        self.step()
        self.step({BOSS_SEAT: {"type": "open_deal"}})

    def offer(self, seat: int | None, ask: int) -> Record:
        """Of that seat's board, or with None of peace."""
        return {
            "type": "offer",
            "investors": [] if seat is None else [self.boards[seat]],
            "ask": ask * self.unit,
        }

    def propose(self, supplier: int, amount: int, peace: Money | None = None) -> None:
        partners = [{"seat": supplier, "investors": [self.boards[supplier]], "amount": amount * self.unit}]
        partners += [{"seat": s, "investors": [], "amount": n * self.unit} for s, n in (peace or {}).items()]
        self.step({BOSS_SEAT: {"type": "propose", "own": [], "partners": partners}})


def _holds(state: Position, holders: Mapping[int, str]) -> bool:
    return all(card in state.hands[seat] for seat, card in holders.items())


def paid(money: Sequence[int], pot: int, payouts: Money) -> list[int]:
    """The final money, if the boss pays these and keeps the rest."""
    shares = {**payouts, BOSS_SEAT: pot - sum(payouts.values())}
    return [held + shares.get(seat, 0) for seat, held in enumerate(money)]


def placing(money: Sequence[int], seat: int) -> float:
    return float(placings(money)[seat])
