"""A match cut at one step, changed, and ready to be played on many times."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from arena.agents.roster import describe, is_unchanged
from arena.agents.settings import PlayerSettings
from arena.engine.chance import derive_seed
from arena.engine.errors import IllegalMove, InputError
from arena.engine.setup import fingerprint
from arena.engine.validation import fold, require_seats
from arena.engine.words import listed
from arena.match.seating import stored_players
from arena.program import PROGRAM
from arena.record.format import PAID, Record
from arena.record.header import new_header
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.transcript import Transcript
from arena.record.write import MemorySink
from arena.running.job import Job
from arena.support.text import quoted

# Calls were paid for, and stops suffered, by the parent alone.
_NOT_COPIED = (*PAID, "stopped")
_BESIDE_A_MOVE = ("say", "to", "pledge", "wait", "note")
_KEPT_IN_HEADER = ("names_shown", "block_seed")


@dataclass(frozen=True)
class Change:
    """How a fork differs from its parent. Speech and pledges are heard just before the step's decision."""

    answers: Mapping[int, object] = field(default_factory=dict)  # by seat, as the other mappings are
    speech: Mapping[int, str] = field(default_factory=dict)
    to: Sequence[int] = ()
    pledges: Mapping[int, object] = field(default_factory=dict)
    players: Mapping[int, PlayerSettings] = field(default_factory=dict)
    with_settings: Callable[[list[PlayerSettings]], list[PlayerSettings]] = list  # once those are seated


def cut(parent: Transcript, step: int) -> Transcript:
    """The match as it stood just before any player answered at `step`, with none of its calls."""
    first = parent.header.get("parent", {}).get("step", 0)
    if 0 <= step < first:
        raise InputError(f"this is a fork whose own play begins at step {first}; fork its parent instead")
    start, written = parent.before(step), MemorySink()
    recorded = replay(start, written)
    while recorded.state.step < step and recorded.state.decision() and not recorded.waiting():
        recorded.advance()  # a window in which nobody was asked leaves no line
    if recorded.state.step != step or recorded.state.decision() is None:
        raise InputError(f"there is no step {step}; this match has steps {first} to {parent.last_step}")
    at_step = (record for record in parent.records if record.get("step") == step)
    for record in takewhile(lambda each: each.get("source", "forced") in ("forced", "standing"), at_step):
        if record["record"] == "chat":  # said again, since a pledge in it has events of its own
            recorded.chat(record["seat"], record["say"], record["to"], record["id"], record.get("pledge"))
        elif record["record"] != "event" and record.get("source") != "standing":
            written.write([record])
    records = [*start.records, *written.records]
    return Transcript([record for record in records if record["record"] not in _NOT_COPIED], parent.path)


class Fork:
    """A match that is cut at a step and changed. Its runs differ only in luck, if that is fresh.

    Making one checks every change, and writes nothing.
    """

    def __init__(
        self,
        start: Transcript,
        step: int,
        change: Change,
        fresh_luck: bool,
        trust: bool,
        begun: Sequence[Record] = (),
    ) -> None:
        """`start` is what `cut` gives. `begun` has the players of a stored run that may be this fork's."""
        self.step = step
        self.players = change.with_settings(stored_players(start, trust, change.players))
        self.fresh_luck = fresh_luck
        self.changes: list[str] = []  # in words
        replaced = [("move", step, seat) for seat in change.answers]  # in case the parent had forced them
        kept = [r for r in start.records if (r["record"], r.get("step"), r.get("seat")) not in replaced]
        self._start = start = Transcript(kept, start.path)
        self._added = MemorySink()
        recorded = replay(start, MemorySink())
        while recorded.state.step < step:
            recorded.advance()
        recorded.sink = self._added
        self._recorded, self.game = recorded, recorded.game.id
        pairs = zip(self.players, begun or recorded.players, strict=True)
        described = [describe(settings, recorded.game, was) for settings, was in pairs]
        self._change_seats(recorded, described)
        self._force(recorded, change)
        for seat, now in enumerate(described):
            if not is_unchanged(recorded.players[seat], now):  # its prompts are a later release's
                recorded.change_seat(seat, now)
        # Time-outs, prices and addresses are no part of it, so they may change before it is resumed.
        seated = [(player["name"], player["identity"]) for player in recorded.players]
        forced_records = [record for record in self._added.records if record["record"] != "seat_change"]
        self.key = fingerprint([start.records, step, seated, forced_records, fresh_luck])

    def job(self, asked: Sequence[int]) -> Job:
        """How its runs are played: to the end, or only until the seats that are `asked` have answered."""
        return Job(self.players, self._recorded.players, self._recorded.game.rules_version, asked)

    @property
    def always_the_same(self) -> bool:
        """A bot's every choice comes from the match's luck."""
        return not self.fresh_luck and all(player.kind == "bot" for player in self.players)

    def path(self, out: Path, run: int) -> Path:
        return out / f"fork-at-{self.step}-{self.key[:10]}-{run:03}.jsonl"

    def parent_field(self, run: int) -> Record:
        """The `parent` in a run's header, by which its file is known to be this fork's."""
        old = self._start.header
        said = [record["id"] for record in self._added.records if record["record"] == "chat"]
        said += old.get("parent", {}).get("forced_speech", ())
        parent = {"match_id": old["match_id"], "step": self.step, "key": self.key, "run": run}
        return {**parent, "forced_speech": said} if said else parent

    def opening(self, run: int) -> list[Record]:
        """The records that a run begins with. Run n of any fork of this step gets the same fresh luck."""
        old = self._start.header
        luck = derive_seed(old["seed"], "fork", old["match_id"], self.step, run)
        reseed = [{"record": "reseed", "step": self.step, "seed": luck}] if self.fresh_luck else []
        header = new_header(
            self._recorded.state.setup,
            old["players"],
            old["seed"],
            **{name: old[name] for name in _KEPT_IN_HEADER if name in old},
            condition=self._condition(),
            parent=self.parent_field(run),
        )
        return [header, *self._start.records[1:], *reseed, *self._added.records]

    def _condition(self) -> str:
        """Forks with different changes are never scored in one table."""
        parts = [self._start.header.get("condition"), *(self.changes or ["unchanged"])]
        return "; ".join(filter(None, [*parts, "fresh luck" * self.fresh_luck]))

    def _change_seats(self, recorded: RecordedGame, described: Sequence[Record]) -> None:
        for seat, (was, now) in enumerate(zip(recorded.players.copy(), described, strict=True)):
            if (was["name"], was["identity"]) != (now["name"], now["identity"]):
                recorded.change_seat(seat, now)
                other = (
                    f"{now['name']} ({now['identity'][:6]})" if now["name"] == was["name"] else now["name"]
                )
                self.changes.append(f"seat {seat} goes from {was['name']} to {other}")

    def _force(self, recorded: RecordedGame, change: Change) -> None:
        speakers = change.speech.keys() | change.pledges.keys()
        if change.to and not speakers:
            raise InputError('--to goes with --say; to whisper with a move, put "say" and "to" in its JSON')
        require_seats([*speakers, *change.answers], len(self.players))
        try:
            for seat in sorted(speakers):
                words, pledge = change.speech.get(seat, ""), change.pledges.get(seat)
                chat_id = f"c{fingerprint([self._start.header['match_id'], self.step, seat])[:12]}"
                recorded.chat(seat, words, change.to, chat_id, pledge)
                heard_by = f" to {listed([str(other) for other in change.to])}" if change.to else ""
                acts = [f"says {quoted(words)}"] if words else []
                acts += [f"pledges {json.dumps(pledge, ensure_ascii=False)}"] if pledge else []
                self.changes.append(f"seat {seat} {' and '.join(acts)}{heard_by}")
            for seat, raw in sorted(change.answers.items()):
                self._check_asked(seat)
                answer = {"type": fold(raw)} if isinstance(raw, str) else raw
                recorded.submit(seat, recorded.game.read_answer(answer), "forced")
                self.changes.append(f"seat {seat} plays {_in_words(self._added.records[-1])}")
        except IllegalMove as refusal:
            raise InputError(f"seat {seat} cannot do that at step {self.step}: {refusal.message}") from None

    def _check_asked(self, seat: int) -> None:
        decision = self._recorded.state.decision()
        if decision and seat not in decision.seats:
            asked = listed([f"seat {each}" for each in sorted(decision.seats)]) or "nobody"
            raise InputError(
                f"step {self.step} is a `{decision.kind}` for {asked}, so seat {seat} has no move "
                f"to force or sample; `{PROGRAM} show FILE` gives the steps"
            )
        if seat not in self._recorded.waiting():
            raise InputError(
                f"seat {seat} has its answer for step {self.step} already, forced or by a standing order; "
                "leave the seat out, or fork at the step where it gave the order"
            )

    def seats_to_ask(self, wanted: Sequence[int]) -> tuple[int, ...]:
        """Return the seats wanted or, if none is, all that have yet to answer at the step."""
        for seat in wanted:
            self._check_asked(seat)
        if not (seats := sorted(set(wanted)) or self._recorded.waiting()):
            raise InputError(f"nobody is left to answer at step {self.step}; choose another step")
        return tuple(seats)


def _in_words(record: Record) -> str:
    given = {**record["move"], **{key: record[key] for key in _BESIDE_A_MOVE if record.get(key)}}
    return json.dumps(given, ensure_ascii=False) if len(given) > 1 else str(given["type"])
