"""A bench's figures as people read them, the same in a terminal, on a leaderboard and in a paper."""

from collections.abc import Iterator
from string import ascii_uppercase

from arena.analysis.ratings.wording import Grid
from arena.analysis.units import number, percent
from arena.benching.cache import is_first
from arena.benching.ranking import Figure, Ranking, Row
from arena.benching.sheets import FIRST_ANSWERS
from arena.engine.words import listed
from arena.record.spend import dollars
from arena.support.text import count, one_line

SCORE_MEANING = (
    "A score is the placing gained over the fair bot in a game. Placing runs from 0 for last to 100 for "
    "first. Players that share a tier are not told apart."
)


def signed(value: float | None, digits: int = 1) -> str:
    return number(value, digits, sign=True)


def span(score: Figure) -> str:
    return "-" if score["low"] is None else f"{signed(score['low'])} to {signed(score['high'])}"


def standing(row: Row) -> str:
    """Why a player has no tier, in a word, or "" if it has one."""
    if not row["checked"]:
        return "unchecked"
    return "stopped" if row["stopped"] else "" if row["finished"] else "unfinished"


def tier_letters(ranking: Ranking) -> dict[str, str]:
    letters: dict[str, str] = {}
    for place, tier in enumerate(ranking["tiers"]):
        for name in tier:
            mark = ascii_uppercase[place] if place < len(ascii_uppercase) else f"[{place + 1}]"
            letters[name] = letters.get(name, "") + mark
    return letters


def scores_grid(ranking: Ranking) -> Grid:
    rows, tiers = ranking["players"], tier_letters(ranking)
    games = list({name: None for row in rows for name in row["parts"] if "/" not in name})
    cells = [
        [
            one_line(row["name"]),
            signed(row["score"]),
            span(row),
            standing(row) or tiers[row["name"]],
            *(signed(row["parts"][game]["score"]) if game in row["parts"] else "-" for game in games),
            percent(row["legal_rate"]),
            one_line(row["output_mode"] or "-"),
            dollars(row["cost"]),
        ]
        for row in rows
    ]
    return Grid(
        ["Player", "Score", "95% interval", "Tier", *map(one_line, games), "Legal", "Mode", "Cost"], cells
    )


def verdict(ranking: Ranking) -> str:
    """Who leads among the players with a tier, saying only what the paired gaps bear out."""
    if not ranking["gaps"]:
        return ""
    first = ranking["gaps"][0]["first"]
    close = [gap["second"] for gap in ranking["gaps"] if gap["first"] == first and not gap["told_apart"]]
    if not close:
        return f"{first} leads, and is told apart from every other ranked player."
    others = listed(close) if len(close) <= 4 else f"{len(close)} others"
    return f"{first} leads the ranked players, but is not told apart from {others}."


def caveats(ranking: Ranking) -> Iterator[str]:
    """What a reader must know before quoting the scores."""
    rows = [row for row in ranking["players"] if row["checked"]]
    if is_first(ranking["suite"]):
        yield "Suite 1 is no longer played. These are its stored scores, without intervals or tiers."
    elif claimed := [row["name"] for row in ranking["players"] if not row["checked"]]:
        yield f"No replies came with {listed(claimed)}, so those figures are unchecked and have no tier."
    for row in rows:
        name = row["name"]
        if row["stopped"]:
            yield f"{name} was stopped, and has no rank: none of the first {FIRST_ANSWERS} answers was legal."
        elif not row["finished"]:
            yield f"{name} has no score yet, after {count(row['answers'], 'answer')}."
        if len(row["served"]) > 1:
            yield f"{name} was answered by more than one model version: {listed(list(row['served']))}."
    if len({row["size"] for row in rows if row["finished"]}) > 1:
        yield "The players were benched at different sizes. A gap uses the positions that both answered."
    if len({prompts for row in rows for prompts in row["prompts"]}) > 1:
        yield "The prompts were reworded between these runs. Each player's `prompts` says which it got."
    yield from ranking["notes"]
