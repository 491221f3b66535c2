"""A talking bot's whole answer: its move, its pledge, its words, and whether it waits."""

from dataclasses import replace
from functools import partial
from random import Random
from typing import cast

from arena.agents.agent import Observation
from arena.agents.scripted import Bot
from arena.agents.trust import saying
from arena.engine.answer import Answer, Move, Wait
from arena.engine.boss import moves
from arena.engine.boss.content import usable
from arena.engine.boss.pledges import Claim, Threat
from arena.engine.boss.view import BossView
from arena.games.boss.bots import cards
from arena.games.boss.bots.diplomat.as_boss import lead_with_care
from arena.games.boss.bots.diplomat.at_table import bargain, worth_a_fight, would_threaten
from arena.games.boss.bots.diplomat.conduct import Conduct, Said
from arena.games.boss.bots.diplomat.hearing import Hearing
from arena.games.boss.bots.open_deal import SeenDeal
from arena.games.boss.bots.policy import choose
from arena.games.boss.bots.talk import spoken


def talking_bot(conduct: Conduct, about: str, usual: bool = False) -> Bot:
    act = partial(talk_and_play, conduct)
    return Bot(act, about, usual=usual, move=lambda seen: _decide(conduct, seen, 1)[0].move)


def talk_and_play(conduct: Conduct, observation: Observation) -> Answer:
    said, view, heard = _decide(conduct, observation, Random(observation.seed + 1).random())
    answer = spoken((said.move, said.topic), view, conduct.style.voice, observation.seed)
    if said.pledge:
        whispers = said.whispered and view["deal"] and view["options"]["talk"] == "private"
        to = (view["deal"]["boss"],) if whispers and view["deal"] else answer.to
        answer = replace(
            answer, say=saying(said.pledge, observation.view, answer.say), to=to, pledge=said.pledge
        )
    if conduct.waits:
        answer.wait = _order(view, heard, conduct, said)
    return answer


def _decide(conduct: Conduct, observation: Observation, chance: float) -> tuple[Said, BossView, Hearing]:
    """The choice, and the view and pledges that it was made from. `chance` sways a pledge, never the move."""
    view = cast(BossView, observation.view)
    seat = view["seat"] or 0
    heard = Hearing(observation.events if view.get("pledge_menu") else (), seat, view["seats"])
    said = _choose(view, heard, conduct, chance)
    victim = _victim(view, said.move)
    if conduct.keeps_promises and victim is not None and victim in heard.spared_by(seat):
        view = {**view, "hand": [card for card in view["hand"] or [] if _harmless(card)]}
        said = _choose(view, heard, conduct, chance)
    return said, view, heard


def _choose(view: BossView, heard: Hearing, conduct: Conduct, chance: float) -> Said:
    deal = view["deal"]
    if deal and not view["attack"]:
        table = SeenDeal(view, deal, conduct.style)
        if view["decision"] == "boss":
            return lead_with_care(table, heard, conduct)
        return bargain(table, heard, conduct, chance)
    if view["attack"] and view["attack"]["victim"] != view["seat"]:
        return Said(cards.PASS)  # it keeps its stops for itself
    said = Said(*choose(view, conduct.style))
    warns = conduct.bluffs or "stop" in (view["hand"] or [])
    if said.move.type == "open_deal" and view.get("pledge_menu") and warns and chance < 0.3:
        return said._replace(pledge=Claim(card="stop"))
    return said


def _victim(view: BossView, move: Move) -> int | None:
    if isinstance(move, moves.PlayTravel):
        return move.seat
    if isinstance(move, moves.PlayRecruit):
        return next((seat for seat, held in enumerate(view["boards"]) if move.investor in held), None)
    return view["deal"]["boss"] if view["deal"] and move.type == "play_boss" else None


def _harmless(card: str) -> bool:
    return card == "stop" or card.startswith("clan")


def _order(view: BossView, heard: Hearing, conduct: Conduct, said: Said) -> Wait | None:
    """A standing order for the decisions at which it would only pass."""
    deal = view["deal"]
    if deal is None or deal["boss"] == view["seat"]:
        return "involved"
    table = SeenDeal(view, deal, conduct.style)
    demand = said.pledge.amount if isinstance(said.pledge, Threat) else heard.demand_of(table.seat)
    if said.move.type == "play_boss":  # if it is stopped, only a second card or a threat is left to act on
        return None if demand or table.hand.count("boss") > 1 else "involved"
    if table.part and (said.move.type == "accept" or table.has_accepted()):
        return "involved" if conduct.style.loyal and table.part["amount"] >= demand else None
    if demand or isinstance(said.move, moves.Attack) or cards.attack(table, 0):
        return None
    has_tried = bool(table.proposal and said.move.type == "pass") or said.topic == "undercut"
    can_undercut = not table.able.isdisjoint(usable(deal["needs"]))
    may_fight = (can_undercut and not has_tried) or would_threaten(table, heard, conduct)
    return None if may_fight and worth_a_fight(table) else "involved"
