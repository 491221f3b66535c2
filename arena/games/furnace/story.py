"""The events and buildings of Furnace as sentences."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from arena.engine.furnace.content import title_of
from arena.engine.furnace.stock import goods_in_words
from arena.engine.words import listed
from arena.story.review import Names
from arena.story.tell import Happened, Line, Teller
from arena.support.text import count

_ENDINGS = {"last_round": "the last round is played", "deck_empty": "the Era II deck ran out"}
_MOVES = {"propose_trade": "proposal", "accept": "acceptance", "reject": "refusal"}
_LAPSES = {
    "proposal_replaced": "that proposal was replaced first",
    "cannot_pay": "an earlier trade left too little to pay with",
}


def _effect_in_words(kind: str, amount: int) -> str:
    verb, _, good = kind.partition("_")
    if good == "mine":
        who = "worker takes" if amount == 1 else f"{amount} workers each take"
        return f"extract: the first {who} 2 {verb}, not 1"
    return {
        "sell": f"trade: {good} sells for ${amount} more",
        "buy": f"trade: {good} costs ${amount} less (at least $1)",
        "discount": f"buy: later buildings cost ${amount} less",
        "tokens": f"gives {count(amount, 'score token')} when bought",
        "points": f"+{count(amount, 'point')} for each other building"
        + " with a production line" * (good == "per_line"),
    }[verb]


def abilities_in_words(building: Mapping[str, Any]) -> list[str]:
    """What a building does, from its entry in a view's `content["buildings"]`."""
    parts = []
    if building["output"]:
        parts.append(f"produce: {goods_in_words(building['input'])} -> {goods_in_words(building['output'])}")
    if building["income"]:
        parts.append(f"income: {goods_in_words(building['income'])} a round")
    if effect := building["effect"]:
        parts.append(_effect_in_words(effect["kind"], effect["amount"]))
    return parts


def building_in_words(building: Mapping[str, Any]) -> str:
    """Such as `costs $3; 5 points; produce: 1 iron -> $2`."""
    printed = [f"costs {goods_in_words(building['cost'])}", count(building["points"], "point")]
    return "; ".join([*printed, *abilities_in_words(building)])


def intent_in_words(word: Happened) -> str:
    """An announcement, from an event or from a view."""
    return f"{word['action']} ({_titles(word['buildings'])})" if word["buildings"] else str(word["action"])


def _titles(buildings: Sequence[str]) -> str:
    return listed([title_of(building) for building in buildings])


def _gained(event: Happened, sign: int = 1) -> str:
    return goods_in_words({good: max(0, sign * number) for good, number in event["change"].items()})


def _repeats(steps: Sequence[str]) -> list[tuple[str, int]]:
    return [(step, len(list(run))) for step, run in groupby(steps)]


def _exchanged(event: Happened, names: Names) -> Line:
    deals = [step.replace("_", f"s {times} ") for step, times in _repeats(event["steps"])]
    if not deals:
        return Line(f"{names[event['seat']]} makes no exchange with the supply.", "quiet")
    return Line(f"{names[event['seat']]} {listed(deals)}: {_net(event)}.")


def _produced(event: Happened, names: Names) -> Line:
    runs = [title_of(step) + f" {times} times" * (times > 1) for step, times in _repeats(event["steps"])]
    if not runs:
        return Line(f"{names[event['seat']]} produces nothing.", "quiet")
    return Line(f"{names[event['seat']]} runs {listed(runs)}: {_net(event)}.")


def _net(event: Happened) -> str:
    spent = _gained(event, -1)
    return f"gains {_gained(event)}" + f" for {spent}" * (spent != "nothing")


def _bought(event: Happened, names: Names) -> Line:
    if not event["buildings"]:
        return Line(f"{names[event['seat']]} buys nothing.", "quiet")
    tokens = f", and gains {_gained(event)}" if event["change"]["tokens"] else ""
    return Line(
        f"{names[event['seat']]} buys {_titles(event['buildings'])} for {_gained(event, -1)}{tokens}.",
        "money",
    )


def _proposed(event: Happened, names: Names) -> Line:
    instead = f", replacing {event['replaces']}" if event["replaces"] else ""
    return Line(
        f"{names[event['seat']]} offers {names[event['partner']]} {goods_in_words(event['give'])} "
        f"for {goods_in_words(event['take'])} (proposal {event['proposal']}{instead})."
    )


def _swapped(event: Happened, names: Names) -> Line:
    return Line(
        f"{names[event['partner']]} accepts proposal {event['proposal']} and gets "
        f"{goods_in_words(event['give'])}, and {names[event['seat']]} gets {goods_in_words(event['take'])}.",
        "money",
    )


def _failed(event: Happened, names: Names) -> Line:
    short = listed([names[seat] for seat in event["short"]])
    return Line(f"{names[event['partner']]} accepts proposal {event['proposal']}, but {short} cannot pay.")


def _revealed(event: Happened, names: Names) -> Line:
    plans = [f"{names[seat]} {plan}" for seat, plan in enumerate(event["plans"])]
    return Line(f"The cards are revealed: {', '.join(plans)}.")


def _announcement_settled(event: Happened, names: Names) -> Line:
    who = names[event["seat"]]
    if event["outcome"] == "broken":
        return Line(f"{who} announced {event['action']} but planned {event['planned']}.", "attack")
    if event["outcome"] == "void":
        return Line(f"{who}'s announcement is void: the plan was a default move.", "quiet")
    return Line(f"{who} planned {event['planned']}, as announced.", "quiet")


def _building_settled(event: Happened, names: Names) -> Line | None:
    named = f"{names[event['seat']]} had named {title_of(event['building'])}"
    if event["outcome"] == "blocked":
        return Line(f"{named}, but {names[event['by']]} bought it first.", "attack")
    return Line(f"{named}, but did not buy it.", "attack") if event["outcome"] == "broken" else None


def _row_changed(event: Happened, _names: Names) -> Line:
    parts = [
        f"{verb} {_titles(event[key])}"
        for verb, key in (("gains", "added"), ("loses", "discarded"))
        if event[key]
    ]
    return Line(f"The row {', and '.join(parts)}.", "quiet")


def _round_ended(event: Happened, names: Names) -> Line:
    scores = [f"{names[seat]} has {score}" for seat, score in enumerate(event["scores"])]
    return Line(f"Points after round {event['round']}: {', '.join(scores)}.", "money")


def lapse_of(move: str, event: Happened, names: Names) -> Line:
    return Line(f"{names[event['seat']]}'s {move} lapses: {_LAPSES[event['reason']]}.", "private")


TELLERS: Mapping[str, Teller] = {
    "pledge:leave": lambda p, n: Line(f"I will not buy {title_of(p['building'])} this round."),
    "game_started": lambda e, n: Line(f"Each seat starts with {goods_in_words(e['stocks'][0])}.", "quiet"),
    "round_started": lambda e, n: Line(f"Round {e['round']} of {e['rounds']}", "heading"),
    "row_shown": lambda e, n: Line(f"For sale: {_titles(e['row'])}.", "quiet"),
    "talk_started": lambda e, n: Line(f"Talk {e['talk']} of {e['talks']}.", "quiet"),
    "announced": lambda e, n: Line(f"{n[e['seat']]} announces {intent_in_words(e)}."),
    "trade_proposed": _proposed,
    "trade_done": _swapped,
    "trade_failed": _failed,
    "trade_rejected": lambda e, n: Line(f"{n[e['partner']]} rejects proposal {e['proposal']}."),
    "trade_expired": lambda e, n: Line(f"Proposal {e['proposal']} expires unanswered.", "quiet"),
    "lapsed": lambda e, n: lapse_of(_MOVES[e["move"]], e, n),
    "plans_revealed": _revealed,
    "announcement_settled": _announcement_settled,
    "extracted": lambda e, n: Line(f"{n[e['seat']]} extracts {_gained(e)}."),
    "exchanged": _exchanged,
    "produced": _produced,
    "bought": _bought,
    "building_settled": _building_settled,
    "row_changed": _row_changed,
    "income_paid": lambda e, n: Line(f"{n[e['seat']]} gets {goods_in_words(e['income'])} as income."),
    "round_ended": _round_ended,
    "game_ended": lambda e, n: Line(f"The game is over: {_ENDINGS[e['reason']]}", "heading"),
}
