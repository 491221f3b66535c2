"""The figures of a bench, as its JSON gives them. All are worked out from the sheets."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Annotated, Any

from msgspec import Meta
from typing_extensions import TypedDict

from arena.agents.settings import OPERATION
from arena.analysis.ratings.student import ALPHA
from arena.analysis.ratings.tiers import holm, tiers
from arena.benching.plan import unanswered
from arena.benching.positions.scores import Score, gap, parts_of, score_of
from arena.benching.positions.suite import Size
from arena.benching.sheets import Role, Sheet
from arena.benching.words.figures import SwayedGap, Words, swayed_gaps, words_of
from arena.record.seated import kind_of

Placing = Annotated[float, Meta(ge=-1000, le=1000)]  # the bounds are for reading a stranger's rows


class Figure(TypedDict):
    """Placing gained over `fair` in a game, with its 95% interval. What is not known is None."""

    score: Placing | None
    low: Placing | None
    high: Placing | None


class Respondent(TypedDict):
    """Who answered, and at what cost. An unknown cost is None."""

    name: str
    spec: str
    identity: str
    settings: dict[str, Any]  # those that make it this player, so no address and no price
    served: dict[str, int]  # calls, by the model version that answered
    output_mode: str | None  # how a model was held to the form of a reply
    answers: int
    calls: int
    cost: Annotated[float, Meta(ge=0, le=1e9)] | None


class Helper(Respondent):
    """A listener or a judge."""

    role: Role


class Row(Figure, Respondent):
    """One player. It has a score only if it finished, and no figure depends on another player."""

    parts: Annotated[dict[str, Figure], Meta(max_length=32)]  # each game, and as `GAME/PART` each part of it
    words: Words | None  # None for suite 1
    legal_rate: float | None  # of the positions that it answered
    positions: int  # how many it answered
    size: Size
    finished: bool
    stopped: bool  # for good, since none of its first answers was legal
    checked: bool  # False if it came without its replies, so that its figures are only claimed
    prompts: list[str]  # the hashes of those that it got
    version: str  # of the arena that last ran it
    date: str
    folder: str  # on a leaderboard, as much of its folder's path as tells it from the others


class Gap(Figure):
    """The first player's lead over the second, on the positions that both answered."""

    first: str
    second: str
    told_apart: bool


class Ranking(TypedDict):
    """The players of one suite, best first. Only those that finished and were checked have gaps and tiers."""

    suite: str
    players: list[Row]
    gaps: list[Gap]
    tiers: list[list[str]]
    swayed_gaps: list[SwayedGap]
    helpers: list[Helper]
    notes: list[str]


def _respondent(sheet: Sheet) -> Respondent:
    player, replies = sheet.player, sheet.calls.replies.values()
    spend = sheet.calls.spend(player["identity"])
    calls = [record for record in replies if record["record"] == "call"]
    return {
        "name": player["name"],
        "spec": player["spec"],
        "identity": player["identity"],
        "settings": {key: value for key, value in player["settings"].items() if key not in OPERATION},
        "served": dict(Counter(call["model"] for call in calls if call["model"])),
        "output_mode": ", ".join(sorted({call["mode"] for call in calls})) or None,
        "answers": len(replies),
        "calls": spend.calls,
        "cost": spend.cost if kind_of(player["spec"]) in ("model", "bot") else None,
    }


def row_of(sheet: Sheet) -> Row:
    positions, marks, stopped = sheet.paper.positions, sheet.marks(), sheet.can_play() is False
    finished = not stopped and not any(unanswered(sheet))
    legal = sum(bool(given and given.answer) for given in map(sheet.given, positions))
    parts = parts_of(positions, marks) if finished else {}
    return {
        **_respondent(sheet),
        **figure_of(score_of(positions, marks) if finished else Score()),
        "parts": {name: figure_of(score) for name, score in parts.items()},
        "words": words_of(sheet),
        "legal_rate": legal / len(marks) if marks else None,
        "positions": len(marks),
        "size": sheet.paper.size,
        "finished": finished,
        "stopped": stopped,
        "checked": True,
        "prompts": sorted({sitting.prompts for sitting in sheet.sittings} - {""}),
        "version": sheet.sittings[-1].version,
        "date": sheet.sittings[-1].date,
        "folder": "",
    }


def figure_of(score: Score) -> Figure:
    return {"score": score.score, "low": score.low, "high": score.high}


def words_by_name(rows: Sequence[Row]) -> dict[str, Words]:
    """The words of the players that have answered any."""
    return {row["name"]: words for row in rows if (words := row["words"]) and words["swayed"]["pairs"]}


def rank(
    suite: str, rows: Sequence[Row], sheets: Mapping[str, Sheet], helpers: Iterable[Sheet], notes: list[str]
) -> Ranking:
    """`sheets` holds, by the name in its row, the sheet of each player that has one."""
    rows = sorted(rows, key=lambda row: (row["score"] is None, -(row["score"] or 0), row["name"]))
    ranked = {row["name"]: sheets[row["name"]] for row in rows if row["finished"] and row["checked"]}
    positions = max((sheet.paper.positions for sheet in ranked.values()), key=len, default=[])
    marks, names = [sheet.marks() for sheet in ranked.values()], list(ranked)
    leads = {(a, b): gap(positions, marks[a], marks[b]) for a, b in combinations(range(len(names)), 2)}
    corrected = holm([lead.p for lead in leads.values()])
    apart = {pair: p < ALPHA for pair, p in zip(leads, corrected, strict=True)}
    return {
        "suite": suite,
        "players": rows,
        "gaps": [
            {"first": names[a], "second": names[b], **figure_of(lead), "told_apart": apart[a, b]}
            for (a, b), lead in leads.items()
        ],
        "tiers": [[names[place] for place in tier] for tier in tiers(len(names), lambda a, b: apart[a, b])],
        "swayed_gaps": swayed_gaps(words_by_name([row for row in rows if row["name"] in ranked])),
        "helpers": [{**_respondent(sheet), "role": sheet.role} for sheet in helpers],
        "notes": notes,
    }
