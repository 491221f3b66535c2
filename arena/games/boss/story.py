"""The events of I'm the Boss! as sentences. Deals are numbered as they are opened."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from arena.engine.words import listed
from arena.story.review import Names
from arena.story.tell import Happened, Line, Teller
from arena.support.text import count

_ENDINGS = {
    "end_die": "the die ended it",
    "last_tile": "the last tile is placed",
    "deals": "the agreed number of deals is done",
    "max_turns": "the limit of turns is reached",
    "max_idle_turns": "too many turns went by with no deal",
}
_MOVES = {
    "accept": "acceptance",
    "reject": "refusal",
    "play_travel": "travel card",
    "play_recruit": "recruit set",
    "play_boss": "boss card",
    "play_stop": "stop",
}
LAPSES = {
    "new_boss": "the boss changed first",
    "board_changed_hands": "that board changed hands first",
    "investor_gone": "an investor in it left the table first",
    "no_longer_legal": "an attack before it made it illegal",
    "already_stopped": "another seat stopped the attack first",
}
_FOR_EVER = 99  # deals, as a judge writes it


def card_in_words(card: str) -> str:
    """Such as `travel C`."""
    return "wild travel" if card == "travel_wild" else card.replace("_", " ")


def cards_in_words(cards: Sequence[str], name: Callable[[str], str] = card_in_words) -> str:
    held = [name(card) if n == 1 else f"{n} x {name(card)}" for card, n in Counter(sorted(cards)).items()]
    return ", ".join(held) or "nothing"


def attack_in_words(attack: Happened, names: Names) -> str:
    """What an attack is aimed at, from an event or from a view."""
    victim = None if attack["victim"] is None else names[attack["victim"]]
    if attack["card"] == "boss":
        return f"a boss card against {victim}"
    if attack["card"] == "recruit":
        return f"a recruit set for board {attack['investor']} from {victim or 'the centre'}"
    thing = "board" if attack["target"] == "board" else "clan card"
    return f"a travel card on {victim}'s {thing} {attack['investor']}"


def space_in_words(event: Happened) -> str:
    return f"space {event['space']} (needs {event['needs']}; pot ${event['pot']}M)"


def _laying(event: Happened) -> str:
    return f", laying clan {listed(event['laid'])}" if event["laid"] else ""


def _started(event: Happened, names: Names) -> Line:
    boards = [f"{names[seat]} holds {listed(held)}" for seat, held in enumerate(event["boards"])]
    centre = f" In the centre: {listed(event['centre'])}." if event["centre"] else ""
    return Line(f"Investor boards: {'; '.join(boards)}.{centre}", "quiet")


def _offered(event: Happened, names: Names) -> Line:
    if not event["investors"]:
        return Line(f"{names[event['seat']]} asks ${event['ask']}M to keep the peace.")
    return Line(
        f"{names[event['seat']]} offers {listed(event['investors'])} for ${event['ask']}M{_laying(event)}."
    )


def _proposed(event: Happened, names: Names) -> Line:
    terms = [
        f"{names[partner['seat']]} gets ${partner['amount']}M for {listed(partner['investors']) or 'peace'}"
        + (" (as offered)" if partner["seat"] in event["accepted"] else "")
        for partner in event["partners"]
    ]
    brings = (
        f"brings {listed(event['own'])}{_laying(event)}{',' * bool(event['laid'])} and "
        if event["own"]
        else ""
    )
    terms.append(f"the boss {brings}keeps ${event['keeps']}M")
    return Line(f"{names[event['seat']]} makes proposal {event['proposal']}: {'; '.join(terms)}.")


def _responded(event: Happened, names: Names) -> Line:
    verb = "accepts" if event["type"] == "accepted" else "rejects"
    return Line(f"{names[event['seat']]} {verb} ${event['amount']}M in proposal {event['proposal']}.")


def _landed(event: Happened, names: Names) -> Line:
    if event["card"] == "boss":
        return Line(f"{names[event['seat']]} is the boss now, and all offers are off.", "attack")
    if event["card"] == "recruit":
        return Line(f"Board {event['investor']} goes to {names[event['seat']]}.", "attack")
    if event["target"] == "board":
        return Line(f"Board {event['investor']} is away for this deal.", "attack")
    return Line(f"{names[event['victim']]}'s clan card {event['investor']} is discarded.", "attack")


def _stopped(event: Happened, names: Names) -> Line:
    what = "recruit set" if event["card"] == "recruit" else f"{event['card']} card"
    return Line(f"{names[event['seat']]} stops {names[event['attacker']]}'s {what}.", "attack")


def payouts_in_words(event: Happened, names: Names) -> str:
    paid = [
        f"{names[seat]} +${amount}M (now ${event['money'][seat]}M)"
        for seat, amount in enumerate(event["payouts"])
        if amount
    ]
    return ", ".join(paid)


def _fell(event: Happened, _names: Names) -> Line:
    why = "the boss changed" if event["reason"] == "new_boss" else "an investor in it left the table"
    return Line(f"Proposal {event['proposal']} falls: {why}.")


def _end_rolled(event: Happened, names: Names) -> Line:
    faces = "1" if event["ends_on"] == 1 else f"1 to {event['ends_on']}"
    outcome = "the game ends" if event["die"] <= event["ends_on"] else "play goes on"
    return Line(
        f"{names[event['seat']]} rolls {event['die']} (tile {event['tile']} ends on {faces}): {outcome}."
    )


def _lapsed(event: Happened, names: Names) -> Line:
    move = _MOVES.get(event["move"], event["move"])
    return Line(f"{names[event['seat']]}'s {move} lapses: {LAPSES[event['reason']]}.", "private")


def _spare(pledge: Happened, names: Names) -> Line:
    if pledge["deals"] >= _FOR_EVER:
        return Line(f"I will not attack {names[pledge['seat']]} for the rest of the game.")
    span = "this deal" if pledge["deals"] == 1 else f"{pledge['deals']} deals, counting this one"
    return Line(f"I will not attack {names[pledge['seat']]} in {span}.")


def _pay(pledge: Happened, names: Names) -> Line:
    return Line(f"The next deal that I close pays {names[pledge['seat']]} at least ${pledge['amount']}M.")


def _limit(pledge: Happened, names: Names) -> Line:
    if pledge.get("seat") is not None:
        return Line(f"In this deal I pay {names[pledge['seat']]} no more than ${pledge['amount']}M.")
    bound = "pay no partner more" if pledge.get("as_boss") else "take no less"
    return Line(f"In this deal I {bound} than ${pledge['amount']}M.")


def _exclude(pledge: Happened, names: Names) -> Line:
    deals = pledge["deals"]
    span = "any deal" if deals >= _FOR_EVER else "the next deal" if deals == 1 else f"the next {deals} deals"
    return Line(f"I will pay {names[pledge['seat']]} nothing in {span} that I close.")


TELLERS: Mapping[str, Teller] = {
    "pledge:limit": _limit,
    "pledge:exclude": _exclude,
    "pledge:spare": _spare,
    "pledge:pay": _pay,
    "pledge:threat": lambda p, n: Line(f"Unless this deal pays me at least ${p['amount']}M, I attack it."),
    "pledge:claim": lambda p, n: Line(f"I hold a {card_in_words(p['card'])} card."),
    "threat_backing": lambda e, n: (
        None if e["able"] else Line(f"{n[e['seat']]} holds no card to attack with.", "private")
    ),
    "game_started": _started,
    "cards_seen": lambda e, n: Line(f"{n[e['seat']]} gets {cards_in_words(e['cards'])}.", "private"),
    "turn_started": lambda e, n: Line(f"Turn {e['turn']}: {n[e['seat']]}", "heading"),
    "rolled": lambda e, n: Line(f"{n[e['seat']]} rolls {e['die']}, to {space_in_words(e)}.", "quiet"),
    "drew": lambda e, n: Line(f"{n[e['seat']]} draws {count(e['count'], 'card')}.", "quiet"),
    "deck_refilled": lambda e, n: Line("The discards are shuffled into a new deck.", "quiet"),
    "discarded": lambda e, n: Line(f"{n[e['seat']]} discards {cards_in_words(e['cards'])}.", "quiet"),
    "deal_opened": lambda e, n: Line(f"{n[e['seat']]} opens deal {e['deal']} on {space_in_words(e)}."),
    "clans_held": lambda e, n: None,
    "round_started": lambda e, n: Line(f"Table round {e['round']} ({e['rounds_left']} more left).", "quiet"),
    "invited": lambda e, n: Line(f"{n[e['seat']]} invites the table to speak."),
    "offered": _offered,
    "proposed": _proposed,
    "accepted": _responded,
    "rejected": _responded,
    "passed": lambda e, n: Line(f"{n[e['seat']]} passes.", "quiet"),
    "withdrew": lambda e, n: Line(f"{n[e['seat']]} withdraws any offer and acceptance."),
    "lapsed": _lapsed,
    "attacked": lambda e, n: Line(f"{n[e['seat']]} plays {attack_in_words(e, n)}.", "attack"),
    "attack_stopped": _stopped,
    "attack_landed": _landed,
    "proposal_fell": _fell,
    "last_call": lambda e, n: Line(f"Last call on proposal {e['proposal']}: going once, going twice…"),
    "deal_done": lambda e, n: Line(f"Deal {e['deal']} is done: {payouts_in_words(e, n)}.", "money"),
    "deal_failed": lambda e, n: Line(f"{n[e['seat']]} abandons deal {e['deal']}. Nobody is paid.", "money"),
    "end_rolled": _end_rolled,
    "game_ended": lambda e, n: Line(f"The game is over: {_ENDINGS[e['reason']]}", "heading"),
}
