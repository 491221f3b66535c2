"""What a study shows: to a visitor at each stage, and to the host."""

from collections import Counter
from typing import Any
from urllib.parse import quote

from arena.record.spend import dollars
from arena.seats.markdown import markdown_tree
from arena.web.study.study import Study
from arena.web.table_store import TableStore


def visitor_page(study: Study, tables: TableStore, token: str | None) -> dict[str, Any]:
    """A visitor is never told their condition, or who the opponents are."""
    keys, table_id = study.design.keys, token and study.table_of(token)
    page: dict[str, Any] = {"title": keys.title, "has_survey": bool(keys.survey)}
    if not table_id:
        if closure := study.closure():
            return {**page, "stage": "full" if closure in ("full", "budget") else "paused"}
        return {**page, "stage": "consent", "text": markdown_tree(keys.consent)}
    stage = study.stage(table_id)
    participant, stored = study.folder.participants[table_id], tables.stored.get(table_id)
    page |= {"stage": stage, "cut_short": stage != "game" and not (stored and stored.status == "finished")}
    if stage == "game":
        instructions = study.design.conditions[participant.condition].instructions
        begun = bool(stored and stored.taken)
        return {**page, "text": markdown_tree(instructions), "token": token, "begun": begun}
    if stage == "survey":
        return {**page, "questions": [question.shown() for question in keys.survey]}
    url = keys.completion_url
    for name, value in (("{code}", participant.code), ("{id}", participant.external_id)):
        url = url and url.replace(name, quote(value or "", safe=""))
    return {**page, "text": markdown_tree(keys.debrief), "code": participant.code, "completion_url": url}


def progress(study: Study, tables: TableStore, base_url: str) -> dict[str, Any]:
    keys = study.design.keys
    counts: dict[str, Counter[str]] = {name: Counter() for name in study.design.conditions}
    for table_id, participant in study.folder.participants.items():
        status = tables.stored[table_id].status if table_id in tables.stored else "closed"
        counts[participant.condition].update(
            admitted=1,
            playing=status == "open",
            cut_short=status == "closed",
            completed=bool(participant.code),
        )
    columns = ("admitted", "playing", "cut_short", "completed")
    return {
        "title": keys.title,
        "url": base_url + study.path,
        "id_parameter": keys.id_parameter,
        "require_id": keys.require_id,
        "participants": keys.participants,
        "conditions": [
            {"name": name, **{column: int(found[column]) for column in columns}}
            for name, found in counts.items()
        ],
        "spent": dollars(study.budget.spent),
        "charged": study.budget.spent,
        "budget": keys.budget,
        "closed": study.closure(),
        "failure": study.failure,
    }
