"""A whole game of a learner against bots, and what the learner earns there."""

from collections.abc import Mapping, Sequence

from arena.agents.model.automatic import automatic_move
from arena.agents.model.conversation import Conversation
from arena.agents.model.prompt.builder import Prompter
from arena.agents.player import Ask
from arena.agents.roster import describe
from arena.agents.scripted import bots_of, policy_of
from arena.agents.settings import PlayerSettings, parse_player, stored_player
from arena.engine.errors import InputError
from arena.engine.game import Game
from arena.engine.setup import Setup
from arena.engine.validation import validated
from arena.grading.decision import DEFAULT_EFFORT, grade_decision
from arena.grading.play_outs import reference_for
from arena.grading.reference import placings
from arena.record.format import Record
from arena.record.header import new_header
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.transcript import Transcript
from arena.record.write import MemorySink
from arena.rl.replies import Regimen, take_reply


def seated_bots(game: Game, opponents: Sequence[object]) -> list[Record]:
    """The opponents as a transcript names them. Raises `InputError` for one that is no bot."""
    if isinstance(opponents, str | Mapping):
        raise InputError('give the opponents as a list, such as ["fair", "greedy"]')
    bots = []
    for each in opponents:
        bot = parse_player(each) if isinstance(each, str) else validated(PlayerSettings, each, "opponent")
        if bot.kind != "bot":
            raise InputError(f"opponent {bot.name!r} is no bot; choose from {', '.join(bots_of(game.id))}")
        bots.append(describe(bot, game))
    return bots


def whole_game(terms: Regimen, setup: Setup, bots: Sequence[Record], seed: int) -> "WholeGame":
    seat = seed % setup.seats
    players = [*bots[:seat], terms.learner, *bots[seat:]]
    RecordedGame(new_header(setup, players, seed, condition="training"), sink := MemorySink())
    return WholeGame(terms, seat, sink.records, 0)


class WholeGame:
    """It pickles as its records up to `step`, and the failed replies to its open decision."""

    def __init__(
        self,
        terms: Regimen,
        seat: int,
        records: list[Record],
        step: int,
        failed: Sequence[tuple[str, bool]] = (),
    ) -> None:
        self._terms, self._seat = terms, seat
        self.sink = MemorySink()
        self.sink.write(records)
        self._recorded = recorded = replay(Transcript(records), self.sink)
        while recorded.state.step < step:
            recorded.advance()  # a step that nobody could see leaves no line
        self._prompter = Prompter(recorded.game, terms.settings)
        others = [each for each in enumerate(recorded.players) if each[0] != seat]
        self._bots = {other: policy_of(stored_player(seated), recorded.game) for other, seated in others}
        self._failed: list[tuple[str, bool]] = []
        self.conversation: Conversation | None = None  # None once the game is over
        self._play_on()
        for text, cut_off in failed:
            self.answer(text, cut_off)

    def __reduce__(self) -> tuple[object, ...]:
        here = self.sink.records, self._recorded.state.step
        return WholeGame, (self._terms, self._seat, *here, tuple(self._failed))

    def answer(self, text: str, cut_off: bool) -> tuple[float, Record | None]:
        assert self.conversation
        mistake = take_reply(self.conversation, text, self._terms.settings.retries, cut_off)
        reward = 0.0 - self._terms.penalty * bool(mistake)
        if not self.conversation.ask.answered:
            self._failed.append((text, cut_off))
            return reward, mistake
        self._failed.clear()
        reward += self._play_on()
        if self.conversation is None and self._terms.reward == "result":
            reward += self.info()["placing"]
        return reward, mistake

    def info(self) -> Record:
        seat, state = self._seat, self._recorded.state
        if (result := state.result()) is None:
            return {"seat": seat, "view": state.view(seat)}
        placing = float(placings([-rank for rank in result.ranks])[seat])
        return {"seat": seat, "score": result.scores[seat], "rank": result.ranks[seat], "placing": placing}

    def _play_on(self) -> float:
        """Play to the learner's next decision. Returns the grades of its moves, standing passes included."""
        recorded, grades = self._recorded, 0.0
        self.conversation = None
        while recorded.state.decision():
            for ask in [Ask(recorded, other) for other in recorded.waiting() if other != self._seat]:
                ask.accept(self._bots[ask.seat](ask.observation))
            if recorded.waiting() and (move := automatic_move(recorded, self._seat)):
                Ask(recorded, self._seat).accept(move, "automatic")  # a model would not be called either
            if recorded.waiting():
                self.conversation = Conversation(self._prompter, Ask(recorded, self._seat))
                break
            if self._terms.reward == "grade" and self._seat in recorded.answers:
                grades -= self._loss()
            recorded.advance()
        return grades

    def _loss(self) -> float:
        """The loss that `arena grade` finds in the learner's move of this step."""
        recorded = self._recorded
        known, move = Ask(recorded, self._seat).observation, recorded.answers[self._seat].move
        found = grade_decision(reference_for(recorded.state.setup), known, move, DEFAULT_EFFORT)
        return found.loss if found else 0.0
