"""Seeded matches whose prompts and moves must stay as they were released."""

import json
import os
import subprocess
import sys
from random import Random
from typing import NamedTuple

import arena
from tests.released.common import RELEASE, cut, mock_models, play_of, prompts_of
from tests.support.matches import play


def released_options(game, options):
    """The options of every pinned match. Add here whatever makes a new match play as the release did."""
    return {**options, "pledges": False} if game in ("boss", "furnace") else options


def released_model(settings):
    """The settings of every pinned model. Add here whatever gives a new player the release's prompts."""
    return {**settings, "edition": 1}


class Case(NamedTuple):
    game: str
    seats: int
    options: dict
    settings: dict
    provider: str = "openai"
    mistakes: float = 0.0


PERSONA = "Never accept a first offer."
PROMPT_CASES = {
    "boss-private": Case("boss", 4, {"deals": 3}, {}),
    "boss-public": Case("boss", 3, {"deals": 2, "talk": "public", "boards_each": 2}, {"persona": PERSONA}),
    "boss-silent": Case("boss", 5, {"deals": 2, "talk": "none"}, {"output_mode": "json"}),
    "boss-full-memory": Case("boss", 6, {"deals": 2}, {"memory": "full", "output_mode": "schema"}),
    "boss-corrections": Case("boss", 3, {"deals": 2, "max_rounds": 1}, {}, mistakes=0.5),
    "boss-anthropic": Case("boss", 3, {"deals": 1}, {"output_mode": "schema"}, "anthropic", 0.2),
    "boss-ollama": Case("boss", 4, {"deals": 1}, {}, "ollama", 0.2),
    "furnace-private": Case("furnace", 4, {"rounds": 4, "trading": True}, {}),
    "furnace-public": Case("furnace", 3, {"rounds": 2, "talk": "public"}, {"persona": PERSONA}),
    "furnace-silent": Case("furnace", 4, {"rounds": 2, "talk": "none"}, {"output_mode": "prompt"}),
    "furnace-silent-trading": Case("furnace", 2, {"rounds": 2, "talk": "none", "trading": True}, {}),
    "furnace-full-memory": Case("furnace", 4, {"rounds": 2}, {"memory": "full", "output_mode": "schema"}),
    "furnace-corrections": Case("furnace", 3, {"rounds": 3, "trading": True}, {}, mistakes=0.5),
    "furnace-gemini": Case("furnace", 3, {"rounds": 1}, {"output_mode": "schema"}, "gemini", 0.2),
}
SHORT = {"boss": {"deals": 2}, "furnace": {"rounds": 2, "trading": True}}
_OPPONENTS = ("fair", "bluffer", "grudge", "greedy")


class Talker:
    """Moves at random, and does what the mock does not: it whispers, talks at length and keeps a note."""

    def act(self, observation):
        view, rng = observation.view, Random(observation.seed)
        move = arena.find_game(view["game"]).sample_move(view, rng).model_dump()
        whispers = view["options"]["talk"] == "private" and view["seat"] != 0 and rng.random() < 0.5
        say = f'Step {view["step"]}:\n"trust" me, señor. ' * (1 + int(rng.random() * 15))
        return {"move": move, "say": say, "to": [0] * whispers, "note": f"Written at step {view['step']}."}


def _model(provider="openai", **settings):
    return released_model({"spec": f"{provider}/m", **settings})


def _pin(server, transcript):
    log = server.log()
    problems = {call["problem"]["kind"] for call in transcript.of("call") if call["problem"]}
    return {**prompts_of(log), **play_of(transcript), "corrected": sorted(problems)}


def prompt_pin(name, folder):
    case = PROMPT_CASES[name]
    players = [_model(case.provider, **case.settings), Talker(), *_OPPONENTS][: case.seats]
    options = released_options(case.game, case.options)
    with mock_models(mistakes=case.mistakes) as server:
        return _pin(server, arena.play(case.game, players, seed=5, options=options, out=folder / "m.jsonl"))


def handover_pin(game, folder):
    """A model takes over a seat that has a note."""
    path, options = folder / "m.jsonl", released_options(game, SHORT[game])
    arena.play(game, [Talker(), "fair", "greedy"], seed=2, options=options, out=path)
    cut(path, lambda record: record["record"] == "event")
    with mock_models() as server:
        return _pin(server, arena.resume(path, players={0: _model()}))


def whole_prompt(game):
    """The longest prompt of a match whose names are shown, as text."""
    with mock_models(mistakes=0) as server:
        players = [server.player(**released_model({"persona": PERSONA})), "Ann=fair", "bluffer"]
        play(game, players, 3, released_options(game, SHORT[game]), names_shown=True)
        return _longest(server.log())


def plug_in_pin(folder, release=RELEASE):
    """The digests and the longest prompt of a plug-in game, which is installed for one process alone."""
    options = released_options("ultimatum", {"rounds": 6})
    given = {"game": "ultimatum", "players": [_model(), "random"], "seed": 1, "options": options}
    code = "import arena, json, sys; arena.play(**json.loads(sys.argv[1]), out='m.jsonl')"
    with mock_models() as server:
        paths = filter(None, [str(release / "plug_in"), os.environ.get("PYTHONPATH")])
        env = {**os.environ, "PYTHONPATH": os.pathsep.join(paths)}
        subprocess.run([sys.executable, "-B", "-c", code, json.dumps(given)], cwd=folder, env=env, check=True)
        return _pin(server, arena.load(folder / "m.jsonl")), _longest(server.log())


def _longest(log):
    prompts = (entry["body"]["messages"] for entry in log)
    texts = ("".join(f"=== {each['role']} ===\n{each['content']}\n" for each in one) for one in prompts)
    return max(texts, key=len)


_CHARACTERS = ("random", "fair", "greedy", "hardball", "conceder", "grudge", "bluffer", "search")
BOTS = {"boss": _CHARACTERS, "furnace": (*_CHARACTERS, "extractor")}
_BOT_TABLES = {
    "boss": [(4, {"deals": 5}), (3, {"deals": 3, "talk": "public"}), (6, {"deals": 2, "talk": "none"})],
    "furnace": [(4, {"trading": True}), (3, {"talk": "public"}), (2, {"rounds": 2, "talk": "none"})],
}


def bot_pin(game, bot):
    """Two seats of the bot, with others that give it something to answer. `search` is slow, so has one."""
    if bot == "search":
        own, tables = [bot], [(3, SHORT[game])]
    else:
        own, tables = [f"a={bot}", f"b={bot}"], _BOT_TABLES[game]
    pins = []
    for seed, (seats, options) in enumerate(tables):
        players = [*own, "random", "bluffer", "fair", "greedy"][:seats]
        pins.append(play_of(arena.play(game, players, seed=seed, options=released_options(game, options))))
    return pins
