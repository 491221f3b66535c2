"""One position as a task of one turn, whose reward is the mark of the reply's move."""

from functools import lru_cache

from arena.agents.model.conversation import Conversation, answer_in
from arena.agents.model.prompt.builder import Prompter
from arena.agents.player import Ask, Mistake
from arena.benching.positions.drawing import training_positions
from arena.benching.positions.position import Position
from arena.engine.chance import derive_seed
from arena.record.format import Record
from arena.record.write import MemorySink
from arena.rl.replies import Regimen


def one_turn(terms: Regimen, game: str, stream: str, seed: int) -> "OneTurn":
    """A position that is drawn as the bench draws its own, and is in no suite. Each `stream` has others."""
    return OneTurn(terms, _position(game, derive_seed(stream, seed)))


@lru_cache(maxsize=64)  # trainers play each seed several times in a row
def _position(game: str, seed: int) -> Position:
    return next(training_positions(seed, game))


class OneTurn:
    """It pickles as its position, and the reply if there was one."""

    def __init__(self, terms: Regimen, position: Position, reply: tuple[str, bool] | None = None) -> None:
        self._terms, self._position, self._reply = terms, position, reply
        self.sink = MemorySink()
        recorded = position.start(self.sink)
        # To the other commands it is a fork, so the history's moves are never the learner's.
        parent = {"match_id": position.match.id, "step": position.step}
        self.sink.records[0] = {**recorded.header, "parent": parent, "condition": "training"}
        recorded.change_seat(position.seat, terms.learner)
        self._ask = Ask(recorded, position.seat)
        self.conversation: Conversation | None = Conversation(
            Prompter(recorded.game, terms.settings), self._ask
        )
        self._outcome: Record = {"view": recorded.state.view(position.seat)}
        if reply:
            self.answer(*reply)

    def __reduce__(self) -> tuple[object, ...]:
        return OneTurn, (self._terms, self._position, self._reply)

    def answer(self, text: str, cut_off: bool) -> tuple[float, Record | None]:
        ask, position, problem = self._ask, self._position, None
        self._reply, self.conversation = (text, cut_off), None
        try:
            ask.accept(answer_in(ask, text, "cut_off" if cut_off else "finished"))
        except Mistake as mistake:
            ask.note_mistake(mistake)
            ask.accept_default("fallback")
            problem = dict(ask.observation.mistakes[-1])
        marked = position.mark(ask.recorded.answers[ask.seat].move, ask.observation)
        mark = position.worst if problem else marked.mark
        self._outcome = {"placing": marked.placing, "mark": mark}
        return mark - self._terms.penalty * bool(problem), problem

    def info(self) -> Record:
        return {"seat": self._position.seat, "episode": self._position.id, "weight": 1.0, **self._outcome}
