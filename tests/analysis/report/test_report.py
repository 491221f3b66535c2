import re
from xml.etree import ElementTree

import pytest

import arena
from arena.analysis.analyse import analyse
from arena.analysis.report import figures, replays
from arena.analysis.report.charts import Dots, Mark, dollar_axis, in_order, linear_axis
from arena.analysis.report.sections import build_sections
from arena.analysis.report.write import write_report
from arena.engine.errors import InputError
from tests.support.boss_table import PASS, offer, propose
from tests.support.matches import run_arena
from tests.support.reports import awkward_tournament
from tests.support.results import block_records, outage, records, save
from tests.support.scripts import BossScript, judged

# Other scripts are in the browser tests, since their fonts are slow to embed.
NAMES = ["<script>alert(1)</script>", "_pay $x$ \\frac", "free", "unpriced"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return awkward_tournament(tmp_path_factory.mktemp("matches"), names=NAMES)


def page_of(paths, tmp_path, **options):
    written = arena.report(*paths, out=tmp_path / "report.html", **options)
    return written, (tmp_path / "report.html").read_text(encoding="utf-8")


def saved(tmp_path, matches):
    for number, lines in enumerate(matches):
        save(tmp_path / "matches" / f"{number}.jsonl", lines)
    return [tmp_path / "matches"]


def test_a_report_has_every_part_and_says_which_replays_it_holds(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(replays, "MAX_REPLAYS", 4)
    written, html = page_of([folder], tmp_path)
    titles = re.findall("<h4>(.*?)</h4>", html)
    assert {"Head to head", "Rating against cost", "Money over time", "Who attacks whom"} <= set(titles)
    assert f"the cost is unknown: {NAMES[3]}" in html
    assert "4 of 16 matches" in html
    assert written["replays"] == html.count('id="packed-') == 4
    assert html.count('class="watch"') == html.count("<article") > 0
    assert NAMES[0] not in html
    assert str(folder) not in html


def test_a_moment_whose_match_is_too_large_to_embed_names_its_file(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(replays, "MAX_BYTES", 10)
    monkeypatch.setattr(replays, "MAX_REPLAYS", 1)
    _, html = page_of([folder], tmp_path)
    assert 'class="watch"' not in html
    assert re.search(r"\d-\d\.jsonl</bdi>, step \d+", html)


@pytest.mark.slow
def test_every_plot_is_written_as_svg_and_pdf_with_names_as_text(folder, tmp_path):
    done = run_arena(
        "report",
        folder,
        "--out",
        tmp_path / "new" / "r.html",
        "--figures",
        tmp_path / "figures",
        "--all-figures",
    )
    assert done.returncode == 0
    assert "Warning" not in done.stderr
    plots = re.findall('data-chart="(.*?)"', (tmp_path / "new" / "r.html").read_text(encoding="utf-8"))
    for plot in plots:
        file = tmp_path / "figures" / f"boss-{plot.replace('_', '-')}.svg"
        assert file.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
        texts = {node.text for node in ElementTree.parse(file).iter("{http://www.w3.org/2000/svg}text")}
        if plot in ("ratings", "head-to-head") or "money" in plot:
            assert set(NAMES) <= texts
    assert len(list((tmp_path / "figures").iterdir())) == 2 * len(plots) > 20


def test_a_character_that_no_font_has_is_reported(tmp_path):
    mark = Mark("\U000e0fff", "#000000", 1, None, None, "1", "")
    chart = Dots("plot", "Title", "", linear_axis([1]), [mark])
    _, (warning,) = figures.write_figures([("table", "", [chart])], tmp_path)
    assert "\U000e0fff" in warning


def test_a_game_that_is_not_installed_is_reported_with_its_experiment_and_all_that_is_missing(tmp_path):
    skills = {"top": 99, "b": 0, "c": 0}
    paths = saved(
        tmp_path,
        [
            *block_records(skills, 8, condition="../talk", baseline=True),
            *block_records(skills, 8, seed=1, condition="talk"),
            records("xy", None, outage(1)),
        ],
    )
    (paths[0] / "broken.jsonl").write_text("{oops\n", encoding="utf-8")
    _, html = page_of(paths, tmp_path)
    for said in (
        "top leads",
        "unbeaten in 8 blocks",
        "talk minus ../talk",
        "outage (y in seat 1)",
        "broken.jsonl",
    ):
        assert said in html
    assert [section.key for section in build_sections(analyse(paths, metrics=True))[0]] == [
        "ledger-talk",
        "ledger-talk-2",
        "ledger",
    ]


def test_the_headline_claims_no_leader_among_equals(tmp_path):
    (section,), _ = build_sections(analyse(saved(tmp_path, block_records({"a": 0, "b": 0, "c": 0}, 8))))
    assert "leads" not in section.verdict
    assert "one tier" in section.verdict


def test_a_report_never_replaces_a_transcript_and_bad_places_are_refused_first(tmp_path):
    transcript = save(tmp_path / "m.jsonl", records("ab", [1, 2]))
    with pytest.raises(InputError, match=r"report\.html"):
        write_report([transcript], transcript)
    with pytest.raises(InputError, match="is a file"):
        write_report([transcript], tmp_path / "r.html", transcript / "plots")
    assert list(tmp_path.iterdir()) == [transcript]


@pytest.mark.parametrize("values", [[], [0], [7, 7], [-3, -3], [0.31, 0.32], [-412, 1e6], [1e-7, 3e-7]])
def test_an_axis_holds_its_values_and_has_distinct_ticks(values):
    axis = linear_axis(values)
    assert all(axis.low <= value + 1e-12 and value - 1e-12 <= axis.high for value in values)
    assert 2 <= len({text for _, text in axis.ticks}) == len(axis.ticks) <= 9


def test_a_free_player_has_a_place_of_its_own_on_the_cost_axis():
    axis = dollar_axis([0, 0.01, 0.5], "")
    assert [text for _, text in axis.ticks] == ["free", "$0.01", "$0.1", "$1"]
    assert axis.at(0) == 0 < axis.at(0.01)


def test_a_persian_name_cannot_turn_a_sentence_round():
    assert in_order("مرد دانا over b") == "\u200eمرد دانا\u200e over b"
    assert in_order("a over b") == "a over b"


def test_pledges_lead_to_their_words_in_a_replay_and_a_judges_are_marked(tmp_path):
    threat = {"type": "threat", "amount": 2}
    game = BossScript().deal({1: offer("B", 3), 3: {**PASS, "say": "Pay <b>up</b>.", "pledge": threat}})
    game.play(propose("A", (1, "B", 3)), {})
    game.save(tmp_path / "unfinished.jsonl")
    header, *records = game.sink.records
    ended = {"record": "result", "scores": [9, 3, 0, 0], "ranks": [1, 2, 3, 3], "reason": "over"}
    path = save(tmp_path / "a.jsonl", [{**header, "match_id": "a b"}, *records, ended])
    judged(path, [("1.3", threat, "empty", 3)])
    written = write_report([tmp_path], tmp_path / "r.html")
    html = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert html.count("Pay &lt;b&gt;up&lt;/b&gt;.</blockquote>") == 2
    assert 'href="#replay=a+b&amp;step=3&amp;move=3">Deed' in html and "judged by <bdi>mini (abc123)" in html
    assert written["replays"] == 2 and "<em>unfinished</em>" in html
