import json
import shlex

import pytest

from arena.cli.arguments import new_seats
from arena.engine.errors import InputError
from arena.record.read import parse_transcript, read_transcript
from arena.record.write import encode
from tests.support.matches import play, run_arena
from tests.support.model_server import ModelServer

BOTS = ["-p", "fair", "-p", "greedy", "-p", "random"]


def test_play_tells_the_story_and_leaves_a_transcript_that_verifies(tmp_path):
    done = run_arena("play", "boss", *BOTS, "--seed", 4, "--set", "deals=2", cwd=tmp_path)
    assert done.returncode == 0
    assert all(words in done.stdout for words in ("opens deal 1", "is done", "Rank", "Transcript: runs"))
    assert run_arena("verify", "runs", cwd=tmp_path).stdout == "1 of 1 transcript verified.\n"


@pytest.mark.parametrize("game", ["boss", "furnace"])
def test_the_same_seed_and_bots_give_the_same_match_under_another_hash_seed(tmp_path, game):
    def records(hash_seed):
        out = tmp_path / f"{hash_seed}.jsonl"
        done = run_arena(
            "play", game, *BOTS, "--seed", 4, "--out", out, "--json", env={"PYTHONHASHSEED": hash_seed}
        )
        printed, transcript = json.loads(done.stdout), read_transcript(out)
        assert (printed["scores"], printed["transcript"]) == (transcript.result["scores"], str(out))
        return transcript.records[1:]

    assert records("1") == records("2")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["play", "bos", *BOTS], "did you mean 'boss'"),
        (["play", "boss", "-p", "fare", *BOTS], "did you mean 'fair'"),
        (["play", "boss", "-p", "fair"], "needs 3 to 6 players, not 1"),
        (["play", "boss", *BOTS, "--set", "deal=2"], "did you mean 'deals'"),
        (["play", "boss", *BOTS, "--set", "deals=many"], "deals: should be a valid integer"),
        (["play", "boss", *BOTS, "--set", "deals"], "OPTION=VALUE"),
        (["play", "boss", *BOTS, "--set", "content=damaged"], "damaged is not valid TOML"),
        (["play", "boss", *BOTS, "--seed", "-1"], "a seed is a whole number"),
        (["play", "boss", *BOTS, "--with", "0.persona=Kind"], "fair does not use persona"),
        (["play", "boss", *BOTS, "--with", "nobody.persona=Kind"], "names no player"),
        (["play", "boss", *BOTS, "--with", "price.input=1"], "price as a whole table"),
        (["play", "boss", *BOTS, "--out", "damaged"], "never overwritten"),
        (["play", "boss", *BOTS, "-p", "anthropic/some-model"], "ANTHROPIC_API_KEY"),
        (["play", "boss", *BOTS, "-p", "remote"], "arena serve"),
        (["show", "damaged"], "line 1"),
        (["resume", "damaged"], "line 1"),
        (["verify", "missing"], "does not exist"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2_and_changes_nothing(tmp_path, arguments, complaint):
    (tmp_path / "damaged").write_text("spaces = [", encoding="utf-8")
    done = run_arena(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert complaint in done.stderr
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("damaged", b"spaces = [")]


def test_resume_drops_a_torn_line_and_finishes_the_same_match(tmp_path):
    whole, path = encode(play("boss", ["fair"] * 3, options={"deals": 2}).records), tmp_path / "match.jsonl"
    path.write_bytes(whole[: len(whole) * 2 // 3])
    for _ in range(2):
        assert run_arena("resume", path).returncode == 0
        assert read_transcript(path).records == parse_transcript(whole).records


def test_verify_exits_1_and_names_the_line(tmp_path):
    records = play("furnace", ["fair"] * 2).records
    records[-1]["scores"][0] += 1
    (tmp_path / "match.jsonl").write_bytes(encode(records))
    done = run_arena("verify", tmp_path)
    assert done.returncode == 1 and f"line {len(records)}: scores" in done.stdout


def test_verify_tells_each_file_apart_when_it_reads_them_on_several_cores(tmp_path):
    records = play("furnace", ["fair"] * 2).records
    for number in range(60):
        (tmp_path / f"{number:02}.jsonl").write_bytes(encode(records))
    records[-1]["scores"][0] += 1
    (tmp_path / "41.jsonl").write_bytes(encode(records))
    (tmp_path / "07.jsonl").write_bytes(encode(records[:5]))
    found = json.loads(run_arena("verify", tmp_path, "--json").stdout)
    assert (found["verified"], found["unfinished"]) == (59, [str(tmp_path / "07.jsonl")])
    assert ["41.jsonl" in each for each in found["problems"]] == [True]


def test_version_and_completion_are_offered():
    assert run_arena("--version").stdout.startswith("arena 0.")
    assert "--install-completion" in run_arena("--help").stdout


def test_out_may_name_a_folder_new_or_old(tmp_path):
    for out in ("games/", "games"):
        run_arena("play", "furnace", *BOTS, "--set", "rounds=1", "--out", out, cwd=tmp_path)
    assert len(list((tmp_path / "games").glob("furnace-*.jsonl"))) == 2


def test_the_command_that_goes_on_keeps_a_new_address_and_its_table_fits_a_narrow_screen(tmp_path):
    table = ["furnace", "-p", "openai/m", "-p", "fair", "--set", "rounds=1", "--with", "patience=0"]
    with ModelServer(down=True) as old, ModelServer(down=True) as new:
        run_arena("play", *table, "--with", f"base_url={old.base_url()}", "--out", "a b.jsonl", cwd=tmp_path)
        moved = ["--trust", "--with", f"base_url={new.base_url()}"]
        stopped = run_arena("resume", "a b.jsonl", *moved, cwd=tmp_path)
        new.set(down=False)
        command = shlex.split(stopped.stderr.partition("To go on: arena")[2])
        done = run_arena(*command, cwd=tmp_path, env={"COLUMNS": "60"})
    assert done.returncode == 0
    assert "unknown" in done.stdout and "…" not in done.stdout.partition("Rank")[2]


def test_an_outage_in_a_window_does_not_tell_a_person_who_was_asked(tmp_path):
    whole = play("boss", ["fair"] * 3, seed=1, options={"deals": 3})
    asked = next(move for move in whole.of("move") if move["decision"] == "reaction")
    (tmp_path / "match.jsonl").write_bytes(encode(whole.before(asked["step"]).records))
    answering = {move["seat"] for move in whole.of("move") if move["step"] == asked["step"]}
    person = min({0, 1, 2} - answering)
    seats = ["--seat", f"{asked['seat']}=openai/m", "--seat", f"{person}=human", "--with", "patience=0"]
    with ModelServer(down=True) as server:
        done = run_arena("resume", "match.jsonl", *seats, cwd=tmp_path, env=server.env())
    assert done.returncode == 1 and "(outage)" in done.stderr
    assert "openai/m" not in done.stderr.partition("To go on")[0]


@pytest.mark.parametrize("seats", [["9" * 5000 + "=fair"], ["1=fair", "01=greedy"]])
def test_a_new_seat_that_is_no_number_or_is_named_twice_is_refused(seats):
    with pytest.raises(InputError, match="--seat"):
        new_seats(seats)
