import numpy as np
import pytest

from arena.agents.player import Ask
from arena.agents.scripted import bots_of
from arena.benching.episodes import batches, block_episode
from arena.benching.gains import bounded, episode_gains
from arena.benching.results import Entry, Played
from arena.benching.scores import mean_of_games, ranking
from arena.benching.suite import SIZES, Suite
from arena.benching.wording import caveats
from arena.engine.answer import Answer
from arena.engine.boss.moves import Abandon
from arena.engine.menu import entry, list_of, one_of, only_move
from arena.record.transcript import Transcript
from arena.record.write import MemorySink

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


def play_on(episode, act):
    """With `act` in the episode's seat. Gives the game, and the gain."""
    sink, bots = MemorySink(), bots_of(episode.game)
    sink.write(episode.history)
    recorded = episode.start().branch(sink)
    while not episode.span.is_over(recorded):
        for ask in [Ask(recorded, seat) for seat in recorded.waiting()]:
            own = ask.seat == episode.seat
            ask.accept((act if own else bots[recorded.players[ask.seat]["spec"]].act)(ask.observation))
        recorded.advance()
    return recorded, sum(episode_gains(Suite(), episode, Transcript(sink.records)).values())


def test_the_two_halves_of_boss_meet_after_five_deals_and_are_weighted_to_a_whole_game():
    early, late = (block_episode(Suite(), "boss", block) for block in (0, 1))
    (first, gain), (second, _) = (play_on(each, bots_of("boss")["fair"].act) for each in (early, late))
    assert (early.span.step, len(first.state.covered), len(late.start().state.covered)) == (0, 5, 5)
    assert second.state.result() and (early.weight, late.weight, gain) == (3, 1.5, 0)


def test_every_seat_of_furnace_plays_a_whole_game_in_turn():
    episodes = [block_episode(Suite(), "furnace", block) for block in range(4)]
    assert [(each.seat, each.span.step, each.weight) for each in episodes] == [(n, 0, 1) for n in range(4)]
    recorded, gain = play_on(episodes[0], bots_of("furnace")["extractor"].act)
    assert recorded.state.result() and gain < -20


def test_each_size_holds_the_one_before_and_a_secret_gives_other_positions():
    quick, standard, large = (set(batches(Suite(), size)) for size in SIZES)
    assert quick < standard < large
    suites = Suite(), Suite.named("1:hush"), Suite.named("1:hush")
    public, private, again = (block_episode(each, "furnace", 0).history[1:] for each in suites)
    assert public != private == again and "hush" not in suites[1].id


def test_abandoning_every_deal_loses_placing():
    def abandon(observation):
        return Answer(Abandon()) if observation.view["decision"] == "boss" else fair(observation)

    fair = bots_of("boss")["fair"].act
    assert sum(play_on(block_episode(Suite(), "boss", block), abandon)[1] for block in (1, 2)) < -10


def test_an_episode_gains_or_loses_no_more_than_first_place_is_worth():
    assert bounded({"asking": -450, "cards": 50}) == {"asking": -112.5, "cards": 12.5}
    assert bounded({"asking": 30, "cards": -30}) == {"asking": 30, "cards": -30}
    assert bounded({"asking": 64}) == {"asking": 64}


def test_a_menu_leaves_no_choice_only_if_every_field_has_one_value():
    assert only_move([entry("produce", steps=list_of(one_of("a"), 0, 0))]) == {"type": "produce", "steps": []}
    assert only_move([entry("produce", steps=list_of(one_of("a"), 0, 1))]) is None
    assert only_move([entry("pass"), entry("stop")]) is None
