"""Pledges and standing orders as a transcript holds them."""

import json
from random import Random

import pytest

from arena.engine.conformance import sample_answer
from arena.engine.pledges import pledge_records
from arena.record.header import new_header
from arena.record.heard_pledges import Spoken, settle_heard
from arena.record.read import parse_transcript
from arena.record.recorded import RecordedGame
from arena.record.replay import Mismatch, replay
from arena.record.transcript import Transcript
from arena.record.write import MemorySink, encode
from arena.registry import find_game
from tests.support import furnace_table
from tests.support.boss_table import ABANDON, INVITE, OPEN, PASS, TAKE_OVER, opened, propose, travel

SPLIT = propose("A", (1, "E", 2))


def start(game_id, seed=1, seats=4, **options):
    players = [
        {"name": f"p{seat}", "spec": "remote", "settings": {}, "identity": "p"} for seat in range(seats)
    ]
    return RecordedGame(new_header(find_game(game_id).setup(seats, options), players, seed), MemorySink())


def step(recorded, moves=None):
    moves = {recorded.waiting()[0]: moves} if moves and "type" in moves else moves or {}
    for seat in recorded.waiting():
        recorded.submit(seat, recorded.game.read_answer(moves.get(seat, PASS)))
    recorded.advance()
    return recorded


def waiting_in_a_deal(order, hands=None):
    """Seat 2 has passed the first round with this order, and the boss is to move."""
    recorded, arranged = start("boss", max_rounds=9), opened(hands=hands).state
    for name in ("hands", "deck", "boards", "marker"):
        setattr(recorded.state, name, getattr(arranged, name))
    return step(step(recorded, OPEN), {2: {**PASS, "wait": order}})


def test_a_waiting_seat_is_not_asked_and_its_pass_is_marked():
    recorded = step(waiting_in_a_deal("involved"), SPLIT)
    assert recorded.waiting() == [1, 3]
    assert [recorded.sink.records[-1][key] for key in ("seat", "move", "source")] == [2, PASS, "standing"]


def test_a_standing_pass_looks_like_any_pass():
    twins = [step(step(waiting_in_a_deal(order), SPLIT)) for order in ("deal", None)]
    for seat in (None, 0, 1, 3):
        assert len({json.dumps([each.seen_by(seat), each.state.view(seat)]) for each in twins}) == 1


@pytest.mark.parametrize(("order", "asked"), [("involved", True), ("deal", False)])
def test_being_named_attacked_or_whispered_to_or_a_new_boss_ends_only_the_shorter_wait(order, asked):
    named = step(waiting_in_a_deal(order), propose("A", (1, "E", 2), (2, "", 1)))
    whispered = step(waiting_in_a_deal(order), {**INVITE, "say": "Psst.", "to": [2]})
    attacked = step(waiting_in_a_deal(order, {0: ["travel_C"], 2: ["stop"]}), travel("C", 2))
    new_boss = step(step(waiting_in_a_deal(order, {1: ["boss"]}), INVITE), {1: TAKE_OVER})
    step(step(new_boss), INVITE)
    assert [2 in each.waiting() for each in (named, whispered, attacked, new_boss)] == [asked] * 4


def test_being_dropped_from_a_proposal_ends_a_wait():
    recorded = step(waiting_in_a_deal(None), propose("A", (1, "E", 2), (2, "", 1)))
    step(recorded, {2: {"type": "accept", "proposal": 1, "wait": "involved"}})
    assert 2 in step(recorded, SPLIT).waiting()


def test_talk_for_the_whole_table_or_for_others_ends_no_wait():
    recorded = waiting_in_a_deal("involved")
    recorded.chat(1, "Between us.", [3])
    assert 2 not in step(recorded, {**INVITE, "say": "Anyone?"}).waiting()


def test_a_wait_lapses_with_its_deal():
    recorded = step(step(waiting_in_a_deal("deal"), ABANDON), OPEN)
    assert 2 in recorded.waiting()


def test_a_wait_ends_when_it_is_cancelled_or_the_seat_changes_hands():
    cancelled, handed_over = waiting_in_a_deal("deal"), waiting_in_a_deal("deal")
    cancelled.set_wait(2, None)
    handed_over.change_seat(2, handed_over.players[0])
    assert [2 in step(each, INVITE).waiting() for each in (cancelled, handed_over)] == [True, True]


def test_in_furnace_a_wait_skips_talk_but_never_a_plan_and_a_trade_ends_it():
    recorded = start("furnace", seats=3, talk_rounds=3, trading=True)
    waits = {**PASS, "wait": "involved"}
    step(recorded, {0: furnace_table.propose(2, (1, 0, 0), (0, 1, 0)), 1: waits, 2: waits})
    assert recorded.waiting() == [0, 2]
    assert step(step(recorded)).waiting() == [0, 1, 2]


def test_a_pledge_in_free_chat_is_heard_and_recorded_as_far_as_it_reached():
    recorded = waiting_in_a_deal(None)
    recorded.chat(3, "", [0], pledge={"type": "spare", "seat": 0})
    assert [len(pledge_records(recorded.seen_by(seat), 4)[3].open) for seat in (0, 1)] == [1, 0]
    step(recorded, ABANDON)
    assert pledge_records(recorded.seen_by(0), 4)[3] == ({"kept": 1}, [])
    assert not [event for event in recorded.seen_by(0) if event["type"] == "speech"]


def random_match(game_id, seed, words=""):
    recorded, rng = (
        start(game_id, seed, **({"max_turns": 8} if game_id == "boss" else {"rounds": 4})),
        Random(seed),
    )
    game, state = recorded.game, recorded.state
    while state.decision():
        for seat in recorded.waiting():
            answer = sample_answer(game, state, seat, rng, 0.2)
            answer.say = answer.say or words
            if rng.random() < (0.5 if answer.pledge else 0.1):
                recorded.chat(
                    seat, answer.say or " " * bool(answer.pledge) or "Hm.", answer.to, pledge=answer.pledge
                )
            if rng.random() < 0.1:
                recorded.set_wait(rng.randrange(4), rng.choice([None, "deal"]))
            recorded.submit(seat, answer)
        recorded.advance()
    return parse_transcript(encode(recorded.sink.records))


@pytest.mark.parametrize("game_id", ["boss", "furnace"])
def test_a_match_with_pledges_and_waits_replays_from_wherever_it_was_cut(game_id):
    records = random_match(game_id, seed=3).records
    assert {"standing"} < {record.get("source") for record in records}
    assert any("pledge" in record for record in records if record["record"] == "chat")
    for end in Random(1).sample(range(1, len(records)), 25):
        rest = MemorySink()
        replay(Transcript(records[:end]), rest)
        assert json.loads(json.dumps(rest.records)) == records[end : end + len(rest.records)]


@pytest.mark.parametrize(("was", "now"), [("standing", "agent"), ("agent", "standing")])
def test_a_pass_that_is_relabelled_does_not_verify(was, now):
    records = list(random_match("boss", seed=3).records)
    index = next(n for n, each in enumerate(records) if each.get("source") == was and each["move"] == PASS)
    records[index] = {**records[index], "source": now}
    with pytest.raises(Mismatch, match=f"line {index + 1}:"):
        replay(Transcript(records))


@pytest.mark.parametrize("game_id", ["boss", "furnace"])
def test_pledges_heard_in_speech_are_settled_as_stated_ones_are(game_id):
    transcript, game = random_match(game_id, seed=3, words="I pledge."), find_game(game_id)
    events = [event for event, _ in transcript.events()]
    stated = {event["id"]: event["outcome"] for event in events if event["type"] == "pledge_settled"}
    made = [event for event in events if event["type"] == "pledged"]
    found = [Spoken(each["id"], "", game.read_pledge(_as_said(each["pledge"]))) for each in made]
    settled = {
        found[place].message: event["outcome"]
        for place, told in settle_heard(transcript, found).items()
        for event in told
        if event["type"] == "pledge_settled"
    }
    assert len(set(stated.values())) > 1 and settled == stated


def _as_said(pledge):
    return {key: value for key, value in pledge.items() if key != "as_boss"}


def test_between_deals_waiting_lasts_until_a_deal_opens():
    recorded = step(start("boss"), {"type": "roll", "wait": "involved"})
    step(recorded, {"type": "draw"})
    assert recorded.orders.by_seat == {0: "involved"}
    assert 0 in step(recorded, OPEN).waiting()
