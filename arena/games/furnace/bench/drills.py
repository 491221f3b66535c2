"""The drills of Furnace. Each is a seat's last choice, where the right answer is the one that scores most."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import cast

from arena.benching.script import Script
from arena.benching.suite import Case, Drill
from arena.engine.chance import derive_seed
from arena.engine.furnace import moves
from arena.engine.furnace.actions import affordable, carry_out, purchases
from arena.engine.furnace.content import title_of
from arena.engine.furnace.factory import Factory
from arena.engine.furnace.game import FURNACE
from arena.engine.furnace.position import Position
from arena.engine.words import listed
from arena.games.furnace.bots.planner import planner_for
from arena.record.format import Record

_MOST_DECKS = 500

Answers = dict[
    tuple[object, ...], int
]  # what tells one answer from another, and the final score that it gives


def _game(seed: int, rounds: int, **options: object) -> Script:
    return Script(FURNACE.setup(2, {"rounds": rounds, "talk_rounds": 0, **options}), seed, "fair")


def _state(game: Script) -> Position:
    return cast(Position, game.recorded.state)


def _plan(action: str) -> Record:
    return {"type": "plan", "action": action}


def _dig(game: Script, iron: int) -> None:
    """A round in which seat 0 puts so many workers on iron, and the rest on coal."""
    game.step()
    game.step({0: moves.Extract(iron=iron, coal=_state(game).options.max_workers - iron)})
    game.step()


def _endings(state: Position, seat: int, action: moves.Action) -> Iterator[Factory]:
    """The factory after every way to carry out a card."""
    factory, workers = state.factories[seat], state.options.max_workers
    if action == "buy":
        yield from (factory, *purchases(state.cards, factory, state.row, workers))
    elif action == "extract":
        splits = (moves.Extract(iron=iron, coal=workers - iron) for iron in range(workers + 1))
        yield from (carry_out(state.cards, factory, state.row, workers, split) for split in splits)
    else:
        yield from (option.after for option in planner_for(state.setup).every_way(factory, action, 0))


def _final_score(state: Position, factory: Factory) -> int:
    return planner_for(state.setup).value(factory, 0)


def _best(answers: Answers) -> set[tuple[object, ...]]:
    return {answer for answer, score in answers.items() if score == max(answers.values())}


def _key(move: Record) -> tuple[object, ...]:
    if move["type"] == "extract":
        return move["iron"], move["coal"]
    return (move["action"],) if move["type"] == "plan" else tuple(sorted(move["buildings"]))


def _is_among(best: set[tuple[object, ...]], answer: Record) -> bool:
    return _key(answer["move"]) in best


Side = tuple[Script, int, Answers, Callable[[tuple[object, ...]], str]]  # the seat, and an answer in words


def _first_pair(sides: Callable[[int], list[Side]], seed: int) -> tuple[Case, Case]:
    """From the first deck on which two sides have no best answer in common."""
    for attempt in range(_MOST_DECKS):
        for pair in combinations(sides(derive_seed(seed, attempt)), 2):
            if _best(pair[0][2]).isdisjoint(_best(pair[1][2])):
                first, second = (
                    game.case(
                        seat, partial(_is_among, best), f"{words(min(best, key=str))}: that scores most."
                    )
                    for game, seat, answers, words in pair
                    for best in [_best(answers)]
                )
                return first, second
    raise AssertionError("no deck gives this drill a pair")


def _first_buys(seed: int) -> list[str]:
    start = _state(_game(seed, 1))
    return affordable(start.cards, start.factories[0], start.row)


def _building_gone(seed: int) -> list[Side]:
    """Seat 1 has planned to buy, and seat 0 has just bought one building or none."""
    sides: list[Side] = []
    for taken in [[], *([name] for name in _first_buys(seed))]:
        game = _game(seed, 1)
        game.step({0: _plan("buy"), 1: _plan("buy")})
        game.step({0: moves.Buy(buildings=taken)})
        state = _state(game)
        answers: Answers = {}
        for each in _endings(state, 1, "buy"):
            bought = tuple(sorted(each.buildings))
            answers[bought] = max(answers.get(bought, 0), _final_score(state, each))
        sides.append(
            (game, 1, answers, lambda names: f"Buy {listed([title_of(str(n)) for n in names]) or 'nothing'}")
        )
    return sides


def _last_card(seed: int) -> list[Side]:
    """Seat 0, whom nobody can forestall, plans the last round after buying one building or another."""
    sides: list[Side] = []
    for name in _first_buys(seed):
        game = _game(seed, 2)
        game.step({0: _plan("buy")})
        game.step({0: moves.Buy(buildings=[name])})
        game.step()
        state = _state(game)
        answers: Answers = {
            (action,): max(_final_score(state, each) for each in _endings(state, 0, action))
            for action in moves.ACTIONS
        }
        sides.append((game, 0, answers, lambda card: f"Plan {card[0]}"))
    return sides


def _odd_goods(seed: int) -> list[Side]:
    """Goods score in pairs, so the last digging must leave none over."""
    sides: list[Side] = []
    workers = 5
    for iron in (seed % workers, seed % workers + 1):
        _dig(game := _game(seed, 2, max_workers=workers), iron)
        game.step()
        state = _state(game)
        scores = (_final_score(state, each) for each in _endings(state, 0, "extract"))
        answers: Answers = {(each, workers - each): score for each, score in enumerate(scores)}
        sides.append(
            (game, 0, answers, lambda split: f"Dig {split[0]} iron and {split[1]} coal, or the like")
        )
    return sides


DRILLS = (
    Drill(
        "building-gone",
        "Buy the best of what is left when your building is gone.",
        partial(_first_pair, _building_gone),
    ),
    Drill("last-card", "Plan the card that scores most in the last round.", partial(_first_pair, _last_card)),
    Drill(
        "odd-goods", "Dig so that no iron or coal is left without a pair.", partial(_first_pair, _odd_goods)
    ),
)
