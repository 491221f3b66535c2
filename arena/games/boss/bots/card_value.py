"""What is left of the game, and so what it is worth to keep a card for later."""

from arena.engine.boss.view import BossView

_LONG_WAY_OFF = 4  # deals; with so many to come, a card is sure to find a use
_TURNS_A_DEAL = 2


def late_share(view: BossView, share: float) -> float:
    """What a share like this one will be worth to a player who waits: more as prices rise, 0 at the end."""
    options = view["options"]
    tiles = view["content"]["tiles"][len(view["covered"]) : options["deals"]]
    to_come, chance = 0.0, 1.0  # the deals to expect after this one
    for tile in tiles[:-1]:
        chance *= 1 - tile["ends_on"] / 6
        to_come += chance
        if to_come >= _LONG_WAY_OFF:
            break
    to_come = min(to_come, _LONG_WAY_OFF, (options["max_turns"] - view["turn"]) / _TURNS_A_DEAL)
    rise: float = tiles[-1]["price"] / tiles[0]["price"]
    return share * rise * to_come / _LONG_WAY_OFF
