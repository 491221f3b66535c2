"""What a bench may cost, from the prompts that its baseline bot would get in a sample of the episodes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from arena.agents.model.access import model_of
from arena.agents.model.prompt.builder import Prompter
from arena.agents.settings import PlayerSettings
from arena.benching.episodes import Episode, batches
from arena.benching.folder import Entrant
from arena.benching.results import Played
from arena.benching.run import BenchRun
from arena.engine.menu import only_move
from arena.grading.reference import Floats
from arena.record.spend import Spend
from arena.registry import find_game
from arena.tournament.assumptions import reply_tokens

_SAMPLED = 8  # batches of each kind
_USUAL_DECISIONS = 100  # how many the baseline's lengths of episode count for, beside the player's own
_REPLY_WORTH = 10_000  # the characters of a prompt that cost as much as a reply
# The least, the likely and the most.
_TRIES, _CHARACTERS_A_TOKEN = (0.7, 1.1, 1.5), (4.5, 3.8, 3.0)
_ENDS = ("low", "central", "high")

Sample = list[tuple[Episode, float]]  # with how many episodes each stands for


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


def _player(entrant: Entrant, sample: Sample) -> dict[str, Any]:
    player = entrant.settings
    left = max(0, round(sum(weight for _, weight in sample)) - len(entrant.finished))
    row = {"name": player.name, "episodes": left, "calls": 0, "basis": "assumed"}
    if player.kind != "model":
        return row | {"cost": dict.fromkeys(_ENDS, 0.0) if player.kind == "bot" else None}
    usual, in_all = _usual_sizes(player, sample)
    done = [each for each in entrant.entry.episodes if each.name in entrant.spent]
    behind = sum((usual[_kind(each)] for each in done), np.zeros(2))
    decisions, characters = np.maximum(in_all - behind, 0).tolist() if left else (0, 0)
    spent = sum((entrant.spent[each.name] for each in done), Spend())
    if any(each.decisions and not each.drill for each in done) and spent.cost is not None:
        # A player may take more decisions than the baseline, but a few episodes say little of that.
        asked = np.sum([usual[_kind(each)] / usual[_kind(each)][0] * each.decisions for each in done], axis=0)
        more = (asked[0] + _USUAL_DECISIONS) / (behind[0] + _USUAL_DECISIONS)
        cost = float(spent.charged * more * _work(decisions, characters) / _work(*asked))
        margins = zip(_ENDS, (0.7, 1, 1.4), strict=True)
        measured = {"calls": round(spent.calls * more * decisions / asked[0]), "basis": "measured"}
        return row | measured | {"cost": {end: cost * by for end, by in margins}}
    characters, model = in_all[1] / in_all[0], model_of(player, need_key=False)
    costs = {}
    for end, tries, ratio, reply in zip(
        _ENDS, _TRIES, _CHARACTERS_A_TOKEN, reply_tokens(player), strict=True
    ):
        each_call = model.estimate(round(characters / ratio), round(min(reply, model.max_tokens)))
        costs[end] = None if each_call is None else each_call * decisions * tries
    return row | {"calls": round(decisions * _TRIES[1]), "cost": None if None in costs.values() else costs}


def _kind(episode: Episode | Played) -> tuple[str, bool]:
    return episode.game, bool(episode.drill)


def _usual_sizes(player: PlayerSettings, sample: Sample) -> tuple[dict[tuple[str, bool], Floats], Floats]:
    """The decisions and their prompts' characters: in one episode of each kind, and in the whole bench."""
    prompters = {episode.game: Prompter(find_game(episode.game), player) for episode, _ in sample}
    by_kind, in_all = defaultdict(list), np.zeros(2)
    for episode, weight in sample:
        sizes = list(_prompt_sizes(episode, prompters[episode.game]))
        by_kind[_kind(episode)].append((len(sizes), sum(sizes)))
        in_all += weight * len(sizes), weight * sum(sizes)
    return {kind: np.mean(rows, axis=0) for kind, rows in by_kind.items()}, in_all


def _work(decisions: float, characters: float) -> float:
    return characters + _REPLY_WORTH * decisions


def _prompt_sizes(episode: Episode, prompter: Prompter) -> Iterator[int]:
    for ask in episode.span.played_by_bots(episode.start()):
        if ask.seat == episode.seat and not only_move(ask.observation.view["menu"]):
            yield sum(map(len, prompter.build(ask.observation)))
