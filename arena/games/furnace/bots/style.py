"""What tells one scripted player from another. Points are in tenths."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Style:
    """The defaults are `fair`. A share is its own part of what a trade gains both seats."""

    first_share: float = 0.6  # what it proposes at first; that falls as the talk runs out
    last_share: float = 0.45
    least_share: float = 0.3  # the least that it accepts
    least_gain: int = 3  # and the least gain
    spite: int = 0  # what it adds to a building's worth when a later seat has named it
    loyal: bool = True  # always plans and buys what it last announced
    bluffs: bool = False  # announces a card that it will not plan
    grudges: bool = False  # has spite only for seats that broke their word, and never trades with them
    voice: str = "plain"


FAIR = Style()
GREEDY = Style(first_share=0.8, last_share=0.6, least_share=0.45, spite=3, loyal=False, voice="blunt")
HARDBALL = Style(first_share=0.9, last_share=0.85, least_share=0.7, least_gain=8, voice="blunt")
CONCEDER = Style(first_share=0.6, last_share=0.1, least_share=0, least_gain=0, spite=-8, voice="meek")
GRUDGE = Style(spite=20, grudges=True)
BLUFFER = Style(bluffs=True, loyal=False)
