"""When a bot attacks, and when it stops an attack."""

from collections.abc import Collection, Iterator
from functools import cache

from arena.engine.boss import moves
from arena.engine.boss.attacks import travel_card
from arena.engine.boss.content import INVESTORS, RECRUIT_SET, TRAVEL, WILD_TRAVEL, usable
from arena.engine.boss.position import AttackView
from arena.engine.boss.view import BossView, ProposalView
from arena.games.boss.bots.lineups import shortfall, with_clans
from arena.games.boss.bots.open_deal import Choice, SeenDeal

PASS, PLAY_BOSS, PLAY_STOP = moves.Pass(), moves.PlayBoss(), moves.PlayStop()
_RECRUITS = {name: (moves.PlayRecruit.model_validate({"investor": name}), "recruit") for name in INVESTORS}

_TRAVEL_CARDS = frozenset([*TRAVEL.values(), WILD_TRAVEL])
_TRAVEL_WORTH, STOP_WORTH = 0.08, 0.5  # of a boss card


@cache
def _travel_move(investor: str, seat: int, target: str) -> moves.PlayTravel:
    return moves.PlayTravel.model_validate({"investor": investor, "seat": seat, "target": target})


def travel_against(table: SeenDeal, investor: str, seat: int) -> moves.PlayTravel:
    at_home = investor in table.view["boards"][seat] and investor not in table.deal["away"]
    return _travel_move(investor, seat, "board" if at_home else "clan")


def recruit(view: BossView, foes: Collection[int] = ()) -> Choice | None:
    """A board earns in every later deal, so a set is played as soon as it is held.

    It takes a foe's board first, then one that helps in this deal, then the strongest rival's.
    """
    if (hand := view["hand"] or []).count("recruit") < RECRUIT_SET:
        return None
    seat, deal, boards = view["seat"] or 0, view["deal"], view["boards"]
    able = with_clans(frozenset(boards[seat]), hand)
    helpful = [name for name in usable(deal["needs"]) if name not in deal["away"]] if deal else []
    if centre := view["centre"]:
        return _RECRUITS[max(centre, key=lambda name: (name not in able, name in helpful))]
    rated = [
        (owner in foes, name in helpful and name not in able, len(held), view["money"][owner], name)
        for owner, held in enumerate(boards)
        if owner != seat
        for name in held
    ]
    return _RECRUITS[max(rated)[-1]] if rated else None


def attack(table: SeenDeal, expected: float) -> Choice | None:
    """The attack, if any, that is worth more to a seat other than the boss than the `expected` millions."""
    if table.foes and (choice := _revenge(table)):
        return choice
    if choice := recruit(table.view, table.foes):
        return choice
    if "boss" in table.hand and _takeover_pays(table, expected):
        return PLAY_BOSS, "take_over"
    if table.proposal and not table.part:
        return _travel(table, table.proposal)
    return None


def _takeover_pays(table: SeenDeal, expected: float) -> bool:
    if table.style.ambushes and table.view["decision"] != "last_call":
        return False
    least = expected + table.card_worth()
    return table.pot > least and table.takings_as_boss() > least


def within_reach(table: SeenDeal, proposal: ProposalView) -> Iterator[tuple[str, int]]:
    """Each investor, with its seat, that the proposal names for another and that this seat can send away."""
    if _TRAVEL_CARDS.isdisjoint(table.hand):
        return
    named = [(table.boss, proposal["own"])] + [(p["seat"], p["investors"]) for p in proposal["partners"]]
    for seat, investors in named:
        for investor in investors:
            if seat != table.seat and travel_card(table.hand, investor):
                yield investor, seat


def _travel(table: SeenDeal, proposal: ProposalView) -> Choice | None:
    """Left out of a deal: make room to get in, or spoil it for a boss that is running away with the game."""
    needs, supply = table.deal["needs"], table.deal["supply"]
    for investor, victim in within_reach(table, proposal):
        shown = [name for seat, names in enumerate(supply) if seat != table.seat for name in names]
        shown.remove(investor)
        others = frozenset(shown)
        gain, topic = 0.0, "spoil"
        if shortfall(needs, others) and not shortfall(needs, others | table.able):
            gain, topic = table.share, "travel"
        elif table.view["money"][table.boss] + proposal["keeps"] > max(table.view["money"]):
            loss = proposal["keeps"] if shortfall(needs, others) else table.share * (victim == table.boss)
            gain = loss / (table.view["seats"] - 1)
        if gain > _TRAVEL_WORTH * table.card_worth():
            return travel_against(table, investor, victim), topic
    return None


def _revenge(table: SeenDeal) -> Choice | None:
    """Hurt a foe, whatever the card would be worth later."""
    if table.boss in table.foes and "boss" in table.hand:
        return PLAY_BOSS, "revenge"
    for foe in sorted(table.foes):
        for investor in table.deal["supply"][foe]:
            if investor in usable(table.deal["needs"]) and travel_card(table.hand, investor):
                return travel_against(table, investor, foe), "revenge"
    return None


def betray(table: SeenDeal, proposal: ProposalView) -> Choice | None:
    """A bluffer's attack on the proposal that it has accepted."""
    if "boss" in table.hand:
        return PLAY_BOSS, "betray"
    for investor, victim in within_reach(table, proposal):
        return travel_against(table, investor, victim), "betray"
    return None


def react(view: BossView, threat: AttackView, table: SeenDeal | None) -> Choice:
    if threat["card"] == "recruit":
        worth_stopping = threat["victim"] == view["seat"]
    else:
        worth_stopping = table is not None and _at_stake(table, threat) > STOP_WORTH * table.card_worth()
    return (PLAY_STOP, "stop") if worth_stopping else (PASS, "")


def _at_stake(table: SeenDeal, threat: AttackView) -> float:
    """The millions that this seat would lose if a boss card or a travel card took effect."""
    is_boss, is_victim = table.seat == table.boss, table.seat == threat["victim"]
    if threat["card"] == "boss":
        if is_boss:
            return table.takings_as_boss()
        return table.part["amount"] / 2 if table.part else 0
    needs = table.deal["needs"]
    left = [name for names in table.deal["supply"] for name in names]
    left.remove(threat["investor"] or "")
    if shortfall(needs, with_clans(frozenset(left), table.hand)):
        return table.takings_as_boss() if is_boss else table.part["amount"] if table.part else 0
    return table.share if is_victim and threat["investor"] in usable(needs) else 0
