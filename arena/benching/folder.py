"""Reading a bench's folder, which may be anyone's, and refusing one that no run could have left."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from math import isclose
from pathlib import Path
from typing import NamedTuple

from arena.benching.cache import MAX_PLAYERS, Cache, is_first, read_cache
from arena.benching.papers import SUITE_FOLDER, Paper
from arena.benching.plan import wanted
from arena.benching.positions.suite import Suite
from arena.benching.ranking import Ranking, Row, rank, row_of
from arena.benching.sheets import Sheet, Sitting, read_together
from arena.engine.errors import InputError
from arena.engine.validation import brief, validated
from arena.engine.words import listed
from arena.program import PROGRAM
from arena.record.benches import CACHE_FILE
from arena.record.calls import CALLS_FOLDER, read_calls
from arena.record.ledger import Ledger
from arena.record.spend import dollars

_RESTORE = "restore it from a copy"
_ROUNDING = 0.02  # in placing; another machine may round a mark the other way


class Listing(NamedTuple):
    """One player's figures, with the sheet that they come from."""

    row: Row
    sheet: Sheet | None  # None if it came without its replies


@dataclass
class Folder:
    """All that a bench has stored."""

    path: Path
    cache: Cache | None
    sheets: list[Sheet] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def suite(self) -> str:
        """The suite's id, or "" if nobody was benched here yet."""
        return self.sheets[0].paper.id if self.sheets else self.cache.suite if self.cache else ""

    @property
    def players(self) -> dict[str, Sheet]:
        return {sheet.name: sheet for sheet in self.sheets if sheet.role == "player"}

    def claimed(self) -> list[Row]:
        """The rows of `bench.json` whose replies are not here."""
        rows, players = self.cache.players if self.cache else [], self.players
        rows = [row for row in rows if row["answers"] or is_first(self.suite)]  # the rest claim nothing
        return [{**row, "checked": False} for row in rows if row["name"] not in players]

    def rows(self) -> list[Row]:
        read_answers([self])
        return [*map(row_of, self.players.values()), *self.claimed()]

    def ranking(self) -> Ranking:
        helpers = [sheet for sheet in self.sheets if sheet.role != "player"]
        return rank(self.suite, self.rows(), self.players, helpers, self.notes)

    def checked_rows(self) -> list[Row]:
        """The rows, or an `InputError` if the folder says anything that its replies do not bear out."""
        rows = self.rows()
        for sheet in self.players.values():
            asked = {item.id for each, item in wanted(sheet, guess=True) if each is sheet}
            if foreign := {key for _, key in sheet.calls.replies} - asked:
                raise InputError(f"{sheet.path} answers {brief(min(foreign))}, which it was never asked")
        found = {row["name"]: row for row in rows if row["checked"]}
        for row in self.cache.players if self.cache else ():
            for key, said in row.items() if row["name"] in found else ():
                truth, within = found[row["name"]].get(key), 0 if key in ("cost", "legal_rate") else _ROUNDING
                if not _agree(said, truth, within):
                    raise InputError(
                        f"{self.path / CACHE_FILE} gives {brief(row['name'])} {brief(said)} as its `{key}`, "
                        f"but its replies give {brief(truth)}; restore the folder, or delete {CACHE_FILE}"
                    )
        return rows


def read_answers(folders: Iterable[Folder]) -> None:
    """Read and mark the replies of folders of one suite together, which is quicker than one by one."""
    players = [sheet for folder in folders for sheet in folder.players.values()]
    read_together((sheet, position) for sheet in players for position in sheet.paper.positions)
    read_together(chain.from_iterable(map(wanted, players)))


def _agree(said: object, truth: object, within: float) -> bool:
    if isinstance(said, dict) and isinstance(truth, dict):
        return said.keys() == truth.keys() and all(_agree(said[key], truth[key], within) for key in said)
    if isinstance(said, list) and isinstance(truth, list):
        return len(said) == len(truth) and all(map(partial(_agree, within=within), said, truth))
    if isinstance(said, float) and isinstance(truth, float):
        return isclose(said, truth, abs_tol=within)
    return said == truth


def verify_bench(path: Path) -> tuple[list[Row], list[str]]:
    """The rows that a folder's replies bear out, and notes on it. Raises `InputError` if any is not."""
    folder = read_folder(path)
    if is_first(folder.suite):
        return [], ["Only the transcripts of suite 1 can be verified, and not its scores."]
    if claimed := [row["name"] for row in folder.claimed()]:
        raise InputError(
            f"{path} has no replies of {listed(claimed)}, so that score is unchecked; ask for them"
        )
    return folder.checked_rows(), folder.notes


def read_folder(path: Path) -> Folder:
    """All that is stored there. Raises `InputError` for a sheet that is edited, cut short or foreign."""
    for file in chain(path.glob(CACHE_FILE), path.glob(f"{CALLS_FOLDER}/*"), path.glob(f"{SUITE_FOLDER}/*")):
        # A link that leads out of the folder could put a file of the reader's own on a published page.
        if not (file.is_file() and file.resolve().is_relative_to(path.resolve())):
            raise InputError(f"{file} is not a file of that folder; put a copy in its place")
    folder, ledger = Folder(path, read_cache(path)), Ledger(path)
    papers: dict[object, Paper] = {}
    files = sorted(path.glob(f"{CALLS_FOLDER}/*.calls"))
    if len(files) > 2 * MAX_PLAYERS:
        raise InputError(f"{path} has over {2 * MAX_PLAYERS} files of calls; is it the right folder?")
    folder.sheets += filter(None, (_read_sheet(file, ledger, papers) for file in files))
    by_id = {sheet.id: sheet for sheet in folder.sheets}
    for sheet in folder.sheets:
        if gone := set(sheet.sittings[-1].helpers) - by_id.keys():
            raise InputError(
                f"{path} lacks {CALLS_FOLDER}/{min(gone)}.calls, of a listener or a judge; {_RESTORE}"
            )
        sheet.helpers = [by_id[each] for each in sheet.sittings[-1].helpers]
    if flaw := next(_flaws(folder), None):
        raise InputError(flaw)
    if lost := ledger.lost():
        folder.notes.append(
            f"Replies that cost {dollars(sum(lost.values()))} were deleted from a folder, "
            "so one of its players may have had a second try."
        )
    return folder


def _read_sheet(file: Path, ledger: Ledger, papers: dict[object, Paper]) -> Sheet | None:
    """None for a file whose run was killed before it wrote a line. Sheets of one size share a paper."""
    calls = read_calls(file, ledger)
    if calls.edited:
        raise InputError(f"{file}, line {calls.edited}: this or the line before was edited; {_RESTORE}")
    if not calls.records:
        return None
    if calls.records[0]["record"] != "bench":
        raise InputError(f"{file} is no part of a bench; move it out of the folder")
    sittings = [validated(Sitting, each, str(file)) for each in calls.records if each["record"] == "bench"]
    last = sittings[-1]
    if last.pins != Suite.named(last.suite.partition("-")[0]).pins():
        raise InputError(f"{file} was marked with other rules or weights; use arena {last.version} for it")
    if (key := (last.suite, last.size, *last.files.items())) not in papers:
        papers[key] = Paper.stored(file.parents[1], last.suite, last.size, last.files)
    return Sheet(file, sittings, papers[key], calls)


def _flaws(folder: Folder) -> Iterator[str]:
    """What no run writes, each with its mend."""
    cached = folder.cache.players if folder.cache else []
    names = Counter(row["name"] for row in cached)
    yield from (f"{folder.path / CACHE_FILE} has {brief(name)} twice" for name in names if names[name] > 1)
    answers = {row["name"]: row["answers"] for row in cached}
    seen: dict[tuple[str, str], Sheet] = {}
    for sheet in folder.sheets:
        first, other = folder.sheets[0], seen.setdefault((sheet.role, sheet.name), sheet)
        if (sheet.sittings[0].folder, sheet.paper.id) != (first.sittings[0].folder, first.paper.id):
            yield (
                f"{first.path} and {sheet.path.name} come from different benches; "
                f"keep a folder for each, and give both to `{PROGRAM} leaderboard`"
            )
        if other is not sheet:
            yield f"{other.path} and {sheet.path.name} both hold {brief(sheet.name)}; move the copy out"
        keys = Counter(each["key"] for each in sheet.calls.records if each["record"] in ("call", "answer"))
        if keys.total() > len(keys):
            yield f"{sheet.path} answers {brief(keys.most_common()[0][0])} twice; {_RESTORE}"
        promised = answers.get(sheet.name, 0) if sheet.role == "player" else 0
        if sheet.calls.losses or len(keys) < promised:
            yield f"answers of {brief(sheet.name)} are missing from {sheet.path}; restore it, or move it out"
    if folder.cache and folder.cache.suite != folder.suite:
        yield f"{folder.path / CACHE_FILE} names another suite than the replies do; delete it"
