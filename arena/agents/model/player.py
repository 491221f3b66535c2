"""A language model in a seat."""

import re
from functools import partial
from typing import Any

from arena.agents.model.access import model_of
from arena.agents.model.conversation import Conversation
from arena.agents.model.journal import RecordJournal, calls_of
from arena.agents.model.prompt.builder import Prompter
from arena.agents.model.reply.schema import narrowed_schema, portable_schema
from arena.agents.player import Ask, Mistake, Player
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.engine.answer import Answer
from arena.engine.game import Game
from arena.errors import Stopped
from arena.providers.gate import Gate
from arena.providers.model import Model
from arena.providers.types import Json, Reply
from arena.record.format import Record

_MOST_CHARACTERS_A_TOKEN = 5
_RARE = re.compile("[\U00010000-\U0010ffff]")  # such as hieroglyphs, which tokenisers spell byte by byte
_TOKENS_A_RARE_CHARACTER = 4


class ModelPlayer(Player):
    def __init__(self, model: Model, prompter: Prompter, gate: Gate, retries: int) -> None:
        self.retries = retries
        self._model = model
        self._prompter = prompter
        self._gate = gate
        self._conversation: Conversation | None = None

    async def attempt(self, ask: Ask) -> None:
        if self._conversation is None or self._conversation.ask is not ask:
            self._conversation = Conversation(self._prompter, ask)
        verdict = None
        while verdict is None:
            verdict = await self._try(self._conversation)
        if isinstance(verdict, Mistake):
            raise verdict
        self._conversation = None
        ask.accept(verdict)

    async def _try(self, conversation: Conversation) -> Answer | Mistake | None:
        """None if other speech is now withheld. That is no mistake of this player's, and uses no retry."""
        ask = conversation.ask
        identity = ask.recorded.players[ask.seat]["identity"]
        if stored := calls_of(ask.recorded).take_stored(ask.step, ask.seat, identity):
            if stored.get("ending") == "blocked" and stored["problem"] is None:
                conversation.withhold_more("blocked")
                return None
            return conversation.hear_again(stored)
        try:
            return await self._call(conversation)
        except Stopped as stop:
            if stop.reason == "context" and conversation.withhold_more("context"):
                return None
            raise

    async def _call(self, conversation: Conversation) -> Answer | Mistake | None:
        ask, withheld = conversation.ask, conversation.withheld
        question = conversation.question(self._schema(ask))
        messages = question.messages()
        self._check_context(messages)
        verdicts: list[Answer | Mistake] = []

        def judge(reply: Reply) -> Record | None:
            if reply.ending == "blocked" and conversation.withhold_more("blocked"):
                return None
            verdicts.append(verdict := conversation.hear(reply.text, reply.ending))
            return {"kind": verdict.kind, "reason": verdict.reason} if isinstance(verdict, Mistake) else None

        recorded, seated = ask.recorded, ask.recorded.players[ask.seat]
        journal = RecordJournal(
            recorded.add_paid,
            partial(calls_of(recorded).number_request, ask.seat, messages),
            {"step": ask.step, "seat": ask.seat, **({"withheld": withheld} if withheld else {})},
            len(ask.observation.mistakes),
            self._model.mode,
            seated["identity"],
            judge,
        )
        who = f"seat {ask.seat}"
        await self._gate.call(self._model, question, journal, who, recorded.header["match_id"])
        return verdicts[0] if verdicts else None

    def _schema(self, ask: Ask) -> Json | None:
        game, view = ask.recorded.game, ask.observation.view
        optional = self._prompter.optional_fields(view)
        if self._model.mode == "narrowed":
            return narrowed_schema(game, view, optional)
        return portable_schema(game, optional) if self._model.mode == "schema" else None

    def _check_context(self, messages: list[dict[str, str]]) -> None:
        """Some servers cut a long prompt without a word, so one that cannot fit is not sent."""
        if context := self._model.context:
            text = "".join(message["content"] for message in messages)
            length, rare = len(text), len(_RARE.findall(text))
            if (length - rare) / _MOST_CHARACTERS_A_TOKEN + rare * _TOKENS_A_RARE_CHARACTER > context:
                raise Stopped(
                    "context",
                    f"a prompt of {length:,} characters cannot fit the {context:,} tokens of context that "
                    f"{self._model.spec} was given; raise `context`",
                )


def make_player(settings: PlayerSettings, game: Game, services: Services) -> Player:
    model = model_of(settings)
    services.gate.check(model)
    return ModelPlayer(model, Prompter(game, settings), services.gate, settings.retries)


def versions(settings: PlayerSettings, game: Game) -> dict[str, Any]:
    prompter = Prompter(game, settings)
    return {"prompts": prompter.version} | ({"own_prompts": prompter.own_version} if settings.prompts else {})
