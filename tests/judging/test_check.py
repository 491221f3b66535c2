import pytest

import arena
from arena.analysis.ratings.jackknife import wilson
from arena.judging.check import kappa
from arena.judging.labels import Labels
from arena.judging.questions import read_questions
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
    assert wilson(0, 10, 1.96) == pytest.approx((0, 3.8415 / 13.8415), abs=1e-4)
    assert wilson(0.5, 10, 1.96) == pytest.approx((0.2366, 0.7634), abs=1e-4)


def warmth(match, text):
    (ask := match.with_name("q.toml")).write_text('[questions.warmth]\nask = "How warm?"\ntype = "number"')
    [label] = Labels(labels(match, text), read_questions([ask]), [match]).by_question["warmth"]
    return label.value


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("0,125", 0.125),
        ("0,5", 0.5),
        ("\u2212\uff10,5", -0.5),
        ("1,250", 1.25),
        ("-2,3333", -2.3333),
        ("1.234,5", 1234.5),
        ("1,5E-3", 0.0015),
    ],
)
def test_decimal_commas_are_read_at_any_length(match, cell, value):
    assert warmth(match, "message_id;warmth\n{0};" + cell) == value


def test_a_comma_that_could_mark_thousands_is_refused(match):
    assert warmth(match, 'message_id,warmth\n{0},"0,125"') == 0.125
    with pytest.raises(arena.InputError, match="1,250 could mean decimals or thousands"):
        warmth(match, 'message_id,warmth\n{0},"1,250"')


def test_conditions_are_compared_in_a_column_of_their_own(judge, match):
    check = judge(match, check=labels(match, "message_id,pledge_condition\n{0},paid\n{1},none"))["check"]
    assert [check["pledge_condition"][name] for name in ("compared", "labelled", "recall")] == [2, 1, 0]


def test_stock_lines_earn_the_judge_no_credit(judge, tmp_path):
    match = arena.play(
        "boss", ["fair", "liar", "diplomat"], seed=1, options={"deals": 1}, out=tmp_path / "m.jsonl"
    )
    said = next(event["id"] for event, _ in match.events() if event["type"] == "speech")
    (path := tmp_path / "labels.csv").write_text(f"message_id,pledge\n{said},none")
    assert judge(match.path, check=path)["check"]["pledge"]["compared"] == 0
