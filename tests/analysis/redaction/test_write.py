import json

import pytest

import arena
from arena.engine.answer import MAX_SPEECH
from arena.engine.errors import InputError
from arena.record.prompts import all_prompts
from tests.support.boss_table import offer, propose
from tests.support.matches import play, run_arena
from tests.support.model_server import ModelServer
from tests.support.scripts import BossScript, judged, seated

WORDS = "Zoë, tell MILLER and Al: see http://gpu7.lab.example/x or /home/zmiller/notes. Boss knows."
SECRETS = ("zoë", "zo\\u00eb", "miller", "gpu7", "127.0.0.1", "priya", '"al"', " al:")


@pytest.fixture(scope="module")
def tournament(tmp_path_factory):
    """A tournament of a model and bots, in which two seats are then made people's."""
    folder = tmp_path_factory.mktemp("tournament")
    with ModelServer(speech=WORDS, mistakes=0.2) as server:
        model = {"spec": "openai/m", "base_url": server.base_url(), "price": {"input": 1, "output": 4}}
        players = {"model": {**model, "persona": "Beat Zoë."}, "Zoë Miller": "fair", "Al": "greedy"}
        keys = {"games": ["furnace"], "seats": 3, "blocks": 1, "seed": 1, "players": players}
        arena.run_tournament(keys, folder / "zoë night")
        table = [server.player(name="other"), "Zoë Miller=fair", "Al=greedy"]
        play("furnace", table, path=folder / "at a table.jsonl", names_shown=True)
    for file in folder.rglob("*.json*"):
        text = file.read_text(encoding="utf-8")
        for bot in ("fair", "greedy"):
            text = text.replace(f'"spec":"{bot}"', '"spec":"human"').replace(
                f'"spec": "{bot}"', '"spec": "human"'
            )
        file.write_text(text, encoding="utf-8")
    return folder


def assert_anonymous(folder):
    for file in (each for each in folder.rglob("*") if each.is_file()):
        text = f"{file.relative_to(folder)} {file.read_text(encoding='utf-8')}"
        if file.suffix == ".jsonl":
            text += " ".join(m["content"] for _, sent in all_prompts(arena.load(file).records) for m in sent)
        assert [secret for secret in SECRETS if secret in text.lower()] == [], file


@pytest.mark.slow
def test_a_redacted_tournament_and_its_plan_verify_with_the_same_standings_and_no_name(tournament, tmp_path):
    assert any(
        "Zoë Miller" in sent[0]["content"] + sent[1]["content"] for _, sent in first_prompts(tournament)
    )
    done = json.loads(run_arena("redact", tournament, "--out", tmp_path, "--json").stdout)
    assert (done["redacted"], done["people"], done["problems"], done["other_files"]) == (4, 2, [], [])
    assert_anonymous(tmp_path)
    for file in done["files"]:
        arena.verify(file)
    before, after = (arena.score(folder)["games"]["furnace"] for folder in (tournament, tmp_path))
    aliases = {"Zoë Miller": "person-1", "Al": "person-2"}
    assert {aliases.get(name := row.pop("name"), name): row for row in before} == {
        row.pop("name"): row for row in after
    }
    assert arena.score(tournament, tmp_path)["left_out"]["copies"] == 4
    assert run_arena("report", tmp_path, "--out", tmp_path / "r.html").returncode == 0


def first_prompts(folder):
    return all_prompts(arena.load(min(folder.rglob("*.jsonl"))).records)


class Talker:
    """A person, who says the same with every move."""

    def __init__(self, name, words):
        self.name, self.words = name, words

    def act(self, observation):
        view = observation.view
        return arena.Answer(arena.find_game("boss").default_move(view), say=self.words, note=self.words)


def played_by(path, names, words):
    arena.play("boss", [Talker(name, words) for name in names], seed=1, options={"max_turns": 3}, out=path)
    path.write_bytes(path.read_bytes().replace(b'"spec":"remote"', b'"spec":"human"'))
    return path


def test_speech_at_its_limit_and_names_that_are_words_of_the_game_still_verify(tmp_path):
    path = played_by(tmp_path / "in" / "a.jsonl", ["Al", "Roll", "Turn", "al"], "Al " * MAX_SPEECH)
    (copy,) = arena.redact(path, out=tmp_path / "out")["files"]
    arena.verify(copy)
    assert [each["name"] for each in arena.load(copy).players] == [f"person-{n}" for n in (1, 2, 3, 4)]
    assert "Al " not in arena.load(copy).of("move")[0]["say"]


def test_more_names_can_be_given_and_a_damaged_file_is_not_copied(tmp_path):
    played_by(tmp_path / "in" / "priya.jsonl", "WXYZ", "Hello, Priya.")
    (tmp_path / "in" / "bad.jsonl").write_text("Priya\n", encoding="utf-8")
    done = arena.redact(tmp_path / "in", out=tmp_path / "out", names=["Priya"])
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["person-5.jsonl"]
    assert "bad.jsonl" in done["problems"][0]
    assert_anonymous(tmp_path / "out")


def test_a_judges_findings_are_carried_over_without_the_names(tmp_path):
    game = BossScript(players=[seated("Priya", "human", "human"), *map(seated, "123")])
    game.deal({1: offer("B", 3, say="I will spare Priya.")}, propose("A", (1, "B", 3)), {})
    judged(game.save(tmp_path / "in" / "a.jsonl"), [("1.1", {"type": "spare", "seat": 0}, "kept", 3)])
    arena.redact(tmp_path / "in", out=tmp_path / "out")
    assert [row["say"] for row in arena.tables(tmp_path / "out")["pledges"]] == ["I will spare person-1."]
    assert_anonymous(tmp_path / "out")


def test_no_original_is_ever_overwritten(tmp_path):
    one, other = (played_by(tmp_path / lab / "a.jsonl", "WXYZ", "") for lab in ("one", "other"))
    for out, why in ((one.parent, "overlap"), (tmp_path, "overlap"), (other.parent, "no redacted copy")):
        with pytest.raises(InputError, match=why):
            arena.redact(one, out=out)
