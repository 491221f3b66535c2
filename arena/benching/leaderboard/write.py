"""Writing a leaderboard's page."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from arena.analysis.ratings.wording import percent
from arena.analysis.report.shell import check_places, page_environment, write_page
from arena.benching import wording
from arena.benching.leaderboard.charts import Charts
from arena.benching.leaderboard.evidence import evidence_of, in_turns, widest_lead
from arena.benching.leaderboard.folders import read_folders
from arena.benching.leaderboard.replays import pack_replays
from arena.benching.leaderboard.rows import board_of
from arena.engine.errors import InputError
from arena.engine.words import listed
from arena.registry import installed_game

REPLAY_MEGABYTES = 4

_TEMPLATES = Path(__file__).with_name("templates")


def write_leaderboard(paths: Iterable[Path], out: Path, replay_mb: float | None = None) -> dict[str, Any]:
    """Returns what `arena leaderboard --json` prints."""
    check_places("leaderboard", out)
    if replay_mb is not None and not 0 <= replay_mb < math.inf:
        raise InputError(f"the room for replays is a number of megabytes, such as 2 or 0, not {replay_mb}")
    board = board_of(read_folders(paths))
    suite, rows, charts = board.suite, board.rows, Charts(board.ranking)
    private = "-" in suite.suite  # its id ends in a hash of the secret
    if replay_mb is None:  # a replay shows its position, and so would give a private suite away
        replay_mb = 0 if private else REPLAY_MEGABYTES
    evidence = {name: evidence_of(row, suite.parts) for name, row in rows.items()}
    pairs = (widest_lead(rows[gap["first"]], rows[gap["second"]]) for gap in charts.neighbours())
    leads = list(filter(None, pairs))
    queues = [list(each.most_telling_first()) for each in evidence.values()]
    wanted = [*in_turns([queue[:3] for queue in queues]), *(each for pair in leads for each in pair)]
    embedded, warnings = pack_replays([*wanted, *in_turns(queues)], replay_mb * 1_000_000)
    environment = page_environment((each.example.episode.game for each in embedded.values()), _TEMPLATES)
    environment.globals.update(wording=wording, percent=percent, embedded=embedded)
    html = environment.get_template("leaderboard.html").render(
        board=board,
        players=board.ranking["players"],
        sizes={row.entry.size for row in rows.values()},
        games={game: found.title if (found := installed_game(game)) else game for game in suite.parts},
        verdict=_verdict(board.ranking),
        charts=charts,
        evidence=evidence,
        leads=leads,
        private=private,
    )
    write_page(out, html)
    return {**board.ranking, "notes": board.notes, "warnings": warnings, "replays": len(embedded)}


def _verdict(ranking: Mapping[str, Any]) -> str:
    """Of the best score, and only what the paired gaps bear out."""
    if not ranking["gaps"]:
        return ""
    first = ranking["players"][0]["name"]
    close = [gap["second"] for gap in ranking["gaps"] if gap["first"] == first and not gap["told_apart"]]
    if not close:
        return f"{first} leads, and is told apart from every other player."
    blocks = {player["name"]: sum(player["blocks"].values()) for player in ranking["players"]}
    # Far down the table, these would otherwise read as near the top.
    brief = [name for name in close if blocks[name] < blocks[first]]
    close = [name for name in close if name not in brief]
    said = f"{first} has the best score" + (f", but is not told apart from {_some(close)}." if close else ".")
    return said + (f" {_some(brief)} played too few episodes to be told apart from it." if brief else "")


def _some(names: list[str]) -> str:
    return listed(names) if len(names) <= 4 else f"{len(names)} others"
