"""People play through the server's routes, beside a model whose prompts then hold their names and words."""

import asyncio
import base64
import json
import re
import unicodedata
import zlib

import pytest

import arena
from arena.engine.answer import MAX_SPEECH
from arena.record.prompts import all_prompts
from arena.web.host_config import HostConfig
from tests.support.matches import run_arena
from tests.support.model_server import ModelServer
from tests.support.studies import Visitor, open_study, study_file
from tests.support.tables import any_move, open_hall

pytestmark = pytest.mark.slow

ZOE, SEAN, LI, SAM, PRIYA = "Zoë Miller", "Seán O'Rourke", "李明", "Samira", "Priya Raman"
PEOPLE = (ZOE, SEAN, LI, SAM, PRIYA)
TRACES = re.compile(r"zoe|miller|sean|rourke|李明|samira|priya|raman|r-1748|127\.0\.0\.1")
PACKED = re.compile(r'id="packed-\d+">([^<]*)')
MODEL_SAYS = f"ZOË, don't trust O\N{RIGHT SINGLE QUOTATION MARK}Rourke. {LI}和Samira agree."
LINES = (
    {"say": "Zoe Miller's offer is poor, Sean.", "note": "Watch Samira,\nMiller too."},
    {"say": f'Between us: "{SEAN}" lies.', "to": [2]},
    {"say": f"@samira_22 and #TeamMiller, ask {LI}."},
    {"say": "." * (MAX_SPEECH - 3) + "Zoë"},  # its alias is longer
)


async def play_and_talk(seat, lines=LINES, moves=None):
    await seat.asked()
    assert (await seat.post("/api/seat/say", {"say": lines[0]["say"]})).status_code == 200
    made = 0
    while made != moves and not (seen := await seat.asked())["result"]:
        await seat.move(any_move(seen["view"]), **lines[made % len(lines)])
        made += 1


async def give_name(seat, name, key):
    assert (await seat.post("/api/seat/name", {"name": name, "key": key})).status_code == 200


async def games_night(folder, models):
    """The host names some, two others both type one name, and one leaves their seat to the model."""
    async with open_hall(folder, HostConfig({"mini": models.player(name="mini")})) as hall:
        quick = {"names_shown": True, "pace_seconds": 0}
        for typed, key in ((SEAN, "one"), (SAM, "two"), (SAM, "three")):
            players = [f"{ZOE}=human", "human", "mini"]
            _, seats = await hall.create("furnace", players, options={"rounds": 1}, seed=1, **quick)
            await give_name(seats[1], typed, key)
            await asyncio.gather(play_and_talk(seats[0]), play_and_talk(seats[1]))
        players = [f"{LI}=human", f"{SEAN}=human", "mini"]
        table, seats = await hall.create("boss", players, options={"max_turns": 4}, seed=1, **quick)
        staying = asyncio.create_task(play_and_talk(seats[0]))
        await play_and_talk(seats[1], moves=2)
        assert (await hall.post(f"/api/tables/{table.id}/seats/1", {"player": "mini"})).status_code == 200
        await staying


async def study(folder, models):
    """A study asks for no name, but this participant tells the model theirs."""
    model = f'spec = "openai/m", base_url = "{models.base_url()}", price = {{ input = 1, output = 4 }}'
    keys = f'opponents = ["mini"]\nparticipants = 2\nbudget = 5\nplayers.mini = {{ {model} }}'
    async with open_study(study_file(folder, keys, "[options]\nrounds = 1")) as hall:
        visitor = await Visitor.of(hall, "R-1748")
        await play_and_talk(await visitor.seat(), [{"say": f"Hello, I am {PRIYA}."}])


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    with ModelServer(speech=MODEL_SAYS, mistakes=0.2) as models:
        asyncio.run(games_night(folder / "Zoë's night", models))
        asyncio.run(study(folder, models))
    return folder


@pytest.fixture(scope="module")
def shared(played, tmp_path_factory):
    out = tmp_path_factory.mktemp("shared")
    done = json.loads(run_arena("redact", played, "--out", out, "--name", PRIYA, "--json").stdout)
    assert (done["redacted"], done["people"], done["problems"], done["other_files"]) == (5, 5, [], [])
    return out


def traces_in(text):
    """Whatever the case, the accents, and the escapes of JSON within JSON."""
    text = re.sub(r"\\+u([0-9a-fA-F]{4})", lambda found: chr(int(found[1], 16)), text)
    plain = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return set(TRACES.findall(plain.casefold()))


def prompts_in(folder):
    matches = map(arena.load, folder.rglob("*.jsonl"))
    return [each["content"] for match in matches for _, sent in all_prompts(match.records) for each in sent]


def test_the_prompts_held_every_name_and_now_hold_none(played, shared):
    before, after = prompts_in(played), prompts_in(shared)
    assert all(any(name in prompt for prompt in before) for name in PEOPLE)
    assert len(after) == len(before)
    assert traces_in("\n".join(after)) == set()


def test_no_file_or_file_name_holds_a_name_an_id_or_an_address(shared):
    for file in (each for each in shared.rglob("*") if each.is_file()):
        assert traces_in(f"{file.relative_to(shared)} {file.read_text(encoding='utf-8')}") == set(), file


def test_the_copies_verify(shared):
    done = run_arena("verify", shared)
    assert done.returncode == 0, done.stdout + done.stderr


def standings_of(folder, aliases):
    """Players with equal ratings are listed by name, so their order can change. Namesakes get new marks."""

    def renamed(name):
        return " → ".join(aliases.get(each, each) for each in name.partition(" (")[0].split(" → "))

    return {
        table["title"]: sorted(json.dumps(row | {"name": renamed(row["name"])}) for row in table["rows"])
        for table in arena.score(folder)["tables"]
    }


def test_the_standings_are_the_same(played, shared):
    aliases = {LI: "person-1", SEAN: "person-2", ZOE: "person-3", SAM: "person-4"}
    before = standings_of(played, aliases)
    assert sorted(map(len, before.values())) == [2, 3, 5]  # the two who typed one name are two players
    assert standings_of(shared, {}) == before


def test_the_report_and_its_replays_hold_no_name(shared, tmp_path):
    assert run_arena("report", shared, "--out", tmp_path / "r.html").returncode == 0
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    packed = PACKED.findall(page)
    replays = [zlib.decompress(base64.b64decode(each)).decode() for each in packed]
    assert len(replays) == 5
    assert all(json.loads(each)["frames"] for each in replays)
    assert traces_in("\n".join([PACKED.sub("", page), *replays])) == set()
