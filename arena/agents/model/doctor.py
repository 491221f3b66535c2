"""Trying a model on a few fixed positions, to learn how it will do in a game before paying for one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean, median
from typing import Any, NamedTuple

from arena.agents.model.access import model_of
from arena.agents.model.prompt.builder import Prompter
from arena.agents.player import Ask, Mistake
from arena.agents.roster import describe, make_player
from arena.agents.scripted import RANDOM, bots_of
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.engine.game import Game
from arena.engine.menu import move_types
from arena.errors import Stopped
from arena.providers.model import Model
from arena.record.format import Record
from arena.record.header import new_header
from arena.record.recorded import RecordedGame
from arena.record.spend import TOKENS, spend
from arena.record.write import MemorySink

SAMPLE_GAMES = 5
_PATIENCE = 10.0  # seconds: whoever asks for a check wants to hear of a dead server soon


class _Position(NamedTuple):
    seed: int
    number: int  # of the decision, within that game
    prompt_length: int


@dataclass
class _Examination:
    """One game's. Positions are from games among bots, which also show how many calls a seat makes."""

    game: Game
    settings: PlayerSettings
    lengths: list[int] = field(default_factory=list)  # of every prompt in the sample games
    tried: list[Record] = field(default_factory=list)
    tried_lengths: list[int] = field(default_factory=list)
    paid: list[Record] = field(default_factory=list)

    def asks(self, seed: int) -> Iterator[Ask]:
        """Every decision of one sample game, just before a bot makes it."""
        bot = bots_of(self.game.id).get("fair", RANDOM)
        players = [describe(self.settings, self.game)] * self.game.usual_seats
        recorded = RecordedGame(
            new_header(self.game.setup(self.game.usual_seats), players, seed), MemorySink()
        )
        while recorded.state.decision():
            for seat in recorded.waiting():
                yield (ask := Ask(recorded, seat))
                ask.accept(bot.act(ask.observation))
            recorded.advance()

    def positions(self) -> list[_Position]:
        """For each kind of decision, the middle one of those that offer the most kinds of move."""
        prompter = Prompter(self.game, self.settings)
        by_kind: dict[str, dict[int, list[_Position]]] = {}
        for seed in range(SAMPLE_GAMES):
            for number, ask in enumerate(self.asks(seed)):
                view = ask.observation.view
                self.lengths.append(length := sum(map(len, prompter.build(ask.observation))))
                by_choices = by_kind.setdefault(view["decision"], {})
                by_choices.setdefault(len(move_types(view["menu"])), []).append(
                    _Position(seed, number, length)
                )
        richest = [by_choices[max(by_choices)] for by_choices in by_kind.values()]
        return [positions[len(positions) // 2] for positions in richest]

    async def try_position(self, position: _Position, services: Services) -> Record:
        ask = next(islice(self.asks(position.seed), position.number, None))
        try:
            await make_player(self.settings, self.game, services).attempt(ask)
        except Mistake:
            pass  # its call record says what was wrong
        finally:
            self.paid += ask.recorded.paid
        call, answer = ask.recorded.paid[-1], ask.recorded.answers.get(ask.seat)
        self.tried_lengths.append(position.prompt_length)
        self.tried.append(
            {
                "decision": ask.observation.view["decision"],
                "move": answer.move.model_dump(mode="json") if answer else None,
                **{key: call[key] for key in ("problem", "latency", "usage", "cost")},
            }
        )
        return self.tried[-1]

    def report(self, model: Model) -> Record:
        legal = sum(tried["problem"] is None for tried in self.tried)
        failing = 1 - legal / len(self.tried)
        tries = sum(failing**attempt for attempt in range(self.settings.retries + 1))
        calls = len(self.lengths) / SAMPLE_GAMES / self.game.usual_seats * tries
        a_call = self._cost_of_a_call(model)
        return {
            "positions": self.tried,
            **_summary(self.tried),
            "seats": self.game.usual_seats,
            "calls_per_game": round(calls),
            "cost_per_game": None if a_call is None else a_call * calls,
        }

    def _cost_of_a_call(self, model: Model) -> float | None:
        """A whole game's prompts may be longer or shorter than those tried. No cache is counted on."""
        inputs, outputs = ([tried["usage"][kind] for tried in self.tried] for kind in ("input", "output"))
        if None not in inputs + outputs:
            tokens = sum(inputs) / sum(self.tried_lengths) * fmean(self.lengths)
            if (estimate := model.estimate(round(tokens), round(fmean(outputs)))) is not None:
                return estimate
        costs = [tried["cost"] for tried in self.tried]
        return None if None in costs else fmean(costs)


def _summary(tried: Sequence[Record]) -> Record:
    """Tokens are the mean of a call, and None unless every call reported them."""
    problems = Counter(each["problem"]["kind"] for each in tried if each["problem"])
    counts = {kind: [each["usage"][kind] for each in tried] for kind in TOKENS}
    return {
        "tried": len(tried),
        "legal": len(tried) - problems.total(),
        "legal_rate": 1 - problems.total() / len(tried) if tried else None,
        "problems": dict(problems),
        "latency": median(each["latency"] for each in tried) if tried else None,
        "tokens": {
            kind: round(fmean(each)) if each and None not in each else None for kind, each in counts.items()
        },
    }


async def examine(
    settings: PlayerSettings,
    games: Sequence[Game],
    services: Services,
    on_position: Callable[[str, Record], None],
) -> dict[str, Any]:
    """One call for each position. A lasting fault ends the check, and the report says so in `stopped`."""
    if settings.kind != "model":
        raise InputError(f"doctor tries models, and {settings.spec!r} is not one; write PROVIDER/MODEL")
    if settings.patience is None:
        settings = settings.changed({"patience": _PATIENCE})
    model = model_of(settings)
    examinations = [_Examination(game, settings) for game in games]
    positions = [(each, position) for each in examinations for position in each.positions()]
    stopped = None
    try:
        for each, position in positions:
            on_position(each.game.id, await each.try_position(position, services))
    except Stopped as stop:
        stopped = {"reason": stop.reason, "message": stop.message}
    return {
        "spec": settings.spec,
        "host": model.host,
        "key_variable": model.key_variable,
        "mode": model.mode,
        **_summary([tried for each in examinations for tried in each.tried]),
        "cost": spend(record for each in examinations for record in each.paid).cost,
        "games": {each.game.id: each.report(model) for each in examinations if each.tried},
        "stopped": stopped,
    }
