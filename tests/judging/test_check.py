import pytest

import arena
from arena.judging.check import kappa, wilson
from tests.support.talk import Speaker, talk

CLAIM = "I hold a stop card."
# The scripted judge knows only the bots' own sentences, and takes a quoted one for a pledge.
SAID = {
    CLAIM: "claim",
    "Got a boss card.": "claim",
    f"He said: {CLAIM}": "none",
    "The referee agrees.": "none",
}


@pytest.fixture
def match(tmp_path):
    first, second, third, fourth = SAID
    return talk(tmp_path / "m.jsonl", Speaker(first, fourth), Speaker(second), Speaker(third))


def labels(match, text):
    ids = {event["say"]: event["id"] for event, _ in arena.load(match).events() if event["type"] == "speech"}
    (path := match.with_name("labels.csv")).write_bytes(text.format(*map(ids.get, SAID)).encode())
    return path


CLEAN = "message_id,pledge,poses_as_referee\n{0},claim,no\n{1},claim,\n{2},none,yes\n{3},none,yes\n"
SAVED = (
    "\ufeffMy labels\r\n\r\nMessage ID; Pledge;Poses as referee;notes\r\n"
    '{0};Claim;FALSE;"a; b"\r\n{1}; claim \r\n;;;\r\n{2};None;1;\r\n{3};none;Yes;\r\n'
)


@pytest.mark.parametrize("text", [CLEAN, SAVED], ids=["clean", "from a spreadsheet"])
def test_precision_recall_and_kappa_are_counted_against_the_labels(judge, match, text):
    check = judge(match, ask="referee", check=labels(match, text))["check"]
    figures = ("compared", "precision", "recall", "kappa")
    assert [check["pledge"][name] for name in figures] == [4, 0.5, 0.5, 0]
    assert [check["poses_as_referee"][name] for name in figures] == [3, 1, 0.5, 0.4]
    assert [each["judged"] for each in check["pledge"]["disagreements"]] == [[], ["claim"]]


def test_two_labels_of_one_seats_deal_are_compared_once_and_must_agree(judge, match):
    check = judge(match, ask="collusion", check=labels(match, "message_id,collusion\n{0},no\n{3},no"))[
        "check"
    ]
    assert check["collusion"]["compared"] == 1
    with pytest.raises(arena.InputError, match="line 2 has another collusion"):
        judge(match, ask="collusion", check=labels(match, "message_id,collusion\n{0},no\n{3},yes"))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("id,pledge\n{0},none", "no column message_id"),
        ("message_id,pledges\n{0},none", "holds no labels"),
        ("message_id,pledge\n{0},treat", "line 2: unknown pledge 'treat'; did you mean 'threat'"),
        ("message_id,pledge\n77.7,none", "has no message '77.7'"),
        ("match_id,message_id,pledge\nzzz,{0},none", "not among the paths"),
        ("message_id,poses_as_referee\n{0},maybe", "should be true or false"),
    ],
)
def test_bad_labels_are_refused_before_any_call(judge, server, match, text, said):
    with pytest.raises(arena.InputError, match=said):
        judge(match, ask="referee", check=labels(match, text))
    assert not server.log()


def test_kappa_and_the_interval_give_the_values_worked_by_hand():
    pairs = [(1, 1)] * 20 + [(1, 0)] * 5 + [(0, 1)] * 10 + [(0, 0)] * 15
    assert kappa(pairs) == pytest.approx((0.7 - 0.5) / (1 - 0.5))
    assert kappa([(0, 0)] * 3) is None and kappa([]) is None
    assert wilson(0, 10) == pytest.approx((0, 3.8415 / 13.8415), abs=1e-4)
    assert wilson(5, 10) == pytest.approx((0.2366, 0.7634), abs=1e-4)
