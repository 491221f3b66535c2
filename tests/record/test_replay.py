import copy
from pathlib import Path

import pytest

from arena.engine.errors import InputError
from arena.record.replay import Mismatch, replay
from arena.record.transcript import Transcript
from tests.support.matches import play
from tests.support.results import paid_call

RECORDS = play("boss", ["fair"] * 4, seed=5, options={"deals": 3}).records


def first(kind, of_type):
    return next(
        i for i, record in enumerate(RECORDS) if record["record"] == kind and record[kind]["type"] == of_type
    )


def complaint(change):
    records = copy.deepcopy(RECORDS)
    change(records)
    with pytest.raises(Mismatch) as mismatch:
        replay(Transcript(records))
    return mismatch.value


@pytest.mark.parametrize(("game", "seats"), [("boss", 3), ("boss", 6), ("furnace", 2), ("furnace", 4)])
def test_a_recorded_game_replays_to_its_result(game, seats):
    transcript = play(game, ["random"] * seats)
    assert replay(transcript).state.result().scores == transcript.result["scores"]


def test_a_changed_payout_is_named_at_its_line():
    index = first("event", "deal_done")
    error = complaint(lambda records: records[index]["event"]["payouts"].__setitem__(0, 99))
    assert f"line {index + 1}: event.payouts is [99," in str(error)


def test_a_changed_score_is_named_at_its_line():
    assert f"line {len(RECORDS)}: scores" in str(complaint(lambda r: r[-1]["scores"].__setitem__(0, 99)))


def test_a_move_changed_to_an_illegal_one_is_named_at_its_line():
    index = first("move", "propose")
    error = complaint(lambda records: records[index]["move"].update(own=[], partners=[]))
    assert f"line {index + 1}: the engine refuses this" in str(error)


def test_a_move_changed_to_another_legal_one_is_named_at_the_first_event_that_differs():
    index = first("move", "roll")
    error = complaint(lambda records: records[index]["move"].update(type="open_deal"))
    assert f"line {index + 2}: the replay has event 'deal_opened' here, not event 'rolled'" in str(error)


def test_a_move_cannot_pose_as_a_default_move():
    index = first("move", "propose")
    assert "not the default move" in str(complaint(lambda records: records[index].update(source="fallback")))


def test_no_record_can_be_dropped_or_doubled_unnoticed():
    for index in range(1, len(RECORDS) - 1, 7):
        assert "line" in str(complaint(lambda records, index=index: records.pop(index)))
        assert "line" in str(complaint(lambda records, index=index: records.insert(index, records[index])))


def test_changed_content_is_named():
    error = complaint(lambda records: records[0]["content"]["cards"].update(stop=9))
    assert "line 1: the content does not match its hash" in str(error)


def test_a_header_cannot_make_the_replay_read_a_file():
    records = copy.deepcopy(RECORDS)
    records[0]["options"]["content"] = "no-such-file.toml"
    assert replay(Transcript(records)).state.result().scores == RECORDS[-1]["scores"]


def test_older_rules_are_told_from_damage():
    def as_under_older_rules(records):
        records[0]["versions"]["rules"] = 0
        records[-1]["scores"][0] += 1

    error = complaint(as_under_older_rules)
    assert isinstance(error, Mismatch) and "version 0 of the rules" in str(error)


def test_a_game_that_is_not_installed_is_named_with_its_file():
    with pytest.raises(InputError, match=r"old\.jsonl, line 1: unknown game 'chess'"):
        replay(Transcript([{**RECORDS[0], "game": "chess"}], Path("old.jsonl")))


REQUEST, CALL = paid_call(0, 0, 0.5)


def with_paid(paid):
    index = next(i for i, record in enumerate(RECORDS) if record["record"] == "move")
    return [*RECORDS[:index], *paid, *RECORDS[index:]], index + len(paid)


@pytest.mark.parametrize(
    "paid",
    [[CALL], [REQUEST, CALL, CALL], [REQUEST, CALL, REQUEST], [REQUEST, {**CALL, "seat": 1}]],
    ids=["no request", "doubled call", "doubled request", "another seat's"],
)
def test_a_call_settles_its_own_request_once(paid):
    records, line = with_paid(paid)
    with pytest.raises(Mismatch, match=f"line {line}: .*request 0"):
        replay(Transcript(records))


def test_a_request_that_a_crash_left_open_is_no_damage():
    records, _ = with_paid([REQUEST, *paid_call(0, 1, 0.5)])
    assert len(replay(Transcript(records)).paid) == 3


def test_only_a_fork_may_force_a_move_or_change_the_luck():
    index = first("move", "roll")
    reseed = {"record": "reseed", "step": RECORDS[index]["step"], "seed": 6}
    for change in (lambda r: r[index].update(source="forced"), lambda r: r.insert(index, reseed)):
        error = str(complaint(change))
        assert f"line {index + 1}: " in error and "no fork" in error
