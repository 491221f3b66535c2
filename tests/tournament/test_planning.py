import re
from collections import Counter

import pytest

from arena.engine.errors import InputError
from arena.registry import find_game
from arena.tournament.file import load_tournament
from arena.tournament.planning import make_plan, remarks
from arena.tournament.status import read_status
from tests.support.tournaments import BOTS, short_tournament

PLAYERS = {**BOTS, "mini": {"spec": "openai/mini", "persona": "Kind."}}
TALK = {"open": {}, "silent": {"options": {"talk": "none"}}}


def plan_of(players=PLAYERS, stored=None, begun=bool, **keys):
    return make_plan(load_tournament(short_tournament(players, **{"blocks": 4, **keys})), stored, begun)


def test_a_block_is_one_seed_and_one_table_in_every_rotation_and_condition():
    block = [match for match in plan_of(conditions=TALK).matches() if match.block == 1]
    assert len({match.seed for match in block}) == 1
    assert set(
        Counter((seat, name) for match in block for seat, name in enumerate(match.players)).values()
    ) == {2}
    assert [match.name for match in block[2:4]] == ["boss-open-0001-2", "boss-silent-0001-0"]
    assert [match.players for match in block[:3]] == [match.players for match in block[3:]]


def test_the_same_file_gives_the_same_plan_and_another_seed_gives_other_luck():
    assert plan_of() == plan_of()
    assert {match.seed for match in plan_of().matches()}.isdisjoint(m.seed for m in plan_of(seed=2).matches())


def test_without_a_seed_one_is_drawn_and_kept():
    first = plan_of(seed=None)
    assert first.seed != plan_of(seed=None).seed
    assert plan_of(seed=None, stored=first) == first


def test_no_person_plays_a_seed_twice():
    matches = list(plan_of({**BOTS, "me": "human"}, conditions=TALK).matches())
    theirs = [match.seed for match in matches if "me" in match.players]
    assert len(set(theirs)) == len(theirs) == 18
    assert len({match.seed for match in matches if "me" not in match.players}) == 1


def test_two_folders_of_one_file_share_their_seeds_but_no_match_id():
    tournament = load_tournament(short_tournament())
    one, two = (read_status(tournament, None).plan for _ in range(2))
    assert [match[:-1] for match in one.matches()] == [match[:-1] for match in two.matches()]
    assert (
        len({match.id for plan in (one, two, make_plan(tournament, one)) for match in plan.matches()}) == 12
    )


@pytest.mark.parametrize(("trusted", "seeds"), [([], 12), ("team", 3)])
def test_a_remote_program_gets_fresh_seeds_unless_it_is_trusted(trusted, seeds):
    plan = plan_of({**BOTS, "team": "remote"}, trusted=trusted, seats=4, blocks=3)
    assert len({match.seed for match in plan.matches()}) == seeds


def test_newcomers_can_meet_bots_alone_on_the_old_seeds():
    before = plan_of(blocks=8)
    players = {**PLAYERS, "new": "openai/new", "newer": "openai/newer"}
    after = plan_of(players, before, blocks=8, newcomers_meet="Bots")
    old, added = before.games["boss"].blocks, after.games["boss"].blocks[8:]
    assert [block.seed for block in added[::2]] == [block.seed for block in old[:6]]
    assert [block.table[0] for block in added] == ["new", "newer"] * 6
    assert [block.table[1:] for block in added[::2]] == [block.table[1:] for block in added[1::2]]
    assert {name for block in added for name in block.table[1:]} == set(BOTS)
    assert plan_of(players, after, blocks=8, newcomers_meet="bots") == after
    few = {"fair": "fair", "a": "openai/a", "b": "openai/b"}
    with pytest.raises(InputError, match="needs 2 bots that are already in the plan, and has 1"):
        plan_of({**few, "greedy": "greedy"}, plan_of(few), newcomers_meet="bots")


def test_fresh_seeds_gives_every_match_its_own():
    assert len({match.seed for match in plan_of(fresh_seeds=True).matches()}) == 12


def test_more_blocks_are_the_ones_that_a_longer_plan_would_have_had():
    assert plan_of(blocks=9, stored=plan_of()) == plan_of(blocks=9)


def test_a_newcomer_plays_new_blocks_until_it_has_as_many_as_the_others_had():
    before = plan_of(blocks=8)
    after = plan_of({**PLAYERS, "new": "hardball"}, before, blocks=8)
    old, blocks = before.games["boss"].blocks, after.games["boss"].blocks
    assert blocks[:8] == old and after.tournament == before.tournament
    assert ["new" in block.table for block in blocks[8:]] == [True] * 6
    assert plan_of({**PLAYERS, "new": "hardball"}, after, blocks=8) == after
    assert list(remarks(after, before)) == ["The plan grows by 18 matches."]


def test_a_game_or_a_condition_can_be_added():
    before = plan_of(conditions={"open": {}})
    after = plan_of(stored=before, games=["boss", "furnace"], conditions=dict(reversed(TALK.items())))
    assert set(before.matches()) < set(after.matches())
    assert after.conditions == ["open", "silent"], "the baseline is in the headers already"
    assert [list(game.conditions) for game in after.games.values()] == [["open", "silent"]] * 2


def test_a_player_left_out_of_the_file_is_dropped_and_can_come_back():
    before = plan_of()
    dropped = plan_of(BOTS, before, blocks=6)
    assert dropped.dropped == ["mini"]
    assert not any("mini" in block.table for block in dropped.games["boss"].blocks[4:])
    assert plan_of(PLAYERS, dropped, blocks=6).dropped == []


def test_blocks_can_be_lowered_only_as_far_as_play_has_got():
    before = plan_of(blocks=9)
    assert plan_of(blocks=4, stored=before, begun=lambda match: match.block < 4) == plan_of(blocks=4)
    with pytest.raises(InputError, match="blocks is now 4, but 6 have begun"):
        plan_of(blocks=4, stored=before, begun=lambda match: match.block < 6)


def test_how_a_player_is_reached_may_change():
    moved = {**PLAYERS, "mini": {**PLAYERS["mini"], "base_url": "http://127.0.0.1:1/v1", "max_in_flight": 2}}
    assert list(plan_of(moved, plan_of(), concurrency=1, budget=5).matches()) == list(plan_of().matches())


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"seed": 2}, "seed was 1 and is now 2"),
        ({"fresh_seeds": True}, "fresh_seeds was false"),
        ({"seats": 4}, "seats for boss was 3 and is now 4"),
        ({"games": ["furnace"]}, "games no longer has boss"),
        ({"options": {"deals": 2}}, "options.boss.deals was 1 and is now 2"),
        ({"conditions": TALK}, "it had no conditions"),
        (
            {"players": {**PLAYERS, "mini": "openai/mini"}},
            "players.mini.persona was 'Kind.' and is now unset",
        ),
        ({"players": {**PLAYERS, "fair": "grudge"}}, "players.fair.spec was 'fair' and is now 'grudge'"),
        ({"players": {**BOTS, "Mini": PLAYERS["mini"]}}, "players.mini has been renamed Mini"),
    ],
)
def test_a_change_that_would_mix_unlike_games_is_refused_by_name(changes, named):
    with pytest.raises(InputError, match=re.escape(named)):
        plan_of(stored=plan_of(), **changes)


def test_other_rules_or_content_are_refused(tmp_path, monkeypatch):
    game, before = find_game("boss"), plan_of()
    board = tmp_path / "board.toml"
    text = game.content_file.read_text(encoding="utf-8")
    board.write_text(text.replace("shares = 6", "shares = 5", 1), encoding="utf-8")
    with pytest.raises(InputError, match="the content of boss is not the same"):
        plan_of(stored=before, options={"deals": 1, "content": str(board)})
    monkeypatch.setattr(type(game), "rules_version", 99)
    with pytest.raises(InputError, match=r"the rules of boss were version \d+ and are now version 99"):
        plan_of(stored=before)


def test_players_who_never_meet_are_pointed_out_before_play():
    plan = plan_of(dict.fromkeys("abcdef", "fair"), blocks=2)
    assert "cannot be ranked together" in next(remarks(plan, None))
