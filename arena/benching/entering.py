"""Giving each player of a run its sheet: the one that it has in the folder, or a new one."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from arena.agents.roster import describe, identity_of
from arena.agents.settings import PlayerSettings
from arena.benching.cache import MAX_PLAYERS, is_first
from arena.benching.folder import Folder, read_folder
from arena.benching.papers import Paper
from arena.benching.plan import unanswered
from arena.benching.positions.suite import SIZES, Size, Suite
from arena.benching.sheets import Role, Sheet, Sitting
from arena.benching.words.pairs import scenes_of
from arena.engine.errors import InputError
from arena.engine.setup import fingerprint
from arena.program import PROGRAM
from arena.record.calls import CALLS_FOLDER, StoredCalls
from arena.record.format import Record
from arena.record.plan import MATCHES_FOLDER, PLAN_FILE
from arena.registry import find_game
from arena.version import VERSION

Enrolment = tuple[Role, PlayerSettings]


def check_entrants(entrants: Sequence[Enrolment], suite: Suite) -> None:
    """Raise `InputError` for whatever is wrong with them in any folder."""
    if all(role != "player" for role, _ in entrants):
        raise InputError("name at least one player, such as fair or openai/MODEL")
    if len({(role, each.name.casefold()) for role, each in entrants}) < len(entrants):
        raise InputError("two players have the same name; write each as NAME=SPEC")
    for role, each in entrants:
        if each.prompts:
            raise InputError(
                f"player {each.name!r}: a suite has prompts of its own, so that scores can be compared; "
                "remove `prompts`, and use `persona` for instructions of your own"
            )
        if role == "judge" and each.kind != "model":
            raise InputError(f"a judge is a model, and {each.spec!r} is not; give PROVIDER/MODEL")
        _describe(each, suite)  # this refuses a bot or a file that does not exist


def enter(
    path: Path, suite: Suite, size: Size, entrants: Sequence[Enrolment]
) -> tuple[Folder, dict[Sheet, PlayerSettings]]:
    """The folder, and the sheets of this run, each with a new sitting. Writes nothing."""
    folder = _folder_for(path, suite)
    papers = {sheet.paper.size: sheet.paper for sheet in folder.sheets}
    paper = papers.get(size) or Paper(suite.id, size, suite)
    sheets = {_sheet_for(folder, suite, paper, *entrant): entrant[1] for entrant in entrants}
    if len(folder.players) + len(folder.claimed()) > MAX_PLAYERS:
        raise InputError(f"a folder holds {MAX_PLAYERS} players; choose another --out")
    named = [each for each in sheets if each.role != "player"]
    for sheet in (each for each in sheets if each.role == "player"):
        # An earlier helper that never answered was probably mistyped, and must not keep the score back.
        sheet.helpers = [each for each in sheet.helpers if each.calls.replies and each not in named] + named
        sheet.paper.suite = suite
        scenes_of(sheet.paper)  # with the next line, this draws whatever a private suite still lacks
        asked = {each for each, _ in unanswered(sheet, guess=True)}
        needed = [f"--{each.role} {each.name}" for each in sheet.helpers if each in asked - sheets.keys()]
        if needed := needed + [f"--size {sheet.paper.size}"] * bool(asked and sheet.paper.size != size):
            raise InputError(f"{sheet.name} was benched here with {' '.join(needed)}; give it again")
    for sheet in sheets:
        sheet.sittings[-1].helpers = [each.id for each in sheet.helpers]
        sheet.sittings[-1].files = sheet.paper.digests()
    return folder, sheets


def _folder_for(path: Path, suite: Suite) -> Folder:
    if (path / PLAN_FILE).exists():
        raise InputError(f"{path} holds a tournament; choose another --out")
    folder = read_folder(path)
    if is_first(folder.suite):
        raise InputError(
            f"{path} holds suite 1, which is no longer played; choose another --out. "
            f"`{PROGRAM} leaderboard` still shows its scores"
        )
    if (path / MATCHES_FOLDER).exists():
        raise InputError(f"{path} holds matches, which are no part of this bench; choose another --out")
    if folder.suite not in ("", suite.id):
        raise InputError(
            f"{path} holds suite {folder.suite}, not {suite.id}; give its --suite, or another --out"
        )
    return folder


def _describe(settings: PlayerSettings, suite: Suite) -> tuple[Record, str]:
    """The player as its sheet names it, and a hash of its prompts, or "" if it gets none.

    The prompts are no part of its identity, so a run goes on when a later release rewords them.
    """
    described = [describe(settings, find_game(game)) for game in suite.parts()]
    prompts = [each.pop("prompts") for each in described if "prompts" in each]
    seated = {**described[0], "identity": fingerprint(list(map(identity_of, described)))}
    return seated, fingerprint(prompts) if prompts else ""


def _sheet_for(folder: Folder, suite: Suite, paper: Paper, role: Role, settings: PlayerSettings) -> Sheet:
    """A name keeps its player once it has an answer, so that nobody's answers can pass for another's."""
    name, (seated, prompts) = settings.name, _describe(settings, suite)
    if role == "player" and any(row["name"] == name for row in folder.claimed()):
        raise InputError(
            f"the replies of {name} were deleted from {folder.path}, and a second try would not be a fair "
            "one; restore them, or give the player another name as NAME=SPEC"
        )
    sheet = next((each for each in folder.sheets if (each.role, each.name) == (role, name)), None)
    if sheet and sheet.player["identity"] != seated["identity"] and sheet.calls.replies:
        raise InputError(
            f"{name} was benched in this folder as {sheet.player['spec']}, with other settings or code; "
            "undo that, or give it another name as NAME=SPEC"
        )
    sheet_id = sheet.id if sheet else secrets.token_hex(4)
    folder_id = folder.sheets[0].sittings[0].folder if folder.sheets else secrets.token_hex(4)
    if sheet is None:
        file = folder.path / CALLS_FOLDER / f"{sheet_id}.calls"
        folder.sheets.append(sheet := Sheet(file, [], paper, StoredCalls()))
    elif not sheet.calls.replies or SIZES.index(paper.size) > SIZES.index(sheet.paper.size):
        sheet.paper = paper
    sitting = Sitting(
        sheet=sheet_id,
        folder=folder_id,
        role=role,
        player=seated,
        suite=suite.id,
        size=sheet.paper.size,
        pins=suite.pins(),
        prompts=prompts,
        version=VERSION,
        date=datetime.now(UTC).date().isoformat(),
    )
    sheet.sittings.append(sitting)
    return sheet
