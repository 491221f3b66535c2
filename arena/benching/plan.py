"""All that a player's figures need, given what is stored so far. Running, pricing and checking share it."""

from collections.abc import Iterator

from arena.benching.sheets import FIRST_ANSWERS, Item, Query, Sheet
from arena.benching.words.pairs import to_ask

Wanted = tuple[Sheet, Item | Query]  # who is to answer, and what


def wanted(player: Sheet, guess: bool = False) -> Iterator[Wanted]:
    """Each question once, whether or not it is answered.

    The first positions come alone until one gets a legal answer, so that a model which cannot play costs
    little. `guess` also gives what is likely to be wanted once the answers so far are in.
    """
    positions, can_play = player.paper.positions, player.can_play()
    if not (can_play or (guess and can_play is None)):
        yield from ((player, position) for position in positions[:FIRST_ANSWERS])
        return
    yield from ((player, position) for position in positions)
    yield from to_ask(player, guess)


def unanswered(player: Sheet, guess: bool = False) -> Iterator[Wanted]:
    return ((sheet, item) for sheet, item in wanted(player, guess) if not sheet.record(item.id))
