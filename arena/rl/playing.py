"""One episode of a learner against bots, and what it earns there."""

from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import Any

from arena.agents.model.conversation import Conversation
from arena.agents.model.prompt.builder import Prompter
from arena.agents.player import Ask
from arena.agents.scripted import bots_of
from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.engine.setup import fingerprint
from arena.engine.validation import brief, unknown
from arena.grading.play_outs import reference_for
from arena.grading.reference import placings
from arena.record.format import Record
from arena.record.prompts import Message
from arena.record.replay import replay
from arena.record.transcript import Transcript
from arena.record.write import MemorySink
from arena.registry import find_game
from arena.rl.replies import take_reply
from arena.rl.tables import Start, WholeGames

Info = dict[str, Any]

_REWARDS = ("result", "grade")


@dataclass(frozen=True)
class Terms:
    """All that stays the same from one episode to the next."""

    game: str
    table: WholeGames
    settings: PlayerSettings
    reward: str
    penalty: float

    def __post_init__(self) -> None:
        if self.reward not in _REWARDS:
            raise InputError(unknown("reward", str(self.reward), _REWARDS))
        if not (isinstance(self.penalty, Real) and isfinite(self.penalty) and self.penalty >= 0):
            raise InputError(f"the penalty is a number of 0 or more, not {brief(self.penalty)}")


class Playing:
    """One episode. It pickles as its records, and the failed replies to its open decision."""

    def __init__(self, terms: Terms, start: Start, failed: tuple[tuple[str, bool], ...] = ()) -> None:
        self._terms, self._start = terms, start
        self._prompter = Prompter(find_game(terms.game), terms.settings)
        self._sink = MemorySink()
        self._sink.write(start.records)
        self._recorded = replay(Transcript(start.records), self._sink)
        while self._recorded.state.step < start.step:
            self._recorded.advance()  # a step that nobody could see leaves no line
        self._reference = reference_for(self._recorded.state.setup)
        self._grade = terms.table.grader(start) if terms.reward == "grade" else None
        self._failed: list[tuple[str, bool]] = []
        self.conversation: Conversation | None = None  # None once the episode is over
        self._play_on()
        for text, cut_off in failed:
            self.answer(text, cut_off)

    def __reduce__(self) -> tuple[object, ...]:
        here = self._start._replace(records=self._sink.records, step=self._recorded.state.step)
        return Playing, (self._terms, here, tuple(self._failed))

    def answer(self, text: str, cut_off: bool) -> tuple[float, Record | None]:
        """The reply's reward, and its mistake."""
        assert self.conversation
        mistake = take_reply(self.conversation, text, self._terms.settings.retries, cut_off)
        reward = 0.0 - self._terms.penalty * bool(mistake)
        if not self.conversation.ask.answered:
            self._failed.append((text, cut_off))
            return reward, mistake
        self._failed.clear()
        reward += self._play_on()
        if self.conversation is None:
            reward += self._placing() if self._terms.reward == "result" else 0
        return reward, mistake

    def messages(self) -> list[Message]:
        messages = self.conversation.question().messages() if self.conversation else []
        return [message.copy() for message in messages]

    def info(self) -> Info:
        seat, result = self._start.seat, self._recorded.state.result()
        info: Info = {"seat": seat}
        if self.conversation:
            return info | {"view": self._recorded.state.view(seat)}
        if result:
            info |= {"score": result.scores[seat], "rank": result.ranks[seat]}
        return info | {"placing": self._placing()}

    def records(self) -> list[Record]:
        """The match's id follows from its play, or copies that went different ways would count as one."""
        header, *rest = self._sink.records
        return [{**header, "match_id": f"training-{fingerprint(self._sink.records)}"}, *rest]

    def _play_on(self) -> float:
        """Up to the learner's next decision. Returns the grades of its moves, standing passes included."""
        recorded, seat, grades = self._recorded, self._start.seat, 0.0
        self.conversation = None
        while recorded.state.decision():
            for other in recorded.waiting():
                if other != seat:
                    _move_bot(Ask(recorded, other))
            if recorded.waiting():
                self.conversation = Conversation(self._prompter, Ask(recorded, seat))
                break
            if self._grade:
                grades += self._grade(recorded, self._sink.records)
            recorded.advance()
        return grades

    def _placing(self) -> float:
        """Where the game goes on past the episode, the placing that the learner can expect."""
        state = self._recorded.state
        if result := state.result():
            return float(placings([-rank for rank in result.ranks])[self._start.seat])
        return float(self._reference.value(state).placing.clip(0, 100)[self._start.seat])


def _move_bot(ask: Ask) -> None:
    player = ask.recorded.players[ask.seat]
    bot = bots_of(ask.recorded.game.id)[player["spec"]]
    effort = [player["settings"].get("simulations", bot.simulations)] if bot.simulations else []
    ask.accept(bot.act(ask.observation, *effort))
