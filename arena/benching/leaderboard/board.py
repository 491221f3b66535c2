"""Who is on a leaderboard, and under which name, when the folders were filled by different people."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from arena.benching.cache import MAX_PLAYERS
from arena.benching.folder import Folder, Listing, read_answers, read_folder
from arena.benching.ranking import Ranking, Row, rank
from arena.benching.sheets import Sheet
from arena.engine.errors import InputError
from arena.engine.validation import brief
from arena.engine.words import listed
from arena.program import PROGRAM
from arena.record.benches import CACHE_FILE, find_benches
from arena.support.text import one_line


class Board(NamedTuple):
    ranking: Ranking
    sheets: dict[str, Sheet]  # of the players that came with their replies, by name and best first


def read_board(paths: Sequence[Path]) -> Board:
    """Raises `InputError` if a folder does not verify, or the folders cannot share a table."""
    folders = _read_folders(paths)
    read_answers(folders)
    namesakes: defaultdict[str, list[Listing]] = defaultdict(list)
    for folder in folders:
        label = _label(folder.path, [each.path for each in folders])
        for row in (each for each in folder.checked_rows() if each["answers"] or not each["checked"]):
            entry = Listing({**row, "folder": label}, folder.players.get(row["name"]))
            namesakes[_as_read(row["name"])].append(entry)
    entries: dict[str, Listing] = {}
    notes = [note for folder in folders for note in folder.notes]
    for group in map(_without_repeats, namesakes.values()):
        for row, sheet in group:
            name = row["name"] if len(group) == 1 else _qualified(row, {*namesakes, *map(_as_read, entries)})
            entries[name] = Listing({**row, "name": name}, sheet)
        if len(group) > 1:
            notes.append(
                f"Several runs are named {row['name']}. Each has a row, with its folder in brackets."
            )
    if not 0 < len(entries) <= MAX_PLAYERS:
        raise InputError(f"a page holds 1 to {MAX_PLAYERS} players, and these folders have {len(entries):,}")
    sheets = {name: sheet for name, (_, sheet) in entries.items() if sheet}
    helpers = dict.fromkeys(each for sheet in sheets.values() for each in sheet.helpers)
    rows = [entry.row for entry in entries.values()]
    ranking = rank(folders[0].suite, rows, sheets, helpers, [*notes, *_same_player_notes(sheets)])
    return Board(ranking, {row["name"]: sheets[row["name"]] for row in ranking["players"] if row["checked"]})


def _read_folders(paths: Sequence[Path]) -> list[Folder]:
    for path in paths:
        if not find_benches([path]):
            raise InputError(
                f"there is no bench or {CACHE_FILE} at {path}; give the --out of `{PROGRAM} bench`, "
                f"or use `{PROGRAM} report` for a tournament"
            )
    folders = list(map(read_folder, find_benches(paths)))
    for first, other in combinations(folders, 2):
        if first.suite != other.suite or not _same_positions(first.players.values(), other.players.values()):
            raise InputError(
                f"{first.path} holds suite {brief(first.suite)} and {other.path} holds {brief(other.suite)}, "
                "with other positions or marks; their scores cannot be compared, so make a page for each"
            )
    return folders


def _same_positions(ours: Iterable[Sheet], theirs: Iterable[Sheet]) -> bool:
    """Each folder brings its own copy of a private suite."""
    return all(
        (a.id, a.match.seed, a.fair.move) == (b.id, b.match.seed, b.fair.move)
        and abs(a.fair.mark - b.fair.mark) < 0.02
        for one, other in zip(ours, theirs, strict=False)
        for a, b in zip(one.paper.positions, other.paper.positions, strict=False)
        if one.paper.private
    )


def _label(path: Path, everyone: Sequence[Path]) -> str:
    """As much of a folder's path as tells it from the others, and no more, since the page is published."""
    own = path.resolve().parts
    others = [other.resolve().parts for other in everyone if other != path]
    kept = next(n for n in range(1, len(own) + 1) if all(other[-n:] != own[-n:] for other in others))
    return Path(*own[-kept:]).as_posix()


def _as_read(name: str) -> str:
    """One spelling for the names that a reader would take for one."""
    return " ".join(one_line(name).casefold().split())


def _without_repeats(group: Sequence[Listing]) -> list[Listing]:
    """A copy of a folder adds nothing, and nor does a bot that two labs benched. Other results all stay."""
    kept: list[Listing] = []
    for entry in sorted(group, key=lambda each: (not each.sheet, -each.row["answers"], each.row["date"])):
        if not any(_holds(other, entry) for other in kept):
            kept.append(entry)
    return kept


def _holds(whole: Listing, part: Listing) -> bool:
    if whole.row["identity"] != part.row["identity"] or whole.row["finished"] < part.row["finished"]:
        return False
    if whole.sheet and part.sheet:
        return part.sheet.marks().items() <= whole.sheet.marks().items()
    return whole.row["score"] == part.row["score"]


def _qualified(row: Row, taken: set[str]) -> str:
    name = f"{row['name']} ({row['folder']})"
    while _as_read(name) in taken:
        name += "'"
    return name


def _same_player_notes(sheets: Mapping[str, Sheet]) -> Iterator[str]:
    names: defaultdict[str, list[str]] = defaultdict(list)
    for name, sheet in sheets.items():
        if sheet.player["spec"] not in ("human", "remote"):  # all people, and all programs, share an identity
            names[sheet.player["identity"]].append(name)
    for same in names.values():
        if len(same) > 1:
            yield f"{listed(same)} are runs of one player: its spec and settings are the same."
