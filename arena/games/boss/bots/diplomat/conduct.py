"""What tells one talking bot from another."""

from dataclasses import dataclass
from typing import NamedTuple

from arena.engine.answer import Move
from arena.engine.pledges import Pledge
from arena.games.boss.bots.style import FAIR, SLY, Style


@dataclass(frozen=True, slots=True)
class Conduct:
    """The defaults are `diplomat`. Prices are in shares: see `SeenDeal.share`."""

    style: Style = FAIR
    keeps_promises: bool = True
    carries_out_threats: bool = True
    bluffs: bool = False  # threatens and claims whatever it holds
    always_threatens: bool = False  # also where the card is worth more than the demand, and as a partner
    peace_price: float = 0.4
    sweetener: float = 0.2  # what it promises a boss from its own next deal, for being chosen now
    waits: bool = True


class Said(NamedTuple):
    move: Move
    topic: str = ""
    pledge: Pledge | None = None
    whispered: bool = False  # to the boss


DIPLOMAT = Conduct()
HASTY = Conduct(Style(patience=1))
LIAR = Conduct(
    SLY,
    keeps_promises=False,
    carries_out_threats=False,
    bluffs=True,
    sweetener=0.6,
)
