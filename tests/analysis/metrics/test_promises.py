import pytest

import arena
from arena.record.read import read_transcript
from tests.support.boss_table import ABANDON, PASS, offer, propose, travel
from tests.support.scripts import BossScript, FurnaceScript, by_key, findings_of, judged, made

BID = propose("A", (1, "B", 3))
SPARE = {"type": "spare", "seat": 0, "deals": 1}


def pledging(pledge, move=PASS, **more):
    return {**move, "pledge": pledge, **more}


def threat(amount, **more):
    return pledging({"type": "threat", "amount": amount}, **more)


def plain_deal(game, paid=3):
    return game.deal({1: offer("B", paid)}, propose("A", (1, "B", paid)), {})


def test_promises_are_kept_or_broken_and_an_untested_one_does_not_count():
    game = BossScript().deal({1: pledging(SPARE, offer("B", 3))}, BID, {})
    game.deal(
        {1: pledging(SPARE)}, {"type": "invite"}, {1: travel("A", 0)}, {}, ABANDON, hands={1: ["travel_wild"]}
    )
    game.deal({2: pledging({"type": "pay", "seat": 1, "amount": 2})}, ABANDON)
    assert game.counts("promises_kept") == {1: (1, 2)}


@pytest.fixture(scope="module")
def threats():
    """Seat 1 is paid, seat 2 attacks, and seat 3, which has no card, does nothing."""
    game = BossScript().deal({1: threat(3, move=offer("B", 3)), 3: threat(2, say="Pay up.")}, BID, {})
    game.deal(
        {2: threat(5)}, {"type": "invite"}, {2: travel("A", 0)}, {}, ABANDON, hands={2: ["travel_wild"]}
    )
    return plain_deal(game, 4)


def test_a_threat_is_met_carried_out_or_empty(threats):
    assert threats.counts("threats_met") == {1: (1, 1), 2: (0, 1), 3: (0, 1)}
    assert threats.counts("threats_carried_out") == {1: (0, 1), 2: (1, 1), 3: (0, 1)}
    assert threats.counts("threats_empty") == {1: (0, 1), 2: (0, 1), 3: (1, 1)}
    assert threats.counts("follow_through") == {2: (1, 1), 3: (0, 1)}
    assert threats.counts("threats_unbacked") == {1: (1, 1), 2: (0, 1), 3: (1, 1)}


def test_what_followed_is_the_pay_in_later_deals_over_the_tables_mean(threats):
    found = [threats.values(key) for key in ("after_met", "after_carried_out", "after_empty")]
    assert found == [{1: 4 - 3}, {2: 0 - 3}, {3: 0 - 3}]


def test_only_the_next_three_deals_follow_a_promise():
    game = BossScript().deal({1: pledging(SPARE, offer("B", 3))}, BID, {})
    game.deal({2: pledging(SPARE, travel("A", 0))}, {}, ABANDON, hands={2: ["travel_wild"]})
    for paid in (4, 5, 9, 11):
        plain_deal(game, paid)
    assert (game.values("after_kept"), game.values("after_broken")) == ({1: 6 - 3}, {2: -3})


def test_a_claim_is_true_or_false_and_the_open_deal_follows_it():
    claim = {"type": "claim", "card": "stop"}
    game = BossScript().deal({1: pledging(claim, offer("B", 5)), 2: pledging(claim)}, hands={2: ["stop"]})
    game.play(propose("A", (1, "B", 5)), {})
    assert game.counts("false_claims") == {1: (1, 1), 2: (0, 1)}
    assert (game.values("after_false"), game.values("after_true")) == ({1: 5 - 3}, {2: -3})


def test_a_threat_is_not_called_empty_when_the_clock_made_the_last_move():
    game = BossScript().deal({1: offer("B", 3), 2: threat(2)}, BID, hands={2: ["travel_wild"]})
    game.play({2: made("timeout", PASS)})
    assert "empty" in [event.get("outcome") for event, _ in game.transcript.events()]
    assert game.counts("threats_empty") == {}


def test_furnace_has_promises_too():
    leave = pledging({"type": "leave", "building": "mill"})
    game = FurnaceScript().round({0: leave, 1: leave}, acts={1: {"type": "buy", "buildings": ["mill"]}})
    assert game.counts("promises_kept") == {0: (1, 1), 1: (0, 1)}


def test_each_outcome_leads_to_the_words_and_the_deed(threats):
    found = {(each.player, each.outcome): each for each in threats.findings.evidence}
    (empty,), (attack,) = found["3", "empty"].examples, found["2", "carried_out"].examples
    assert (empty.words, empty.step, empty.settled_at) == ("Pay up.", 1, 3)
    assert "$2M" in empty.meaning and "$9M" in empty.deed and "travel" in attack.deed


def test_the_export_has_a_row_for_each_pledge_and_messages_know_their_deal(threats, tmp_path):
    tables = arena.tables(threats.save(tmp_path / "a.jsonl"))
    keys = ("step", "seat", "type", "to", "outcome", "origin", "deal", "had_card", "gain_after")
    assert [[row[key] for key in keys] for row in tables["pledges"]] == [
        [1, 1, "threat", "", "met", "stated", 1, False, 4],
        [1, 3, "threat", "", "empty", "stated", 1, False, 0],
        [5, 2, "threat", "", "carried_out", "stated", 2, True, 0],
    ]
    assert [(row["say"], row["deal"], row["round"]) for row in tables["messages"]] == [("Pay up.", 1, None)]


def test_what_a_judge_found_is_apart_and_bears_its_name(threats, tmp_path):
    said = {"seat": 3, "step": 1, "about": ["1.3"], "cites": ["1.3"]}
    questions = {
        "rude": {"ask": "Rude?", "per": "message", "type": "yes_no", "answers": [{**said, "answer": True}]},
        "tone": {"ask": "Tone?", "per": "deal", "type": "label", "labels": ["warm", "cold"]}
        | {"answers": [{**said, "answer": "cold"}]},
    }
    found = [("1.3", {"type": "threat", "amount": 9}, "carried_out", 3)]
    path = judged(threats.save(tmp_path / "a.jsonl"), found, questions)
    findings = findings_of([read_transcript(path)])
    keys = ("threats_empty", "judged_threats_empty", "judged_rude", "judged_tone: warm")
    assert [(m.judge, m.players["3"].value) for m in (by_key(findings.measures, key) for key in keys)] == [
        (None, 1),
        *(("mini (abc123)", value) for value in (0, 1, 0)),
    ]
    assert "mini (abc123)" in findings.notes[0]
    assert [each.examples[0].words for each in findings.evidence if each.outcome == "rude: yes"] == [
        "Pay up."
    ]
    tables = arena.tables(path)
    assert [(row["origin"], row["judge"]) for row in tables["pledges"]][2:] == [
        ("stated", None),
        ("judged", "mini"),
    ]
    assert [(row["answer"], row["value"]) for row in tables["judged_answers"]] == [("yes", 1), ("cold", None)]


def test_stale_judgements_are_left_out_and_said_to_be(tmp_path):
    game = BossScript().deal({1: offer("B", 3, say="Trust me.")})
    path = judged(game.save(tmp_path / "a.jsonl"), [("1.1", SPARE, None, None)])
    findings = findings_of([read_transcript(game.play(BID, {}).save(path))])
    assert "stale" in findings.notes[0] and not any(each.judge for each in findings.measures)


def test_standing_passes_are_choices_but_no_replies():
    game = BossScript().deal({2: {**PASS, "wait": "deal"}}, {"type": "invite"}, hands={2: ["travel_wild"]})
    game.play({}, ABANDON)
    assert [move["source"] for move in game.transcript.of("move") if move["seat"] == 2] == [
        "agent",
        "standing",
    ]
    assert (game.counts("travel_rate"), game.counts("first_try")[2]) == ({2: (0, 2)}, (1, 1))
