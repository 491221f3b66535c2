"""What tells one scripted player from another. Prices are in shares: see `SeenDeal.share`."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Style:
    """The defaults are `fair`."""

    first_ask: float = 1.3  # for each investor that it supplies; the ask falls as the rounds run out
    last_ask: float = 0.9
    first_bid: float = 0.8  # for each investor that it buys as boss; the bid rises likewise
    last_bid: float = 1.05
    ceiling: float = 1.25  # the most that it pays when the only other choice is to abandon
    envy: float = 0.25  # how much harder it bargains with the seat that leads
    patience: float = 5.0  # the late shares that it must expect before it opens a deal on an empty hand
    thrift: float = 5.0  # the late shares that a boss card must win to be played; other cards less
    loyal: bool = True  # never goes back on a proposal that was accepted
    ambushes: bool = False  # keeps its boss cards for the last call
    bluffs: bool = False  # accepts anything, meaning to go back on it
    grudges: bool = False  # hits back at whoever attacked it or left it out
    voice: str = "plain"


FAIR = Style()
GREEDY = Style(
    first_ask=1.7,
    last_ask=1.05,
    first_bid=0.55,
    last_bid=0.9,
    ceiling=1.25,
    thrift=3.0,
    loyal=False,
    voice="blunt",
)
HARDBALL = Style(first_ask=2.0, last_ask=1.8, first_bid=0.3, last_bid=0.45, ceiling=1.1, voice="blunt")
CONCEDER = Style(first_ask=1.6, last_ask=0.0, first_bid=1.0, last_bid=1.6, ceiling=2.5, envy=0, voice="meek")
GRUDGE = Style(grudges=True)
BLUFFER = Style(bluffs=True, loyal=False)
SHARP = Style(last_ask=1.15, loyal=False, ambushes=True)  # what `search` does unless it sees better
SLY = Style(loyal=False, ambushes=True)  # how `liar` plays
