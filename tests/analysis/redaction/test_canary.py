"""A canary goes into every text field of every stored file, and none may come out of a redaction."""

import json
import re
import shutil
from pathlib import Path

import pytest

import arena
from arena.engine.setup import fingerprint
from arena.record.beside import transcript_hash

DISK = Path(__file__).parents[2] / "released" / "format_2" / "disk"
PLACES = ("finished", "judged", "forks", "tournament", "unfinished", "tables", "study")
NAME, RECRUITERS_ID, LINKS_ID = "Canary Quist", "lab-ann", "A2XK9WQ7"
TRACES = re.compile(f"canary|quist|{RECRUITERS_ID}|{LINKS_ID}|5f8bff8a03c55e6d00112233", re.IGNORECASE)
# Only the arena writes these: hashes, times, and the words of the format and of the rules.
FIXED = {
    *("record", "type", "kind", "id", "key", "identity", "version", "versions", "transcript", "started"),
    *("game", "options", "content", "content_hash", "tournament", "run", "study", "participant", "consent"),
    *("decision", "legal", "source", "wait", "mode", "ending", "role", "forced_speech", "pledge", "move"),
    *("event", "events", "outcome", "per", "about", "cites", "message", "spec", "best", "part", "parts"),
    *("label", "external_id", "table", "conditions"),
}


def planted(data, words, key=""):
    if isinstance(data, dict):
        fixed = FIXED - {"content" if "role" in data else "", "message" if "record" in data else ""}
        fixed |= {"reason" if data.get("record") in ("result", "stopped") else ""}
        fixed |= {"player" if data.get("record") == "request" else ""}
        fixed |= {"prompts" if "identity" in data else ""}
        data = {name: each if name in fixed else planted(each, words, name) for name, each in data.items()}
        if data.get("event", {}).get("type") == "speech":
            data["event"] = {**data["event"], "say": planted(data["event"]["say"], words)}
        return data
    if isinstance(data, list):
        return [planted(each, words, key) for each in data]
    if key in ("match_id", "name"):
        return f"{data}-{NAME}"
    return f"{data} {words}" if isinstance(data, str) and data else data


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    words = f"{NAME} {RECRUITERS_ID} {LINKS_ID} english 5F8BFF8A03C55E6D00112233"
    for place in PLACES:
        shutil.copytree(DISK / place, folder / f"{place} of {NAME}")
    for path in folder.rglob("*.jsonl"):
        lines = [planted(json.loads(line), words) for line in path.read_bytes().split(b"\n")[:-1]]
        path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
        for beside in path.parent.glob(f"{path.stem}.*.json"):
            data = planted(json.loads(beside.read_bytes()), words)
            data |= {"transcript": transcript_hash(arena.load(path))} if "transcript" in data else {}
            if "questions" in data:
                data["questions"] = {f"{name} {words}": each for name, each in data["questions"].items()}
            if "external_id" in data:
                data["link_ids"] = {"workerId": LINKS_ID, "lang": "english"}
            beside.write_text(json.dumps(data), encoding="utf-8")
    return folder


def traces(folder):
    files = [file for file in folder.rglob("*") if file.is_file()]
    texts = {file.name: f"{file.relative_to(folder)} {file.read_text(encoding='utf-8')}" for file in files}
    return {
        name: text[max(0, hit.start() - 80) : hit.end()]
        for name, text in texts.items()
        if (hit := TRACES.search(text))
    }


def test_no_copy_holds_it(stored, tmp_path):
    done = arena.redact(stored, out=tmp_path, names=NAME)
    assert (done["redacted"], done["problems"]) == (len(list(stored.rglob("*.jsonl"))), [])
    assert list(tmp_path.rglob("*.judgements.json")) and traces(tmp_path) == {}
    assert "[id] [id] english" in Path(done["files"][0]).read_text(encoding="utf-8")


@pytest.mark.parametrize("shape", ["csv", "chat"])
def test_no_export_holds_it(stored, tmp_path, shape):
    plain = arena.export(stored, out=tmp_path / "plain", format=shape, forks=True)
    arena.export(stored, out=tmp_path / "shared", format=shape, forks=True, names=NAME)
    filled = {Path(file).name for file, rows in plain["files"].items() if rows} - {"dictionary.csv"}
    assert set(traces(tmp_path / "plain")) == filled and not plain["damaged"]
    assert shape == "chat" or {"answers.csv", "judged_answers.csv", "grades.csv"} <= filled
    assert traces(tmp_path / "shared") == {}


@pytest.mark.parametrize(("name", "slug"), [(NAME, "canary-quist"), ("Zoë Quist", "zo-quist")])
def test_a_person_on_the_first_bench_leaves_no_trace_in_an_id(tmp_path, name, slug):
    source = next((DISK / "bench" / "matches").glob("greedy-*/furnace*.jsonl"))
    folder = f"{slug}-{fingerprint(name)[:6]}"
    text = source.read_text(encoding="utf-8").replace(source.parent.name, folder)
    text = text.replace('"name":"greedy","spec":"greedy"', f'"name":"{name}","spec":"human"')
    (path := tmp_path / "bench" / folder / source.name).parent.mkdir(parents=True)
    path.write_text(text, encoding="utf-8")
    assert folder in arena.load(path).header["match_id"]
    [copy] = arena.redact(tmp_path / "bench", out=tmp_path / "shared" / "copies")["files"]
    arena.export(tmp_path / "bench", out=tmp_path / "shared" / "tables", redact=True, forks=True)
    assert traces(tmp_path / "shared") == {}
    assert f"-person-1-{source.stem}" in arena.load(copy).header["match_id"]
