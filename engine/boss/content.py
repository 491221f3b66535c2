"""The components and options of I'm the Boss!."""

import re
from functools import cached_property, lru_cache
from itertools import combinations, product
from typing import Self

from pydantic import Field, field_validator, model_validator

from arena.engine.setup import Content, OptionsWithPledges
from arena.engine.validation import UserModel, Whole, brief
from arena.engine.words import listed

INVESTORS = ("A", "B", "C", "D", "E", "F")
OPENING_HAND = 5
CARDS_DRAWN = 3
HAND_LIMIT = 12
RECRUIT_SET = 3

CLAN = {investor: f"clan_{investor}" for investor in INVESTORS}
TRAVEL = {investor: f"travel_{investor}" for investor in INVESTORS}
WILD_TRAVEL = "travel_wild"
CARD_NAMES = (*CLAN.values(), *TRAVEL.values(), WILD_TRAVEL, "recruit", "boss", "stop")


def need_groups(needs: str) -> list[tuple[int, str]]:
    """`A and 2 of DEF` is `[(1, "A"), (2, "DEF")]`."""
    groups = []
    for part in re.split(r",\s*AND\b|,|\bAND\b", needs.upper()):
        found = re.fullmatch(r"\s*(?:([A-F])|([1-6])\s+OF\s+([A-F]+))\s*", part)
        if not found:
            raise ValueError(f"cannot read {brief(needs)}; write it like 'A, B and 2 of DEF'")
        groups.append((1, found[1]) if found[1] else (int(found[2]), found[3]))
    named = "".join(among for _, among in groups)
    if len(set(named)) < len(named):
        raise ValueError(f"{brief(needs)} names an investor twice; name each once")
    if any(number > len(among) for number, among in groups):
        raise ValueError(f"{brief(needs)} asks for more investors than it lists; lower the number")
    return groups


@lru_cache(maxsize=1024)
def lineups(needs: str) -> tuple[frozenset[str], ...]:
    """Every set of investors that meets a space exactly."""
    choices = [combinations(among, number) for number, among in need_groups(needs)]
    return tuple(frozenset().union(*chosen) for chosen in product(*choices))


@lru_cache(maxsize=1024)
def usable(needs: str) -> tuple[str, ...]:
    """The investors that a space can use."""
    return tuple(sorted(frozenset().union(*lineups(needs))))


class Space(UserModel):
    needs: str = Field(max_length=100)
    shares: Whole = Field(ge=1, le=100)

    @field_validator("needs")
    @classmethod
    def _in_standard_words(cls, needs: str) -> str:
        parts = [among if len(among) == 1 else f"{number} of {among}" for number, among in need_groups(needs)]
        return listed(parts)


class Tile(UserModel):
    price: Whole = Field(ge=1, le=100)
    ends_on: Whole = Field(0, ge=0, le=6)


class Cards(UserModel):
    clan: Whole = Field(ge=0, le=100)
    travel: Whole = Field(ge=0, le=100)
    wild_travel: Whole = Field(ge=0, le=100)
    recruit: Whole = Field(ge=0, le=100)
    boss: Whole = Field(ge=0, le=100)
    stop: Whole = Field(ge=0, le=100)


class BossContent(Content):
    spaces: list[Space] = Field(max_length=100)
    tiles: list[Tile] = Field(min_length=1)
    cards: Cards

    @model_validator(mode="after")
    def _a_space_stays_open(self) -> Self:
        if len(self.spaces) <= len(self.tiles):
            raise ValueError(f"{len(self.tiles)} tiles need more than {len(self.spaces)} spaces; add a space")
        return self

    @cached_property
    def largest_pot(self) -> int:
        return max(space.shares for space in self.spaces) * max(tile.price for tile in self.tiles)

    @cached_property
    def deck(self) -> tuple[str, ...]:
        cards = self.cards
        copies = [cards.clan] * 6 + [cards.travel] * 6
        copies += [cards.wild_travel, cards.recruit, cards.boss, cards.stop]
        return tuple(name for name, number in zip(CARD_NAMES, copies, strict=True) for _ in range(number))


class BossOptions(OptionsWithPledges):
    max_rounds: Whole = Field(4, ge=1, le=50, description="Table rounds a deal, before attacks add to them.")
    max_turns: Whole = Field(150, ge=1, le=1000, description="The game ends after this many turns.")
    max_idle_turns: Whole = Field(
        50, ge=1, le=1000, description="The game ends after this many turns in a row with no done deal."
    )
    deals: Whole = Field(
        15, ge=1, le=100, description="The game ends after this many done deals at the latest."
    )
    boards_each: Whole = Field(
        1, ge=1, le=2, description="Investor boards dealt to each seat; 2 is for three seats only."
    )
