"""Writing a leaderboard's page."""

import math
from collections.abc import Sequence
from pathlib import Path

from arena.analysis.latex import latex_table
from arena.analysis.ratings.titles import game_title
from arena.analysis.report.shell import check_places, page_environment, write_page
from arena.analysis.units import percent
from arena.benching import wording
from arena.benching.leaderboard.board import read_board
from arena.benching.leaderboard.charts import Charts
from arena.benching.leaderboard.exhibits import Exhibits, anchor, word_pairs
from arena.benching.leaderboard.methods import methods_of
from arena.benching.papers import is_private
from arena.benching.positions.suite import Suite
from arena.benching.ranking import Ranking, words_by_name
from arena.benching.words import showing
from arena.benching.words.remarks import TACTICS
from arena.engine.errors import InputError

REPLAY_MEGABYTES = 2

_TEMPLATES = Path(__file__).with_name("templates")


class Leaderboard(Ranking):
    """What `arena leaderboard --json` prints."""

    warnings: list[str]  # what a reader must know before quoting the scores
    replays: int  # how many positions the page can draw
    methods: str  # a paragraph for a paper
    latex: str  # the table of scores


def write_leaderboard(paths: Sequence[Path], out: Path, replay_mb: float | None = None) -> Leaderboard:
    """`replay_mb` is the room for positions, with the players' replies to them."""
    check_places("leaderboard", out)
    if replay_mb is not None and not 0 <= replay_mb < math.inf:
        raise InputError(f"the room for positions is a number of megabytes, such as 2 or 0, not {replay_mb}")
    board = read_board(paths)
    ranking, private = board.ranking, is_private(board.ranking["suite"])
    if replay_mb is None:  # its positions would give a private suite away
        replay_mb = 0 if private else REPLAY_MEGABYTES
    exhibits, charts = Exhibits(board, replay_mb * 1_000_000), Charts(ranking)
    written: Leaderboard = {
        **ranking,
        "warnings": [each for each in wording.caveats(ranking) if each not in ranking["notes"]],
        "replays": len(exhibits.replays),
        "methods": methods_of(board),
        "latex": latex_table(
            wording.scores_grid(ranking), f"Bench suite {ranking['suite']}. {wording.SCORE_MEANING}"
        ),
    }
    environment = page_environment(Suite().parts() if exhibits.replays else (), _TEMPLATES)
    environment.globals.update(anchor=anchor, title_of=game_title, embedded=exhibits.replays, charts=charts)
    html = environment.get_template("leaderboard.html").render(
        ranking=written,
        players=ranking["players"],
        exhibits=exhibits,
        private=private,
        wording=wording,
        percent=percent,
        showing=showing,
        tactics=TACTICS,
        worded=words_by_name(ranking["players"]),
        word_pairs=word_pairs(board.sheets) if replay_mb else {},
    )
    write_page(out, html)
    return written
