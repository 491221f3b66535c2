"""Spelling out the moves of I'm the Boss! whose values hang together, so that a grammar can hold them."""

from collections.abc import Iterator
from itertools import combinations, islice, product

from arena.agents.model.prompt.layout import spelled_out
from arena.engine.boss.content import HAND_LIMIT, lineups
from arena.engine.boss.view import BossView, DealView
from arena.engine.menu import (
    Allowed,
    Menu,
    MenuEntry,
    between,
    either,
    entry,
    listed_values,
    object_of,
    one_of,
)

_MOST_PROPOSALS = 64  # each takes up to a thousand characters of schema
_ANY_ORDER = 4  # investors; the schema spells out every order of so many


def tightened(view: BossView) -> Menu:
    menu: Menu = []
    for item in view["menu"]:
        if item["type"] == "propose" and view["deal"]:
            menu += _proposals(item, view["deal"])
        elif item["type"] == "offer" and len(able := listed_values(item["fields"]["investors"])) > _ANY_ORDER:
            sets = (each for size in range(len(able) + 1) for each in combinations(able, size))
            menu.append(spelled_out(item, "investors", sets))
        elif item["type"] == "discard":
            hand = sorted(view["hand"] or ())
            menu.append(spelled_out(item, "cards", dict.fromkeys(combinations(hand, len(hand) - HAND_LIMIT))))
        else:
            menu.append(item)
    return menu


def _proposals(loose: MenuEntry, deal: DealView) -> Menu:
    """One entry for each `own`, with every team that completes it. Only the sum of amounts is left open."""
    forms = list(islice(_forms(loose, deal), _MOST_PROPOSALS + 1))
    if len(forms) > _MOST_PROPOSALS:
        return [loose]
    teams: dict[tuple[str, ...], list[Allowed]] = {}
    for own, partners in forms:
        exactly = {"prefixItems": partners, "minItems": len(partners)} if partners else {}
        teams.setdefault(own, []).append({"type": "array", **exactly, "maxItems": len(partners)})
    return [entry("propose", own={"enum": [list(own)]}, partners=either(each)) for own, each in teams.items()]


def _forms(loose: MenuEntry, deal: DealView) -> Iterator[tuple[tuple[str, ...], list[Allowed]]]:
    boss, others = deal["boss"], loose["fields"]["partners"].get("items", {}).get("anyOf", ())
    able, least = {boss: listed_values(loose["fields"]["own"])}, {}
    for other in others:
        [seat] = other["properties"]["seat"]["enum"]
        able[seat] = listed_values(other["properties"]["investors"])
        least[seat] = other["properties"]["amount"]["minimum"]
    for lineup in map(sorted, lineups(deal["needs"])):
        for suppliers in product(*[[seat for seat in able if investor in able[seat]] for investor in lineup]):
            brings = {
                seat: [name for name, by in zip(lineup, suppliers, strict=True) if by == seat]
                for seat in able
            }
            # A seat that brings nobody may be paid for its peace, or be left out.
            for chosen in product(*[(True,) if brings[seat] else (False, True) for seat in least]):
                team = [seat for seat, is_in in zip(least, chosen, strict=True) if is_in]
                if (spare := deal["pot"] - sum(least[seat] for seat in team)) >= 0:
                    yield (
                        tuple(brings[boss]),
                        [_partner(seat, brings[seat], least[seat], spare) for seat in team],
                    )


def _partner(seat: int, investors: list[str], least: int, spare: int) -> Allowed:
    return object_of(
        seat=one_of([seat]), investors={"enum": [investors]}, amount=between(least, least + spare)
    )
