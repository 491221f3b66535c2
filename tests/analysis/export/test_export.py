import csv
import json
import shutil
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import arena
from arena.analysis.export import writers
from arena.analysis.export.rows import schema, tables_of
from arena.analysis.export.write import export_chats, export_tables
from arena.analysis.loading import Matches
from arena.engine.errors import InputError
from arena.record.prompts import prompt_of
from arena.record.read import find_transcripts, read_transcript
from arena.record.transcript import Transcript
from tests.support.boss_table import ABANDON, PASS, STOP, TAKE_OVER, accept, offer, propose, travel
from tests.support.matches import play, run_arena
from tests.support.model_server import ModelServer
from tests.support.scripts import BossScript, FurnaceScript, seated


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for seed in range(3):
        players = ["random", "fair", "bluffer", "greedy"][: 3 + seed % 2]
        play("boss", players, seed, {"deals": 4, "max_turns": 40}, folder / f"boss-{seed}.jsonl")
        play("furnace", players, seed, {"trading": True}, folder / f"furnace-{seed}.jsonl")
    return folder


def picked(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def saying(folder, *speeches):
    game = BossScript().deal()
    for words in speeches:
        game.recorded.chat(1, words)
    return game.save(folder / "match.jsonl")


@pytest.mark.parametrize(("suffix", "read"), [("csv", pd.read_csv), ("parquet", pd.read_parquet)])
def test_payouts_add_up_to_the_final_scores_of_every_match(runs, tmp_path, suffix, read, monkeypatch):
    monkeypatch.setattr(writers, "_PARQUET_ROWS", 50)
    export_tables(Matches([runs]), tmp_path, suffix)
    paid = read(tmp_path / f"payouts.{suffix}").groupby(["match_id", "seat"])["amount"].sum()
    scores = {
        (transcript.header["match_id"], seat): score
        for transcript in map(read_transcript, find_transcripts([runs]))
        for seat, score in enumerate(transcript.result["scores"])
    }
    assert len(scores) == 20 and paid.to_dict() == scores
    assert read(tmp_path / f"seats.{suffix}").set_index(["match_id", "seat"])["score"].to_dict() == scores


def test_a_game_with_no_tables_of_its_own_pays_its_final_scores(runs):
    header, *records = read_transcript(runs / "boss-0.jsonl").records
    tables = tables_of(Transcript([{**header, "game": "chess"}, *records]))
    assert [row["amount"] for row in tables["payouts"]] == records[-1]["scores"]
    assert "deals" not in tables


def test_python_and_parquet_give_the_same_tables_and_the_dictionary_describes_them(runs, tmp_path):
    from pyarrow.parquet import read_table

    export_tables(Matches([runs]), tmp_path, "parquet")
    tables = arena.tables(runs)
    assert {file.stem: read_table(file).to_pylist() for file in tmp_path.iterdir()} == tables
    described = [pair for pair in picked(tables.pop("dictionary"), "table", "column") if pair[1]]
    assert described == [(name, column.name) for name in tables for column in schema()[name].columns]


def test_keys_join_the_tables(runs):
    tables = arena.tables(runs)
    moves = set(picked(tables["moves"], "match_id", "step", "seat"))
    assert len(moves) == len(tables["moves"])
    for name in ("offers", "acceptances", "attacks", "messages", "actions", "announcements", "trades"):
        assert tables[name] and set(picked(tables[name], "match_id", "step", "seat")) <= moves
    pots = {(row["match_id"], row["deal"]): row["pot"] for row in tables["deals"]}
    splits = Counter()
    for row in tables["proposals"]:
        splits[row["match_id"], row["deal"], row["proposal"]] += row["amount"]
    assert splits and all(total == pots[key[:2]] for key, total in splits.items())


def test_the_rows_of_a_scripted_deal():
    first_round = {1: travel("A", 0), 2: offer("C", 5, say="Five.", to=[0])}
    steps = first_round, STOP, propose("A", (2, "C", 4)), {2: accept(1)}, {}
    tables = tables_of(BossScript().deal(*steps, hands={0: ["stop"], 1: ["travel_A"]}).transcript)
    assert picked(tables["deals"], "opened_at", "step", "rounds", "outcome") == [(0, 5, 2, "done")]
    # The offer waited through the reaction, and still has the step at which it was given.
    assert picked(tables["offers"], "step", "player", "investors", "ask") == [(1, "2", "C", 5)]
    assert picked(tables["messages"], "step", "to", "say", "with_move") == [(1, "0", "Five.", "offer")]
    assert picked(tables["attacks"], "seat", "victim", "stopped_by") == [(1, 0, 0)]
    assert picked(tables["proposals"], "seat", "amount", "accepted", "paid") == [
        (0, 8, None, True),
        (2, 4, True, True),
    ]
    assert picked(tables["payouts"], "reason", "amount", "shapley") == [
        ("boss", 8, 8),
        ("left_out", 0, 2),
        ("partner", 4, 2),
        ("left_out", 0, 0),
    ]


def test_an_acceptance_stands_is_broken_or_is_dropped():
    bids = [propose("A", (seat, investor, 3)) for seat, investor in [(1, "B"), (1, "B"), (2, "C")]]
    game = BossScript().deal(
        {1: offer("B", 3)}, bids[0], {1: travel("A", 0)}, STOP, hands={0: ["stop"], 1: ["travel_A"]}
    )
    game.play({}).deal({}, bids[1], {1: accept(2), 2: offer("C", 3)}, bids[2], {})
    rows = tables_of(game.transcript)["acceptances"]
    assert picked(rows, "seat", "given_by", "outcome", "broken_by", "ended_at") == [
        (1, "offer", "broken", "play_travel", 3),
        (1, "accept", "dropped", None, 10),
        (2, "offer", "stood", None, 11),
    ]


def test_a_lapsed_answer_is_a_move_but_no_offer_or_message():
    game = BossScript().deal({1: TAKE_OVER, 2: offer("C", 5, say="Five.")}, {}, hands={1: ["boss"]})
    tables = tables_of(game.transcript)
    assert ("offer", "Five.", True) in picked(tables["moves"], "type", "say", "lapsed")
    assert tables["offers"] == tables["messages"] == []


def test_the_rows_of_a_scripted_round():
    words = [{0: {"type": "announce", "action": "buy", "buildings": [name]}} for name in ("shed", "mill")]
    tables = tables_of(
        FurnaceScript().round(*words, acts={0: {"type": "buy", "buildings": ["mill"]}}).transcript
    )
    assert picked(tables["announcements"], "buildings", "outcome", "building_outcomes") == [
        ("shed", "replaced", ""),
        ("mill", "kept", "kept"),
    ]
    assert picked(tables["actions"], "action", "items", "dollars", "score")[0] == ("buy", "mill", -3, 8)


def test_rows_name_whoever_held_the_seat_then():
    game = BossScript().deal({}, ABANDON)
    game.recorded.change_seat(1, seated("new"))
    moves = tables_of(game.deal({}).transcript)["moves"]
    assert [row["player"] for row in moves if row["seat"] == 1] == ["1", "new"]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\n=1", "\uff1d1"])
def test_a_cell_that_starts_like_a_formula_stays_text(tmp_path, text):
    export_tables(Matches([saying(tmp_path, text)]), tmp_path / "out", "csv")
    with (tmp_path / "out" / "messages.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["say"] for row in csv.DictReader(file)] == ["'" + text]
    assert arena.tables(tmp_path / "match.jsonl")["messages"][0]["say"] == text


def test_csv_keeps_any_script_and_its_numbers_stay_numbers(tmp_path):
    speeches = ["قبول نمی‌کنم", "成交。", 'a;=b,"c"\nd']
    export_tables(Matches([saying(tmp_path, *speeches)]), tmp_path / "out", "csv")
    file = tmp_path / "out" / "messages.csv"
    assert file.read_bytes().startswith(b"\xef\xbb\xbfmatch_id,")
    assert list(pd.read_csv(file)["say"]) == speeches
    assert writers.as_text_cell(-3) == -3


def test_damaged_unfinished_and_copied_transcripts_are_told_of(runs, tmp_path):
    folder = shutil.copytree(runs, tmp_path / "runs")
    shutil.copy(folder / "boss-0.jsonl", folder / "copy.jsonl")
    lines = (folder / "boss-1.jsonl").read_bytes().splitlines(keepends=True)
    (folder / "boss-1.jsonl").write_bytes(b"".join(lines[:60]))
    (folder / "boss-2.jsonl").write_bytes(
        b"".join([lines[0].replace(b'"match_id":"', b'"match_id":"x'), b"{\n"])
    )
    done = run_arena("export", folder, "--format", "CSV", "--out", tmp_path / "out", "--json")
    told = json.loads(done.stdout)
    assert (told["matches"], told["damaged"]) == (
        {"finished": 4, "unfinished": 1},
        [str(folder / "boss-2.jsonl")],
    )
    assert all(words in done.stderr for words in ("boss-1.jsonl", "boss-2.jsonl, line 2", "1 copy"))
    assert len(pd.read_csv(tmp_path / "out" / "matches.csv")) == 5
    with pytest.warns(UserWarning, match="boss-2.jsonl, line 2"):
        assert len(arena.tables(folder)["matches"]) == 5


def test_an_export_replaces_an_earlier_one_whole_and_never_other_files(runs, tmp_path):
    export_tables(Matches([runs]), tmp_path / "out", "csv")
    done = export_tables(Matches([runs / "furnace-0.jsonl"]), tmp_path / "out", "csv")
    assert {file.name for file in (tmp_path / "out").iterdir()} == set(done)
    assert "deals.csv" not in done
    (tmp_path / "moves.csv").write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match="is not part of an export"):
        export_tables(Matches([runs]), tmp_path, "csv")
    with pytest.raises(InputError, match="cannot write in"):
        export_tables(Matches([runs]), tmp_path / "moves.csv", "csv")


def test_an_export_has_nothing_on_the_disk_until_it_is_whole(runs, tmp_path):
    class Watched(Matches):
        def read(self, work):
            for each in super().read(work):
                yield each
                assert list(tmp_path.iterdir()) == []  # so a kill here leaves nothing

    assert export_tables(Watched([runs]), tmp_path, "csv")["moves.csv"] > 0


def test_chats_hold_the_prompts_that_were_sent_and_only_replies_that_were_legal(tmp_path):
    with ModelServer(mistakes=0.3) as server:
        transcript = play("furnace", [server.player(), "fair"], 1, {"rounds": 2}, tmp_path / "match.jsonl")
    export_chats(Matches([tmp_path]), tmp_path)
    chats = [json.loads(line) for line in (tmp_path / "chats.jsonl").read_text(encoding="utf-8").splitlines()]
    good = [call for call in transcript.of("call") if not call["problem"]]
    assert 0 < len(chats) == len(good) < len(transcript.of("call"))
    for chat, call in zip(chats, good, strict=True):
        *prompt, reply = chat["messages"]
        assert prompt == prompt_of(transcript, {"id": call["request"]})[:2]
        assert [said["role"] for said in chat["messages"]] == ["system", "user", "assistant"]
        [move] = [m for m in transcript.of("move") if (m["step"], m["seat"]) == (call["step"], call["seat"])]
        assert json.loads(reply["content"])["move"] == move["move"]
        assert call["attempt"] or reply["content"] == call["reply"]
    assert any(call["attempt"] for call in good)
    index = pd.read_csv(tmp_path / "chat_index.csv")
    assert list(zip(index["line"], index["request"], strict=True)) == [
        (n, c["request"]) for n, c in enumerate(good, 1)
    ]
    assert find_transcripts([tmp_path]) == [tmp_path / "match.jsonl"]
    assert len(tables_of(transcript)["calls"]) == len(transcript.of("call"))


def test_an_export_with_no_chat_leaves_no_file(tmp_path):
    with pytest.raises(InputError, match="there is no chat"):
        export_chats(Matches([BossScript().deal({1: PASS}).save(tmp_path / "m.jsonl")]), tmp_path / "out")
    assert list((tmp_path / "out").iterdir()) == []


def test_every_table_is_documented():
    page = (Path(__file__).parents[3] / "docs" / "export.md").read_text(encoding="utf-8")
    built_in = tables_of(BossScript().transcript) | tables_of(FurnaceScript().transcript)
    assert [name for name in built_in if f"| `{name}` |" not in page] == []
