"""A game as the simulator holds it."""

from typing import Self, cast

from msgspec import Struct
from msgspec.structs import replace

from arena.engine.boss.content import BossContent, BossOptions
from arena.engine.setup import Setup
from arena.games.boss.bots.value import packed
from arena.games.boss.bots.value.packed import CARD, EVERYONE, Act, Needs, Parts

Answers = list[tuple[int, Act]]  # clockwise, without the passes

SURE_END = 6  # as a tile's `ends_on`
_LONG_WAY_OFF = 4  # deals; with so many to come, a card is sure to find a use


class Rules:
    """What is fixed for a whole game."""

    def __init__(self, setup: Setup) -> None:
        content, options = cast(BossContent, setup.content), cast(BossOptions, setup.options)
        self.seats, self.options = setup.seats, options
        self.after = [(*range(seat + 1, self.seats), *range(seat)) for seat in range(self.seats)]
        self.deck = [CARD[name] for name in content.deck]
        self.spaces = [(packed.needs_of(space.needs), space.shares) for space in content.spaces]
        tiles = content.tiles[: options.deals]
        self.prices = [tile.price for tile in tiles]
        self.ends_on = [*(tile.ends_on for tile in tiles[:-1]), SURE_END]
        # By tile: the deals to expect from it on, and the sum of their prices.
        self.to_come, self.prices_to_come = [0.0], [0.0]
        for price, ends_on in zip(self.prices[::-1], self.ends_on[::-1], strict=True):
            self.to_come.insert(0, 1 + (1 - ends_on / 6) * self.to_come[0])
            self.prices_to_come.insert(0, price + (1 - ends_on / 6) * self.prices_to_come[0])

    def lateness(self, placed: int, turn: int = 0) -> float:
        """A share's worth to a seat that waits, in shares of now: more as prices rise, 0 at the end."""
        to_come = min(self.to_come[placed] - 1, _LONG_WAY_OFF, (self.options.max_turns - turn) / 2)
        return self.prices[-1] / self.prices[placed] * to_come / _LONG_WAY_OFF


class Position(Struct, eq=False, gc=False):
    """A struct, since play-outs copy one for each move that they try."""

    rules: Rules
    hands: list[int]
    boards: list[int]
    money: list[int]
    phase: str = "turn"  # the engine's decision; empty once the turn has ended
    ends_on: int = 0  # once it has: the chance, in sixths, that the game ends too
    deck: list[int] = []  # never changed in place
    left: int = 0  # the cards of `deck` that remain, from its start
    marker: int = 0
    covered: int = 0  # a bit for each space
    placed: int = 0  # tiles
    turn: int = 1
    idle: int = 0  # turns since a deal was done
    active: int = 0
    die: int = 1  # what a roll in this turn shows
    attack: tuple[int, Act, int | None] | None = None  # by whom, with what, on whom
    boss: int = -1  # between deals, when the fields below mean nothing

    needs: Needs = packed.needs_of("A")
    pot: int = 0
    share: float = 0
    round: int = 0
    rounds_left: int = 0
    away: int = 0
    laid: list[int] = []
    supply: list[int] = []
    offers: Parts = {}
    parts: Parts | None = None  # of the standing proposal; never changed in place
    own: int = 0  # the investors that the boss brings to it
    waiting: int = 0  # a bit for each partner that has yet to accept
    sealed: Answers = []  # the next is last
    sealed_at: str = ""  # the decision that they answer
    opener: int = 0  # the boss at that decision
    disturbed: bool = False

    def copy(self) -> Self:
        twin = replace(self, hands=self.hands[:], boards=self.boards[:], money=self.money[:])
        if self.boss >= 0:
            twin.laid, twin.supply = self.laid[:], self.supply[:]
            twin.offers, twin.sealed = self.offers.copy(), self.sealed[:]
        return twin

    def owner(self, investor: int) -> int | None:
        for seat, boards in enumerate(self.boards):
            if boards & investor:
                return seat
        return None

    def recruitable(self, seat: int) -> int:
        return EVERYONE - sum(self.boards) or EVERYONE - self.boards[seat]

    def seat_boss(self, seat: int) -> None:
        """Lay out a deal on the marker's space, before its first round."""
        self.boss = self.opener = seat
        self.needs, shares = self.rules.spaces[self.marker]
        self.pot = shares * self.rules.prices[self.placed]
        self.share = self.pot / (self.needs.number + 1)
        self.rounds_left = self.rules.options.max_rounds
        self.round = self.away = self.own = 0
        self.laid, self.supply = [0] * self.rules.seats, self.boards[:]
        self.offers, self.parts, self.waiting = {}, None, 0
        self.sealed, self.sealed_at, self.disturbed = [], "", False
