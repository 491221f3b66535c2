"""A paragraph that says how a leaderboard's figures were made, to paste into a paper."""

import json

from arena.benching.leaderboard.board import Board
from arena.benching.ranking import Row
from arena.engine.words import listed
from arena.registry import find_game
from arena.support.text import count, one_line
from arena.version import VERSION


def methods_of(board: Board) -> str:
    """It covers the players that have a tier, and is empty if none has."""
    ranked = [row for row in board.ranking["players"] if row["checked"] and row["finished"]]
    if not ranked:
        return ""
    sheet = max((board.sheets[row["name"]] for row in ranked), key=lambda each: len(each.paper.positions))
    games = [
        f"{find_game(game).title} ({', '.join(f'{name} {pin}' for name, pin in pins.items())})"
        for game, pins in sheet.sittings[-1].pins.items()
    ]
    matches = {position.match.id for position in sheet.paper.positions}
    seeds = "a secret" if sheet.paper.private else "the suite's id"
    players = "; ".join(map(_player, ranked))
    return one_line(
        f"Players were scored with Boardroom Arena {VERSION} on bench suite {sheet.paper.id}: up to "
        f"{count(len(sheet.paper.positions), 'position')} of {listed(games)}, taken from "
        f"{count(len(matches), 'match', 'matches')} of scripted players whose seeds follow from {seeds}. "
        "Each position was asked once, with the prompt of real play and no correction. Every legal move has "
        "a mark from play-outs, and a reply with no legal move got the position's worst mark. A score is the "
        "mean mark, put on the scale of placing (0 to 100) gained over the fair bot; the games count alike. "
        "Intervals are 95% Student intervals with errors clustered by match. Players were compared on the "
        f"same positions, with Holm's correction for {count(len(board.ranking['gaps']), 'pair')}. All scores "
        f"were worked out again from the stored replies. Players: {players}."
    )


def _player(row: Row) -> str:
    facts = [row["spec"]] * (row["spec"] != row["name"])
    facts += [f"served as {listed(list(row['served']))}"] if row["served"] else []
    if row["prompts"]:
        facts += [f"output mode {row['output_mode']}", f"prompts {listed(row['prompts'])}"]
    facts += [f"{name} {json.dumps(value, ensure_ascii=False)}" for name, value in row["settings"].items()]
    facts += [count(row["positions"], "position"), f"run on {row['date']} with version {row['version']}"]
    return f"{row['name']} ({', '.join(facts)})"
