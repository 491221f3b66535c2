"""A game whose every change is written down. Live play and replay both go through it, so they agree."""

import secrets
from collections.abc import Sequence

from arena.record.format import DEFAULTED, Record, Source
from arena.record.write import Sink
from arena.registry import find_game
from engine.answer import MAX_SPEECH, Answer, check_listeners, cut, tidy
from engine.chance import derive_seed
from engine.errors import IllegalMove
from engine.menu import Menu, move_types
from engine.state import Event, speech_event


class RecordedGame:
    """Synchronous, and knows no players: it takes answers from whoever has them."""

    def __init__(self, header: Record, sink: Sink) -> None:
        """Start the game, writing the header and the events of the set-up."""
        self.header = header
        self.sink = sink
        self.game = find_game(header["game"])
        self.players: list[Record] = list(header["players"])
        setup = self.game.stored_setup(len(self.players), header["options"], header["content"])
        self.state = self.game.new_state(setup, header["seed"])
        self.paid: list[Record] = []  # every request, call and fault so far
        self.answers: dict[int, Answer] = {}  # those of this step, sealed until all are in
        self.moves_made = [0] * setup.seats
        self._defaulted: list[int] = []
        self._luck: int = header["seed"]
        self._seen: dict[int | None, list[Record]] = {seat: [] for seat in [None, *range(setup.seats)]}
        sink.write([header, *self._publish(self.state.take_events(), 0)])

    def seen_by(self, seat: int | None) -> list[Record]:
        """Every event, with its `step`, that this seat (None: a spectator) has seen. Do not change it."""
        return self._seen[seat]

    def agent_seed(self, seat: int) -> int:
        """Luck for this seat's next decision. It counts only that seat's moves, so it hides the others'."""
        return derive_seed(self._luck, "agent", seat, self.moves_made[seat])

    def waiting(self) -> list[int]:
        """The seats that have yet to answer. This can be a secret: see `Decision.hidden`."""
        decision = self.state.decision()
        return [seat for seat in decision.seats if seat not in self.answers] if decision else []

    def submit(
        self,
        seat: int,
        answer: Answer,
        source: Source = "agent",
        mistakes: Sequence[Record] = (),
        menu: Menu | None = None,
    ) -> None:
        """Check one seat's answer and write it down. Pass `menu` if you have it, to save building it."""
        state = self.state
        state.check(seat, answer)
        if seat in self.answers:
            raise IllegalMove("already_answered", "You have answered this decision. Wait for the others.")
        answer = tidy(answer, state.setup.options.talk)
        decision = state.decision()
        assert decision is not None
        record = {
            "record": "move",
            "step": state.step,
            "seat": seat,
            "decision": decision.kind,
            **answer.as_dict(),
            "legal": move_types(menu or state.menu(seat)),
            "source": source,
        }
        if mistakes:
            record["mistakes"] = list(mistakes)
        self.sink.write((record,))
        self.answers[seat] = answer
        self.moves_made[seat] += 1
        if source in DEFAULTED:
            self._defaulted.append(seat)

    def advance(self) -> list[Record]:
        """Apply the answers, once nobody is waited for. Returns the records that this wrote."""
        step = self.state.step
        records = self._publish(self.state.apply(self.answers, self._defaulted), step)
        self.answers, self._defaulted = {}, []
        if (result := self.state.result()) is not None:
            records.append({"record": "result", **result._asdict()})
        if records:
            self.sink.write(records)
        return records

    def chat(self, seat: int, say: str, to: Sequence[int] = (), chat_id: str | None = None) -> None:
        """Free talk, outside any move. Its id is random, since a counter would show that others whispered."""
        talk = self.state.setup.options.talk
        if talk == "none" or self.state.decision() is None:
            raise IllegalMove("no_talk", "There is no talk at this table now.")
        if not say.strip():
            raise IllegalMove("nothing_said", "`say` is empty. Write something.")
        check_listeners(to, self.state.seats, talk)
        words, listeners = cut(say, MAX_SPEECH), sorted(set(to))
        chat_id = chat_id or f"c{secrets.token_hex(6)}"
        self._write("chat", seat=seat, id=chat_id, say=words, to=listeners)
        self._publish([speech_event(chat_id, seat, words, listeners)], self.state.step)

    def change_seat(self, seat: int, player: Record) -> None:
        self._write("seat_change", seat=seat, player=player)
        self.players[seat] = player

    def reseed(self, seed: int) -> None:
        """Fresh luck from here on, for the dice, the decks and the agents."""
        self._write("reseed", seed=seed)
        self.state.reseed(seed)
        self._luck = seed

    def add_paid(self, record: Record) -> None:
        """Write a `request`, `call` or `fault`."""
        self.paid.append(record)
        self.sink.write((record,))

    def mark_stopped(self, reason: str, message: str) -> None:
        if self.state.decision() is not None:
            self._write("stopped", reason=reason, message=message)

    def _write(self, kind: str, **fields: object) -> None:
        self.sink.write(({"record": kind, "step": self.state.step, **fields},))

    def _publish(self, events: Sequence[Event], step: int) -> list[Record]:
        records: list[Record] = []
        everyone = self._seen.values()
        for data, audience in events:
            seen = {**data, "step": step}
            for log in everyone if audience is None else [self._seen[seat] for seat in audience]:
                log.append(seen)
            seats = None if audience is None else list(audience)
            records.append({"record": "event", "step": step, "event": data, "audience": seats})
        return records
