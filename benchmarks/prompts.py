"""How long prompts are, how much of each a provider's cache can hold, and what one costs to build.

    python benchmarks/prompts.py --games 50
    python benchmarks/prompts.py --games 10 --against CHECKOUT

Every seat is sent a prompt at each of its decisions, and a bot answers with speech and a note added.

With --against, it counts one seat's input tokens for whole games, here and in another checkout that has a
`.venv`. That checkout plays the games, and both replay them. This needs `pip install "tokenizers<1"`.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from arena.agents.agent import Observation
from arena.agents.model.prompt.builder import Prompt, Prompter
from arena.agents.player import Ask
from arena.agents.roster import describe
from arena.agents.scripted import bots_of
from arena.agents.settings import PlayerSettings, parse_player
from arena.engine.answer import MAX_NOTE, MAX_SPEECH
from arena.record.header import new_header
from arena.record.prompts import shared_length
from arena.record.recorded import RecordedGame
from arena.record.write import MemorySink
from arena.registry import find_game

_WHISPER_CHANCE = 0.25


class Table(NamedTuple):
    game: str
    seats: int
    bot: str
    speech: int = 0  # characters with every move
    note: int = 0
    memory: str = "ledger"
    options: Mapping[str, Any] | None = None


class Sizes(NamedTuple):
    """In characters. `fresh` follows the prefix shared with that seat's previous prompt."""

    mean: float
    fresh: float
    longest: int


def _words(rng: Random, length: int) -> str:
    return rng.randbytes(length).hex()[:length]


def observations(table: Table, seed: int) -> Iterator[Observation]:
    game, rng = find_game(table.game), Random(seed)
    players = [describe(parse_player(table.bot), game)] * table.seats
    recorded = RecordedGame(new_header(game.setup(table.seats, table.options), players, seed), MemorySink())
    act, whispers = bots_of(game.id)[table.bot].act, recorded.state.setup.options.talk == "private"
    while recorded.state.decision():
        for seat in recorded.waiting():
            ask = Ask(recorded, seat)
            yield ask.observation
            to = [rng.randrange(table.seats)] if whispers and rng.random() < _WHISPER_CHANCE else []
            say, note = _words(rng, table.speech), _words(rng, table.note)
            ask.accept(replace(act(ask.observation), say=say, to=to, note=note))
        recorded.advance()


def _prompters(table: Table) -> list[Prompter]:
    settings = PlayerSettings.model_validate({"spec": "openai/any", "memory": table.memory})
    return [Prompter(find_game(table.game), settings) for _ in range(table.seats)]


def prompts(table: Table, seed: int) -> Iterator[tuple[Observation, Prompt]]:
    prompters = _prompters(table)
    for observation in observations(table, seed):
        yield observation, prompters[observation.view["seat"]].build(observation)


def sizes(table: Table, games: int) -> Sizes:
    lengths, fresh = [], []
    for seed in range(games):
        last = [""] * table.seats
        for observation, prompt in prompts(table, seed):
            seat, text = observation.view["seat"], "".join(prompt)
            lengths.append(len(text))
            fresh.append(len(text) - shared_length(last[seat], text))
            last[seat] = text
    return Sizes(fmean(lengths), fmean(fresh), max(lengths))


def _print_speed(table: Table, games: int) -> None:
    """Against the time that it takes to write the same observation as JSON, which any prompt must beat."""
    early, late, as_json = [], [], []
    for seed in range(games):
        prompters, seen = _prompters(table), list(observations(table, seed))
        seconds = []
        for observation in seen:
            start = time.thread_time()
            prompters[observation.view["seat"]].build(observation)
            seconds.append(time.thread_time() - start)
        quarter = len(seen) // 4
        early += seconds[quarter : 2 * quarter]
        late += seconds[-quarter:]
        start = time.thread_time()
        for observation in seen[-quarter:]:
            json.dumps(observation.as_dict())
        as_json.append((time.thread_time() - start) / quarter)
    print(
        f"{table.game}: a prompt in the last quarter of a game takes {fmean(late) * 1000:.2f} CPU ms: "
        f"{fmean(late) / fmean(early):.2f} x one in the second, "
        f"{fmean(late) / fmean(as_json):.2f} x its observation as JSON"
    )


TABLES = (
    Table("boss", 4, "fair", 200),
    Table("boss", 4, "fair", 200, 400),
    Table("boss", 4, "random", 200),
    Table("boss", 4, "fair", 200, memory="full"),
    Table("boss", 6, "fair", MAX_SPEECH, MAX_NOTE),
    Table("boss", 6, "random", MAX_SPEECH, MAX_NOTE),
    Table("furnace", 4, "fair", 200),
)


TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
# Seat 0 is the one that is counted. A `Talker` stands for a model: it plays as `fair`, in words of its own.
COMPARED: tuple[tuple[str, list[str], dict[str, bool]], ...] = (
    ("boss", ["Talker", "fair", "greedy", "hardball"], {}),
    ("boss", ["Talker", "diplomat", "liar", "fair"], {}),
    ("boss", ["Talker"] * 4, {}),
    ("furnace", ["Talker", "fair", "greedy", "hardball"], {}),
    ("furnace", ["Talker"] * 4, {}),
    ("furnace", ["Talker", "fair", "greedy", "hardball"], {"trading": True}),
)
_PLAY = """
import arena, json, random, sys
from arena.agents.scripted import bots_of

WORDS = "I will pay you more next time if we keep the leader out of this one so take it now".split()

class Talker:
    def act(self, seen):
        move, rng = bots_of(seen.view["game"])["fair"].act(seen).move, random.Random(seen.seed)
        say, note = (" ".join(rng.choices(WORDS, k=words)) for words in (20, 15))
        return {"move": move.model_dump(), "say": say * (move.type not in ("pass", "plan")), "note": note}

game, players, options, games = json.loads(sys.argv[1])
for seed in range(games):
    seated = [Talker() if name == "Talker" else name for name in players]
    arena.play(game, seated, seed=seed, options=options, out=f"{seed}.jsonl")
"""


def _print_tokens(other: Path, games: int) -> None:
    tokenizer = import_module("tokenizers").Tokenizer.from_pretrained(TOKENIZER)
    pythons = [str(other.resolve() / ".venv" / "bin" / "python"), sys.executable]
    script = str(Path(__file__).resolve().with_name("prompt_texts.py"))

    @cache
    def tokens(text: str) -> int:
        return len(tokenizer.encode(text).ids)

    print("A game's calls and tokens (system + ledger + the rest + schema), there and here")
    for game, players, options in COMPARED:
        print(game, *players, *options)
        with tempfile.TemporaryDirectory() as folder:
            run = partial(subprocess.check_output, cwd=folder, text=True)
            run([pythons[0], "-c", _PLAY, json.dumps([game, players, options, games])])
            totals = []
            for python in pythons:
                lines = run([python, script, *(f"{seed}.jsonl" for seed in range(games))]).splitlines()
                parts = [
                    sum(map(tokens, texts)) / games for texts in zip(*map(json.loads, lines), strict=True)
                ]
                totals.append(sum(parts))
                shown = " + ".join(f"{part:,.0f}" for part in parts)
                print(f"  {len(lines) / games:5.1f} calls: {shown} = {totals[-1]:,.0f}")
        print(f"  here/there: {totals[1] / totals[0]:.1%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    arguments = parser.parse_args()
    games = arguments.games
    if arguments.against:
        _print_tokens(arguments.against, games)
        return
    print("game     seats  bots    speech  note  memory     mean  after prefix  longest")
    for table in TABLES:
        mean, fresh, longest = sizes(table, games)
        setting = f"{table.game:<9}{table.seats:>5}  {table.bot:<8}{table.speech:>6}{table.note:>6}"
        print(f"{setting}  {table.memory:<7}{mean:>8,.0f}{fresh:>14,.0f}{longest:>9,}", flush=True)
    for table in (TABLES[0], TABLES[-1]):
        _print_speed(table, min(games, 10))


if __name__ == "__main__":
    main()
