"""From consent to the completion code, within the study's limits."""

import asyncio
import json
import shutil
from collections import Counter
from pathlib import Path
from random import Random

import pytest

import arena
from arena.engine.errors import InputError
from arena.record.read import read_transcript
from arena.record.replay import replay
from arena.record.spend import dollars, spend
from arena.web.study.assignment import assign
from tests.support.model_server import ModelServer
from tests.support.studies import TABLES, Visitor, open_study, study_file
from tests.support.tables import bearing, default_move, open_hall
from tests.support.virtual_time import in_virtual_time


def with_model(folder, models, budget, rounds, **settings):
    given = "".join(f", {key} = {value}" for key, value in settings.items())
    player = (
        f'spec = "openai/m", base_url = "{models.base_url()}", price = {{ input = 1, output = 4 }}{given}'
    )
    keys = f'opponents = ["mini"]\nparticipants = 99\nbudget = {budget}\nplayers.mini = {{ {player} }}'
    return study_file(folder, keys, TABLES.replace("\nrounds = 1", f"\nrounds = {rounds}"))


async def play_to_any_end(seat):
    return await seat.play(until=lambda seen: seen["table"]["paused"] == "closed")


async def test_a_visitor_goes_from_consent_to_a_code_and_is_exported(tmp_path):
    keys = 'opponents = ["fair"]\nparticipants = 2\nhints = true\ncompletion_url = "https://x.test/?c={code}"'
    async with open_study(study_file(tmp_path, keys)) as hall:
        visitor = await Visitor.of(hall, "R-17")
        assert (await visitor.page())["text"] == [["p", "You ", ["strong", "agree"], "."]]
        assert not list(hall.tables.folder.glob("furnace*"))
        seat = await visitor.seat()
        assert (await visitor.send("/survey", answers={"fun": 1})).status_code == 409
        await seat.asked()
        hint = await seat.read("/api/seat/hint")
        ending = await seat.play()
        assert ending["table"]["names"] == ["Seat 0", "Seat 1"] and ending["table"]["again"] is None
        assert (await seat.get("/api/seat/replay")).status_code == 403
        back = await Visitor.of(hall, token=seat.token)
        assert ending["table"]["next_url"].endswith(back.token) and (await back.page())["stage"] == "survey"
        for bad in ({}, {"fun": 8}, {"fun": True}, {"fun": 1, "why": 3}, {"fun": 1, "other": 1}):
            assert (await back.send("/survey", answers=bad)).status_code == 422
        done = await back.page("/survey", answers={"fun": 6, "why": " The dice "})
        assert done["completion_url"] == f"https://x.test/?c={done['code']}"
        assert await visitor.page("/survey", answers={"fun": 1}) == done
    (path,) = (tmp_path / "run").glob("*.jsonl")
    assert replay(transcript := read_transcript(path)) and "R-17" not in path.read_text(encoding="utf-8")
    assert [record["move"] for record in transcript.of("hint")] == [hint["move"]]
    tables = arena.tables(path)
    (row,) = tables["participants"]
    assert (row["external_id"], row["code"], row["game"], row["hints"]) == (
        "R-17",
        done["code"],
        "finished",
        1,
    )
    assert [(each["number"], each["answer"]) for each in tables["answers"]] == [(6, None), (None, "The dice")]
    shared = str(arena.tables(path, redact=True))
    assert "R-17" not in shared and done["code"] not in shared and "'people'" in shared


@in_virtual_time
async def test_thinking_time_leaves_out_the_welcome_and_is_unknown_across_a_restart(tmp_path):
    path = study_file(tmp_path)
    async with open_study(path) as hall:
        seat = await (await Visitor.of(hall, "a")).seat()
        await seat.read(ready=False)
        await asyncio.sleep(60)
        view = (await seat.read())["view"]
        await asyncio.sleep(7)
        await seat.move(default_move(view))
        view = (await seat.asked())["view"]
    async with open_study(path) as hall:
        await (await (await Visitor.of(hall, "a")).seat()).move(default_move(view))
    (file,) = (tmp_path / "run").glob("*.jsonl")
    own = [move for move in read_transcript(file).of("move") if move["seat"] == view["seat"]]
    assert [move.get("seconds") for move in own] == [7, None]


async def test_a_second_visit_returns_to_the_same_game_even_when_the_study_is_full(tmp_path):
    path = study_file(tmp_path, 'opponents = ["fair"]\nparticipants = 2')
    people = [{"external_id": "Ab"}, {"browser": "b" * 20}]
    async with open_study(path) as hall:
        first = [(await (await Visitor.of(hall, **who)).seat()).token for who in people]
    async with open_study(path) as hall:
        people[0] = {"link": {"ID": " aB"}, "browser": "b" * 20}
        assert [(await (await Visitor.of(hall, **who)).page())["token"] for who in people] == first
        late = await Visitor.of(hall, "c")
        assert (await late.page())["stage"] == "full" and (await late.send("/consent")).status_code == 409
        assert len((await hall.read("/api/tables"))["tables"]) == 2


async def test_a_visitor_needs_the_key_and_a_real_id_and_is_no_host(tmp_path):
    async with open_study(
        study_file(tmp_path, 'opponents = ["fair"]\nparticipants = 2\nrequire_id = true')
    ) as hall:
        for who in ({"external_id": "{{%PROLIFIC_PID%}}"}, {"browser": "b" * 20}, {"token": "guess"}):
            assert (await (await Visitor.of(hall, **who)).send("/consent")).status_code == 422
        assert (await Visitor(hall.http, "guess", "a").send("/consent")).status_code == 401
        visitor = await Visitor.of(hall, "a")
        assert (await visitor.get("/api/study")).status_code == 401
        assert (await visitor.post("/api/study", {"admitting": False})).status_code == 401
        await hall.post("/api/study", {"admitting": False})
        assert (await visitor.page())["stage"] == "paused"


@pytest.mark.parametrize("left", ["nothing", "the opening"])
async def test_a_table_that_a_crash_left_unmade_is_made_at_the_next_visit(tmp_path, left):
    path = study_file(tmp_path)
    async with open_study(path) as hall:
        await (await Visitor.of(hall, "a")).seat()
    next((tmp_path / "run").glob("*.table.json")).unlink()
    file = next((tmp_path / "run").glob("*.jsonl"))
    file.unlink() if left == "nothing" else file.write_bytes(file.read_bytes().splitlines(True)[0])
    async with open_study(path) as hall:
        assert (await (await (await Visitor.of(hall, "a")).seat()).play())["result"]


def test_conditions_and_seats_never_differ_by_more_than_one():
    rng, seats, given = Random(1), {"a": [0, 1, 2, 3], "b": [0, 1, 2, 3], "c": [1, 2]}, []
    for _ in range(50):
        given.append(assign(seats, given, rng))
        cells, conditions = Counter(given), Counter(name for name, _ in given)
        for counts in (
            [conditions[name] for name in seats],
            *([cells[n, s] for s in seats[n]] for n in seats),
        ):
            assert max(counts) - min(counts) <= 1


async def test_participants_are_rated_as_one_group(tmp_path):
    async with open_study(study_file(tmp_path, tables="[options]\nrounds = 1")) as hall:
        for name in "abc":
            visitor = await Visitor.of(hall, name)
            await (await visitor.seat()).play()
            assert (await visitor.page())["code"]
    rows = arena.score(tmp_path / "run")["games"]["furnace"]
    assert sorted((row["name"], row["matches"]) for row in rows) == [("fair", 3), ("people", 3)]


@pytest.mark.slow
async def test_the_cap_holds_for_all_tables_together_and_across_a_restart(tmp_path):
    with ModelServer() as models:
        path = with_model(tmp_path, models, 0.016, rounds=4, max_tokens=200)
        async with open_study(path) as hall:
            visitors = [await Visitor.of(hall, name) for name in "abcd"]
            seats = [await visitor.seat() for visitor in visitors]
            await seats[0].asked()
        async with open_study(path) as hall:
            for each in (*visitors, *seats):
                each.http = hall.http
            await asyncio.gather(*map(play_to_any_end, seats))
            pages = [await visitor.page() for visitor in visitors]
            assert {page["stage"] for page in pages} == {"survey"} and any(
                page["cut_short"] for page in pages
            )
        async with open_study(path) as hall:
            assert (await (await Visitor.of(hall, "e")).page())["stage"] == "full"
            counted = (await hall.read("/api/study"))["spent"]
        async with open_study(with_model(tmp_path, models, 5, rounds=4, max_tokens=200)) as hall:
            assert (await (await Visitor.of(hall, "e")).page())["stage"] == "consent"
    total = sum(spend(read_transcript(file).records).charged for file in (tmp_path / "run").glob("*.jsonl"))
    assert 0.005 < total <= 0.016 and counted == dollars(total)
    assert "budget" in {row["game"] for row in arena.tables(tmp_path / "run")["participants"]}


@pytest.mark.parametrize(
    ("fault", "rounds", "told", "closed_for", "game"),
    [
        ({"down": True}, 1, "503", "outage", "outage"),
        ({"mistakes": 1.0}, 9, "mini made only default moves", "fallback", "fallback"),
        ({"mistakes": 1.0}, 1, "mostly default moves", None, "fallback"),
    ],
)
async def test_a_failing_model_spoils_the_game_and_stops_admissions_until_the_host_acts(
    tmp_path, fault, rounds, told, closed_for, game
):
    with ModelServer(**fault) as models:
        path = with_model(tmp_path, models, 5, rounds, patience=0, retries=0)
        async with open_study(path) as hall:
            first, second = await Visitor.of(hall, "a"), await Visitor.of(hall, "b")
            seat = await first.seat()
            await play_to_any_end(seat)
            assert (await first.page("/survey", answers={"fun": 1}))["code"].startswith("CUT-")
            assert (await second.page())["stage"] == "paused"
            assert told in (await hall.read("/api/study"))["failure"]
            await hall.post("/api/study", {"admitting": True})
            assert (await second.page())["stage"] == "consent"
        async with open_study(path) as hall:
            seat.http = hall.http
            assert (await seat.read())["table"]["closed_for"] == closed_for
    (row,) = arena.tables(tmp_path / "run")["participants"]
    assert (row["game"], row["outcome"], row["complete"]) == (game, "cut_short", False)


async def test_a_folder_keeps_to_one_server_and_one_design(tmp_path, caplog):
    path = study_file(tmp_path)
    async with open_study(path) as hall:
        await (await Visitor.of(hall, "a")).seat()
        with pytest.raises(InputError, match="another server"):
            await open_study(path).__aenter__()
    with pytest.raises(InputError, match="another --out"):
        await open_study(study_file(tmp_path, tables=TABLES.replace("= 1", "= 2"))).__aenter__()
    async with open_hall(tmp_path / "run") as hall:
        assert not (await hall.read("/api/tables"))["tables"] and "--study" in caplog.text


CODES = 'completion_code = "DONE"\ncut_short_code = "SHORT"\nabandoned_code = "GONE"'


@pytest.mark.parametrize("clock", ["", "clock_seconds = 30"])
@in_virtual_time
async def test_a_place_that_is_left_lapses_and_its_replacement_gets_the_same_luck(tmp_path, clock):
    keys = f'opponents = ["fair"]\nparticipants = 1\nseed = 5\nseats = [0]\n{CODES}\n{clock}'
    async with open_study(study_file(tmp_path, keys, "[options]\nrounds = 1")) as hall:
        leaver, other = await Visitor.of(hall, "a"), await Visitor.of(hall, "b")
        await (await leaver.seat()).read()
        await asyncio.sleep(40)
        assert (page := await other.page())["stage"] == "full" and page["may_reopen"]
        await asyncio.sleep(20 * 60)
        await (await other.seat()).play()
        assert [(await each.page())["code"] for each in (leaver, other)] == ["GONE", "DONE"]
        await asyncio.sleep(10**6)
        assert not (page := await (await Visitor.of(hall, "c")).page())["may_reopen"]
    rows = sorted(arena.tables(tmp_path / "run")["participants"], key=lambda row: row["participant"])
    assert [(row["outcome"], row["complete"]) for row in rows] == [("abandoned", False), ("finished", True)]
    assert len({read_transcript(file).header["seed"] for file in (tmp_path / "run").glob("*.jsonl")}) == 1


@in_virtual_time
async def test_one_who_keeps_moving_keeps_their_place(tmp_path):
    async with open_study(study_file(tmp_path)) as hall:
        visitor = await Visitor.of(hall, "a")
        seat = await visitor.seat()
        while not (seen := await seat.asked())["result"]:
            await asyncio.sleep(19 * 60)
            assert (await visitor.page())["stage"] == "game"
            await seat.move(default_move(seen["view"]))
        await asyncio.sleep(10**6)
        assert (await visitor.page("/survey", answers={"fun": 1}))["outcome"] == "finished"


async def test_a_table_that_the_host_closes_frees_its_place_and_never_earns_the_success_code(tmp_path):
    keys = f'opponents = ["fair"]\nparticipants = 2\n{CODES}\ncompletion_url = "https://x.test/?cc=DONE"'
    async with open_study(study_file(tmp_path, keys)) as hall:
        absent, playing, late = [await Visitor.of(hall, name) for name in "abc"]
        await absent.seat()
        seat = await playing.seat()
        await seat.move(default_move((await seat.asked())["view"]))
        assert (await late.page())["stage"] == "full"
        for table_id in hall.tables.stored:
            await hall.http.delete(f"/api/tables/{table_id}", headers=bearing(hall.token))
        assert (await late.page())["stage"] == "consent"
        pages = [await absent.page(), await playing.page("/survey", answers={"fun": 1})]
        assert [(page["code"], page["completion_url"]) for page in pages] == [("GONE", None), ("SHORT", None)]


async def test_nobody_is_recorded_as_agreeing_to_or_answering_a_text_that_they_did_not_see(tmp_path):
    path = study_file(tmp_path)
    async with open_study(path) as hall:
        reader, player = await Visitor.of(hall, "a"), await Visitor.of(hall, "b")
        await (await player.seat()).play()
        consent, survey = await reader.page(), await player.page()
    path.write_text(path.read_text("utf-8").replace("agree", "pay").replace("it fun", "it dull"), "utf-8")
    async with open_study(path) as hall:
        reader.http = player.http = hall.http
        for stale in (consent["version"], None):
            assert (await reader.send("/consent", version=stale)).status_code == 409
        assert (
            await player.send("/survey", answers={"fun": 7}, version=survey["version"])
        ).status_code == 409
        assert (await reader.page("/consent", version=(await reader.page())["version"]))["stage"] == "game"


async def test_the_links_other_ids_are_kept_as_private_data_and_its_id_outranks_an_old_token(tmp_path):
    async with open_study(study_file(tmp_path)) as hall:
        ids = {"STUDY_ID": "study-5f", "SESSION_ID": "session-9c"}
        seat = await (await Visitor.of(hall, link={"id": "a", **ids})).seat()
        assert (await (await Visitor.of(hall, link={"id": "b"}, token=seat.token)).page())[
            "stage"
        ] == "consent"
    assert json.loads(arena.tables(tmp_path / "run")["participants"][0]["link_ids"]) == ids
    assert "session-9c" not in str(arena.tables(tmp_path / "run", redact=True))
    assert "session-9c" not in next((tmp_path / "run").glob("*.jsonl")).read_text("utf-8")


RELEASED = Path(__file__).parents[2] / "released" / "format_2" / "disk" / "study"


async def test_a_study_of_the_last_release_goes_on(tmp_path):
    shutil.copytree(RELEASED, tmp_path / "study")
    async with open_study(tmp_path / "study" / "study.toml") as hall:
        done, surveyed, playing = [await Visitor.of(hall, f"lab-{name}") for name in ("ann", "bo", "cy")]
        assert (await done.page())["code"] == "7AWPPFKT"
        await (await playing.seat()).play()
        for visitor in (surveyed, playing):
            assert (await visitor.page("/survey", answers={"fun": 2}))["outcome"] == "finished"
        assert await (await Visitor.of(hall, "newcomer")).seat()
    rows = arena.tables(tmp_path / "study" / "run")["participants"]
    assert Counter(row["complete"] for row in rows) == {True: 3, False: 1}


@pytest.mark.parametrize("name", ["study.toml", "run/study.json", "run/*29eb2.participant.json"])
async def test_a_file_that_is_too_large_is_refused_by_name(tmp_path, name):
    (file,) = shutil.copytree(RELEASED, tmp_path / "study").glob(name)
    file.write_bytes(file.read_bytes() + b" " * 10**6)
    with pytest.raises(InputError, match=f"{file.name} is larger than the limit of 1,000,000 bytes"):
        await open_study(tmp_path / "study" / "study.toml").__aenter__()
