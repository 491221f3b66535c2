import pickle

from arena.analysis.summary import Who, rated_labels, summarise
from tests.support.matches import play
from tests.support.results import match, move, outage, paid_call, seat_change


def names(summary):
    return [who.name for who in summary.players]


def test_the_summary_of_a_real_match_is_small_and_pickles():
    transcript = play("boss", ["random"] * 3, options={"deals": 2})
    summary = summarise(transcript)
    assert list(summary.scores) == transcript.result["scores"]
    assert pickle.loads(pickle.dumps(summary)) == summary
    assert len(pickle.dumps(summary)) < 1500


def test_a_seat_belongs_to_the_only_player_that_acted_in_it():
    changes = [seat_change(0, "early"), move(0), move(1), seat_change(1, "late", 1)]
    assert names(match("ab", [1, 2], changes)) == ["early", "b"]


def test_a_person_who_gives_a_name_keeps_the_seat():
    summary = match(["human#h", "b"], [1, 2], [move(0), seat_change(0, "Ann#h", 1), move(0, 1)])
    assert summary.players[0] == Who("Ann", "h", "Ann")


def test_a_fork_does_not_pay_again_for_its_parents_calls():
    calls = [*paid_call(0, 0, 5.0), *paid_call(0, 1, 0.5, step=3)]
    assert match("ab", [1, 2], calls, parent={"match_id": "p", "step": 2}).seats[0].cost == 0.5


def test_only_the_seat_that_gave_no_answer_is_the_failing_one():
    summary = match("abc", None, [*paid_call(0, 0, 0.1), move(0), *outage(2)])
    assert (summary.stopped, summary.failing) == ("outage", (2,))


def test_a_match_that_went_on_after_an_outage_blames_nobody():
    summary = match("ab", None, [*outage(1), move(1)])
    assert (summary.stopped, summary.failing) == ("not ended", ())


def test_a_block_with_fresh_seeds_is_still_one_block():
    one, other = (match("ab", [1, 2], seed=n, block_seed=9, block=0, rotation=n) for n in (0, 1))
    assert (one.block, one.seed) == (other.block, other.seed)


def test_labels_never_collide():
    players = [Who("a", "123456x", ""), Who("a", "123456y", ""), Who("a (123456)", "z", "")]
    assert len(set(rated_labels(players).values())) == 3
