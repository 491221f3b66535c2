"""Two bots. `random` comes with every game."""

from functools import partial

import arena
from arena_ultimatum.rules import Accept, Reject, Split


def play(observation: arena.Observation, gives: int, takes: int) -> arena.Answer:
    offer = observation.view["offer"]
    if offer is None:
        return arena.Answer(Split(give=gives))
    return arena.Answer(Accept() if offer >= takes else Reject())


BOTS = {
    "fair": arena.Bot(partial(play, gives=5, takes=3), "Offers half, and rejects less than 3."),
    "stingy": arena.Bot(partial(play, gives=1, takes=1), "Offers 1, and accepts anything but 0."),
}
