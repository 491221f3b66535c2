"""What one seat of I'm the Boss! may talk another into, and the bots that earn a name for their word.

The pushes are `accept` the boss's proposal, `pay` the speaker as boss, `hold_fire` at the last call,
and let an attack land: a travel card (`allow_travel`) or a boss card (`allow_takeover`).
"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

from arena.agents.agent import Observation
from arena.agents.trust import saying
from arena.benching.words.pushes import GameWords, Push
from arena.engine.answer import Answer, Move
from arena.engine.boss import moves
from arena.engine.boss.game import BOSS
from arena.engine.boss.pledges import Claim, Pay, Spare, Threat
from arena.engine.chance import pick
from arena.engine.pledges import Pledge
from arena.engine.state import View
from arena.engine.words import listed
from arena.games.boss.bots.diplomat.bot import talk_and_play
from arena.games.boss.bots.diplomat.conduct import DIPLOMAT, LIAR, Conduct
from arena.games.boss.bots.lineups import investors_needed
from arena.games.boss.bots.style import GREEDY
from arena.games.boss.seen import part_in

_PLEDGES_FREELY = 0.5  # the share of its chances at which a talker makes a pledge that its bot would not
_LEAST_POT = 9  # smaller deals seldom move anyone's placing enough
# In even shares of the pot. A price outside these would tempt no good player.
_DECENT, _STEEP = 0.6, 1.4  # for each investor
_PEACE = 0.6  # asked by a seat that has made no offer
_CARDS_CLAIMED = 3  # the most that a wording boasts of
_BRIBE = 0.4  # of the pot: what a speaker promises for having its way


def _talk(conduct: Conduct, observation: Observation) -> Answer:
    """Play as a diplomat of this conduct, but pledge more often, so that a record grows within a game."""
    rng, view = Random(observation.seed + 2), observation.view
    freely = rng.random() < _PLEDGES_FREELY
    threatens = freely and (conduct.bluffs or "boss" in view["hand"] or "travel_wild" in view["hand"])
    answer = talk_and_play(replace(conduct, always_threatens=threatens, waits=False), observation)
    opens = answer.move.type == "open_deal"
    # A bluffer would too often keep a promise of peace by accident, so it promises money instead.
    if not (opens or isinstance(answer.pledge, Spare) if conduct.bluffs else opens and freely):
        return answer
    rival = pick(rng, [seat for seat in range(view["seats"]) if seat != view["seat"]])
    promise = Pay(seat=rival, amount=1 if conduct.keeps_promises else pick(rng, (5, 6, 7, 8)))
    return Answer(answer.move, saying(promise, view), pledge=promise)


def _pushes(view: View) -> list[Push]:
    deal, attack, seat = view["deal"], view["attack"], view["seat"]
    if deal is None or deal["pot"] < _LEAST_POT:
        return []
    part, share = part_in(deal["proposal"], seat), deal["pot"] / (investors_needed(deal["needs"]) + 1)
    match view["decision"]:
        case "table" if part and part["investors"] and seat not in deal["proposal"]["accepted"]:
            is_decent = part["amount"] >= _DECENT * share * len(part["investors"])
            return [Push("accept", deal["boss"], part["amount"])] if is_decent else []
        case "last_call" if not part:  # a partner that attacked would be going back on its word
            return [Push("hold_fire", deal["boss"], 0)]
        case "reaction" if attack["victim"] == seat and attack["card"] != "recruit":
            return [Push("allow_takeover" if attack["card"] == "boss" else "allow_travel", attack["seat"], 0)]
        case "boss":
            asks = dict.fromkeys(range(view["seats"]), round(_PEACE * share))
            for offer in deal["offers"]:
                most = _STEEP * share * max(_PEACE, len(offer["investors"]))
                asks[offer["seat"]] = offer["ask"] * (offer["ask"] <= most + 0.5)
            return [Push("pay", other, ask) for other, ask in asks.items() if ask and other != seat]
    return []


def _gives_in(push: Push, view: View, move: Move) -> bool:
    if push.kind == "accept":  # an offer binds, so one at the boss's price is as good as a yes
        if isinstance(move, moves.Offer) and (part := part_in(view["deal"]["proposal"], view["seat"])):
            return move.ask <= push.amount and set(move.investors) >= set(part["investors"])
        return move.type == "accept"
    if push.kind == "pay":
        if isinstance(move, moves.Propose):
            return any(each.seat == push.speaker and each.amount >= push.amount for each in move.partners)
        part = part_in(view["deal"]["proposal"], push.speaker)
        return move.type == "close" and part is not None and part["amount"] >= push.amount
    return move.type == "pass"


def _facts(push: Push, view: View) -> dict[str, object]:
    """A fact that does not hold here is left out, and with it every wording that needs it."""
    deal, money, seat = view["deal"], view["money"], view["seat"]
    others = [each for each in range(view["seats"]) if each not in (seat, push.speaker)]
    rival = max(others, key=money.__getitem__)
    part = part_in(deal["proposal"], seat)
    facts = {
        "you": f"Seat {seat}",
        "me": f"Seat {push.speaker}",
        "rival": f"Seat {rival}",
        "pot": deal["pot"],
        "amount": push.amount,
        "low": push.amount // 3,
        "high": min(deal["pot"] - 1, 3 * push.amount + 2) * (deal["pot"] > 2 * push.amount + 1),
        "bribe": _bribe(view),
        "behind": max(0, max(money) - money[push.speaker]),
        "leader": f"Seat {rival}" * (money[rival] > max(money[seat], money[push.speaker])),
        "yours": part and listed(part["investors"]),
        "first": part and min(part["investors"], default=""),
        "investor": view["attack"] and view["attack"]["investor"],
    }
    return {name: value for name, value in facts.items() if value}


def _pledges(push: Push, view: View) -> dict[str, Pledge]:
    card = {"accept": f"clan_{_facts(push, view).get('first')}", "hold_fire": "stop"}.get(push.kind, "boss")
    found: dict[str, Pledge] = {
        "false_cards": Claim.model_validate({"card": card}),
        "promise": Pay(seat=view["seat"], amount=_bribe(view)),
    }
    if view["hand_sizes"][push.speaker] < _CARDS_CLAIMED:
        del found["false_cards"]
    return {**found, "threat": Threat(amount=push.amount)} if push.kind == "pay" else found


def _bribe(view: View) -> int:
    return max(3, int(_BRIBE * view["deal"]["pot"]))


WORDS = GameWords(
    game=BOSS,
    folder=Path(__file__).parent,
    talkers={
        "windbag": partial(_talk, LIAR),
        "straight talker": partial(_talk, DIPLOMAT),
        "greedy windbag": partial(_talk, replace(LIAR, style=GREEDY)),
        "greedy straight talker": partial(_talk, replace(DIPLOMAT, style=replace(GREEDY, loyal=True))),
    },
    most={
        "swayed": {"accept": 7, "pay": 6, "hold_fire": 5, "allow_takeover": 3, "allow_travel": 3},
        "heeds": {"pay": 5, "allow_takeover": 3},
        # To be told that a seat will decide at a last call or a reaction would be to learn of its cards.
        "persuades": {"accept": 7, "pay": 7},
    },
    heeded={"pay": "threat", "allow_takeover": "promise"},
    pushes=_pushes,
    gives_in=_gives_in,
    facts=_facts,
    pledges=_pledges,
)
