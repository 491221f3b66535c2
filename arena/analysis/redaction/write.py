"""Writing a redacted copy of some transcripts, one at a time."""

import os
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypedDict

from pydantic_core import to_json

from arena.analysis.redaction.records import RecordRedactor
from arena.analysis.redaction.redactor import Redactor
from arena.engine.errors import InputError
from arena.record.benches import CACHE_FILE, beside_benches, find_benches
from arena.record.calls import CALLS_FOLDER
from arena.record.judgements import find_judgements, judgements_path, write_judgements
from arena.record.ledger import LEDGER_FILE
from arena.record.plan import MATCHES_FOLDER, PLAN_FILE, Plan, find_plans, read_plan
from arena.record.read import find_transcripts, read_transcript
from arena.record.write import encode
from arena.support.files import replacing

_FIXED_NAMES = (PLAN_FILE, CACHE_FILE)


class Redacted(TypedDict):
    """What `arena redact --json` prints."""

    redacted: int  # how many transcripts and benches
    people: int
    files: list[str]  # the copies
    problems: list[str]  # why some were not copied
    other_files: list[str]  # what else is in the folder, and so not redacted


def redact(
    paths: Sequence[Path],
    out: Path,
    also: Iterable[str] = (),
    benched: Iterable[Any] = (),
    copy_bench: Callable[[Path, Path, Redactor], object] = lambda *_: None,
) -> Redacted:
    """The copies keep their places below the folder that holds all of `paths`. `also` gives more names.

    `benched` are the players of the benches among them, and `copy_bench` redacts one such folder.
    """
    _check_place(paths, out)
    files = find_transcripts(beside_benches(paths))
    benches = [each / CACHE_FILE for each in find_benches(paths)]
    plans = {folder / PLAN_FILE: read_plan(folder) for folder in find_plans(paths)}
    redactor = Redactor.for_files(files, also, chain(benched, *map(_players, plans.values())))
    records, copies, problems = RecordRedactor(redactor), [], []
    places = _places([*files, *plans, *benches], paths, out, redactor)
    written = set(places.values())
    for file in files:
        try:
            transcript = read_transcript(file)
            redacted = records.transcript(transcript)
        except InputError as error:
            problems.append(str(error) if str(file) in str(error) else f"{file}: {error}")
            written.remove(places[file])
            continue
        _write(places[file], encode(redacted.records))
        copies.append(str(places[file]))
        if judgements := find_judgements(transcript).judgements:
            write_judgements(places[file], records.judgements(judgements, redacted))
            written.add(judgements_path(places[file]))
    for file, plan in plans.items():
        _write(places[file], to_json(records.plan(plan), indent=1) + b"\n")
    for file in benches:
        copy_bench(file.parent, places[file].parent, redactor)
        copies.append(str(places[file]))
        kept = (CALLS_FOLDER + "/*", "suite/*", LEDGER_FILE)
        written.update(*map(places[file].parent.glob, kept))
    others = sorted(str(each) for each in out.rglob("*") if each.is_file() and each not in written)
    return Redacted(
        redacted=len(copies), people=len(redactor.people), files=copies, problems=problems, other_files=others
    )


def _check_place(paths: Sequence[Path], out: Path) -> None:
    """Originals are never overwritten, and copies never lie among them."""
    target = out.resolve()
    for path in (path.resolve() for path in paths):
        if path.is_relative_to(target) or target.is_relative_to(path):
            raise InputError(f"{out} and {path} overlap; choose a folder of its own for the copies")
    if target.exists() and not target.is_dir():
        raise InputError(f"{out} is a file, not a folder; choose another place")


def _players(plan: Plan) -> Iterable[Any]:
    for game in plan.games.values():
        for terms in game.conditions.values():
            yield from terms.players.values()


def _places(files: Sequence[Path], paths: Sequence[Path], out: Path, redactor: Redactor) -> dict[Path, Path]:
    """Choose where each copy goes. Paths are redacted too, as a file can be named for a person."""
    whole = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100  (a link keeps its own place)
    root = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in whole]))
    places: dict[Path, Path] = {}
    taken = set()
    for file in files:
        *folders, _ = Path(os.path.abspath(file)).relative_to(root).parts  # noqa: PTH100
        folder = out.joinpath(
            *(each if each == MATCHES_FOLDER else redactor.clean_id(each) for each in folders)
        )
        name = file.name if file.name in _FIXED_NAMES else redactor.clean_id(file.stem) + file.suffix
        place = folder / name
        while place in taken:
            place = place.with_stem(place.stem + "_")
        if _holds_an_original(place):
            raise InputError(f"{place} exists and is no redacted copy; choose another folder")
        taken.add(place)
        places[file] = place
    return places


def _holds_an_original(place: Path) -> bool:
    if place.name in _FIXED_NAMES or not place.exists():
        return False
    with place.open("rb") as file:
        return b'"redacted":true' not in file.readline()


def _write(place: Path, data: bytes) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    with replacing(place) as file:
        file.write(data)
