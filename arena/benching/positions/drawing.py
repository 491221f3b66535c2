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
from arena.registry import find_game, game_ids, game_part, is_built_in

_BOTS_SHARE = 0.3  # of the seats; the others have habits drawn by lot
_LEAST_CHANCE = 0.25  # of a decision at which a whole panel does the same
_WIDE_SPREAD = 0.35  # of a panel's misses, at which a decision is sure to stay
_RANDOM_MOVES = 8


class Source(NamedTuple):
    """A kind of match that positions come from. A game's `bench` part is a tuple of these."""

    name: str
    game: str
    drawn_player: Callable[[Random], Policy]
    company: tuple[str, ...]  # the bots that play in its matches too
    is_question: Callable[[Observation], bool]  # False for a decision that would be no fair test
    looked_at: float  # the share of its decisions that are weighed, which leaves two or three a match
    options: Mapping[str, Any] = {}
    panel: int = 0  # how many drawn players try a decision, to see whether it tells players apart


def sources() -> dict[str, tuple[Source, ...]]:
    """By game, for the games that are on the bench."""
    return {game: game_part(game, "bench") for game in game_ids() if is_built_in(game)}


def _played(source: Source, seed: int, match_id: str) -> BotMatch:
    """Play a whole match among players that the seed picks."""
    rng, game = Random(derive_seed(seed, "table")), find_game(source.game)
    setup, bots = game.setup(game.usual_seats, source.options), bots_of(source.game)
    names = [pick(rng, source.company) if rng.random() < _BOTS_SHARE else "" for _ in range(setup.seats)]
    policies = [bots[name].act if name else source.drawn_player(rng) for name in names]
    names = [f"{name or 'bot'}-{seat}" for seat, name in enumerate(names)]
    return BotMatch.played(setup, seed, match_id, names, policies)


def positions_of(source: Source, seed: int, match_id: str) -> list[Position]:
    """The positions of one new match. A decision with more at stake is likelier to be among them."""
    match = _played(source, seed, match_id)
    rng, reference, found = Random(derive_seed(seed, "draw")), reference_for(match.setup), []
    for recorded in match.steps():
        for seat in recorded.waiting():
            if rng.random() >= source.looked_at:
                continue
            seen, lot = Ask(recorded, seat).observation, rng.random()
            if automatic_move(recorded, seat) or _has_pledged(seen) or not source.is_question(seen):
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
    panel = (source.drawn_player(rng) for _ in range(source.panel))
    made = [player(replace(seen, seed=below(rng, SEED_LIMIT))).move for player in panel]
    distinct = [move for place, move in enumerate(made) if made.index(move) == place]
    marked = Opinion(opinion.reference, seen, FEW_WORLDS).marked(distinct, opinion.stakes)
    return luck < chance_to_stay(miss([marked[distinct.index(move)].loss for move in made], opinion.stakes))


def chance_to_stay(misses: Floats) -> float:
    """A decision's chance to stay in the draw, given the miss of each player of a panel."""
    return min(1.0, _LEAST_CHANCE + float(misses.std()) / _WIDE_SPREAD)


def _position(match: BotMatch, opinion: Opinion, rng: Random) -> Position:
    """Its worst mark is the lowest among the sensible moves, `fair`'s, and a few at random."""
    view, game = opinion.observation.view, find_game(match.game)
    others = [bots_of(match.game)["fair"].act(opinion.observation).move]
    for _ in range(_RANDOM_MOVES):
        if (move := game.sample_move(view, rng)) not in (*others, *opinion.candidates):
            others.append(move)
    marked = opinion.marked(others, opinion.stakes, opinion.best.move)
    worst, step, seat = min(each.mark for each in (*opinion.options, *marked)), view["step"], view["seat"]
    return Position(match, step, seat, opinion.part, opinion.stakes, worst, opinion.options, marked[0])


def training_positions(seed: int, game_id: str | None = None) -> Iterator[Position]:
    """Endless fresh positions of one game or both. No suite has them, as its seeds are made otherwise."""
    kinds = [source for game, own in sources().items() if game_id in (None, game) for source in own]
    for number in count(seed % len(kinds)):
        source = kinds[number % len(kinds)]
        own_seed = derive_seed("training", seed, source.name, number)
        yield from positions_of(source, own_seed, f"{source.name}-{seed}-{number}")
