"""Boardroom Arena. The names in `__all__` are the public API, and nothing else is. See docs/api.md."""

import re
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from arena.version import VERSION

__version__ = VERSION

if TYPE_CHECKING:  # for editors, which take `as` to mean that a name is public
    from arena.agents.agent import Agent as Agent
    from arena.agents.agent import Observation as Observation
    from arena.agents.scripted import Bot as Bot
    from arena.analysis.metrics.definitions import GameMetrics as GameMetrics
    from arena.analysis.metrics.definitions import metric as metric
    from arena.analysis.metrics.estimators import Sample as Sample
    from arena.api.benching import bench as bench
    from arena.api.benching import bench_async as bench_async
    from arena.api.benching import leaderboard as leaderboard
    from arena.api.exporting import export as export
    from arena.api.exporting import report as report
    from arena.api.exporting import tables as tables
    from arena.api.playing import doctor as doctor
    from arena.api.playing import doctor_async as doctor_async
    from arena.api.playing import fork as fork
    from arena.api.playing import fork_async as fork_async
    from arena.api.playing import play as play
    from arena.api.playing import play_async as play_async
    from arena.api.playing import resume as resume
    from arena.api.playing import resume_async as resume_async
    from arena.api.playing import run_tournament as run_tournament
    from arena.api.playing import run_tournament_async as run_tournament_async
    from arena.api.studying import grade as grade
    from arena.api.studying import judge as judge
    from arena.api.studying import judge_async as judge_async
    from arena.api.studying import load as load
    from arena.api.studying import redact as redact
    from arena.api.studying import score as score
    from arena.api.studying import verify as verify
    from arena.api.training import pettingzoo_env as pettingzoo_env
    from arena.engine.answer import Answer as Answer
    from arena.engine.answer import Move as Move
    from arena.engine.conformance import check_conformance as check_conformance
    from arena.engine.errors import IllegalMove as IllegalMove
    from arena.engine.errors import InputError as InputError
    from arena.engine.game import Game as Game
    from arena.engine.setup import Options as Options
    from arena.engine.setup import Setup as Setup
    from arena.engine.state import Decision as Decision
    from arena.engine.state import Result as Result
    from arena.engine.state import State as State
    from arena.errors import Stopped as Stopped
    from arena.record.transcript import Transcript as Transcript
    from arena.registry import GameEntry as GameEntry
    from arena.registry import find_game as find_game
    from arena.rl.training_env import training_env as training_env
    from arena.story.tell import Line as Line
    from arena.viewer.browser import Browser as Browser
else:
    # The imports above are the only list of the public names. They are read here, and not run.
    _imports = re.findall(r"from (\S+) import (\w+) as \2$", Path(__file__).read_text("utf-8"), re.MULTILINE)
    _HOME_OF = {name: module for module, name in _imports}
    __all__ = ["__version__", *sorted(_HOME_OF)]

    def __getattr__(name: str) -> object:
        # Loaded on first use: every `arena` command imports this package, and most need little of it.
        if name not in _HOME_OF:
            raise AttributeError(f"module 'arena' has no attribute {name!r}")
        return getattr(import_module(_HOME_OF[name]), name)

    def __dir__() -> list[str]:
        return __all__
