"""The line that a model's ledger keeps of each finished deal."""

from collections.abc import Sequence

from arena.story.tell import Happened

# These keep the ledger bounded, however a table plays.
_FAILURES_TOLD = 15
_INCIDENTS_TOLD = 5
_BAD_FAITH_TOLD = 4


def deal_in_a_line(events: Sequence[Happened], earlier: Sequence[Happened]) -> str:
    """Of one turn's events. A turn with no deal has no line."""
    end = next((event for event in events if event["type"] in ("deal_done", "deal_failed")), None)
    if end is None:
        return ""
    if end["type"] == "deal_done":
        outcome = f"$M by seat {'/'.join(map(str, end['payouts']))}"
    elif (failures := sum(event["type"] == "deal_failed" for event in earlier)) >= _FAILURES_TOLD:
        return "[Later abandoned deals are left out]" if failures == _FAILURES_TOLD else ""
    else:
        outcome = f"abandoned, pot ${end['pot']}M"
    details = {
        "": _incidents(events) + _bad_faith(events),
        "Last asks: ": _last_asks(events) if end["type"] == "deal_failed" else [],
        "Clan cards: ": _clans(events, end),
    }
    told = "".join(f" {name}{'; '.join(items)}." for name, items in details.items() if items)
    return f"Deal {end['deal']}, boss {end['seat']}: {outcome}.{told}"


def _incidents(events: Sequence[Happened]) -> list[str]:
    """Who crossed whom: what a seat may want to repay, or beware of."""
    told = []
    for event in events:
        if event["type"] == "rejected":
            told.append(f"Seat {event['seat']} rejected ${event['amount']}M")
        elif event["type"] == "attacked" and event["victim"] is not None:
            told.append(f"Seat {event['seat']} played {event['card']} on {event['victim']}")
        elif event["type"] == "attack_stopped" and event["victim"] is not None:
            told[-1] += f" ({event['seat']} stopped it)"
        elif event["type"] == "attack_stopped":
            told.append(f"Seat {event['seat']} stopped Seat {event['attacker']}'s recruit")
    more = len(told) - _INCIDENTS_TOLD
    return told[:_INCIDENTS_TOLD] + [f"{more} more"] * (more > 0)


def _last_asks(events: Sequence[Happened]) -> list[str]:
    last = {event["seat"]: event for event in events if event["type"] == "offered"}
    return [
        f"Seat {seat} ${offer['ask']}M for {''.join(offer['investors']) or 'peace'}"
        for seat, offer in sorted(last.items())
    ]


def _clans(events: Sequence[Happened], end: Happened) -> list[str]:
    """A card that was laid and kept is one that its seat can use later."""
    kept: dict[int, set[str]] = {}
    for event in events:
        if event["type"] in ("offered", "proposed"):
            kept.setdefault(event["seat"], set()).update(event["laid"])
        elif event["type"] == "attack_landed" and event["target"] == "clan":
            kept.get(event["victim"], set()).discard(event["investor"])
    told = []
    for seat, cards in sorted(kept.items()):
        spent = end["clans_spent"][seat] if "clans_spent" in end else []
        fates = {"kept": sorted(cards.difference(spent)), "spent": spent}
        if parts := [f"{fate} {''.join(names)}" for fate, names in fates.items() if names]:
            told.append(f"Seat {seat} {', '.join(parts)}")
    return told


def _bad_faith(events: Sequence[Happened]) -> list[str]:
    """The record of pledges counts these, but does not say who was let down."""
    told = {}
    for event in events:
        if event["type"] == "pledge_settled" and event["outcome"] in ("broken", "empty"):
            seat, pledge = event["seat"], event["pledge"]
            if event["outcome"] == "empty":
                told[f"Seat {seat}'s threat was empty"] = True
            elif pledge["type"] == "limit":
                told[f"Seat {seat} broke its limit"] = True
            else:
                told[f"Seat {seat} broke its promise to {pledge['type']} Seat {pledge['seat']}"] = True
    return list(told)[:_BAD_FAITH_TOLD]
