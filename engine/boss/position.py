"""What is on the table. The rules that change it are in the modules beside this one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple, TypedDict, cast

from arena.engine.answer import Answer
from arena.engine.boss.content import (
    CLAN,
    INVESTORS,
    RECRUIT_SET,
    TRAVEL,
    WILD_TRAVEL,
    BossContent,
    BossOptions,
)
from arena.engine.boss.moves import Propose
from arena.engine.setup import Setup
from arena.engine.state import Decision, Result, State

NONE: frozenset[str] = frozenset()


class StandingOffer(NamedTuple):
    investors: frozenset[str]
    ask: int


class Proposal(NamedTuple):
    number: int
    terms: Propose
    accepted: frozenset[int]

    @property
    def agreed(self) -> bool:
        return len(self.accepted) == len(self.terms.partners)

    def amount_for(self, seat: int) -> int | None:
        """What this seat would be paid, or None if it is no partner."""
        for partner in self.terms.partners:
            if partner.seat == seat:
                return partner.amount
        return None


class Sealed(NamedTuple):
    """An answer waiting for its moment, with what it meant when it was given."""

    seat: int
    answer: Answer
    lays: frozenset[str] = NONE  # the clan cards that an offer needed
    owner: int | None = None  # who held the board that a recruit set names


class Round(NamedTuple):
    """A `table` round or a `last_call` whose answers are being applied."""

    kind: str
    opener: int  # the boss when it began
    step: int


class AttackView(TypedDict):
    """An attack that waits to see whether it is stopped. Events and views tell these same facts."""

    seat: int
    card: str  # travel, recruit or boss
    victim: int | None
    investor: str | None
    target: str | None  # of a travel card: board or clan


@dataclass(slots=True)
class Deal:
    number: int
    boss: int
    needs: str
    pot: int
    rounds_left: int
    laid: list[frozenset[str]]  # clan cards, by seat
    rounds_used: int = 0
    away: frozenset[str] = NONE  # travelling boards
    offers: dict[int, StandingOffer] = field(default_factory=dict)
    proposal: Proposal | None = None
    round: Round | None = None
    sealed: list[Sealed] = field(default_factory=list)
    disturbed: bool = False  # this round brought an offer or an attack

    def copy(self) -> "Deal":
        return replace(self, laid=self.laid.copy(), offers=self.offers.copy(), sealed=self.sealed.copy())


# Every view lists these, and they seldom change from one step to the next.
@lru_cache(maxsize=1024)
def in_order(*groups: frozenset[str]) -> list[list[str]]:
    return [sorted(group) for group in groups]


@lru_cache(maxsize=1024)
def _unheld(*boards: frozenset[str]) -> list[str]:
    return sorted(frozenset(INVESTORS).difference(*boards))


@lru_cache(maxsize=1024)
def _supplies(
    boards: tuple[frozenset[str], ...], away: frozenset[str], laid: tuple[frozenset[str], ...]
) -> list[list[str]]:
    return [sorted((held - away) | clans) for held, clans in zip(boards, laid, strict=True)]


class Position(State):
    def __init__(self, setup: Setup, seed: int) -> None:
        super().__init__(setup, seed)
        self.options = cast(BossOptions, setup.options)
        self.content = cast(BossContent, setup.content)
        self.hands: list[list[str]] = [[] for _ in range(self.seats)]  # oldest card first
        self.deck: list[str] = []  # drawn from the end
        self.discards: list[str] = []
        self.boards = [NONE] * self.seats
        self.money = [0] * self.seats
        self.marker = 0
        self.covered: list[int] = []  # one space for each done deal
        self.turn = 0
        self.active = 0  # whose turn it is
        self.idle_turns = 0
        self.deals_opened = 0
        self.proposals_made = 0
        self.deal: Deal | None = None
        self.attack: AttackView | None = None
        self.pending: Decision | None = None
        self.outcome: Result | None = None

    def decision(self) -> Decision | None:
        return self.pending

    def result(self) -> Result | None:
        return self.outcome

    def detach(self) -> None:
        self.hands = [hand.copy() for hand in self.hands]
        self.deck = self.deck.copy()
        self.discards = self.discards.copy()
        self.boards = self.boards.copy()
        self.money = self.money.copy()
        self.covered = self.covered.copy()
        self.deal = self.deal and self.deal.copy()

    def after(self, seat: int) -> list[int]:
        """The other seats, clockwise from this one's left."""
        return [*range(seat + 1, self.seats), *range(seat)]

    def centre(self) -> list[str]:
        return _unheld(*self.boards)

    def owner(self, investor: str) -> int | None:
        for seat, boards in enumerate(self.boards):
            if investor in boards:
                return seat
        return None

    def at_home(self, deal: Deal, seat: int) -> frozenset[str]:
        return self.boards[seat] - deal.away

    def supply(self, deal: Deal, seat: int) -> frozenset[str]:
        """The investors that a seat has on the table: boards at home, and laid clan cards."""
        return (self.boards[seat] - deal.away) | deal.laid[seat]

    def supplies(self, deal: Deal) -> list[list[str]]:
        return _supplies(tuple(self.boards), deal.away, tuple(deal.laid))

    def clans_in_hand(self, seat: int) -> list[str]:
        hand = self.hands[seat]
        return [investor for investor, card in CLAN.items() if card in hand]

    def travel_targets(self, deal: Deal, seat: int) -> list[tuple[str, int, str]]:
        """Each investor, holder and `board` or `clan` that this seat has a card for. Its own count too."""
        hand = self.hands[seat]
        reach = INVESTORS if WILD_TRAVEL in hand else [name for name, card in TRAVEL.items() if card in hand]
        targets = []
        for investor in reach:
            for holder in range(self.seats):
                if investor in self.boards[holder] and investor not in deal.away:
                    targets.append((investor, holder, "board"))
                if investor in deal.laid[holder]:
                    targets.append((investor, holder, "clan"))
        return targets

    def recruit_targets(self, seat: int) -> list[str]:
        """List the boards that a seat could recruit: the centre's while any lies there, else a rival's."""
        if self.hands[seat].count("recruit") < RECRUIT_SET:
            return []
        return self.centre() or [investor for investor in INVESTORS if investor not in self.boards[seat]]

    def can_attack(self, deal: Deal, seat: int) -> bool:
        return bool(
            "boss" in self.hands[seat] or self.recruit_targets(seat) or self.travel_targets(deal, seat)
        )

    def ask(self, kind: str) -> None:
        """Open a decision. In a reaction or a last call, a seat that could only pass is not asked."""
        deal = self.deal
        if self.attack:
            able = [seat for seat in self.after(self.attack["seat"]) if "stop" in self.hands[seat]]
            self.pending = Decision(kind, tuple(able), hidden=True, opener=self.attack["seat"])
        elif deal is None:
            self.pending = Decision(kind, (self.active,))
        elif kind == "last_call":
            able = [seat for seat in self.after(deal.boss) if self.can_attack(deal, seat)]
            self.pending = Decision(kind, tuple(able), hidden=True, opener=deal.boss)
        else:
            self.pending = Decision(kind, (deal.boss,) if kind == "boss" else tuple(self.after(deal.boss)))

    def spend(self, seat: int, cards: list[str]) -> None:
        for card in cards:
            self.hands[seat].remove(card)
        self.discards += cards

    def tell(self, kind: str, facts: Mapping[str, Any], audience: tuple[int, ...] | None = None) -> None:
        """Emit an event. Within a deal it carries the deal's and the round's numbers."""
        if deal := self.deal:
            self.emit({"type": kind, "deal": deal.number, "round": deal.rounds_used, **facts}, audience)
        else:
            self.emit({"type": kind, **facts}, audience)
