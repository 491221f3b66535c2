"""The buildings and options of Furnace."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args
from unicodedata import normalize

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from arena.engine.furnace.stock import Stock
from arena.engine.setup import Content, OptionsWithPledges
from arena.engine.validation import UserModel, Whole, brief, fold, fold_keys, unknown

COLUMNS = 4
MOST_ASKED = 99  # of one good, in a trade between seats
STARTING_STOCK = {2: Stock(5, 3, 7), 3: Stock(4, 2, 6), 4: Stock(3, 2, 5)}
OPENING_ROW = {2: 4, 3: 5, 4: 6}

EffectKind = Literal[
    "iron_mine", "coal_mine",
    "sell_iron", "sell_coal", "buy_iron", "buy_coal",
    "discount", "tokens",
    "points_per_building", "points_per_line",
]  # fmt: skip


def _amounts_of(*known: str) -> BeforeValidator:
    def in_standard_order(table: Any) -> Any:
        if not isinstance(table, Mapping):
            return table
        amounts = fold_keys(table)
        for name in amounts:
            if name not in known:
                raise ValueError(unknown("key", name, known))
        return {name: amounts[name] for name in known if name in amounts}

    return BeforeValidator(in_standard_order)


Amount = Annotated[Whole, Field(ge=0, le=100)]
Price = Annotated[dict[str, Amount], _amounts_of("iron", "coal", "dollars")]
Yield = Annotated[dict[str, Amount], _amounts_of(*Stock._fields)]


class Effect(UserModel):
    kind: EffectKind
    amount: Whole = Field(ge=1, le=100)

    @field_validator("kind", mode="before")
    @classmethod
    def _known_kind(cls, kind: Any) -> Any:
        if fold(kind) not in get_args(EffectKind):
            raise ValueError(unknown("effect", kind, get_args(EffectKind)))
        return fold(kind)


class Building(UserModel):
    name: str = Field(max_length=40)
    era: Whole = Field(ge=1, le=2)
    copies: Whole = Field(1, ge=1, le=20)
    cost: Price
    points: Amount
    input: Price = Field(default_factory=dict)
    output: Yield = Field(default_factory=dict)
    income: Yield = Field(default_factory=dict)
    effect: Effect | None = None

    @field_validator("name")
    @classmethod
    def _plain_name(cls, name: str) -> str:
        name = normalize("NFC", name).replace("\xa0", " ")
        if not name.replace("\u200d", "").isprintable():  # the joiner is part of some emoji
            raise ValueError(f"{brief(name)} holds a line break or control character; remove it")
        return name

    @field_validator("cost", "input", "output", "income")
    @classmethod
    def _without_zeros(cls, amounts: dict[str, int]) -> dict[str, int]:
        return {name: number for name, number in amounts.items() if number}

    @model_validator(mode="after")
    def _input_makes_something(self) -> Self:
        if self.input and not self.output:
            raise ValueError("has an input but no output; add the output")
        return self


class Line(NamedTuple):
    """What one worker's step pays and takes, on a production line or with the supply."""

    input: Stock
    output: Stock


class Card(NamedTuple):
    """A building in the form that the rules compute with."""

    cost: Stock
    points: int
    line: Line | None
    income: Stock
    effect: str | None
    amount: int


Cards = Mapping[str, Card]


def title_of(building: str) -> str:
    """`steam_engine` is `Steam Engine`."""
    return building.replace("_", " ").title()


class FurnaceContent(Content):
    buildings: dict[str, Building] = Field(max_length=500)

    @field_validator("buildings", mode="before")
    @classmethod
    def _ids_and_names(cls, buildings: Any) -> Any:
        if not isinstance(buildings, Mapping):
            return buildings
        named = fold_keys(buildings)
        for key, building in named.items():
            if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", str(key)):
                raise ValueError(f"{brief(key)} cannot be an id; use up to 40 of a to z, digits and _")
            if isinstance(building, Mapping):
                given = fold_keys(building)
                named[key] = {**given, "name": given.get("name") or title_of(key)}
        return named

    @cached_property
    def cards(self) -> Cards:
        return {
            key: Card(
                Stock(**each.cost),
                each.points,
                Line(Stock(**each.input), Stock(**each.output)) if each.output else None,
                Stock(**each.income),
                each.effect.kind if each.effect else None,
                each.effect.amount if each.effect else 0,
            )
            for key, each in self.buildings.items()
        }

    @cached_property
    def decks(self) -> tuple[tuple[str, ...], ...]:
        """The cards of Era I and of Era II. Sorted, so that the order of a file never changes a deal."""
        ordered = sorted(self.buildings.items())
        return tuple(
            tuple(key for key, each in ordered if each.era == era for _ in range(each.copies))
            for era in (1, 2)
        )


class FurnaceOptions(OptionsWithPledges):
    rounds: Whole = Field(4, ge=1, le=20, description="Rounds in the game.")
    max_workers: Whole = Field(6, ge=1, le=12, description="Workers allowed on a card.")
    trading: bool = Field(False, description="Binding swaps of iron, coal and dollars between seats.")
    talk_rounds: Whole = Field(
        default_factory=lambda chosen: 3 if chosen.get("trading") else 2,
        validate_default=True,
        ge=0,
        le=10,
        description="`talk` decisions a round: 2, or 3 with trading, which needs at least 2.",
    )

    @field_validator("talk_rounds")
    @classmethod
    def _as_many_as_can_be_used(cls, talk_rounds: int, info: ValidationInfo) -> int:
        if not info.data.get("trading"):
            return 0 if info.data.get("talk") == "none" else talk_rounds
        if talk_rounds < 2:
            raise ValueError("trading needs one talk to propose and one to answer; set it to 2 or more")
        return talk_rounds
