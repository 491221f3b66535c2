"""What a bot reads from the events that it has seen, since it keeps nothing between decisions."""

from arena.games.boss.bots.lineups import investors_needed
from arena.games.boss.bots.style import FAIR, GREEDY, HARDBALL, Style
from arena.story.review import Events


def foes_of(seat: int, events: Events) -> list[int]:
    """Who attacked this seat or left it out of a done deal, since the deal before this one opened."""
    foes, openings = set(), 0
    for event in reversed(events):
        kind = event["type"]
        attacked = kind == "attacked" and event["victim"] == seat
        left_out = kind == "deal_done" and not event["payouts"][seat]
        if attacked or left_out:
            foes.add(event["seat"])
        openings += kind == "deal_opened"
        if openings == 2:
            break
    return sorted(foes - {seat})


def styles_seen(seats: int, events: Events) -> list[Style]:
    """For each seat, the style whose opening asks are most like its own. Until it has asked, `fair`."""
    asked, even = [0.0] * seats, [0.0] * seats
    share = 0.0
    for event in events:
        if event["type"] == "deal_opened":
            share = event["pot"] / (investors_needed(event["needs"]) + 1)
        elif event["type"] == "offered" and event["round"] == 1 and event["investors"]:
            asked[event["seat"]] += event["ask"]
            even[event["seat"]] += share * len(event["investors"])
    return [_nearest(total / due) if due else FAIR for total, due in zip(asked, even, strict=True)]


def _nearest(rate: float) -> Style:
    # About a third of a style's asks are made of the leader, and so raised by its envy.
    return min((FAIR, GREEDY, HARDBALL), key=lambda style: abs(style.first_ask * (1 + style.envy / 3) - rate))
