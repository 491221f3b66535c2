"""Finding what is wrong with a model before a night's money depends on it."""

import asyncio
from collections.abc import Iterable
from pathlib import Path

from arena.agents.model.access import model_of
from arena.agents.model.prompt.builder import optional_fields
from arena.agents.model.reply.schema import portable_schema
from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.engine.setup import fingerprint
from arena.errors import Stopped
from arena.providers.types import Question
from arena.record.calls import TEST_CALLS, CallFile, old_test_calls
from arena.record.ledger import Ledger
from arena.registry import find_game
from arena.running.caller import Caller
from arena.running.runner import Runner
from arena.support.text import count

_PATIENCE = 10.0  # seconds: someone is still at the keyboard
_REPLY_TOKENS = 256
_USERS_FAULT = ("key", "request", "context")
# What a provider could refuse. Players who differ in nothing else share one call.
_SENT = ("base_url", "api_key_env", "output_mode", "reasoning_effort", "temperature", "extra_body")


async def preflight(runner: Runner, folder: Path, entrants: Iterable[tuple[str, PlayerSettings]]) -> None:
    """Put one small question to each of these models, by game, unless it has answered from this folder."""
    passed, _ = old_test_calls(folder)
    with CallFile(folder / TEST_CALLS, Ledger(folder)) as calls:
        unchecked: dict[str, tuple[str, PlayerSettings]] = {}
        for game, player in entrants:
            key = fingerprint([player.spec, *(getattr(player, name) for name in _SENT)])
            if key not in passed and (key, key) not in calls.replies:
                unchecked.setdefault(key, (game, player))
        if unchecked:
            runner.note(f"Checking {count(len(unchecked), 'model')}, with one small call each.")
        tests = (_test(runner, calls, key, *entrant) for key, entrant in unchecked.items())
        for failure in filter(None, await asyncio.gather(*tests, return_exceptions=True)):
            raise failure


async def _test(runner: Runner, calls: CallFile, key: str, game_id: str, player: PlayerSettings) -> None:
    """The reply may well be cut off. That it comes shows that the address, key, settings and schema work."""
    model, game = model_of(player, need_key=False), find_game(game_id)
    hasty: dict[str, float] = {
        "patience": min(_PATIENCE, _PATIENCE if model.patience is None else model.patience)
    }
    if not (model.extra_body or (model.reasoning_effort or "").isdecimal()):  # a thinking budget needs room
        hasty["max_tokens"] = min(model.max_tokens, _REPLY_TOKENS)
    schema = None
    if model.mode in ("schema", "narrowed"):
        schema = portable_schema(game, optional_fields(game, bool(game.pledges)))
    question = Question(
        "This is a test of the connection.", "", "Reply with a short JSON object.", (), schema
    )
    seated = {"name": player.name, "spec": player.spec, "identity": key}
    try:
        await Caller(runner, player.model_copy(update=hasty), calls, seated).ask(question, key)
    except Stopped as stop:
        if stop.reason in ("budget", "disk", "interrupted"):
            raise
        message = f"players.{player.name} failed its test call, so no match was started: {stop}"
        raise (
            InputError(message) if stop.reason in _USERS_FAULT else Stopped(stop.reason, message)
        ) from None
