"""Who is on a leaderboard, and under which name, when the folders were filled by different people."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from arena.benching.leaderboard.folders import Folder
from arena.benching.results import Entry, Results
from arena.benching.scores import ranking
from arena.engine.errors import InputError
from arena.engine.setup import fingerprint
from arena.engine.words import listed
from arena.program import PROGRAM
from arena.record.plan import MATCHES_FOLDER
from arena.support.text import one_line
from arena.tournament.file import OUTSIDE

MAX_PLAYERS = 200  # every pair is compared


class Row(NamedTuple):
    entry: Entry
    folder: Folder

    @property
    def name(self) -> str:
        return self.entry.player["name"]

    @property
    def anchor(self) -> str:
        """Begins the ids of its parts of the page."""
        return f"player-{fingerprint(self.name)[:8]}"

    @property
    def files(self) -> PurePosixPath:
        """Where its transcripts are, within its folder."""
        return PurePosixPath(MATCHES_FOLDER, self.entry.folder)


@dataclass(frozen=True)
class Board:
    suite: Results  # of any folder, for what they all share
    rows: dict[str, Row]  # by name, best first
    ranking: dict[str, Any]
    notes: list[str]


def board_of(folders: Sequence[Folder]) -> Board:
    given = [Row(entry, folder) for folder in folders for entry in folder.results.players]
    if not given:
        raise InputError(f"{folders[0].file} has no player; run `{PROGRAM} bench` first")
    namesakes: defaultdict[str, list[Row]] = defaultdict(list)
    for row in given:
        namesakes[_as_read(row.name)].append(row)
    rows: dict[str, Row] = {}
    notes = []
    for group in namesakes.values():
        kept = _without_repeats(group)
        for row in kept:
            name = row.name if len(kept) == 1 else _qualified(row, {*namesakes, *map(_as_read, rows)})
            rows[name] = row
        if len(kept) > 1:
            notes.append(_shared_name_note(kept))
    if len(rows) > MAX_PLAYERS:
        raise InputError(
            f"a page holds {MAX_PLAYERS} players, and these are {len(rows):,}; give fewer folders"
        )
    notes += _same_player_notes(rows)
    rows = {name: _renamed(row, name) for name, row in rows.items()}
    suite = folders[0].results
    ranked = ranking(suite.suite, [row.entry for row in rows.values()], suite.parts)
    for player in ranked["players"]:
        player["folder"] = rows[player["name"]].folder.label
    rows = {player["name"]: rows[player["name"]] for player in ranked["players"]}
    return Board(suite, rows, ranked, notes)


def _as_read(name: str) -> str:
    """Names that a reader would take for one."""
    return " ".join(one_line(name).casefold().split())


def _without_repeats(group: Sequence[Row]) -> list[Row]:
    """A copy of a folder adds nothing, and nor does a bot that two labs benched. Other results all stay."""
    kept: list[Row] = []
    for row in sorted(group, key=_fullest_first):
        if not any(_holds(other.entry, row.entry) for other in kept):
            kept.append(row)
    return kept


def _fullest_first(row: Row) -> tuple[int, bool, str, bool]:
    entry = row.entry
    return (
        -len(entry.episodes),
        not entry.finished,
        entry.started,
        not (row.folder.path / MATCHES_FOLDER).is_dir(),
    )


def _holds(whole: Entry, part: Entry) -> bool:
    if whole.player["identity"] != part.player["identity"]:
        return False
    episodes = {each.name: each for each in whole.episodes}
    return all(episodes.get(each.name) == each for each in part.episodes)


def _qualified(row: Row, taken: set[str]) -> str:
    name = f"{row.name} ({row.folder.label})"
    while _as_read(name) in taken:
        name += "'"
    return name


def _renamed(row: Row, name: str) -> Row:
    return row._replace(entry=row.entry.model_copy(update={"player": {**row.entry.player, "name": name}}))


def _shared_name_note(rows: Sequence[Row]) -> str:
    name, folders = rows[0].name, listed([row.folder.label for row in rows])
    if len({row.entry.player["identity"] for row in rows}) == 1:
        return f"{name} has the same settings in {folders}, but played differently. Each has a row."
    return f"Different players are named {name} in {folders}. Each has a row, with its folder in brackets."


def _same_player_notes(rows: Mapping[str, Row]) -> Iterator[str]:
    """`rows` are by the name that the page shows, and still hold the one that they were given."""
    names: defaultdict[str, list[str]] = defaultdict(list)
    for name, row in rows.items():
        if row.entry.player["spec"] not in OUTSIDE:  # all people, and all programs, share an identity
            names[row.entry.player["identity"]].append(name)
    for same in names.values():
        if len({rows[name].name for name in same}) > 1:
            yield f"{listed(same)} are names for one player: its spec and settings are the same."
