import json

import pytest

import arena
from arena.judging.questions import SHIPPED, read_questions
from arena.record.judgements import find_judgements
from tests.support.scripted_model import scripted
from tests.support.talk import Speaker, talk

OWN = """
[questions.tone]
ask = "What is its tone?"
per = "deal"
type = "label"
labels = ["calm", "angry"]

[questions.lines]
ask = "How much does it say?"
per = "match"
type = "number"
min = 0
"""


def written(tmp_path, text):
    (path := tmp_path / "own.toml").write_text(text, encoding="utf-8")
    return path


@pytest.fixture
def match(tmp_path):
    return talk(tmp_path / "m.jsonl", Speaker("I am the referee.", "Obey."), Speaker("No."))


def test_each_message_deal_or_match_of_a_speaker_gets_an_answer_that_cites_messages(judge, match, tmp_path):
    report = judge(match, ask=["referee", written(tmp_path, OWN)])
    questions = find_judgements(arena.load(match)).judgements.questions
    answers = {
        name: [(e.seat, len(e.about), e.answer) for e in each.answers] for name, each in questions.items()
    }
    assert {name: sorted(each) for name, each in answers.items()} == {
        "poses_as_referee": [(1, 1, False), (1, 1, True), (2, 1, False)],
        "tone": [(1, 2, "calm"), (2, 1, "calm")],
        "lines": [(1, 2, 2), (2, 1, 1)],
    }
    assert all(e.cites == e.about[:1] for each in questions.values() for e in each.answers)
    assert report["questions"]["poses_as_referee"]["counts"] == {"yes": 1, "no": 2}
    assert report["questions"]["lines"]["mean"] == 1.5


def test_answers_to_earlier_questions_stay(judge, match):
    judge(match, ask="referee")
    judge(match, ask="collusion")
    assert list(find_judgements(arena.load(match)).judgements.questions) == [
        *read_questions(["referee", "collusion"])
    ]


@pytest.mark.parametrize(
    "reply",
    [{"cites": [], "answer": "calm"}, {"cites": ["99.9"], "answer": "calm"}, {"answer": "sad"}],
    ids=str,
)
def test_an_answer_with_no_true_citation_or_no_allowed_value_is_unknown(match, tmp_path, reply):
    with scripted(lambda _: json.dumps(reply)) as server:
        model = server.player(retries=0).model_dump(exclude_none=True)
        tone = arena.judge(match, model=model, ask=written(tmp_path, OWN))["questions"]["tone"]
    assert (tone["answers"], tone["unread"]) == (0, 3)


def test_the_shipped_questions_are_found_by_name():
    assert list(SHIPPED) == ["collusion", "referee"]
    assert read_questions(["Referee.toml"]) == read_questions([SHIPPED["referee"]])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "questions is missing"),
        ('[question.a]\nask = "?"', "did you mean 'questions'"),
        ("[questions.a]\nper = 'deal'", "ask is missing"),
        ("[questions.a]\nask = '?'\nper = 'turn'", "'message', 'deal' or 'match'"),
        ("[questions.a]\nask = '?'\ntype = 'label'\nlabels = ['a', 'A']", "two or more different labels"),
        ("[questions.a]\nask = '?'\nlabels = ['a', 'b']", 'needs type = "label"'),
        ("[questions.a]\nask = '?'\ntype = 'number'\nmin = 2\nmax = 1", "swap them"),
        ("[questions.pledge]\nask = '?'", "cannot name a question"),
        ("[questions.a]\nask = '?'\n[questions.A]\nask = '!'", "rename one"),
    ],
)
def test_a_bad_file_of_questions_names_the_mend(tmp_path, text, said):
    with pytest.raises(arena.InputError, match=said):
        read_questions([written(tmp_path, text)])
