"""Each seat's record of pledges, as far as the reader heard them, and the pledges that it can make now."""

from collections.abc import Sequence

from arena.agents.model.prompt.layout import Layout, Render
from arena.agents.model.prompt.menu_text import menu_in_words
from arena.engine.menu import move_types
from arena.engine.pledges import PledgeRecord, pledge_records
from arena.engine.state import View
from arena.engine.words import listed
from arena.story.tell import Happened, pledge_in_words, seat_names

_OPEN_TOLD = 4  # of one seat's, so that a flood of pledges cannot fill the prompt
_TALLIES = {"promises": ("kept", "broken"), "threats": ("met", "carried_out", "empty")}


def pledges_now(view: View, events: Sequence[Happened], layout: Layout, render: Render) -> str:
    """`events` need hold only those about pledges."""
    records = [
        f"Seat {seat}{' (you)' * (seat == view['seat'])}: {told}"
        for seat, record in enumerate(pledge_records(events, view["seats"]) if events else ())
        if (told := _record(view, record))
    ]
    if not (menu := view["pledge_menu"]):
        open_to_it = "You can make none now."
    elif layout.rules_give_pledge_forms:
        open_to_it = f"You can pledge: {', '.join(move_types(menu))}."
    else:
        open_to_it = f"Your `pledge` may be null, or one of:\n{menu_in_words(menu)}"
    return render("talk/pledges_now", records="\n".join(records) or "None on record.", menu=open_to_it)


def _record(view: View, record: PledgeRecord) -> str:
    parts = []
    for noun, outcomes in _TALLIES.items():
        if any(record.outcomes[outcome] for outcome in outcomes):
            counts = [f"{record.outcomes[outcome]} {outcome.replace('_', ' ')}" for outcome in outcomes]
            parts.append(f"{noun} {', '.join(counts)}.")
    names = seat_names(view["seats"])
    for event in record.open[-_OPEN_TOLD:]:
        hearers = f", in private to {listed([names[seat] for seat in event['to']])}" if event["to"] else ""
        parts.append(
            f"Open ({event['when']}{hearers}): {pledge_in_words(view['game'], event['pledge'], names)}"
        )
    if (more := len(record.open) - _OPEN_TOLD) > 0:
        parts.append(f"[{more} older open pledges left out]")
    return " ".join(part[0].upper() + part[1:] for part in parts)
