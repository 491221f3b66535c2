"""A bench's figures as people read them, the same in a terminal and on a leaderboard."""

from collections.abc import Iterator, Mapping
from string import ascii_uppercase
from typing import Any

from arena.engine.words import listed
from arena.support.text import count

Json = Mapping[str, Any]

SCORE_MEANING = (
    "A score is the placing gained over the fair bot in a game, added up move by move. Placing runs from 0 "
    "for last to 100 for first. Players that share a tier are not told apart."
)
WORST_IN_A_GAME = -50


def signed(value: float | None) -> str:
    return "-" if value is None else f"{value:+.1f}" if round(value, 1) else "0.0"


def span(score: Json) -> str:
    return "-" if score["low"] is None else f"{signed(score['low'])} to {signed(score['high'])}"


def drills_right(player: Json) -> str:
    right, pairs = (sum(each[key] for each in player["drills"].values()) for key in ("right", "pairs"))
    return f"{right}/{pairs}" if pairs else "-"


def tier_letters(ranking: Json) -> dict[str, str]:
    letters: dict[str, str] = {}
    for number, tier in enumerate(ranking["tiers"]):
        for name in tier:
            mark = ascii_uppercase[number] if number < len(ascii_uppercase) else f"[{number + 1}]"
            letters[name] = letters.get(name, "") + mark
    return letters


def caveats(ranking: Json) -> Iterator[str]:
    """What a reader must know before quoting the scores."""
    players = ranking["players"]
    for player in players:
        name = player["name"]
        if not player["finished"]:
            blocks = count(sum(player["blocks"].values()), "whole block")
            yield f"{name} has not finished its {player['size']} bench. Its score rests on {blocks}."
        if player["default_moves"]:
            times = count(player["default_moves"], "time")
            yield f"{name} gave no valid answer {times}. Its default moves count as its own."
        if len(player["served"]) > 1:
            yield f"{name} was answered by more than one model version: {listed(list(player['served']))}."
    if low := [player["name"] for player in players if (player["score"] or 0) < WORST_IN_A_GAME]:
        yield (
            f"{listed(low)} lost more than a real game could cost. Each half of a game starts from a "
            "sound position, so the same placing can be lost in both."
        )
    if len({player["size"] for player in players}) > 1:
        yield "The players were benched at different sizes. A gap uses the blocks that both have played."
