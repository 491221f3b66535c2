"""Cards, investors and moves as plain numbers, which is what makes play-outs quick.

A hand is one number with four bits to count each kind of card. A set of investors is the hand that
holds one clan card for each, so laying clan cards is a subtraction.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import combinations
from typing import Any

from arena.engine.boss import content
from arena.engine.boss.content import INVESTORS, usable
from arena.games.boss.bots.lineups import best_lineups, investors_needed, shortfall, wanted_from

KINDS = (*content.CLAN.values(), *content.TRAVEL.values(), "recruit", "boss", "stop", content.WILD_TRAVEL)
CARD = {name: 1 << 4 * place for place, name in enumerate(KINDS)}
RECRUIT_CARD, BOSS_CARD, STOP_CARD, WILD_CARD = (CARD[name] for name in KINDS[12:])
ANY_RECRUIT, ANY_BOSS, ANY_STOP, ANY_WILD = (15 * CARD[name] for name in KINDS[12:])
RECRUIT_SET = content.RECRUIT_SET * RECRUIT_CARD
TO_TRAVEL = 24  # shifts an investor to its travel card

INVESTOR = {name: CARD[content.CLAN[name]] for name in INVESTORS}
EVERYONE = sum(INVESTOR.values())
NAMES = {
    sum(INVESTOR[name] for name in names): names
    for number in range(7)
    for names in combinations(INVESTORS, number)
}
EACH = {investors: tuple(INVESTOR[name] for name in names) for investors, names in NAMES.items()}

# A move is a tuple that begins with its type, as the engine names it. Those that carry more:
#   offer, investors, ask, the clan cards that it needs     propose, own, {seat: (investors, amount)}
#   play_travel, investor, seat, whether it is the board    play_recruit, investor, its owner or None
#   discard, cards
Act = tuple[Any, ...]

Parts = dict[int, tuple[int, int]]  # by seat: investors, and an amount or an ask


def pack_cards(names: Iterable[str]) -> int:
    return sum([CARD[name] for name in names])


def pack_investors(names: Iterable[str]) -> int:
    return sum([INVESTOR[name] for name in names])


def count(hand: int, card: int) -> int:
    return hand // card & 15


def size(hand: int) -> int:
    """The sum of a hand's digits in base 16, found by casting out fifteens. No hand has more cards."""
    return hand and (hand - 1) % 15 + 1


def card_names(hand: int) -> list[str]:
    return [name for name, card in CARD.items() for _ in range(count(hand, card))]


def clans(hand: int) -> int:
    """The investors that a hand has a clan card for."""
    hand |= hand >> 2
    return (hand | hand >> 1) & EVERYONE


def reach(hand: int) -> int:
    """The investors that a hand can send travelling."""
    return EVERYONE if hand & ANY_WILD else clans(hand >> TO_TRAVEL)


class Needs:
    """What a space needs, in tables by set of investors."""

    def __init__(self, words: str) -> None:
        self._words = words
        self.number = investors_needed(words)
        self.usable = pack_investors(usable(words))
        self.shortfall = {held: shortfall(words, frozenset(names)) for held, names in NAMES.items()}
        self.lineups = cache(self._lineups)
        self.wanted = lru_cache(maxsize=4096)(self._wanted)

    def _lineups(self, able: int, boards: int) -> list[tuple[int, int]]:
        """What a boss would bring and buy, in each way to buy as few as it can."""
        found = best_lineups(self._words, frozenset(NAMES[able]), frozenset(NAMES[boards]))
        return [(pack_investors(own), pack_investors(missing)) for own, missing in found]

    def _wanted(self, boss: int, able: int, first: int) -> int:
        """The most of `able` that the boss could use, taking those in `first` where it can."""
        return pack_investors(
            wanted_from(self._words, *(frozenset(NAMES[each]) for each in (boss, able, first)))
        )


needs_of = lru_cache(maxsize=256)(Needs)
