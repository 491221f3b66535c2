"""The ids of outside seats' decisions, and the answers given to them, to know a request that comes twice."""

from collections.abc import Iterable
from contextlib import suppress

from arena.engine.answer import tidy
from arena.engine.errors import IllegalMove
from arena.record.format import Record
from arena.record.recorded import RecordedGame
from arena.seats.remote_player import is_remote
from arena.seats.tokens import digest

_ANSWER_FIELDS = ("move", "say", "to", "note", "pledge", "wait")


class DecisionIds:
    def __init__(self, recorded: RecordedGame, moves: Iterable[Record] = ()) -> None:
        self._recorded = recorded
        self._given = {
            self.of(move["seat"], move["step"]): {key: move[key] for key in _ANSWER_FIELDS if key in move}
            for move in moves
            if move["source"] == "agent" and is_remote(recorded.players[move["seat"]])
        }

    def of(self, seat: int, step: int) -> str:
        return digest(f"{self._recorded.header['match_id']}/{seat}/{step}")[:16] + str(seat)

    def note_answer(self, seat: int) -> None:
        self._given[self.of(seat, self._recorded.state.step)] = self._recorded.answers[seat].as_dict()

    def is_repeat(self, seat: int, decision_id: str, reply: Record) -> bool:
        if decision_id not in self._given or decision_id[16:] != str(seat):
            return False
        with suppress(IllegalMove):
            answer = tidy(self._recorded.game.read_answer(reply), self._recorded.state.setup.options.talk)
            return answer.as_dict() == self._given[decision_id]
        return False
