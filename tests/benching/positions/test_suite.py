"""The shipped suite, private suites and training positions."""

from collections import Counter
from dataclasses import replace
from itertools import islice
from random import Random

import pytest

from arena.agents.model.automatic import automatic_move
from arena.agents.player import Ask
from arena.benching.positions.drawing import training_positions
from arena.benching.positions.stored import dump_positions
from arena.benching.positions.suite import POSITIONS, SIZES, Suite
from arena.engine.errors import InputError
from arena.grading.marks import Opinion
from arena.grading.play_outs import reference_for
from arena.match.verify import verify
from arena.record.transcript import Transcript
from arena.record.write import MemorySink
from arena.registry import find_game

SECRET = "five quite random words here"
SAMPLE = Suite().positions("large")[::149]


def history_of(position):
    position.start(sink := MemorySink())
    return sink.records


def test_each_size_begins_with_the_one_before_and_has_the_games_in_equal_shares():
    large = Suite().positions("large")
    assert len({each.id for each in large}) == POSITIONS["large"]
    for size in SIZES:
        positions, quarter = Suite().positions(size), POSITIONS[size] // 4
        assert positions == large[: POSITIONS[size]]
        kinds = Counter((each.game, each.setup.plain_options.get("trading")) for each in positions)
        assert kinds == {("boss", None): 2 * quarter, ("furnace", False): quarter, ("furnace", True): quarter}


def test_every_position_has_a_best_move_and_a_worse_one():
    for each in Suite().positions("large"):
        assert each.best.mark == 0 > each.options[-1].mark >= each.worst
        assert each.part in Suite().parts()[each.game]


@pytest.mark.parametrize("position", SAMPLE, ids=lambda each: each.id)
def test_the_shipped_marks_are_those_that_the_reference_gives_today(position):
    """If this fails, marks of new moves would not fit the stored ones: make a new suite."""
    opinion = Opinion(reference_for(position.setup), position.observation())
    assert (opinion.part, opinion.stakes) == (position.part, pytest.approx(position.stakes, abs=0.02))
    stored = (*position.options, position.fair)
    again = opinion.marked([each.move for each in stored], opinion.stakes, opinion.best.move)
    assert [each.mark for each in again] == pytest.approx([each.mark for each in stored], abs=0.05)


@pytest.mark.parametrize("position", SAMPLE[:8], ids=lambda each: each.id)
def test_a_position_has_a_history_that_verifies_and_a_mark_for_any_legal_move(position):
    verify(Transcript(history_of(position)))
    seen, rng = position.observation(), Random(0)
    for _ in range(3):
        marked = position.mark(find_game(position.game).sample_move(seen.view, rng), seen)
        assert position.worst <= marked.mark <= 0 <= marked.loss <= 100


@pytest.mark.parametrize("position", SAMPLE[:8], ids=lambda each: each.id)
def test_a_position_is_the_same_whether_or_not_its_history_is_written(position):
    quick, written = position.start(), position.start(MemorySink())
    assert Ask(quick, position.seat).observation == Ask(written, position.seat).observation
    assert quick.last_answers == written.last_answers


def test_matches_that_begin_alike_keep_their_own_histories():
    match = Suite().positions("quick")[0].match
    noted = tuple(text[:-1] + ',"note":"Mine."}' for text in match.answers[0])
    other = replace(match, answers=(noted, *match.answers[1:]))
    games = match.at(5), other.at(9), match.at(12)
    assert ["Mine." in each.state.notes for each in games] == [False, True, False]


def test_playing_on_from_a_position_leaves_it_as_it_was():
    position = SAMPLE[0]
    before, recorded = history_of(position), position.start()
    recorded.chat(position.seat, "Hello.")
    assert history_of(position) == before
    assert position.observation().events != recorded.seen_by(position.seat)


def test_no_position_is_settled_already_or_answered_by_its_prompt():
    for each in Suite().positions("quick"):
        view = each.observation().view
        assert automatic_move(each.start(), each.seat) is None
        if each.game == "furnace":
            assert view["announcements"][each.seat] is None
            assert (view["round"], view["decision"]) != (4, "execute")


def test_the_script_draws_the_positions_that_are_shipped():
    assert [each.id for each in Suite().draw(12, 1)] == [each.id for each in Suite().positions("quick")[:12]]


def test_a_secret_makes_other_positions_and_shows_in_nothing_that_is_published():
    suite = Suite.named(f"2:{SECRET}")
    positions = suite.draw(4, 1)
    assert suite == Suite.named(f"2:{SECRET}")
    assert {each.match.seed for each in positions}.isdisjoint(
        p.match.seed for p in Suite().positions("large")
    )
    assert suite.id not in ("2", Suite.named(f"2:{SECRET}!").id)
    assert suite.key[:12] not in repr(suite) + suite.id


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("2:", "guessed"),
        ("2:hunter2", "guessed"),
        ("2:" + "ab" * 20, "guessed"),
        ("1", "no longer"),
        (SECRET, "no such"),
    ],
)
def test_a_weak_secret_or_another_suite_is_refused_and_the_secret_is_not_repeated(name, reason):
    with pytest.raises(InputError, match=reason) as refusal:
        Suite.named(name)
    assert "hunter2" not in str(refusal.value) and SECRET not in str(refusal.value)


def test_training_positions_follow_from_their_seed_and_are_in_no_public_match():
    first, again, other = (list(islice(training_positions(seed, "furnace"), 2)) for seed in (1, 1, 2))
    assert dump_positions(first) == dump_positions(again) != dump_positions(other)
    assert {each.match.seed for each in first}.isdisjoint(p.match.seed for p in Suite().positions("large"))
