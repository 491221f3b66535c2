import json
import shutil
from urllib.parse import parse_qs

import pytest

import arena
from arena.benching.leaderboard.charts import Charts
from arena.benching.leaderboard.evidence import evidence_of, widest_lead
from arena.benching.leaderboard.folders import read_folders
from arena.benching.leaderboard.rows import board_of
from arena.engine.errors import InputError
from tests.support.leaderboards import Page, drill, entry, episode, lab, played_lab
from tests.support.matches import run_arena

MARKUP = '<img src=x>"&</script>'


def page_of(folder, **keywords):
    written = arena.leaderboard(folder, out=folder / "page.html", **keywords)
    return written, Page(folder / "page.html")


def board(folder, *entries):
    return board_of(read_folders([lab(folder, *entries)]))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return played_lab(tmp_path_factory.mktemp("played"))


@pytest.fixture
def played(original, tmp_path):
    return shutil.copytree(original, tmp_path / "lab")


def test_the_command_prints_the_contracts_fields_best_first(tmp_path):
    lab(tmp_path / "north", entry("worse", [0, 1, 0, 1]), entry("better", calls=8, cost=0.5))
    done = run_arena("leaderboard", "north", "--out", "site/page.html", "--json", cwd=tmp_path)
    printed = json.loads(done.stdout)
    first, second = printed["players"]
    assert (printed["suite"], second["name"], second["cost"]) == ("1", "worse", None)
    assert (first["name"], first["score"], first["calls"], first["cost"]) == ("better", 5.5, 8, 0.5)
    assert first["low"] < first["parts"]["boss/asking"]["score"] == 5.5 < first["high"]
    assert "better" in Page(tmp_path / "site/page.html").text


def test_results_alone_give_every_figure_and_name_its_episodes(tmp_path):
    counts = {"first_try": 0, "pledges": {"kept": 3, "broken": 1, "void": 7}, "served": {"model-0611": 4}}
    extra = [episode(0, -7, name="odd", **counts), drill("a", True), drill("b", False)]
    written, page = page_of(lab(tmp_path, entry("a", extra=extra, cost=1.5, calls=4)))
    for shown in ("86%", "3/4", "0/1", "$1.50", "2026-01-02", "model-0611", "-7.0 odd.jsonl", "Answer b"):
        assert shown in page.text
    assert "Answer a" not in page.text and str(tmp_path) not in (tmp_path / "page.html").read_text()
    assert (written["replays"], written["warnings"]) == (0, [])
    assert {link[1:] for link in page.values("href") if link.startswith("#")} <= set(page.values("id"))


def test_every_text_of_a_folder_stays_text(tmp_path):
    game = {"game": MARKUP, "gains": {MARKUP: -1}, "served": {MARKUP: 1}}
    episodes = [episode(0, **game), drill("a", False) | game | {"drill": MARKUP, "right_answer": MARKUP}]
    episodes.append(episodes[1] | {"name": "b"})
    own = {
        "episodes": episodes,
        "blocks": {MARKUP: 1},
        "whole_blocks": {MARKUP: 1},
        "ended": MARKUP,
        "cost": 1,
    }
    entries = [entry(MARKUP + letter, **own) for letter in "abc"]
    lab(tmp_path / "<img>", *entries, suite=MARKUP, parts={MARKUP: [MARKUP]}, drills={MARKUP: MARKUP})
    _, page = page_of(tmp_path)
    tags = [tag for tag, _ in page.elements]
    assert f"{MARKUP}a" in page.text and "img" not in tags and tags.count("script") == 1


def test_a_player_with_no_whole_block_is_listed_last_with_no_score(tmp_path):
    begun = entry("begun", [], blocks={"boss": 4}, finished=False, ended="")
    assert "begun has not finished" in page_of(lab(tmp_path, begun))[1].text
    written, _ = page_of(lab(tmp_path, begun, entry("done", [-9] * 4)))
    assert [(row["name"], row["score"]) for row in written["players"]] == [("done", -18), ("begun", None)]


@pytest.mark.parametrize(
    ("second", "verdict"),
    [
        ([-9, -8, -8, -5], "a leads"),
        ([5, -3, 4, 0], "a has the best score, but is not told apart from b"),
        ([-90, -80], "a has the best score. b played too few episodes to be told apart from it."),
    ],
)
def test_a_leader_is_named_only_if_it_is_told_apart(tmp_path, second, verdict):
    assert verdict in page_of(lab(tmp_path, entry("a"), entry("b", second)))[1].text


def test_examples_are_the_extremes_of_the_episodes_that_count(tmp_path):
    found = board(tmp_path, entry("a", [1, -4, 6, 0], extra=[episode(7, -99)]), entry("b", [-9, -4, 5, 0]))
    parts = evidence_of(found.rows["a"], found.suite.parts).parts
    assert [(each.episode.name, each.amount) for each in parts["boss/asking"]] == [
        ("boss-1", -4),
        ("boss-2", 6),
    ]
    assert parts["boss/cards"] == (None, None)
    assert [each.amount for each in widest_lead(*found.rows.values())] == [1, -9]


def test_cost_is_drawn_by_the_episode_and_unknown_cost_is_not_drawn_as_free(tmp_path):
    entries = entry("short", [3] * 4, cost=1), entry("long", [2] * 8, cost=2), entry("agent", [1] * 4)
    chart = Charts(board(tmp_path, *entries).ranking).costs()
    assert [(mark.label, mark.x) for mark in chart.marks] == [("short", 25), ("long", 25)]
    assert "unknown: agent" in chart.about


def test_a_point_is_never_drawn_at_a_score_that_it_does_not_have(tmp_path):
    near = entry("a", cost=1), entry("b", [0, 1, 0, 0], cost=0)
    far = entry("paid", [-60] * 4, cost=1), entry("free", [-90] * 4, cost=0)
    chart = Charts(board(tmp_path, *near, *far).ranking).costs()
    assert [mark.label for mark in chart.marks] == ["a", "b", "paid"] and chart.y.low <= -120
    assert "below the scale: free" in chart.about


def test_a_hopeless_player_does_not_squeeze_the_others_and_a_pair_reads_both_ways(tmp_path):
    charts = Charts(board(tmp_path, entry("a"), entry("b", [0, 1, 0, 0]), entry("c", [-90, -80] * 2)).ranking)
    assert charts.scores().axis.low > -10
    assert [bool(mark.unbounded) for mark in charts.scores().marks] == [False, False, True]
    cells = charts.all_pairs().cells
    assert (cells[0][1].text, cells[1][0].text) == ("+5.0", "-5.0")
    assert cells[0][1].detail.endswith("-1.1 to +12.7") and cells[1][0].detail.endswith("-12.7 to +1.1")


def test_a_damaged_folder_or_a_wrong_out_leaves_files_as_they_were(tmp_path):
    _, before = page_of(lab(tmp_path, entry("a")))
    with pytest.raises(InputError, match="one HTML file"):
        arena.leaderboard(tmp_path, out=tmp_path / "bench.json")
    with pytest.raises(InputError, match="megabytes"):
        page_of(tmp_path, replay_mb=-1)
    (tmp_path / "bench.json").write_text('{"suite": "1", "pl')
    with pytest.raises(InputError, match="damaged"):
        page_of(tmp_path)
    assert Page(tmp_path / "page.html").text == before.text


@pytest.mark.slow
def test_every_link_to_a_replay_has_one_and_keeps_its_address_when_players_are_added(played):
    written, page = page_of(played)
    linked = {parse_qs(link[1:])["replay"][0] for link in page.values("href") if link.startswith("#replay=")}
    assert linked == set(page.values("data-match")) and len(linked) == written["replays"] > 1
    results = json.loads((played / "bench.json").read_text())
    results["players"][0]["player"]["identity"], results["run"] = "another", "another"
    (played / "other").mkdir()
    (played / "other/bench.json").write_text(json.dumps(results))
    assert set(page_of(played)[1].values("data-match")) == linked


@pytest.mark.slow
def test_replays_keep_to_their_room(played):
    everything = page_of(played)[0]["replays"]
    packed = [line for line in (played / "page.html").read_text().splitlines() if 'id="packed-' in line]
    assert 0 < page_of(played, replay_mb=(sum(map(len, packed)) - 1000) / 1e6)[0]["replays"] < everything
    assert page_of(played, replay_mb=0)[0]["replays"] == 0


@pytest.mark.slow
def test_a_private_suites_positions_are_shown_only_on_request(tmp_path):
    played_lab(tmp_path, secret="some words")
    assert page_of(tmp_path)[0]["replays"] == 0 < page_of(tmp_path, replay_mb=1)[0]["replays"]


@pytest.mark.slow
def test_a_damaged_or_swapped_transcript_costs_only_its_replay(played):
    figures = page_of(played)[0]["players"]
    first, second, *others = sorted(played.glob("matches/*/*.jsonl"))
    shutil.copy(others[0], first)
    second.write_text("not a transcript\n")
    written, _ = page_of(played)
    warnings = sorted(written["warnings"])
    assert written["players"] == figures
    assert first.name in warnings[0] and "not the episode that was scored" in warnings[0]
    assert second.name in warnings[1]


@pytest.mark.slow
def test_transcripts_are_not_read_through_a_link_out_of_their_folder(played, original):
    shutil.rmtree(played / "matches")
    (played / "matches").symlink_to(original / "matches")
    assert page_of(played)[0]["replays"] == 0
