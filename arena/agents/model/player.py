"""A language model in a seat."""

from functools import partial
from typing import Any

from arena.agents.model.access import model_of
from arena.agents.model.journal import RecordJournal, calls_of
from arena.agents.model.prompt.builder import Prompter
from arena.agents.model.reply.read import read_reply
from arena.agents.model.reply.schema import narrowed_schema, portable_schema
from arena.agents.player import Ask, Mistake, Player
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.errors import Stopped
from arena.providers.gate import Gate
from arena.providers.model import Model
from arena.providers.types import Json, Question, Reply
from arena.record.format import Record
from engine.answer import Answer
from engine.errors import IllegalMove
from engine.game import Game

_LONGEST_ECHO = 1200  # characters of a bad reply that go back with its correction
_MOST_CHARACTERS_A_TOKEN = 5


class ModelPlayer(Player):
    def __init__(self, model: Model, prompter: Prompter, gate: Gate, retries: int) -> None:
        self.retries = retries
        self._model = model
        self._prompter = prompter
        self._gate = gate
        self._ask: Ask | None = None
        self._turns: list[dict[str, str]] = []  # its bad replies to that ask, each with its correction

    async def attempt(self, ask: Ask) -> None:
        if ask is not self._ask:
            self._ask, self._turns = ask, []
        recorded = ask.recorded
        stored = calls_of(recorded).take_stored(ask.step, ask.seat, recorded.players[ask.seat]["identity"])
        if stored:
            text = stored["reply"]
            verdict = _judge(ask, text, stored.get("ending", "finished"))
        else:
            text, verdict = await self._call(ask)
        if isinstance(verdict, Mistake):
            correction = self._prompter.correction(verdict.kind, verdict.reason)
            self._turns += [
                {"role": "assistant", "content": _echo(text)},
                {"role": "user", "content": correction},
            ]
            raise verdict
        self._ask = None
        ask.accept(verdict)

    async def _call(self, ask: Ask) -> tuple[str, Answer | Mistake]:
        system, ledger, now = self._prompter.build(ask.observation)
        question = Question(system, ledger, now, tuple(self._turns), self._schema(ask))
        messages = question.messages()
        self._check_context(messages)
        verdicts: list[Answer | Mistake] = []

        def judge(reply: Reply) -> Record | None:
            verdicts.append(verdict := _judge(ask, reply.text, reply.ending))
            return {"kind": verdict.kind, "reason": verdict.reason} if isinstance(verdict, Mistake) else None

        recorded, seated = ask.recorded, ask.recorded.players[ask.seat]
        journal = RecordJournal(
            recorded.add_paid,
            partial(calls_of(recorded).number_request, ask.seat, messages),
            {"step": ask.step, "seat": ask.seat},
            len(ask.observation.mistakes),
            self._model.mode,
            seated["identity"],
            judge,
        )
        who = f"seat {ask.seat}"
        reply = await self._gate.call(self._model, question, journal, who, recorded.header["match_id"])
        return reply.text, verdicts[0]

    def _schema(self, ask: Ask) -> Json | None:
        if self._model.mode == "narrowed":
            return narrowed_schema(ask.recorded.game, ask.observation.view)
        return portable_schema(ask.recorded.game) if self._model.mode == "schema" else None

    def _check_context(self, messages: list[dict[str, str]]) -> None:
        """Some servers cut a long prompt without a word, so one that cannot fit is not sent."""
        if context := self._model.context:
            length = sum(len(message["content"]) for message in messages)
            if length > context * _MOST_CHARACTERS_A_TOKEN:
                raise Stopped(
                    "context",
                    f"a prompt of {length:,} characters cannot fit the {context:,} tokens of context that "
                    f"{self._model.spec} was given; raise `context`",
                )


def _judge(ask: Ask, text: str, ending: str) -> Answer | Mistake:
    if ending == "cut_off":
        return Mistake("cut_off", "The reply reached the output limit before it ended.")
    if ending in ("refused", "blocked"):
        return Mistake("refused", "The reply was a refusal, or was blocked by the provider's filter.")
    try:
        return ask.check(read_reply(ask.recorded.game, text, ask.observation.view))
    except IllegalMove as refusal:
        return Mistake.of(refusal)
    except Mistake as mistake:
        return mistake


def _echo(text: str) -> str:
    """Providers refuse an empty turn, and a runaway one would crowd out the prompt."""
    text, half = text.strip(), _LONGEST_ECHO // 2
    return f"{text[:half]} […] {text[-half:]}" if len(text) > _LONGEST_ECHO else text or "(no reply)"


def make_player(settings: PlayerSettings, game: Game, services: Services) -> Player:
    model = model_of(settings)
    services.gate.check(model)
    return ModelPlayer(model, Prompter(game, settings), services.gate, settings.retries)


def versions(settings: PlayerSettings, game: Game) -> dict[str, Any]:
    return {"prompts": Prompter(game, settings).version}
