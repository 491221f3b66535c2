from random import Random

import numpy as np
import pytest

from arena.bench.episodes import _sample, _Start, batches, block_episodes
from arena.bench.gains import Scorer
from arena.bench.results import Entry, Played
from arena.bench.scores import mean_of_games, ranking
from arena.bench.suite import SIZES, Suite
from arena.bench.wording import caveats
from engine.answer import Answer
from engine.boss.moves import Abandon
from engine.menu import entry, list_of, one_of, only_move

PARTS = {"boss": ["asking", "cards"]}


def benched(name, gains, blocks=None):
    episodes = [
        Played(
            name=f"e{n}", game="boss", block=n, seat=0, step=0, weight=2, gains={"asking": gain, "cards": 1}
        )
        for n, gain in enumerate(gains)
    ]
    player = {"name": name, "spec": name, "identity": name, "settings": {}}
    counts = {"blocks": {"boss": len(gains)}, "whole_blocks": {"boss": blocks or len(gains)}}
    return Entry(player=player, folder=name, size="quick", started="", episodes=episodes, **counts)


def test_a_score_is_the_weighted_gain_a_game_and_its_parts_add_up():
    [row] = ranking("1", [benched("a", [0, 1, 2, 3])], PARTS)["players"]
    assert (row["score"], row["parts"]["boss/asking"]["score"], row["parts"]["boss/cards"]["score"]) == (
        5,
        3,
        2,
    )
    assert (row["low"], row["high"]) == pytest.approx((5 - 4.1085, 5 + 4.1085), abs=1e-3)


def test_adding_a_player_moves_no_other_row():
    two = [benched("a", [0, 1, 2, 9]), benched("b", [3, 1, 0, 0])]
    assert (
        ranking("1", [*two, benched("c", [-9] * 4)], PARTS)["players"][:2]
        == ranking("1", two, PARTS)["players"]
    )


def test_players_whose_intervals_overlap_are_told_apart_by_their_paired_gap():
    luck = [0, 30, -20, 10, -40, 25]
    steady = [value + 3 + 0.1 * n for n, value in enumerate(luck)]
    found = ranking("1", [benched("b", luck), benched("a", steady)], PARTS)
    assert found["players"][0]["low"] < found["players"][1]["high"]
    assert found["tiers"] == [["a"], ["b"]]


def test_only_blocks_before_the_first_gap_are_scored_and_the_reader_is_told():
    found = ranking("1", [benched("a", [1, 2, 3, 99], blocks=3)], PARTS)
    assert found["players"][0]["score"] == 6
    assert "rests on 3 whole blocks" in next(caveats(found))


def test_an_interval_reaches_further_on_the_side_of_a_long_tail():
    score = mean_of_games({"boss": [0] * 20 + [-1, 1, -60]})
    assert score.score - score.low > 1.3 * (score.high - score.score)


def test_intervals_of_skewed_blocks_cover_the_truth():
    rng = np.random.default_rng(1)
    found = [mean_of_games({"boss": -rng.exponential(1, 30) * (rng.random(30) < 0.5)}) for _ in range(1000)]
    assert 0.93 < np.mean([each.low <= -0.5 <= each.high for each in found]) < 0.98


def test_sampled_turns_are_weighted_so_that_they_sum_to_the_whole_game():
    starts = [_Start(step, 0, stake) for step, stake in enumerate([1, 1, 2, 20, 5])]
    sums = [sum(w * (start.step + 1) for start, w in _sample(starts, 2, n / 2900)) for n in range(2900)]
    assert np.mean(sums) == pytest.approx(1 + 2 + 3 + 4 + 5, rel=0.01)


def test_each_size_holds_the_one_before_and_a_secret_gives_other_positions():
    quick, standard, large = (set(batches(Suite(), size)) for size in SIZES)
    assert quick < standard < large
    suites = Suite(), Suite.named("1:hush"), Suite.named("1:hush")
    public, private, again = (block_episodes(each, "furnace", 0)[0].history[1:] for each in suites)
    assert public != private == again and "hush" not in suites[1].id


def test_abandoning_a_deal_loses_placing_and_the_gain_does_not_rest_on_hidden_cards():
    suite = Suite()
    episode = block_episodes(suite, "boss", 0)[-1]
    for block in range(1, 30):
        recorded = episode.start()
        if recorded.state.decision().kind == "turn":
            break
        episode = block_episodes(suite, "boss", block)[-1]
    state, seat = recorded.state, episode.seat
    state.apply({seat: recorded.game.read_answer({"type": "open_deal"})})
    state.apply({each: Answer(recorded.game.pass_move) for each in state.decision().seats})
    gains = []
    for _ in range(2):
        scorer = Scorer(suite, episode)
        scorer.add(recorded, Answer(Abandon()))
        gains.append(sum(scorer.gains.values()))
        state.vary_secrets((seat + 1) % 4, Random(1))
    assert gains[0] == gains[1] < 0


def test_a_menu_leaves_no_choice_only_if_every_field_has_one_value():
    assert only_move([entry("produce", steps=list_of(one_of("a"), 0, 0))]) == {"type": "produce", "steps": []}
    assert only_move([entry("produce", steps=list_of(one_of("a"), 0, 1))]) is None
    assert only_move([entry("pass"), entry("stop")]) is None
