"""Drawing positions: play a match among players of many kinds, and pick its decisions by their stakes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from random import Random
from typing import Any, NamedTuple

from arena.agents.agent import Observation
from arena.agents.model.automatic import automatic_move
from arena.agents.player import Ask
from arena.agents.scripted import Policy, bots_of
from arena.benching.positions.matches import BotMatch
from arena.benching.positions.position import Position
from arena.engine.chance import SEED_LIMIT, below, derive_seed, pick
from arena.engine.pledges import pledge_records
from arena.grading.marks import FEW_WORLDS, Opinion, chance_drawn, miss
from arena.grading.play_outs import reference_for
from arena.grading.reference import Floats
from arena.registry import find_game, game_part

BASELINE = "fair"

_BOTS_SHARE = 0.3  # of the seats; the others have habits drawn by lot
_LEAST_CHANCE = 0.25  # of a decision at which a whole panel does the same
_WIDE_SPREAD = 0.35  # of a panel's misses, at which a decision is sure to stay
_RANDOM_MOVES = 8


class GameBench(NamedTuple):
    """What a game gives the bench, as its `bench` part."""

    drawn_player: Callable[[Random], Policy]
    company: tuple[str, ...]  # the bots that play in its matches too
    is_question: Callable[[Observation], bool]  # False where it is no fair test


class Source(NamedTuple):
    """A kind of match that positions come from."""

    name: str
    game: str
    options: Mapping[str, Any]
    looked_at: float  # the share of its decisions that are weighed, which leaves two or three a match
    panel: int = 0  # how many drawn players try a decision, to see whether it tells players apart


SOURCES = (
    Source("boss", "boss", {}, 0.11, panel=16),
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
    """The positions of one new match. A decision with more at stake is likelier to be among them."""
    match, bench = new_match(source, seed, match_id), game_part(source.game, "bench")
    rng, reference, found = Random(derive_seed(seed, "draw")), reference_for(match.setup), []
    for recorded in match.steps():
        for seat in recorded.waiting():
            if rng.random() >= source.looked_at:
                continue
            seen, lot = Ask(recorded, seat).observation, rng.random()
            if automatic_move(recorded, seat) or _has_pledged(seen) or not bench.is_question(seen):
                continue
            opinion, luck = Opinion(reference, seen), Random(derive_seed(seen.seed, "panel"))
            if lot < chance_drawn(opinion.stakes) and _passes_panel(source, opinion, luck):
                found.append(_position(match, opinion, luck))
    history = match.until(found[-1].step) if found else match
    return [replace(each, match=history) for each in found if each.options[-1].mark < 0]


def _has_pledged(observation: Observation) -> bool:
    """Such a seat is not asked, as a player must not be marked down for keeping another's word."""
    view = observation.view
    return bool(pledge_records(observation.events, view["seats"])[view["seat"]].open)


def _passes_panel(source: Source, opinion: Opinion, rng: Random) -> bool:
    """A decision at which players do much the same says little about any of them, and is mostly left out."""
    luck, seen = rng.random(), opinion.observation
    if not source.panel or luck < _LEAST_CHANCE:
        return True
    drawn_player = game_part(source.game, "bench").drawn_player
    made = [drawn_player(rng)(replace(seen, seed=below(rng, SEED_LIMIT))).move for _ in range(source.panel)]
    distinct = [move for place, move in enumerate(made) if made.index(move) == place]
    marked = Opinion(opinion.reference, seen, FEW_WORLDS).marked(distinct, opinion.stakes)
    return luck < chance_to_stay(miss([marked[distinct.index(move)].loss for move in made], opinion.stakes))


def chance_to_stay(misses: Floats) -> float:
    """A decision's chance to stay in the draw, given the miss of each player of a panel."""
    return min(1.0, _LEAST_CHANCE + float(misses.std()) / _WIDE_SPREAD)


def _position(match: BotMatch, opinion: Opinion, rng: Random) -> Position:
    """Its worst mark is the lowest among the sensible moves, `fair`'s, and a few at random."""
    seen, game = opinion.observation, find_game(match.game)
    others = [bots_of(match.game)[BASELINE].act(seen).move]
    for _ in range(_RANDOM_MOVES):
        if (move := game.sample_move(seen.view, rng)) not in (*others, *opinion.candidates):
            others.append(move)
    marked = opinion.marked(others, opinion.stakes, opinion.best.move)
    worst, place = (
        min(each.mark for each in (*opinion.options, *marked)),
        (seen.view["step"], seen.view["seat"]),
    )
    return Position(match, *place, opinion.part, opinion.stakes, worst, opinion.options, marked[0])


def training_positions(seed: int, game_id: str | None = None) -> Iterator[Position]:
    """Endless fresh positions of one game or both. No suite has them, as its seeds are made otherwise."""
    sources = [source for source in SOURCES if game_id in (None, source.game)]
    for number in count(seed % len(sources)):
        source = sources[number % len(sources)]
        own_seed = derive_seed("training", seed, source.name, number)
        yield from positions_of(source, own_seed, f"{source.name}-{seed}-{number}")
