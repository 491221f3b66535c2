"""A game whose every change is written down. Live play and replay both go through it, so they agree."""

import secrets
from collections.abc import Sequence
from copy import copy
from typing import Self

from arena.engine.answer import MAX_SPEECH, Answer, Wait, check_listeners, cut, tidy
from arena.engine.chance import derive_seed
from arena.engine.errors import IllegalMove
from arena.engine.events import Event
from arena.engine.menu import Menu, move_types
from arena.engine.waiting import StandingOrders
from arena.record.format import DEFAULTED, Record, Source
from arena.record.write import Sink
from arena.registry import find_game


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
        self.orders = StandingOrders(self.game)
        self.last_answers: dict[int, tuple[int, Answer]] = {}  # with its step, if the seat's player gave it
        self._defaulted: list[int] = []
        self._luck: int = header["seed"]
        self._seen: dict[int | None, list[Record]] = {seat: [] for seat in [None, *range(setup.seats)]}
        sink.write([header, *self._publish(self.state.take_events(), 0)])

    def branch(self, sink: Sink) -> Self:
        """A copy that goes its own way from here, and writes to `sink`."""
        twin = copy(self)
        twin.sink, twin.state, twin.orders = sink, self.state.clone(), StandingOrders(self.game)
        twin.orders.by_seat = self.orders.by_seat.copy()
        for name in ("players", "paid", "answers", "last_answers", "moves_made", "_defaulted"):
            setattr(twin, name, getattr(self, name).copy())
        twin._seen = {seat: events.copy() for seat, events in self._seen.items()}
        return twin

    def seen_by(self, seat: int | None) -> list[Record]:
        """Every event, with its `step`, that this seat (None: a spectator) has seen. Do not change it."""
        return self._seen[seat]

    def agent_seed(self, seat: int) -> int:
        """Luck for this seat in this step. It counts only that seat's moves, so it hides the others'."""
        return derive_seed(self._luck, "agent", seat, self.moves_made[seat] - (seat in self.answers))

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
        seconds: float | None = None,
    ) -> None:
        """Check one seat's answer and write it down. Pass `menu` if you have it, to save building it."""
        state = self.state
        state.check(seat, answer)
        if seat in self.answers:
            raise IllegalMove("already_answered", "You have answered this decision. Wait for the others.")
        answer = tidy(answer, state.setup.options.talk)
        record = self._move_record(seat, answer, source, menu or state.menu(seat))
        if mistakes:
            record["mistakes"] = list(mistakes)
        if seconds is not None:
            record["seconds"] = seconds
        self.sink.write((record,))
        self.hold(seat, answer, source)

    def hold(self, seat: int, answer: Answer, source: Source = "agent") -> None:
        """Keep an answer for this step without writing it down. `advance` still checks it."""
        self.answers[seat] = answer
        self.moves_made[seat] += 1
        if source == "agent":
            self.last_answers[seat] = self.state.step, answer
        elif source != "automatic":
            self.last_answers.pop(seat, None)
        if source in DEFAULTED:
            self._defaulted.append(seat)
        if answer.wait:  # from now, so that a whisper before the step is taken still ends it
            self.orders.give(seat, answer.wait)

    def advance(self) -> list[Record]:
        """Apply the answers, once nobody is waited for. Returns the records that this wrote.

        Seats with a standing order pass at once, so nobody ever finds them waited for.
        """
        step = self.state.step
        records = self._publish(self.state.apply(self.answers, self._defaulted), step)
        self.answers, self._defaulted = {}, []
        if (result := self.state.result()) is not None:
            records.append({"record": "result", **result._asdict()})
        elif self.orders.by_seat:
            records += self._standing_passes()
        if records:
            self.sink.write(records)
        return records

    def chat(
        self, seat: int, say: str, to: Sequence[int] = (), chat_id: str | None = None, pledge: object = None
    ) -> None:
        """Free talk, outside any move. Its id is random, since a counter would show that others whispered."""
        state, pledged = self.state, self.game.read_pledge(pledge)
        talk = state.setup.options.talk
        if talk == "none" or state.decision() is None:
            raise IllegalMove("no_talk", "There is no talk at this table now.")
        if not (say.strip() or pledged):
            raise IllegalMove("nothing_said", "`say` is empty. Write something.")
        check_listeners(to, state.seats, talk)
        words, listeners = cut(say, MAX_SPEECH) if say.strip() else "", sorted(set(to))
        chat_id = chat_id or f"c{secrets.token_hex(6)}"
        fields: Record = {"seat": seat, "id": chat_id, "say": words, "to": listeners}
        if pledged:
            state.check_pledge(seat, pledged)
            fields["pledge"] = pledged.model_dump()
        self._write("chat", **fields)
        state.speak_freely(chat_id, seat, words, listeners, pledged)
        events = self._publish(state.take_events(), state.step)
        if events := events[bool(words) :]:  # the chat record stands for the speech
            self.sink.write(events)

    def set_wait(self, seat: int, order: Wait | None) -> None:
        """Give a standing order for the seat's later decisions, or with None cancel it."""
        if self.state.decision() is None:
            raise IllegalMove("game_over", "The game is over.")
        if self.game.read_wait(order) != self.orders.by_seat.get(seat):
            self._write("wait", seat=seat, wait=order)
            self.orders.give(seat, order)

    def note_hint(self, seat: int, move: Record) -> None:
        self._write("hint", seat=seat, move=move)

    def change_seat(self, seat: int, player: Record) -> None:
        self._write("seat_change", seat=seat, player=player)
        self.players[seat] = player
        self.last_answers.pop(seat, None)
        self.orders.give(seat, None)

    def reseed(self, seed: int) -> None:
        """Fresh luck from here on, for the dice, the decks and the agents."""
        self._write("reseed", seed=seed)
        self.state.reseed(seed)
        self._luck = seed

    def add_paid(self, record: Record) -> None:
        """Write a `request`, `call` or `fault`."""
        self.sink.write((record,))
        self.paid.append(record)

    def mark_stopped(self, reason: str, message: str) -> None:
        if self.state.decision() is not None:
            self._write("stopped", reason=reason, message=message)

    def _move_record(self, seat: int, answer: Answer, source: Source, menu: Menu) -> Record:
        decision = self.state.decision()
        assert decision is not None
        return {
            "record": "move",
            "step": self.state.step,
            "seat": seat,
            "decision": decision.kind,
            **answer.as_dict(),
            "legal": move_types(menu),
            "source": source,
        }

    def _standing_passes(self) -> list[Record]:
        records = []
        for seat in self.waiting():
            if seat in self.orders.by_seat and (move := self.orders.move_for(menu := self.state.menu(seat))):
                self.answers[seat] = answer = Answer(move)
                self.moves_made[seat] += 1
                records.append(self._move_record(seat, answer, "standing", menu))
        return records

    def _write(self, kind: str, **fields: object) -> None:
        self.sink.write(({"record": kind, "step": self.state.step, **fields},))

    def _publish(self, events: Sequence[Event], step: int) -> list[Record]:
        records: list[Record] = []
        everyone = self._seen.values()
        for data, audience in events:
            seen = {**data, "step": step}
            for log in everyone if audience is None else [self._seen[seat] for seat in audience]:
                log.append(seen)
            for seat in [*self.orders.by_seat]:
                if audience is None or seat in audience:
                    self.orders.hear(seat, self._seen[seat])
            seats = None if audience is None else list(audience)
            records.append({"record": "event", "step": step, "event": data, "audience": seats})
        return records
