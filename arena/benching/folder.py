"""A bench's folder: who is in it, under which suite, and what their episodes have cost so far."""

import re
import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from arena.agents.roster import describe
from arena.agents.settings import PlayerSettings
from arena.benching.episodes import Batch, batches
from arena.benching.playing import is_finished
from arena.benching.results import RESULTS_FILE, Entry, Results, read_results
from arena.benching.suite import SIZES, Size, Suite
from arena.engine.errors import InputError
from arena.engine.setup import fingerprint
from arena.record.format import Record
from arena.record.plan import MATCHES_FOLDER, PLAN_FILE
from arena.record.read import NeverStarted, read_transcript
from arena.record.spend import Spend, spend
from arena.registry import find_game


@dataclass
class Entrant:
    """A player of this run."""

    settings: PlayerSettings
    entry: Entry
    folder: Path
    spent: dict[str, Spend] = field(default_factory=dict)  # by episode
    finished: set[str] = field(default_factory=set)

    def path(self, episode: str) -> Path:
        return self.folder / f"{episode}.jsonl"

    def note(self, episode: str, records: Sequence[Record]) -> None:
        self.spent[episode] = spend(records)
        if is_finished(records):
            self.finished.add(episode)

    @property
    def total(self) -> Spend:
        return sum(self.spent.values(), Spend())

    def update_entry(self, suite: Suite, made: Mapping[Batch, Sequence[str]]) -> None:
        """`made` names the episodes of each batch that this run came to."""
        entry, total = self.entry, self.total
        entry.episodes.sort(key=lambda each: each.name)
        entry.calls, entry.charged = total.calls, total.charged
        entry.cost = total.cost if self.settings.kind in ("model", "bot") else None
        done, wanted = {each.name for each in entry.episodes}, batches(suite, entry.size)
        whole = {batch for batch, names in made.items() if done.issuperset(names)}
        if entry.finished and whole == made.keys():
            return  # a run at a smaller size, or one that was stopped, takes nothing away
        # Blocks that end first are the short ones, so only those before the first gap are counted.
        counted = Counter[str]()
        for batch in wanted:
            as_before = batch not in made and batch.number < entry.whole_blocks.get(batch.game, 0)
            if not batch.drills and (batch in whole or as_before) and batch.number == counted[batch.game]:
                counted[batch.game] += 1
        entry.whole_blocks, entry.finished = dict(counted), whole.issuperset(wanted)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def open_results(folder: Path, suite: Suite) -> Results:
    """Those stored in the folder, or new ones. Writes nothing."""
    drills = {drill.kind: drill.about for bench in suite.games.values() for drill in bench.drills}
    if (folder / PLAN_FILE).exists():
        raise InputError(f"{folder} holds a tournament; choose another --out")
    if not (folder / RESULTS_FILE).exists():
        if any((folder / MATCHES_FOLDER).glob("*/*.jsonl")):
            raise InputError(
                f"{folder} holds episodes but no {RESULTS_FILE}; restore it, or choose another --out"
            )
        return Results(
            suite=suite.id, pins=suite.pins(), parts=suite.parts(), run=secrets.token_hex(4), drills=drills
        )
    results = read_results(folder)
    if results.suite != suite.id:
        raise InputError(
            f"{folder} holds suite {results.suite}, not {suite.id}; give its --suite, or another --out"
        )
    if results.pins != suite.pins():
        raise InputError(
            f"the rules, prompts, bots or value of suite {suite.id} are not those that {folder} began with; "
            "use the version of the arena that began it, or choose another --out"
        )
    return results


def enter(
    results: Results, folder: Path, suite: Suite, size: Size, players: Sequence[PlayerSettings]
) -> list[Entrant]:
    """Add to `results` whoever is new, and read what the others have played."""
    if not players:
        raise InputError("name at least one player, such as fair or openai/MODEL")
    if len({player.name.casefold() for player in players}) < len(players):
        raise InputError("two players have the same name; write each as NAME=SPEC")
    entrants = []
    for player in players:
        settings = _under_the_suite(player, suite)
        entry = _entry(results, suite, size, settings)
        entrants.append(entrant := Entrant(settings, entry, folder / MATCHES_FOLDER / entry.folder))
        for path in sorted(entrant.folder.glob("*.jsonl")):
            try:
                entrant.note(path.stem, read_transcript(path).records)
            except NeverStarted:
                continue
            except InputError as error:
                raise InputError(f"{error}, or delete it to play that episode again") from None
        if not entrant.finished.issuperset(each.name for each in entry.episodes):  # some were deleted
            entry.episodes = [each for each in entry.episodes if each.name in entrant.finished]
            entry.finished, entry.whole_blocks = False, {}
    return entrants


def _under_the_suite(player: PlayerSettings, suite: Suite) -> PlayerSettings:
    if player.kind != "model":
        return player
    if player.prompts or player.edition not in (None, suite.edition):
        raise InputError(
            f"player {player.name!r}: a suite has prompts of its own, so that scores can be compared; "
            "remove `prompts` and `edition`, and use `persona` for instructions of your own"
        )
    return player.changed({"edition": suite.edition})


def _entry(results: Results, suite: Suite, size: Size, player: PlayerSettings) -> Entry:
    described = [describe(player, find_game(game)) for game in suite.games]
    seated = {**described[0], "identity": fingerprint([each["identity"] for each in described])}
    entry = next((each for each in results.players if each.player["name"] == player.name), None)
    if entry is None:
        slug = re.sub(r"[^a-z0-9]+", "-", player.name.lower()).strip("-")[:40] or "player"
        folder = f"{slug}-{fingerprint(player.name)[:6]}"
        entry = Entry.model_validate(
            {"player": seated, "folder": folder, "size": size, "blocks": {}, "started": now()}
        )
        results.players.append(entry)
    elif entry.player["identity"] != seated["identity"]:
        if entry.calls or entry.episodes:
            raise InputError(
                f"{player.name} was benched in this folder with other settings or code; "
                "undo that, or give it another name as NAME=SPEC"
            )
        entry.player = Entry.model_validate({**entry.model_dump(), "player": seated}).player
    if not entry.episodes or SIZES.index(size) > SIZES.index(entry.size):
        entry.finished = False
        entry.size, entry.blocks = size, {game: bench.blocks[size] for game, bench in suite.games.items()}
    return entry
