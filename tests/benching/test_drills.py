from itertools import chain
from random import Random

import pytest

from arena.agents.player import Ask
from arena.agents.scripted import bots_of
from arena.benching.episodes import drill_episodes
from arena.benching.suite import Suite
from arena.engine.errors import IllegalMove
from arena.grading.play_outs import reference_for
from arena.grading.reference import placings
from arena.record.write import MemorySink

SUITE = Suite()
KINDS = [(game, drill.kind) for game, bench in SUITE.games.items() for drill in bench.drills]
# In the others, the result also rests on how another seat replies.
DECIDED_BY_THE_MOVE = ["winning-split", "walk-away", "stop", "wreck", "building-gone", "odd-goods"]


@pytest.fixture(scope="module")
def pairs():
    found = {}
    for number in range(2):
        for game in SUITE.games:
            for episode in drill_episodes(SUITE, game, number):
                found.setdefault(episode.drill, {}).setdefault(number, []).append(episode)
    return found


def some_moves(episode, tries=150):
    recorded, rng = episode.start(), Random(1)
    view = recorded.state.view(episode.seat)
    moves = [recorded.game.sample_move(view, rng).model_dump() for _ in range(tries)]
    for item in view["menu"]:
        if item["type"] == "offer":
            offered = [[], item["fields"]["investors"].get("items", {}).get("enum", [])]
            moves += [
                {"type": "offer", "investors": each, "ask": ask} for each in offered for ask in range(25)
            ]
        elif item["type"] == "propose":
            standing = [{**offer, "amount": offer["ask"]} for offer in view["deal"]["offers"]]
            parts = [{key: each[key] for key in ("seat", "investors", "amount")} for each in standing]
            moves += [
                {"type": "propose", "own": [], "partners": team} for team in [parts, *([p] for p in parts)]
            ]
    return list({str(move): move for move in moves}.values())


def right_moves(episode, moves):
    ask, found = Ask(episode.start(), episode.seat), []
    for move in moves:
        try:
            ask.check(move)
        except IllegalMove:
            continue
        if episode.is_right({"move": move}):
            found.append(move)
    return found


def test_there_are_at_least_ten_kinds():
    assert len({kind for _, kind in KINDS}) == len(KINDS) >= 10


@pytest.mark.parametrize(("game", "kind"), KINDS)
def test_each_side_has_a_right_answer_and_no_answer_is_right_for_both(pairs, game, kind):
    for first, second in pairs[kind].values():
        moves = some_moves(first) + some_moves(second)
        rights = [right_moves(side, moves) for side in (first, second)]
        assert rights[0] and rights[1]
        assert not [move for move in rights[0] if move in rights[1]]


def ending(start, seat, move):
    recorded, fair = start.branch(MemorySink()), bots_of(start.game.id)["fair"].act
    Ask(recorded, seat).accept(move)
    while not (result := recorded.state.result()):
        for ask in [Ask(recorded, each) for each in recorded.waiting()]:
            passes = ask.seat == seat and ask.observation.view["decision"] == "last_call"
            ask.accept({"type": "pass"} if passes else fair(ask.observation))
        recorded.advance()
    return placings(result.scores)[seat] if start.game.id == "boss" else result.scores[seat]


@pytest.mark.parametrize("kind", DECIDED_BY_THE_MOVE)
def test_the_engine_agrees_that_the_right_answers_end_best(pairs, kind):
    for episode in pairs[kind][0]:
        start, moves = episode.start(), some_moves(episode, 40)
        legal = right_moves(episode._replace(is_right=bool), moves)
        ends = [ending(start, episode.seat, move) for move in legal]
        best = [move for move, end in zip(legal, ends, strict=True) if end == max(ends)]
        assert best == right_moves(episode, legal) and len(best) < len(legal)


def at(episode):
    return Ask(episode.start(), episode.seat).observation


# In these two the best ask rests on a boss that plays for placing, which the reference's rivals do not.
@pytest.mark.parametrize(
    ("game", "kind"), [each for each in KINDS if each[1] not in ("hold-out", "undercut")]
)
def test_expert_gets_a_drill_right(pairs, game, kind):
    expert = bots_of(game)["expert"]
    for side in chain(*pairs[kind].values()):
        assert side.is_right({"move": expert.act(at(side), expert.simulations).move.model_dump(mode="json")})


@pytest.mark.parametrize("kind", ["undercut", "claimed-card"])
def test_the_grader_tries_the_right_answer(pairs, kind):
    for side in chain(*pairs[kind].values()):
        tried = reference_for(side.start().state.setup).candidates(at(side))
        assert any(side.is_right({"move": move.model_dump(mode="json")}) for move in tried)
