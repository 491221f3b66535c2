"""Finding bench folders, and checking that they can share a table. They may be anyone's."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.benching.results import RESULTS_FILE, Entry, Results, read_results
from arena.engine.errors import InputError
from arena.engine.validation import brief
from arena.engine.words import listed
from arena.program import PROGRAM


class Folder(NamedTuple):
    path: Path
    label: str  # for the page, which is published: only as much of the path as tells it from the others
    results: Results

    @property
    def file(self) -> Path:
        return self.path / RESULTS_FILE


def read_folders(paths: Iterable[Path]) -> list[Folder]:
    """At least one, all of one suite."""
    found = {folder.resolve(): folder for path in paths for folder in _folders_at(path)}
    folders = []
    for resolved, path in sorted(found.items()):
        if not is_file_in(path, path / RESULTS_FILE):
            raise InputError(f"{path / RESULTS_FILE} is not a file of that folder; put a copy in its place")
        folders.append(folder := Folder(path, _label(resolved, list(found)), read_results(path)))
        if flaw := next(_flaws(folder.results), None):
            raise InputError(f"{folder.file} is damaged: {flaw}; restore it from a copy")
        _refuse_another_suite(folders[0], folder)
    return folders


def is_file_in(folder: Path, path: Path) -> bool:
    """A link that leads out of the folder could put a file of ours on a published page."""
    try:
        return path.is_file() and path.resolve().is_relative_to(folder.resolve())
    except OSError:  # such as a name that is too long
        return False


def _folders_at(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path} does not exist; check the path")
    if not path.is_dir():
        if path.name != RESULTS_FILE:
            raise InputError(f"{path} is not a bench's folder; give the folder that holds {RESULTS_FILE}")
        return [path.parent]
    if folders := [file.parent for file in path.rglob(RESULTS_FILE)]:
        return folders
    raise InputError(
        f"there is no {RESULTS_FILE} in {path}; give the --out of `{PROGRAM} bench`, "
        f"or use `{PROGRAM} report` for a tournament"
    )


def _label(path: Path, everyone: Sequence[Path]) -> str:
    others = [other.parts for other in everyone if other != path]
    kept = next(n for n in range(1, len(path.parts) + 1) if all(o[-n:] != path.parts[-n:] for o in others))
    return Path(*path.parts[-kept:]).as_posix()


def _flaws(results: Results) -> Iterator[str]:
    """What no bench writes, and would make a figure wrong."""
    for name, times in Counter(entry.player["name"] for entry in results.players).items():
        if times > 1:
            yield f"two players are named {brief(name)}"
    for entry in results.players:
        for flaw in _flaws_of(entry, results):
            yield f"{brief(entry.player['name'])} {flaw}"


def _flaws_of(entry: Entry, results: Results) -> Iterator[str]:
    if entry.blocks.keys() != results.parts.keys() or entry.whole_blocks.keys() - results.parts.keys():
        yield "was not benched on the suite's games"
    if len({each.name for each in entry.episodes}) < len(entry.episodes):
        yield "has an episode twice"
    for game, whole in entry.whole_blocks.items():
        scored = {each.block for each in entry.episodes if each.game == game and not each.drill}
        if sum(block < whole for block in scored) < whole:
            yield f"lacks episodes of {brief(game)} that its score rests on"
    if entry.finished and any(entry.whole_blocks.get(game, 0) < most for game, most in entry.blocks.items()):
        yield "is marked as finished, but is not"
    for each in entry.episodes:
        if each.game not in results.parts or each.gains.keys() - results.parts[each.game]:
            yield f"has a game or part in {each.name} that the suite lacks"
        if each.drill and each.drill not in results.drills:
            yield f"has a drill in {each.name} that the suite lacks"
        if each.first_try + each.defaults > each.decisions:
            yield f"has more answers than decisions in {each.name}"


def _refuse_another_suite(first: Folder, other: Folder) -> None:
    ours, theirs = first.results, other.results
    mend = "their scores cannot be compared, so make a page for each"
    if ours.suite != theirs.suite:
        raise InputError(
            f"{first.path} holds suite {brief(ours.suite)} and {other.path} holds suite "
            f"{brief(theirs.suite)}; {mend}"
        )
    a, b = _fixed(ours), _fixed(theirs)
    if differing := sorted(key for key in a.keys() | b.keys() if a.get(key) != b.get(key)):
        raise InputError(
            f"{first.path} and {other.path} both name suite {brief(ours.suite)}, but differ in "
            f"{listed(differing[:6])}; {mend}"
        )


def _fixed(results: Results) -> dict[str, object]:
    """All that a suite fixes, by a name that an error can give."""
    fixed: dict[str, object] = {"parts": results.parts, "drills": set(results.drills)}
    for game, pins in results.pins.items():
        named = pins if isinstance(pins, dict) else {"pins": pins}
        fixed |= {f"{game} {name}": pin for name, pin in named.items()}
    return fixed
