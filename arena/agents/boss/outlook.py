"""What is left of the game, and so what it is worth to keep a card for later."""

from engine.boss.view import BossView

LONG_WAY_OFF = 4  # deals; with so many to come, a card is sure to find a use


def deals_to_come(view: BossView, most: float) -> float:
    """How many deals to expect after the next one, counted up to `most`."""
    tiles = view["content"]["tiles"]
    last = min(len(tiles), view["options"]["deals"]) - 1
    most = min(most, (view["options"]["max_turns"] - view["turn"]) / 2)
    expected, chance = 0.0, 1.0
    for tile in tiles[len(view["covered"]) : last]:
        chance *= 1 - tile["ends_on"] / 6
        expected += chance
        if expected >= most:
            return most
    return expected


def late_share(view: BossView, share: float) -> float:
    """What a share like this one will be worth to a player who waits: more as prices rise, 0 at the end."""
    tiles = view["content"]["tiles"]
    last = min(len(tiles), view["options"]["deals"]) - 1
    rise: float = tiles[last]["price"] / tiles[len(view["covered"])]["price"]
    return share * rise * deals_to_come(view, LONG_WAY_OFF) / LONG_WAY_OFF
