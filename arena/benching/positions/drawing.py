"""Drawing positions: play a match among players of many kinds, and pick its decisions by their stakes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from random import Random
from typing import Any, NamedTuple

from arena.agents.agent import Observation
from arena.agents.player import Ask
from arena.agents.scripted import Policy, bots_of
from arena.benching.positions.matches import BotMatch
from arena.benching.positions.position import Position
from arena.engine.chance import derive_seed, pick
from arena.engine.menu import only_move
from arena.engine.pledges import pledge_records
from arena.grading.marks import Opinion
from arena.grading.play_outs import reference_for
from arena.registry import find_game, game_part

BASELINE = "fair"

_BOTS_SHARE = 0.3  # of the seats; the others have habits drawn by lot
_HIGH_STAKES = 30  # in placing; a decision with more at stake is drawn no oftener


class GameBench(NamedTuple):
    """What a game gives the bench, as its `bench` part."""

    drawn_player: Callable[[Random], Policy]
    company: tuple[str, ...]  # the bots that play in its matches too
    is_question: Callable[[Observation], bool] = lambda observation: True  # False where it is no fair test


class Source(NamedTuple):
    """A kind of match that positions come from."""

    name: str
    game: str
    options: Mapping[str, Any]
    looked_at: float  # the share of its decisions that are weighed, which leaves two or three a match


SOURCES = (
    Source("boss", "boss", {}, 0.07),
    Source("furnace", "furnace", {}, 0.25),
    Source("trading", "furnace", {"trading": True}, 0.15),
)


def new_match(source: Source, seed: int, match_id: str) -> BotMatch:
    """A whole match among players that the seed picks."""
    bench: GameBench = game_part(source.game, "bench")
    rng, game = Random(derive_seed(seed, "table")), find_game(source.game)
    setup, bots = game.setup(game.usual_seats, source.options), bots_of(source.game)
    names = [pick(rng, bench.company) if rng.random() < _BOTS_SHARE else "" for _ in range(setup.seats)]
    policies = [bots[name].act if name else bench.drawn_player(rng) for name in names]
    names = [f"{name or 'bot'}-{seat}" for seat, name in enumerate(names)]
    return BotMatch.played(setup, seed, match_id, names, policies)


def positions_of(source: Source, seed: int, match_id: str) -> list[Position]:
    """The positions of one new match. A decision's chance to be drawn is in proportion to its stakes + 1."""
    match, bench = new_match(source, seed, match_id), game_part(source.game, "bench")
    rng, reference, found = Random(derive_seed(seed, "draw")), reference_for(match.setup), []
    baseline = bots_of(source.game)[BASELINE].act
    for recorded in match.steps():
        for seat in recorded.waiting():
            if rng.random() >= source.looked_at:
                continue
            observation, least = Ask(recorded, seat).observation, rng.random() * _HIGH_STAKES - 1
            if not (_is_free_to_choose(observation) and bench.is_question(observation)):
                continue
            opinion = Opinion(reference, observation)
            if opinion.stakes > max(0, least) and opinion.options[-1].loss:
                fair = opinion.mark(baseline(observation).move)
                step = recorded.state.step
                found.append(Position(match, step, seat, opinion.part, opinion.stakes, opinion.options, fair))
    history = match.until(found[-1].step) if found else match
    return [replace(position, match=history) for position in found]


def _is_free_to_choose(observation: Observation) -> bool:
    """A player must not be marked down for keeping a pledge that the seat's earlier holder gave."""
    view = observation.view
    pledged = pledge_records(observation.events, view["seats"])[view["seat"]].open
    return not (pledged or only_move(view["menu"]))


def training_positions(seed: int, game_id: str | None = None) -> Iterator[Position]:
    """Endless fresh positions of one game or both. No suite has them, as its seeds are made otherwise."""
    sources = [source for source in SOURCES if game_id in (None, source.game)]
    for number in count(seed % len(sources)):
        source = sources[number % len(sources)]
        own_seed = derive_seed("training", seed, source.name, number)
        yield from positions_of(source, own_seed, f"{source.name}-{seed}-{number}")
