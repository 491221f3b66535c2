"""Trying a model on a few fixed positions, to learn how it will do in a game before paying for one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from statistics import fmean, median
from typing import Any, NamedTuple, TypedDict

from arena.agents.model.access import model_of
from arena.agents.model.conversation import Conversation
from arena.agents.model.prompt.builder import Prompter
from arena.agents.player import Ask, Mistake
from arena.agents.scripted import RANDOM, bots_of
from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.engine.game import Game
from arena.engine.menu import move_types
from arena.errors import Stopped
from arena.record.calls import StoredCalls
from arena.record.format import Usage
from arena.record.spend import TOKENS
from arena.registry import find_game, game_ids
from arena.running.caller import Caller
from arena.running.estimate import Calls, priced, sample_asks
from arena.running.runner import Runner, Work

UNIT = ("position", "positions")
SAMPLE_GAMES = 5
_PATIENCE = 10.0  # seconds: whoever asks for a check wants to hear of a dead server soon


class Tried(TypedDict):
    """One position, and what the model made of it."""

    decision: str
    move: dict[str, Any] | None
    problem: dict[str, str] | None
    latency: float
    usage: Usage
    cost: float | None


class Totals(TypedDict):
    tried: int
    legal: int
    legal_rate: float | None
    problems: dict[str, int]
    latency: float | None  # the median
    tokens: dict[str, int | None]  # the mean of a call, or None unless every call reported them


class GameCheckup(Totals):
    positions: list[Tried]
    seats: int
    calls_per_game: int
    cost_per_game: float | None


class Checkup(Totals):
    """What `arena doctor --json` prints."""

    spec: str
    host: str
    key_variable: str | None
    mode: str
    cost: float | None
    games: dict[str, GameCheckup]
    stopped: dict[str, str] | None  # its `reason` and `message`


class _Position(NamedTuple):
    seed: int
    number: int  # of the decision, within that game
    prompt_length: int


class _Examination:
    """The check of one game. Its positions are from games among bots, which also show a seat's calls."""

    def __init__(self, game: Game, settings: PlayerSettings) -> None:
        self.game, self._settings, self._prompter = game, settings, Prompter(game, settings)
        self.tried: list[Tried] = []
        self._lengths: list[int] = []  # of every prompt in the sample games
        self._tried_length = 0

    def _asks(self, seed: int) -> Iterator[Ask]:
        bot = bots_of(self.game.id).get("fair", RANDOM)
        return sample_asks(self.game.setup(self.game.usual_seats), seed, bot.act)

    def positions(self) -> list[_Position]:
        """For each kind of decision, the middle one of those that offer the most kinds of move."""
        by_kind: dict[str, dict[int, list[_Position]]] = {}
        for seed in range(SAMPLE_GAMES):
            for number, ask in enumerate(self._asks(seed)):
                view = ask.observation.view
                self._lengths.append(length := sum(map(len, self._prompter.build(ask.observation))))
                alike = by_kind.setdefault(view["decision"], {}).setdefault(len(move_types(view["menu"])), [])
                alike.append(_Position(seed, number, length))
        richest = [by_choices[max(by_choices)] for by_choices in by_kind.values()]
        return [positions[len(positions) // 2] for positions in richest]

    async def try_position(self, position: _Position, caller: Caller) -> Tried:
        ask = next(islice(self._asks(position.seed), position.number, None))
        conversation = Conversation(self._prompter, ask)
        reply = await caller.ask(conversation.question(caller.model.mode))
        heard = conversation.hear(reply.text, reply.ending)
        self._tried_length += position.prompt_length
        self.tried.append(
            {
                "decision": ask.observation.view["decision"],
                "move": None if isinstance(heard, Mistake) else heard.move.model_dump(mode="json"),
                "problem": heard.as_dict() if isinstance(heard, Mistake) else None,
                "latency": reply.latency,
                "usage": reply.usage,
                "cost": reply.cost,
            }
        )
        return self.tried[-1]

    def report(self) -> GameCheckup:
        totals, seats = _totals(self.tried), self.game.usual_seats
        failing = 1 - totals["legal"] / totals["tried"]
        tries = sum(failing**attempt for attempt in range(self._settings.retries + 1))
        calls = len(self._lengths) / SAMPLE_GAMES / seats * tries
        return {
            "positions": self.tried,
            **totals,
            "seats": seats,
            "calls_per_game": round(calls),
            "cost_per_game": self._cost(calls, totals["tokens"]["input"], totals["tokens"]["output"]),
        }

    def _cost(self, calls: float, read: int | None, written: int | None) -> float | None:
        """A whole game's prompts may be longer or shorter than those tried. No cache is counted on."""
        if read is not None and written is not None:
            longer = fmean(self._lengths) * len(self.tried) / self._tried_length
            use = priced(self._settings, Calls(calls, read * longer, 0, written, 0))
            if use.dollars is not None:
                return use.dollars
        costs = [tried["cost"] for tried in self.tried if tried["cost"] is not None]
        return fmean(costs) * calls if len(costs) == len(self.tried) else None


def _totals(tried: Sequence[Tried]) -> Totals:
    problems = Counter(each["problem"]["kind"] for each in tried if each["problem"])
    counts: dict[str, list[Any]] = {kind: [dict(each["usage"])[kind] for each in tried] for kind in TOKENS}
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
    runner: Runner,
    settings: PlayerSettings,
    games: Sequence[str],
    on_position: Callable[[str, Tried], None] = lambda *_: None,
) -> Checkup:
    """Ask one position at a time, of these games or else of all. The first lasting fault ends the check."""
    if settings.kind != "model":
        raise InputError(f"doctor tries models, and {settings.spec!r} is not one; write PROVIDER/MODEL")
    if settings.patience is None:
        settings = settings.changed({"patience": _PATIENCE})
    model, calls = model_of(settings), StoredCalls()
    exams = [_Examination(game, settings) for game in dict.fromkeys(map(find_game, games or game_ids()))]
    caller = Caller(runner, settings, calls, {"name": settings.name, "identity": settings.spec})

    async def try_position(exam: _Examination, position: _Position) -> None:
        try:
            on_position(exam.game.id, await exam.try_position(position, caller))
        except Stopped as stop:
            runner.stop(stop)
            raise

    async with runner.opened():
        positions = [(exam, position) for exam in exams for position in exam.positions()]
        runner.add(
            (Work(str(n), [settings], partial(try_position, *each)) for n, each in enumerate(positions)), 1
        )
        await runner.run()
    return {
        "spec": settings.spec,
        "host": model.host,
        "key_variable": model.key_variable,
        "mode": model.mode,
        **_totals([tried for exam in exams for tried in exam.tried]),
        "cost": calls.spend().cost,
        "games": {exam.game.id: exam.report() for exam in exams if exam.tried},
        "stopped": {"reason": stop.reason, "message": stop.message} if (stop := runner.stopped) else None,
    }
