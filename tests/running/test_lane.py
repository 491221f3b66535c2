from arena.agents.settings import parse_player
from arena.errors import Stopped
from arena.running.lane import COOLDOWN_SECONDS, MAX_STOPS, SECONDS_TO_FAIL, Lane, PlayerCooldowns, Work


def queue_of(capacity, *tables, people=()):
    seated = {name: parse_player(f"{name}={'human' if name in people else 'fair'}") for name in "abcdx"}
    return Lane((Work(table, [seated[name] for name in table], None) for table in tables), capacity)


def started(queue, cooldowns):
    return [work.name for work in queue.starts(cooldowns)]


def test_a_match_that_waits_for_an_ailing_player_gives_up_its_place():
    now = [0.0]
    cooldowns, queue = PlayerCooldowns(lambda: now[0]), queue_of(1, "ab", "ac", "bc", "cb")
    assert started(queue, cooldowns) == ["ab"]
    cooldowns.faulted("a")
    cooldowns.faulted("a")
    assert started(queue, cooldowns) == [], "a moment's trouble is no outage"
    now[0] += SECONDS_TO_FAIL
    assert started(queue, cooldowns) == ["bc"]
    cooldowns.answered("a")
    for match in list(queue.running):
        queue.end(match, whole=True)
    assert started(queue, cooldowns) == ["ac"]


def test_a_player_is_tried_again_after_an_outage_but_not_after_a_refused_key():
    now = [0.0]
    cooldowns, queue = PlayerCooldowns(lambda: now[0]), queue_of(9, "ac", "bc", "cd")
    cooldowns.stopped("a", Stopped("outage", ""), was_new=True)
    cooldowns.stopped("b", Stopped("key", ""), was_new=True)
    assert started(queue, cooldowns) == ["cd"]
    now[0] += COOLDOWN_SECONDS
    assert started(queue, cooldowns) == ["ac"]


def test_only_new_matches_that_keep_being_refused_put_a_player_out():
    cooldowns, refused = PlayerCooldowns(), Stopped("context", "")
    for was_new in [False] * 10 + [True] * (MAX_STOPS - 1):
        cooldowns.stopped("a", refused, was_new)
    assert cooldowns.out() == set()
    cooldowns.stopped("a", refused, was_new=True)
    assert cooldowns.out() == {"a"}


def test_a_person_plays_one_match_at_a_time():
    cooldowns, queue = PlayerCooldowns(), queue_of(9, "ax", "xa", "bx", people="ab")
    assert started(queue, cooldowns) == ["ax", "bx"]
    queue.end(next(iter(queue.running)), whole=True)
    assert started(queue, cooldowns) == ["xa"]


def test_no_time_left_is_claimed_before_a_whole_match_has_been_timed():
    queue = queue_of(1, "ab", "ab", "ab")
    for whole, known in ((False, False), (True, True)):
        queue.end(next(queue.starts(PlayerCooldowns())), whole)
        assert (queue.seconds_left() is not None) == known
