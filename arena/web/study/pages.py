"""What a study shows: to a visitor at each stage, and to the host."""

from collections import Counter
from typing import Any
from urllib.parse import quote

from arena.record.spend import dollars
from arena.seats.markdown import markdown_tree
from arena.seats.tokens import digest
from arena.web.study.study import Study


def visitor_page(study: Study, token: str) -> dict[str, Any]:
    """A visitor is never told their condition, or who the opponents are."""
    keys, table_id = study.design.keys, study.table_of(token)
    page: dict[str, Any] = {"title": keys.title, "has_survey": bool(keys.survey)}
    page["visitor"] = digest(f"visitor {token}")[:16]
    if not table_id:
        if not (closure := study.closure()):
            consent = {"text": markdown_tree(keys.consent), "version": study.consent_version}
            return {**page, "stage": "consent", **consent}
        may_reopen = closure == "full" and not all(each.completed for each in study.places.holders())
        return {
            **page,
            "stage": "full" if closure in ("full", "budget") else "paused",
            "may_reopen": may_reopen,
        }
    page["stage"] = stage = study.stage(table_id)
    participant = study.folder.participants[table_id]
    page["known_by_browser"] = participant.external_id is None
    if stage == "game":
        instructions = study.design.conditions[participant.condition].instructions
        page |= {"begun": bool(study.tables.stored[table_id].taken), "idle_minutes": keys.idle_minutes}
        return {**page, "text": markdown_tree(instructions), "token": token, "cut_short": False}
    outcome = study.outcome(table_id)
    page |= {"outcome": outcome, "cut_short": outcome == "cut_short"}
    if stage == "survey":
        questions = [question.shown() for question in keys.survey]
        return {**page, "questions": questions, "version": study.survey_version}
    # A link that has no place for the code has the code of success built in.
    url = keys.completion_url if outcome == "finished" or "{code}" in (keys.completion_url or "") else None
    for name, value in (("{code}", participant.code), ("{id}", participant.external_id)):
        url = url and url.replace(name, quote(value or "", safe=""))
    return {**page, "text": markdown_tree(keys.debrief), "code": participant.code, "completion_url": url}


def progress(study: Study, base_url: str) -> dict[str, Any]:
    keys, closure = study.design.keys, study.closure()
    counts: dict[str, Counter[str]] = {name: Counter() for name in study.design.conditions}
    for table_id, participant in study.folder.participants.items():
        state: str = study.places.outcomes.get(table_id, "playing")
        if state == "finished":
            state = "completed" if participant.completed else "at_survey"
        counts[participant.condition].update(["admitted", state])
    columns = ("admitted", "playing", "at_survey", "cut_short", "abandoned", "completed")
    return {
        "title": keys.title,
        "url": base_url + study.path,
        "id_parameter": keys.id_parameter,
        "require_id": keys.require_id,
        "participants": keys.participants,
        "conditions": [
            {"name": name, **{column: found[column] for column in columns}} for name, found in counts.items()
        ],
        "spent": dollars(study.budget.spent),
        "charged": study.budget.spent,
        "budget": keys.budget,
        "closed": closure,
        "failure": study.failure,
    }
