"""I'm the Boss! in review: moves in words, and where a seat's money came from."""

from arena.engine.words import listed
from arena.games.boss.story import cards_in_words
from arena.story.review import Events, Names, Review, Source
from arena.story.tell import Happened
from arena.support.text import count

_PLAIN = {
    "open_deal": "Open the deal",
    "roll": "Roll the die",
    "draw": "Draw 3 cards",
    "close": "Close the deal",
    "invite": "Hear the table again",
    "abandon": "Abandon the deal",
    "play_boss": "Take over with a boss card",
    "play_stop": "Play a stop card",
    "pass": "Pass",
}


def _move(move: Happened, seat: int, events: Events, names: Names) -> str:
    match move["type"]:
        case "discard":
            return f"Discard {cards_in_words(move['cards'])}"
        case "offer":
            return f"Ask ${move['ask']}M for {listed(sorted(move['investors'])) or 'peace'}"
        case "propose":
            return _proposal(move, names)
        case "accept" | "reject":
            return f"{move['type'].title()} ${_offered(move['proposal'], seat, events)}M"
        case "play_travel":
            whose = "own" if move["seat"] == seat else f"{names[move['seat']]}'s"
            return f"Send away {whose} {'board' if move['target'] == 'board' else 'clan'} {move['investor']}"
        case "play_recruit":
            return f"Recruit board {move['investor']}"
    return _PLAIN[move["type"]]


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


def _sources(events: Events, seat: int) -> list[Source]:
    paid: dict[str, list[int]] = {"as the boss": [], "as a partner": [], "for peace": []}
    idle: list[int] = []  # the partners who supply nothing in the standing proposal
    for event in events:
        if event["type"] == "proposed":
            idle = [partner["seat"] for partner in event["partners"] if not partner["investors"]]
        elif event["type"] == "deal_done" and (amount := event["payouts"][seat]):
            role = "as the boss" if seat == event["seat"] else "for peace" if seat in idle else "as a partner"
            paid[role].append(amount)
    return [
        Source(f"{role} in {count(len(amounts), 'deal')}", sum(amounts)) for role, amounts in paid.items()
    ]


REVIEW = Review(_move, _sources, "${}M")
