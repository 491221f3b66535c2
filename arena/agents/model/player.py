"""A language model in a seat."""

from functools import partial
from typing import Any

from arena.agents.model.access import model_of
from arena.agents.model.automatic import automatic_move
from arena.agents.model.conversation import Conversation
from arena.agents.model.journal import RecordJournal, calls_of
from arena.agents.model.prompt.builder import Prompter
from arena.agents.player import Ask, Mistake, Player
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.engine.answer import Answer
from arena.engine.game import Game
from arena.errors import Stopped
from arena.record.format import Record


class ModelPlayer(Player):
    def __init__(self, settings: PlayerSettings, game: Game, services: Services) -> None:
        self.retries = settings.retries
        self._model = model_of(settings)
        self._gate = services.gate
        self._gate.check(self._model)
        self._prompter = Prompter(game, settings)
        self._conversation: Conversation | None = None

    async def attempt(self, ask: Ask) -> None:
        if self._conversation is None or self._conversation.ask is not ask:
            if move := automatic_move(ask.recorded, ask.seat, ask.observation.view):
                ask.accept(move, "automatic")
                return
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
            blocked = stored.get("ending") == "blocked" and stored["problem"] is None
            if blocked and conversation.withhold_more("blocked"):
                return None
            return conversation.hear_again(stored)
        try:
            call = await self._call(conversation)
        except Stopped as stop:
            if stop.reason == "context" and conversation.withhold_more("context"):
                return None
            raise Stopped(stop.reason, stop.message, ask.recorded.players[ask.seat]["name"]) from None
        if call["ending"] == "blocked" and conversation.withhold_more("blocked"):
            return None
        verdict = conversation.hear(call["reply"], call["ending"])
        if isinstance(verdict, Mistake):
            call["problem"] = verdict.as_dict()
            ask.recorded.sink.write([{"record": "problem", "problem": call["problem"]}])
        return verdict

    async def _call(self, conversation: Conversation) -> Record:
        """Send the question, and return the record of its reply once that is stored."""
        ask, recorded, withheld = conversation.ask, conversation.ask.recorded, conversation.withheld
        question = conversation.question(self._model.mode)
        journal = RecordJournal(
            recorded.add_paid,
            partial(calls_of(recorded).number_request, ask.seat, question.messages()),
            {"step": ask.step, "seat": ask.seat, **({"withheld": withheld} if withheld else {})},
            len(ask.observation.mistakes),
            self._model.mode,
            recorded.players[ask.seat]["identity"],
        )
        await self._gate.call(self._model, question, journal, f"seat {ask.seat}")
        return journal.call


make_player = ModelPlayer


def versions(settings: PlayerSettings, game: Game) -> dict[str, Any]:
    prompter = Prompter(game, settings)
    return {"prompts": prompter.version} | ({"own_prompts": prompter.own_version} if settings.prompts else {})
