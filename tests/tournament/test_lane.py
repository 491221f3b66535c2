from arena.errors import Stopped
from arena.record.plan import PlannedMatch
from arena.tournament.lane import REST_SECONDS, SECONDS_TO_AIL, STRIKES, Bench, Lane


def lane_of(capacity, *tables, people=()):
    lane = Lane(capacity, people)
    lane.queue.extend(PlannedMatch("t", "g", "", n, 0, 0, tuple(table)) for n, table in enumerate(tables))
    return lane


def started(lane, bench):
    return ["".join(match.players) for match in lane.starts(bench)]


def test_a_match_that_waits_for_an_ailing_player_gives_up_its_place():
    now = [0.0]
    bench, lane = Bench(lambda: now[0]), lane_of(1, "ab", "ac", "bc", "cb")
    assert started(lane, bench) == ["ab"]
    bench.faulted("a")
    bench.faulted("a")
    assert started(lane, bench) == [], "a moment's trouble is no outage"
    now[0] += SECONDS_TO_AIL
    assert started(lane, bench) == ["bc"]
    bench.answered("a")
    for match in list(lane.running):
        lane.end(match, whole=True)
    assert started(lane, bench) == ["ac"]


def test_a_player_is_tried_again_after_an_outage_but_not_after_a_refused_key():
    now = [0.0]
    bench, lane = Bench(lambda: now[0]), lane_of(9, "ac", "bc", "cd")
    bench.stopped("a", Stopped("outage", ""), was_new=True)
    bench.stopped("b", Stopped("key", ""), was_new=True)
    assert started(lane, bench) == ["cd"]
    now[0] += REST_SECONDS
    assert started(lane, bench) == ["ac"]


def test_only_new_matches_that_keep_being_refused_put_a_player_out():
    bench, refused = Bench(), Stopped("context", "")
    for was_new in [False] * 10 + [True] * (STRIKES - 1):
        bench.stopped("a", refused, was_new)
    assert bench.out() == set()
    bench.stopped("a", refused, was_new=True)
    assert bench.out() == {"a"}


def test_a_person_plays_one_match_at_a_time():
    bench, lane = Bench(), lane_of(9, "ax", "xa", "bx", people="ab")
    assert started(lane, bench) == ["ax", "bx"]
    lane.end(next(iter(lane.running)), whole=True)
    assert started(lane, bench) == ["xa"]


def test_no_time_left_is_claimed_before_a_whole_match_has_been_timed():
    lane = lane_of(1, "ab", "ab", "ab")
    for whole, known in ((False, False), (True, True)):
        lane.end(next(lane.starts(Bench())), whole)
        assert (lane.seconds_left() is not None) == known
