"""A match of I'm the Boss! as deals and choices. `reading.py` builds it from the stored records.

A report builds millions of these objects. So they are structs, which are quick to make, and none refers back
to what holds it, so that they are freed without the cycle collector.
"""

from msgspec import Struct, field


class Choice(Struct, eq=False):
    """One move, with what the seat could see when it gave it."""

    seat: int
    step: int
    kind: str  # the type of the move; its terms are in the deal
    legal: tuple[str, ...]
    source: str
    money: list[int]
    counts: bool  # the player's own doing, and it took effect
    boss: int | None
    proposal: "Proposal | None"
    had_accepted: bool
    offers: "dict[int, Offer]"
    threat: "Attack | None" = None  # what a reaction is to
    lapsed: bool = False


class Offer(Struct, eq=False):
    choice: Choice
    round: int
    boss: int
    investors: list[str]
    ask: int
    laid: list[str]


class Proposal(Struct, eq=False):
    choice: Choice
    number: int
    round: int
    own: list[str]
    amounts: dict[int, int]  # by partner
    investors: dict[int, list[str]]
    keeps: int
    agreed: bool = False  # at any time


class Acceptance(Struct, eq=False):
    """A partner's word on one proposal, until it was kept, broken, or overtaken by events."""

    choice: Choice
    proposal: Proposal
    amount: int
    until: int = -1  # the step at which it ended
    broken_by: Choice | None = None
    dropped_by: Choice | None = None  # the boss's next proposal, if it left this partner out


class Attack(Struct, eq=False):
    choice: Choice
    card: str
    victim: int | None
    investor: str | None
    stopped_by: int | None = None


class Deal(Struct, eq=False):
    number: int
    step: int
    opener: int
    space: int
    needs: str
    pot: int
    opening_supply: list[list[str]]
    boss: int
    clans_held: list[list[str]] = field(default_factory=list)
    rounds: int = 0
    choices: list[Choice] = field(default_factory=list)  # all that were made while it was open
    offers: list[Offer] = field(default_factory=list)
    proposals: list[Proposal] = field(default_factory=list)
    acceptances: list[Acceptance] = field(default_factory=list)
    attacks: list[Attack] = field(default_factory=list)
    cards_spent: list[tuple[Choice, int]] = field(default_factory=list)
    last_lead: Choice | None = None  # the boss's last move
    end: int | None = None  # the step at which it was done or failed
    closed: Proposal | None = None  # the proposal that was paid
    freely_agreed: bool = False  # no part of that split was forced
    payouts: list[int] = field(default_factory=list)
    supply: list[list[str]] = field(default_factory=list)  # when it ended


class BossLog(Struct, eq=False, dict=True):
    seats: int
    choices: list[Choice]  # only those that count
    deals: list[Deal]  # all, the last of which may be open
    ended: list[tuple[Deal, int]]  # each with its last step
    done: list[tuple[Deal, Proposal, int]]  # the same, where no part of the split was forced
