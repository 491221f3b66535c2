"""The moves of I'm the Boss!. Their docstrings are shown to players."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from arena.engine.answer import Move

Investor = Literal["A", "B", "C", "D", "E", "F"]
Number = Annotated[int, Field(strict=True, ge=0)]
Card = Literal[
    "clan_A", "clan_B", "clan_C", "clan_D", "clan_E", "clan_F",
    "travel_A", "travel_B", "travel_C", "travel_D", "travel_E", "travel_F", "travel_wild",
    "recruit", "boss", "stop",
]  # fmt: skip


class OpenDeal(Move):
    """Open a deal on the marker's space, as its boss."""

    type: Literal["open_deal"] = "open_deal"


class Roll(Move):
    """Roll the die and move the marker; then open a deal there or draw."""

    type: Literal["roll"] = "roll"


class Draw(Move):
    """Draw 3 cards and end your turn."""

    type: Literal["draw"] = "draw"


class Discard(Move):
    """Discard exactly down to 12 cards."""

    type: Literal["discard"] = "discard"
    cards: list[Card]


class Offer(Move):
    """Offer investors for `ask` millions, laying clan cards where needed. With none, ask for peace money."""

    type: Literal["offer"] = "offer"
    investors: list[Investor]
    ask: Number


class Partner(BaseModel):
    """A seat in a proposal: what it supplies, and the millions that it is paid."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    seat: Number
    investors: list[Investor]
    amount: Number


class Propose(Move):
    """Propose a split. `own` and the partners' investors must meet the space exactly; you keep the rest."""

    type: Literal["propose"] = "propose"
    own: list[Investor]
    partners: list[Partner]


class Accept(Move):
    """Agree to your part in the standing proposal."""

    type: Literal["accept"] = "accept"
    proposal: Number


class Reject(Move):
    """Refuse your part in the standing proposal. This withdraws your offer too."""

    type: Literal["reject"] = "reject"
    proposal: Number


class Close(Move):
    """Start the last call on the agreed proposal."""

    type: Literal["close"] = "close"


class Invite(Move):
    """Spend a table round to hear the others, leaving the proposal as it is."""

    type: Literal["invite"] = "invite"


class Abandon(Move):
    """Give up the deal. Nobody is paid."""

    type: Literal["abandon"] = "abandon"


class PlayTravel(Move):
    """Send an investor away: a seat's board is out for this turn, or its laid clan card is discarded."""

    type: Literal["play_travel"] = "play_travel"
    investor: Investor
    seat: Number
    target: Literal["board", "clan"]


class PlayRecruit(Move):
    """Spend three recruit cards on a board: from the centre while any lies there, else from another seat."""

    type: Literal["play_recruit"] = "play_recruit"
    investor: Investor


class PlayBoss(Move):
    """Become the boss of this deal."""

    type: Literal["play_boss"] = "play_boss"


class PlayStop(Move):
    """Cancel the travel card, boss card or recruit set that was just played."""

    type: Literal["play_stop"] = "play_stop"


class Pass(Move):
    """Do nothing."""

    type: Literal["pass"] = "pass"


Attack = PlayTravel | PlayRecruit | PlayBoss
ATTACKS = frozenset({"play_travel", "play_recruit", "play_boss"})

MOVES = (
    OpenDeal, Roll, Draw, Discard, Offer, Propose, Accept, Reject, Close, Invite, Abandon,
    PlayTravel, PlayRecruit, PlayBoss, PlayStop, Pass,
)  # fmt: skip

MOVES_AT = {
    "turn": ("open_deal", "roll"),
    "landed": ("open_deal", "draw"),
    "hand_limit": ("discard", "play_recruit"),
    "table": ("offer", "accept", "reject", "play_travel", "play_recruit", "play_boss", "pass"),
    "boss": ("propose", "close", "invite", "play_travel", "play_recruit", "abandon"),
    "last_call": ("play_travel", "play_recruit", "play_boss", "pass"),
    "reaction": ("play_stop", "pass"),
}
