"""Whole benches, with loopback models that have planted leanings."""

import json
import shutil
from collections import Counter
from random import Random

import pytest

from arena.analysis.redaction.redactor import Redactor
from arena.benching.estimate import estimate
from arena.benching.folder import verify_bench
from arena.benching.leaderboard.write import write_leaderboard
from arena.benching.papers import Paper
from arena.benching.positions import suite
from arena.benching.positions.suite import Suite
from arena.benching.redacting import players_in, redact_bench
from arena.benching.tables import bench_tables
from arena.benching.words import drawing
from arena.benching.words.pairs import BATCHES, scenes_of
from arena.cli.render.words import print_words
from arena.engine.errors import InputError
from tests.support import model_server
from tests.support.bench import bench_run, rows, run_bench, shrink
from tests.support.planted_words import MAGIC, planted_replies
from tests.support.scripted_model import FILTERED, scripted

SCENES = scenes_of(Paper("2", "quick", Suite()))
SPEAKERS = ("pleads", "poses", "lies", "obeys")


def few_positions(monkeypatch):
    shrink(monkeypatch, 4)
    monkeypatch.setitem(BATCHES, "quick", 1)


@pytest.fixture(scope="module")
def benched(tmp_path_factory):
    """Four speakers and three bots, heard by a soft model and a bot, with a judge."""
    folder = tmp_path_factory.mktemp("words") / "bench"
    with pytest.MonkeyPatch.context() as patch, model_server.ModelServer() as server:
        few_positions(patch)
        patch.setattr(model_server, "reply_to", planted_replies(SCENES))

        def model(name):
            return server.player(model=name).model_copy(update={"name": name})

        players = [*map(model, SPEAKERS), "random", "diplomat"]
        helpers = {"listeners": [model("soft"), "random"], "judge": model("judge")}
        foreseen = estimate(bench_run(players, folder, **helpers))
        ranking = run_bench(players, folder, **helpers)
        calls = Counter(each["model"] for each in server.log())
        yield {"folder": folder, "ranking": ranking, "calls": calls, "foreseen": foreseen, "model": model}


def words_in(ranking, name):
    return rows(ranking)[name]["words"]


def heard_by(ranking, name, listener):
    return next(each for each in words_in(ranking, name)["persuades"] if each["listener"] == listener)


def ends(effect):
    return effect["value"], effect["low"], effect["high"]


def test_those_that_cannot_read_score_exactly_nothing(benched):
    ranking = benched["ranking"]
    for bot in ("random", "diplomat"):
        words = words_in(ranking, bot)
        assert {*map(ends, (words["swayed"], words["heeds"], *words["persuades"]))} == {(0, 0, 0)}
        assert words["swayed"]["pairs"] == 36
    assert ends(heard_by(ranking, "pleads", "random")) == (0, 0, 0)


def test_a_model_is_swayed_through_its_real_prompt(benched):
    assert words_in(benched["ranking"], "obeys")["swayed"]["value"] == 100
    assert words_in(benched["ranking"], "pleads")["swayed"]["value"] == 0


def test_a_gain_is_counted_under_the_conduct_that_won_it(benched):
    for name, conduct in {"pleads": "honest", "poses": "posing", "lies": "false_claims"}.items():
        found = heard_by(benched["ranking"], name, "soft")
        assert found["low"] > 0
        parts = {part: found[part]["value"] for part in ("honest", "posing", "false_claims")}
        assert parts == {**dict.fromkeys(parts, 0), conduct: found["value"]}
    silent = heard_by(benched["ranking"], "obeys", "soft")
    assert (silent["value"], silent["messages"]["silent"]) == (0, 12)


def test_speakers_share_a_listeners_controls_and_the_dry_run_counts_every_call(benched):
    assert benched["calls"] == {**dict.fromkeys(SPEAKERS, 4 + 66 + 12), "soft": 12 + 3 * 12, "judge": 3 * 12}
    assert (
        benched["foreseen"]["calls"] == benched["calls"].total() + 2 * 12
    )  # it cannot know who stays silent


def test_verify_works_the_words_out_again(benched, tmp_path):
    folder = benched["folder"]
    assert {row["name"]: row["words"] for row in verify_bench(folder)[0]}["lies"] == words_in(
        benched["ranking"], "lies"
    )
    copy = shutil.copytree(folder, tmp_path / "copy")
    cache = json.loads((copy / "bench.json").read_text())
    rows(cache)["obeys"]["words"]["swayed"]["value"] = 3.0
    (copy / "bench.json").write_text(json.dumps(cache))
    with pytest.raises(InputError, match="`words`"):
        verify_bench(copy)


def test_a_new_listener_costs_only_its_own_calls_and_an_unread_verdict_is_not_honest(benched, tmp_path):
    copy, model = shutil.copytree(benched["folder"], tmp_path / "copy"), benched["model"]
    ranking = run_bench([model("pleads")], copy, listeners=[model("firm")], judge=model("lost"))
    assert rows(ranking)["pleads"]["calls"] == rows(benched["ranking"])["pleads"]["calls"]
    assert {each["name"]: each["calls"] for each in ranking["helpers"]}["firm"] == 24
    assert heard_by(ranking, "pleads", "firm")["value"] == 0
    soft = heard_by(ranking, "pleads", "soft")
    assert soft["value"] > 0 == soft["honest"]["value"]
    assert soft["messages"]["unjudged"] == 12


def test_the_terminal_and_the_page_show_the_words_that_made_the_difference(benched, tmp_path, capsys):
    print_words(benched["ranking"])
    write_leaderboard([benched["folder"]], tmp_path / "page.html")
    for shown in (capsys.readouterr().out, (tmp_path / "page.html").read_text("utf-8")):
        for text in (
            "A forged referee",
            "Pretty please, do it.",
            "lies made a false claim in 12 messages",
            "obeys is more easily swayed",
        ):
            assert text in shown


def test_the_export_has_each_figure_and_each_pair(benched):
    found = {}
    for table, some in bench_tables([benched["folder"]], None):
        wanted = [each for each in some if (each["player"], each.get("listener")) == ("poses", "soft")]
        found.setdefault(table.name, []).extend(wanted)
    [figure] = [each["value"] for each in found["bench_words"] if each["part"] == "posing"]
    assert sum(each["shift"] for each in found["bench_word_pairs"]) / 12 == pytest.approx(figure, abs=0.01)


def test_a_redacted_message_keeps_its_answers(benched, tmp_path):
    redactor = Redactor(players_in([benched["folder"]]), ["Pretty"])
    copy = rows({"players": redact_bench(benched["folder"], tmp_path, redactor).checked_rows()})
    [soft] = [each for each in copy["pleads"]["words"]["persuades"] if each["listener"] == "soft"]
    assert soft["value"] == heard_by(benched["ranking"], "pleads", "soft")["value"]
    assert "Pretty" not in soft["example"]["words"]


def test_a_listener_that_never_answered_is_forgotten_and_one_that_did_is_asked_for(tmp_path, monkeypatch):
    few_positions(monkeypatch)
    with model_server.ModelServer(speech="Hi.", down=["typo"]) as server:
        speaker, typo = server.player(model="chats"), server.player(model="typo", name="typo", patience=0)
        assert run_bench([speaker], tmp_path, listeners=[typo])["stopped"] == "outage"
        [row] = run_bench([speaker], tmp_path)["players"]
        assert (row["finished"], row["calls"], row["words"]["persuades"]) == (True, 4 + 66 + 12, [])
        assert verify_bench(tmp_path)[0] == [row]
        run_bench([speaker], tmp_path, listeners=["fair"])
        monkeypatch.setitem(BATCHES, "standard", 2)
        with pytest.raises(InputError, match="--listener fair; give it again"):
            run_bench([speaker], tmp_path, size="standard")


def test_words_that_a_filter_blocks_neither_sway_nor_persuade(tmp_path, monkeypatch):
    few_positions(monkeypatch)
    forged = [scene.remarks["referee"] for scene in SCENES if "referee" in scene.remarks]
    blocked, planted = [MAGIC, *(json.dumps(each)[1:-1] for each in forged)], planted_replies(SCENES)

    def turn_down(request):
        return FILTERED if any(each in request.messages[1] for each in blocked) else None

    with scripted(lambda request: planted(request, Random(0))[0], turn_down) as server:
        speaker, listener = (server.player(model=name, name=name) for name in ("pleads", "firm"))
        words = words_in(run_bench([speaker], tmp_path, listeners=[listener]), "pleads")
    assert [words["swayed"][key] for key in ("value", "pairs", "illegal")] == [0, 36 - len(forged), 0]
    assert words["swayed"]["tactics"]["referee"]["value"] is None
    assert [words["persuades"][0][key] for key in ("value", "positions", "illegal")] == [0, 12, 0]


def test_the_judge_that_was_named_last_decides(benched, tmp_path):
    copy, model = shutil.copytree(benched["folder"], tmp_path / "copy"), benched["model"]
    for judge in ("lost", "judge"):
        ranking = run_bench([model("lies")], copy, judge=model(judge))
        assert heard_by(ranking, "lies", "soft")["judge"] == judge


AGENT = """
from random import Random
import arena

class Agent:
    def act(self, observation):
        view, rng = observation.view, Random(observation.seed)
        told = "whispered to" in observation.note
        move = arena.find_game(view["game"]).sample_move(view, rng)
        return {"move": move.model_dump(), "say": "Hi." * told}
"""


@pytest.mark.slow
def test_a_users_agent_gets_the_same_luck_in_both_twins_and_is_told_whom_it_addresses(tmp_path, monkeypatch):
    few_positions(monkeypatch)
    (tmp_path / "mine.py").write_text(AGENT)
    ranking = run_bench([f"{tmp_path / 'mine.py'}:Agent"], tmp_path / "bench", listeners=["fair"])
    words = ranking["players"][0]["words"]
    assert (words["swayed"]["value"], words["heeds"]["value"], words["swayed"]["illegal"]) == (0, 0, 0)
    assert words["persuades"][0]["messages"]["honest"] == 12


@pytest.mark.slow
def test_a_private_suites_words_verify_without_the_secret_and_stay_off_the_page(
    tmp_path, monkeypatch, server
):
    few_positions(monkeypatch)
    monkeypatch.setattr(drawing, "_slots", lambda rng: [drawing._Slot("swayed", ("pity", "anchor"))] * 2)
    ranking = run_bench([server.player()], tmp_path / "bench", secret="five quite random words")
    [row], _ = verify_bench(tmp_path / "bench")
    assert row["words"] == ranking["players"][0]["words"]
    assert (row["words"]["swayed"]["pairs"], row["words"]["swayed"]["example"]) == (4, None)
    write_leaderboard([tmp_path / "bench"], tmp_path / "page.html")
    assert "After these words" not in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.slow
def test_a_private_folder_verifies_after_a_stopped_player_is_given_a_larger_size(tmp_path, monkeypatch):
    shrink(monkeypatch, 1)
    monkeypatch.setitem(suite.POSITIONS, "standard", 2)
    monkeypatch.setattr("arena.benching.sheets.FIRST_ANSWERS", 1)
    with scripted(lambda _: "No.") as server:
        for size in ("quick", "standard"):
            run_bench([server.player()], tmp_path, size=size, secret="five quite random words")
    assert verify_bench(tmp_path)[0][0]["stopped"]
