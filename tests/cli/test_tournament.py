import asyncio
import io
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from arena.cli.main import app
from arena.cli.render.dashboard import StandingsSoFar
from arena.cli.render.output import Output
from arena.cli.render.progress import RunView
from arena.engine.datafile import read_table
from arena.tournament.run import TournamentRun
from tests.support.matches import run_arena
from tests.support.model_server import ModelServer
from tests.support.tournaments import BOTS, model, run, saved, short_tournament

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.toml"))


def dry_run(*arguments):
    result = CliRunner().invoke(
        app, ["tournament", *map(str, arguments), "--dry-run"], catch_exceptions=False
    )
    return result.stdout


def test_tournament_and_score_agree_also_on_what_is_unfinished(tmp_path):
    with ModelServer() as server:
        tournament = short_tournament({**BOTS, "a": model(server, "a")}, blocks=4, budget=0.02, concurrency=1)
        done = run_arena("tournament", saved(tournament, tmp_path / "t.json"), "--out", tmp_path, "--json")
    printed, scored = json.loads(done.stdout), json.loads(run_arena("score", tmp_path, "--json").stdout)
    assert done.returncode == 1 and done.stderr.splitlines()[-1].startswith("stopped: $")
    assert "\x1b" not in done.stderr
    assert printed["stopped"]["reason"] == "budget" and printed["spent"] <= 0.02
    assert sum(printed["matches"].values()) == 12 > len(list(tmp_path.glob("matches/*")))
    assert {key: printed[key] for key in scored} == scored


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_each_example_can_be_estimated_with_no_key_and_played(example, tmp_path, monkeypatch):
    tournament = {**read_table(example), "blocks": 1, "games": "furnace"}
    estimated = json.loads(dry_run(example, "--json"))
    assert estimated["matches"]["to_play"] > 0
    assert (estimated["calls"]["low"] > 0) == (example.stem != "bots")
    if "budget" in tournament:
        assert 0 < estimated["dollars"]["low"] < min(tournament["budget"], estimated["dollars"]["high"])

    with ModelServer() as server:
        for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"):
            monkeypatch.setenv(name, "not-a-real-key")
        for name, value in server.env().items():
            monkeypatch.setenv(name, value)
        for player in tournament["players"].values():
            if isinstance(player, dict) and "base_url" in player:
                player["base_url"] = server.base_url()
        assert run(tournament, tmp_path).stopped is None


def test_a_dry_run_gives_ranges_and_never_shows_an_unknown_price_as_zero(tmp_path):
    file = saved(
        short_tournament({**BOTS, "[red]mine": "openai/no-such-model"}, blocks=4), tmp_path / "t.json"
    )
    text = dry_run(file, "--out", tmp_path / "out")
    assert "12 matches to play" in text and "[red]mine" in text and " to " in text and "unknown" in text
    assert json.loads(dry_run(file, "--json"))["dollars"] is None
    assert not (tmp_path / "out").exists()


def shown_until(enough, tournament, folder, server):
    """All that the live display draws, up to the moment when there is `enough` of the run to be seen."""
    console = Output(file=io.StringIO(), force_terminal=True, width=200, height=40, color_system=None)
    run = TournamentRun(tournament, folder)
    view = RunView(console, run.runner, StandingsSoFar(run))

    async def watch():
        playing = asyncio.create_task(run.play())
        while not (await asyncio.wait([playing], timeout=0.1))[0]:
            view.show()
            if run.runner.waits() and enough(run.runner, console.file.getvalue()):
                run.runner.interrupt()
                server.set(hold_after=None)

    with view.live:
        asyncio.run(watch())
    return console.file.getvalue()


def test_the_dashboard_shows_progress_spend_waits_and_standings(tmp_path):
    with ModelServer(hold_after=3) as server:
        tournament = short_tournament({**BOTS, "a": model(server, "a")}, blocks=4, budget=5)
        shown = shown_until(
            lambda run, text: run.finished == 3 and "fair" in text, tournament, tmp_path, server
        )
    for expected in ("Checking 1 model", "3 of 12 matches", "of $5.00", "openai/a", "answering", "greedy"):
        assert expected in shown


def test_the_dashboard_gives_a_person_a_link_and_no_sign_of_who_is_being_asked(tmp_path):
    with ModelServer(hold_after=1) as server:
        tournament = short_tournament({**BOTS, "me": "human", "a": model(server, "a")}, blocks=10)
        shown = shown_until(lambda run, _: run.working, tournament, tmp_path, server)
    _, link, after = shown.partition("me plays at http://127.0.0.1:")
    assert link and "under way" in after and "openai/a" not in after and "$" not in after
