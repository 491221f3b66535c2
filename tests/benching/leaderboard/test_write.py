import shutil
from html.parser import HTMLParser

import pytest

import arena
from arena.benching.folder import read_folder
from arena.benching.leaderboard.board import read_board
from arena.benching.leaderboard.exhibits import Exhibits, anchor
from arena.version import VERSION
from tests.support.bench import rows, run_bench, shrink
from tests.support.model_server import ModelServer

HOSTILE = "<script>alert(1)</script> 50% & _"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements, self._words = [], []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(" ".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.cdata_elem is None:
            self._words.append(data)

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.elements if attribute in attributes]


@pytest.fixture(scope="module")
def labs(tmp_path_factory):
    """Two labs that each benched `greedy`, and each a model of its own under one name."""
    root = tmp_path_factory.mktemp("labs")
    with pytest.MonkeyPatch.context() as patch, ModelServer(mistakes=0.2, speech=HOSTILE) as server:
        shrink(patch)
        run_bench([server.player(model="a", name="agent", temperature=0.5), "greedy"], root / "north")
        run_bench([server.player(model="b", name="Agent"), "greedy", f"{HOSTILE}=fair"], root / "south")
    return root


@pytest.fixture(scope="module")
def written(labs):
    with pytest.MonkeyPatch.context() as patch:
        shrink(patch)
        return arena.leaderboard(labs, out=labs / "page.html", replay_mb=0.7), Page(labs / "page.html")


def test_namesakes_each_get_a_row_and_a_bot_that_two_labs_benched_gets_one(written):
    found, _ = written
    assert rows(found).keys() == {"agent (north)", "Agent (south)", "greedy", HOSTILE}
    assert len(found["gaps"]) == 6 and "Several runs are named" in found["notes"][0]


def test_a_new_player_changes_nobody_elses_figures(small, labs, written, tmp_path):
    alone = rows(arena.leaderboard(labs / "north" / "bench.json", out=tmp_path / "page.html", replay_mb=0))
    assert {**alone["agent"], "name": "agent (north)"} == rows(written[0])["agent (north)"]


def test_a_copy_of_a_folder_adds_no_row_with_or_without_its_replies(small, labs, tmp_path):
    shutil.copytree(labs / "north", tmp_path / "copy")
    (tmp_path / "bare").mkdir()
    shutil.copy(labs / "north" / "bench.json", tmp_path / "bare")
    found = arena.leaderboard(labs / "north", tmp_path, out=tmp_path / "page.html", replay_mb=0)
    assert [row["checked"] for row in found["players"]] == [True, True]


def test_every_link_leads_to_something_on_the_page(written):
    _, page = written
    ids = page.values("id")
    targets = {*ids, *(f"replay={each}" for each in page.values("data-match"))}
    links = {each[1:].partition("&")[0] for each in page.values("href") if each.startswith("#")}
    assert len(ids) == len(set(ids)) and len(links) > 30 and links <= targets


def test_names_and_replies_stay_text_on_the_page_and_in_latex(written):
    found, page = written
    assert f"Said {HOSTILE}" in page.text
    assert sum(tag == "script" and "type" not in attributes for tag, attributes in page.elements) <= 2
    assert r"50\% \& \_" in found["latex"] and f"{rows(found)['greedy']['score']:+.1f}" in found["latex"]


def test_a_player_is_shown_where_its_marks_are_worst_and_a_pair_where_they_differ_most(small, labs):
    board, sheets = read_board([labs / "north"]), read_folder(labs / "north").players
    lists = Exhibits(board, 200_000).lists
    ours, theirs = sheets["agent"].marks(), sheets["greedy"].marks()
    legal = [ours[each.id] for each in sheets["agent"].paper.positions if sheets["agent"].given(each).answer]
    worst = lists[f"{anchor('agent')}-worst"]
    assert [ours[each.position.id] for each in worst] == sorted(legal)[:10]
    assert all(
        each.sides[0].loss > each.sides[1].loss == 0 and each.sides[0].quotes["Reply"] for each in worst
    )
    widest = lists[anchor(*board.sheets)][0].position.id
    assert abs(ours[widest] - theirs[widest]) == max(abs(ours[key] - theirs[key]) for key in ours)


def test_the_page_keeps_within_its_room_and_with_none_shows_no_reply(small, labs, written, tmp_path):
    arena.leaderboard(labs, out=tmp_path / "bare.html", replay_mb=0)
    assert "Reply {" in written[1].text and "Reply {" not in Page(tmp_path / "bare.html").text
    arena.leaderboard(labs, out=tmp_path / "small.html", replay_mb=0.1)
    assert (
        50_000 < (tmp_path / "small.html").stat().st_size - (tmp_path / "bare.html").stat().st_size < 130_000
    )


def test_the_methods_name_all_that_a_score_rests_on(small, labs, written):
    found, page = written
    sitting, row = read_folder(labs / "north").players["agent"].sittings[-1], rows(found)["agent (north)"]
    facts = [VERSION, "suite 2", sitting.prompts, *row["served"], "temperature 0.5", "36 positions", "Holm"]
    facts += [str(pin) for pins in sitting.pins.values() for pin in pins.values()]
    assert [each for each in facts if each not in found["methods"]] == []
    assert found["methods"] in page.text and "127.0.0.1" not in page.text


@pytest.mark.parametrize(
    ("keywords", "words"),
    [({"out": "page.txt"}, "one HTML file"), ({"replay_mb": -1}, "megabytes"), ({}, "no bench")],
)
def test_bad_input_is_named(tmp_path, keywords, words):
    with pytest.raises(arena.InputError, match=words):
        arena.leaderboard(tmp_path, **{"out": tmp_path / "page.html", **keywords})
