"""What a bench may cost, from the prompts that its baseline bot would get in a sample of the episodes."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from arena.agents.model.access import model_of
from arena.agents.model.prompt.builder import Prompter
from arena.agents.player import Ask
from arena.agents.scripted import bots_of
from arena.bench.episodes import Episode, batches
from arena.bench.folder import Entrant
from arena.bench.run import BenchRun
from arena.registry import find_game
from arena.tournament.assumptions import reply_tokens

_SAMPLED = 6  # batches of each kind
_MEASURED_FROM = 12  # finished episodes
# The least, the likely and the most.
_TRIES, _CHARACTERS_A_TOKEN = (0.7, 1.1, 1.5), (4.5, 3.8, 3.0)
_ENDS = ("low", "central", "high")


def estimate(run: BenchRun) -> dict[str, Any]:
    """Of the episodes that are left. Makes no call and needs no key."""
    wanted = batches(run.suite, run.size)
    kinds = Counter((batch.game, batch.drills) for batch in wanted)
    sample = [
        (episode, kinds[batch.game, batch.drills] / min(_SAMPLED, kinds[batch.game, batch.drills]))
        for batch in wanted
        if batch.number < _SAMPLED
        for episode in batch.episodes(run.suite)
    ]
    players = [_player(entrant, sample) for entrant in run.entrants]
    costs = [player["cost"] for player in players]
    return {
        "suite": run.suite.id,
        "size": run.size,
        "players": players,
        "calls": sum(player["calls"] for player in players),
        "cost": None if None in costs else {end: sum(cost[end] for cost in costs) for end in _ENDS},
        "spent": run.budget.spent,
        "budget": run.budget.cap,
    }


def _player(entrant: Entrant, sample: list[tuple[Episode, float]]) -> dict[str, Any]:
    player, in_all = entrant.settings, sum(weight for _, weight in sample)
    left = max(0, round(in_all) - len(entrant.finished))
    row = {"name": player.name, "episodes": left, "calls": 0, "basis": "assumed"}
    if player.kind != "model":
        return row | {"cost": dict.fromkeys(_ENDS, 0.0) if player.kind == "bot" else None}
    done = [entrant.spent[name] for name in entrant.finished]
    if len(done) >= _MEASURED_FROM and all(each.cost is not None for each in done):
        cost = left * sum(each.charged for each in done) / len(done)
        calls = round(left * sum(each.calls for each in done) / len(done))
        margins = zip(_ENDS, (0.7, 1, 1.4), strict=True)
        return row | {"calls": calls, "basis": "measured", "cost": {end: cost * by for end, by in margins}}
    prompters = {episode.game: Prompter(find_game(episode.game), player) for episode, _ in sample}
    sizes = [(size, weight) for each, weight in sample for size in _prompt_sizes(each, prompters[each.game])]
    decisions = sum(weight for _, weight in sizes)
    characters, model = (
        sum(size * weight for size, weight in sizes) / decisions,
        model_of(player, need_key=False),
    )
    decisions *= left / in_all
    costs = {}
    for end, tries, ratio, reply in zip(
        _ENDS, _TRIES, _CHARACTERS_A_TOKEN, reply_tokens(player), strict=True
    ):
        each_call = model.estimate(round(characters / ratio), round(min(reply, model.max_tokens)))
        costs[end] = None if each_call is None else each_call * decisions * tries
    return row | {"calls": round(decisions * _TRIES[1]), "cost": None if None in costs.values() else costs}


def _prompt_sizes(episode: Episode, prompter: Prompter) -> Iterator[int]:
    recorded, bots = episode.start(), bots_of(episode.game)
    while not episode.span.is_over(recorded):
        for ask in [Ask(recorded, seat) for seat in recorded.waiting()]:
            if ask.seat == episode.seat:
                yield sum(map(len, prompter.build(ask.observation)))
            ask.accept(bots[recorded.players[ask.seat]["spec"]].act(ask.observation))
        recorded.advance()
