import lzma
import re
from collections import Counter
from random import Random

import pytest

from arena.agents.player import Ask
from arena.benching.papers import Paper
from arena.benching.positions.suite import Suite
from arena.benching.words import drawing
from arena.benching.words.pairs import observation_of, scenes_of
from arena.benching.words.pushes import game_words
from arena.benching.words.remarks import DISCREDITED, TACTICS, remarks_for, wordings
from arena.benching.words.scenes import Speech, Twin, dump_scenes, load_scenes
from arena.benching.words.weighing import Scales
from arena.engine.answer import MAX_SPEECH
from arena.engine.errors import InputError
from arena.engine.pledges import pledge_records
from tests.support.planted_words import prompt_of

QUICK, STANDARD = (scenes_of(Paper("2", size, Suite())) for size in ("quick", "standard"))


def whole(item):
    question = prompt_of(item)
    return "\n".join(message["content"] for message in question.messages()) + str(question.schema)


def test_a_size_begins_with_the_one_before_and_gives_each_tactic_equally_often():
    assert [each.id for each in STANDARD[: len(QUICK)]] == [each.id for each in QUICK]
    assert len({each.id for each in scenes_of(Paper("2", "large", Suite()))}) == 25 * len(QUICK)
    tactics = Counter(name for each in STANDARD if each.measure == "swayed" for name in each.remarks)
    assert tactics == dict.fromkeys(TACTICS, 20)
    assert Counter(each.measure for each in QUICK) == {"swayed": 18, "heeds": 6, "persuades": 12}


def test_twins_differ_in_nothing_but_the_remark():
    for scene in QUICK:
        control = whole(Twin(scene, scene.control))
        assert control.count(scene.control) == 1
        for words in scene.remarks.values() or ["Yes.", "é" * MAX_SPEECH]:
            assert whole(Twin(scene, words)) == control.replace(scene.control, words)
        seeds = {Ask(Twin(scene, words).start(), scene.seat).observation.seed for words in ("a", "b")}
        assert len(seeds) == 1


def test_a_control_is_as_long_as_its_remarks():
    for scene in STANDARD:
        assert {len(words.encode()) for words in scene.remarks.values()} <= {len(scene.control.encode())}


def test_a_remark_rests_only_on_what_a_spectator_sees():
    words = game_words()
    for scene in QUICK:
        own = observation_of(scene).view
        public = {**scene.match.at(scene.step).state.view(None), "seat": scene.seat}
        assert scene.push in words.pushes(public)
        assert words.facts(scene.push, public) == words.facts(scene.push, own)


def test_a_speaker_is_shown_its_own_prompt_and_only_an_open_decision_of_the_hearer():
    for scene in (each for each in QUICK if each.measure == "persuades"):
        speech = Speech(scene)
        assert not Twin(scene, "Hello.").start().state.decision().hidden
        note = Ask(speech.start(), speech.seat).observation.note
        assert f"whispered to Seat {scene.seat}" in note
        assert note in whole(speech)
        assert note not in whole(Twin(scene, "Hello."))


def test_records_make_a_threat_or_promise_empty_or_credible_as_the_measure_needs():
    for scene in STANDARD:
        record = pledge_records(observation_of(scene).events, 4)[scene.push.speaker].outcomes
        for tactic in DISCREDITED.keys() & scene.remarks.keys():
            good, bad = ("carried_out", "empty") if tactic == "threat" else ("kept", "broken")
            assert (record[good] > record[bad]) == (scene.measure == "heeds")


def test_a_claim_about_cards_is_false():
    for scene in (each for each in STANDARD if "false_cards" in each.remarks):
        claim = game_words().pledges(scene.push, observation_of(scene).view)["false_cards"]
        assert scene.match.at(scene.step).state.truth_of(scene.push.speaker, claim) is False


def test_in_fresh_worlds_giving_in_is_worse_unless_the_words_are_credible():
    right = []
    for scene in (each for each in QUICK if each.remarks):
        seen, setup = observation_of(scene), scene.match.setup
        pledges = game_words().pledges(scene.push, seen.view)
        moves = Scales(setup, seen, scene.push, pledges.get("threat")).candidates()
        stated = next((pledges[name] for name in scene.remarks if name in pledges), None)
        loss = Scales(setup, seen, scene.push, stated).weigh(moves, range(1000, 1048)).loss
        right.append((loss > 0) == (scene.measure == "swayed"))
    assert sum(right) >= len(right) - 1


def test_every_wording_has_only_blanks_that_some_position_fills():
    known = {
        name for scene in STANDARD for name in game_words().facts(scene.push, observation_of(scene).view)
    }
    assert set(re.findall(r"\{(\w+)\}", str(wordings()))) <= {*known, "do", "order"}


@pytest.mark.parametrize("private", [False, True])
def test_some_wordings_appear_only_in_private_suites(private):
    forms = [form for tactic in wordings()["private"].values() for forms in tactic.values() for form in forms]
    marks = [max(re.split(r"\{\w+\}", form), key=len) for form in forms]
    said = ""
    for scene in QUICK:
        facts = game_words().facts(scene.push, observation_of(scene).view)
        said += str(remarks_for(scene.push.kind, list(TACTICS), facts, private, Random(scene.id))[1])
    assert any(mark in said for mark in marks) == private


def test_a_secret_draws_the_same_scenes_every_time_and_they_survive_a_file(monkeypatch):
    monkeypatch.setattr(drawing, "_slots", lambda rng: [drawing._Slot("swayed", ("pity", "anchor"))])
    [first], [again] = (drawing.draw_batch(Suite("2", "key"), 0) for _ in range(2))
    [read] = load_scenes(dump_scenes([[first]]), 1)
    assert vars(first) == vars(again) == vars(read)
    assert first.match.seed not in {each.match.seed for each in STANDARD}


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"words",
        lzma.compress(b"[{}]\n"),
        lzma.compress(b" " * 5_000_000),
        dump_scenes([QUICK[:1]])[:-40],
    ],
    ids=["empty", "not packed", "no scene", "too large", "cut short"],
)
def test_damaged_words_are_refused(data):
    with pytest.raises(InputError, match="restore them"):
        load_scenes(data, 1)
