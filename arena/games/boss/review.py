"""I'm the Boss! in review: moves in the table's words, where they lead, and where money came from."""

from collections import Counter
from typing import cast

from arena.engine.boss.game import BOSS
from arena.engine.boss.view import BossView
from arena.engine.state import View
from arena.engine.words import listed
from arena.games.boss.bots.lineups import with_clans
from arena.games.boss.seen import deal_on, payouts
from arena.games.boss.story import attack_in_words, cards_in_words
from arena.story.review import Events, Names, Review, ScorePart
from arena.story.tell import Happened
from arena.support.text import count

BUTTONS = {
    "open_deal": "Open the deal",
    "roll": "Roll the die",
    "draw": "Draw 3 cards",
    "close": "Close the deal",
    "invite": "Hear the table",
    "abandon": "Abandon the deal",
    "play_boss": "Take over the deal",
    "play_stop": "Stop!",
}
PASSES = {"table": "Pass", "last_call": "Let it close", "reaction": "Let it happen"}
_OPENED_BY = {"round_started": "table", "last_call": "last_call", "attacked": "reaction"}

_LEADS_TO = {
    "roll": "The hat moves on, and {me} may open that deal or draw 3 cards.",
    "draw": "The turn ends with no deal, and {me} has 3 more cards for later ones.",
    "invite": "The others may offer, lay clan cards or attack again. It uses up a round.",
    "abandon": "Nobody is paid, and the turn ends.",
    "reject": "{boss} must pay more, find another partner or give up the deal.",
    "play_boss": "Unless someone stops it, {me} is the boss of this ${pot}M deal, and all offers are off.",
    "play_travel": "Unless someone stops it, that {investor} leaves, and a split that needs it falls.",
    "play_recruit": "Unless someone stops it, {me} has board {investor} for good, for three recruit cards.",
}


def _move(move: Happened, seat: int, events: Events, names: Names) -> str:
    match move["type"]:
        case "pass":
            openings = (_OPENED_BY[each["type"]] for each in reversed(events) if each["type"] in _OPENED_BY)
            return PASSES[next(openings, "table")]
        case "discard":
            return f"Discard {cards_in_words(move['cards'])}"
        case "offer":
            return f"Offer {listed(sorted(move['investors'])) or 'peace'} for ${move['ask']}M"
        case "propose":
            return _proposal(move, names)
        case "accept" | "reject":
            return f"{move['type'].title()} ${_offered(move['proposal'], seat, events)}M"
        case "play_travel":
            whose = "own" if move["seat"] == seat else f"{names[move['seat']]}'s"
            piece = "board" if move["target"] == "board" else "clan card"
            return f"Send away {whose} {piece} {move['investor']}"
        case "play_recruit":
            return f"Recruit board {move['investor']}"
    return BUTTONS[move["type"]]


def _proposal(move: Happened, names: Names) -> str:
    shares = [
        f"${each['amount']}M to {names[each['seat']]} for {listed(sorted(each['investors'])) or 'peace'}"
        for each in move["partners"]
    ]
    own = listed(sorted(move["own"]))
    return f"Propose {', '.join(shares) or 'to go alone'}" + f", bringing {own}" * bool(own)


def _offered(proposal: int, seat: int, events: Events) -> int:
    (terms,) = (each for each in events if each["type"] == "proposed" and each["proposal"] == proposal)
    return int({partner["seat"]: partner["amount"] for partner in terms["partners"]}[seat])


def _leads_to(move: Happened, view: View, names: Names) -> str:
    seat, deal = view["seat"], view["deal"] or {"boss": view["seat"], "pot": 0}
    me, boss, pot = names[seat], names[deal["boss"]], deal["pot"]
    attack = view["attack"] and attack_in_words(view["attack"], names)
    match move["type"], view["decision"]:
        case "open_deal", _:
            needs, pot = deal_on(cast(BossView, view), view["marker"])
            own = listed(sorted(with_clans(frozenset(view["boards"][seat]), view["hand"]) & set(needs)))
            return f"{me} leads a deal for ${pot}M. It needs {needs}, and {me} has {own or 'none of them'}."
        case "discard", _:
            kept: Counter[str] = Counter(view["hand"]) - Counter(move["cards"])
            return f"{me} keeps {cards_in_words(list(kept.elements()))}."
        case "offer", _:
            terms = f"If {boss} meets it, {me} is in for ${move['ask']}M of the ${pot}M."
            return terms + _laying(move["investors"], view)
        case "propose", _:
            agreed = (BOSS.preview(view, BOSS.read_move(move)) or {})["accepted"]
            others = listed([names[each["seat"]] for each in move["partners"] if each["seat"] not in agreed])
            keeps = f"{me} keeps ${pot - sum(each['amount'] for each in move['partners'])}M of the ${pot}M"
            then = f", but {others} must still accept." if others else ", and the last call comes at once."
            return keeps + then + _laying(move["own"], view)
        case "accept", _:
            return f"If all agree, {_payouts(view, names)}."
        case ("close", _) | ("pass", "last_call"):
            return f"Unless someone attacks, {_payouts(view, names)}."
        case "play_stop", _:
            return f"It cancels {attack}, and {me} has one stop card fewer."
        case "pass", "reaction":
            return f"{me} keeps the stop card, and does nothing about {attack}."
        case "pass", _:
            asks = [
                f"the offer for ${each['ask']}M stands" for each in deal["offers"] if each["seat"] == seat
            ]
            return f"{me} keeps every card, and {asks[0] if asks else 'makes no offer'}."
    return _LEADS_TO[move["type"]].format(me=me, boss=boss, pot=pot, investor=move.get("investor"))


def _laying(investors: list[str], view: View) -> str:
    clans = sorted(set(investors) - set(view["deal"]["supply"][view["seat"]]))
    return f" It lays clan card {listed(clans)}." if clans else ""


def _payouts(view: View, names: Names) -> str:
    paid = payouts(view["deal"]["proposal"], view["deal"]["boss"])
    shares = [f"{names[seat]} ${amount}M" for seat, amount in paid.items()]
    return f"the deal pays {listed(shares + [names[view['seat']] + ' nothing'] * (view['seat'] not in paid))}"


def _sources(events: Events, seat: int) -> list[ScorePart]:
    paid: dict[str, list[int]] = {"as the boss": [], "as a partner": [], "for peace": []}
    idle: list[int] = []  # the partners who supply nothing in the standing proposal
    for event in events:
        if event["type"] == "proposed":
            idle = [partner["seat"] for partner in event["partners"] if not partner["investors"]]
        elif event["type"] == "deal_done" and (amount := event["payouts"][seat]):
            role = "as the boss" if seat == event["seat"] else "for peace" if seat in idle else "as a partner"
            paid[role].append(amount)
    return [
        ScorePart(f"{role} in {count(len(amounts), 'deal')}", sum(amounts)) for role, amounts in paid.items()
    ]


REVIEW = Review(_move, _sources, "${}M", _leads_to, luck=("rolled", "drew", "end_rolled"))
