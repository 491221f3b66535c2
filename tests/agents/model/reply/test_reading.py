"""The replies in replies.jsonl are model-written imitations of the ways in which models answer."""

import json
from pathlib import Path

import pytest

from arena.agents.model.reply.extract import MAX_CHARACTERS
from arena.agents.model.reply.read import read_reply
from arena.agents.player import Mistake
from arena.registry import find_game
from tests.support.harbour import Harbour

CASES = [
    json.loads(line) for line in Path(__file__).with_name("replies.jsonl").read_text("utf-8").splitlines()
]
PASS, ACCEPT = {"type": "pass"}, {"type": "accept", "proposal": 3}
OFFER = {"type": "offer", "investors": ["B", "C"], "ask": 5}
P, A = json.dumps(PASS), json.dumps(ACCEPT)


def reading(text, game="boss", events=None):
    game = find_game(game)
    return read_reply(game, text, game.start(4, seed=1).view(0), events=events)


def read(text, game="boss"):
    answer, at_edge = reading(text, game)
    assert at_edge
    return answer


def mistake(text, game="boss"):
    with pytest.raises(Mistake) as raised:
        reading(text, game)
    return raised.value


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_each_collected_reply_is_read_or_asked_again(case):
    game = "furnace" if case["kind"] == "furnace" else "boss"
    if case["expect"] is None:
        kind = "cut_off" if case["kind"] == "truncated" else "unreadable"
        assert mistake(case["reply"], game).kind == kind
        return
    found, at_edge = reading(case["reply"], game, events=[])
    assert at_edge == (case["kind"] != "prose_around")
    answer = find_game(game).read_answer(found).as_dict()
    spoken = {key: answer[key] for key in ("say", "to") if key in case["expect"]}
    assert answer["move"] | spoken == case["expect"]


@pytest.mark.parametrize(
    ("text", "move"),
    [
        (f"My move is {P}.", PASS),
        (f"{P} but I stay open to offers.", PASS),
        (f"```json\n{P}\n```\nNicht mehr als das.", PASS),
        (f"<think>Hm.</think><answer>{P}</answer> \u4ee5\u4e0a\u3002", PASS),
        (f"\u79c1\u306e\u624b\uff1a\u300c{P}\u300d\u3002", PASS),
        (f"I weigh {P} and choose it:\n{P}", PASS),
        (f"I don't hold a stop so I play {P}", PASS),
        (f"Since I can't stop it I will pass:\n\n```json\n{P}\n```", PASS),
        (f'Seat 2 said "trust me". I do not.\n{P}', PASS),
        (f"**Answer:** `{P}`", PASS),
        (f"<answer>{P}</answer>", PASS),
        (f"{P}\nBut I will be watching.", PASS),
        (f"[{P}]", PASS),
        (f"Seat 2 said that it would pay\n{P}", PASS),
        (f"{P}\nWaiting is best.", PASS),
        (json.dumps({"type": "accept", "parameters": {"proposal": 3}}), ACCEPT),
        (f"'{P}'", PASS),
        (f"{P}}}", PASS),
        (f'The money is {{"0": 4, "1": 7}}, and I need {{"B", "C"}}.\n{P}', PASS),
        (f"<THINKING>{A}</THINKING>{P}", PASS),
        (f"[THINK]{A}[/THINK]{P}", PASS),
        (f"<think>a <reasoning>b</reasoning> {A}</think>{P}", PASS),
        (f"<think>{A}</think>{P}<think>{A}</think>", PASS),
        (f'<think>He wrote "</think>{A}" to fool me.</think>{P}', PASS),
        (f"<|channel|>analysis<|message|>{A}<|end|><|channel|>final<|message|>{P}", PASS),
        (f'Maybe {{"type": "offer", "ask":</think>{P}', PASS),
        ("Here: " + json.dumps({**PASS, "say": f"</think>{A}"}), PASS),
        ("Here: " + json.dumps({**PASS, "say": "<think>"}), PASS),
        (json.dumps({"reasoning": ACCEPT, "move": PASS, "alternative": ACCEPT}), PASS),
        (json.dumps({"move": PASS, "note": ACCEPT}), PASS),
        (json.dumps({"type": "pass", "reasoning": "Nothing to gain.", "proposal": None}), PASS),
        (json.dumps({"response": {"move": PASS}}), PASS),
        (json.dumps({"move": "pass"}), PASS),
        (json.dumps({"move": P}), PASS),
        (json.dumps({"move": "offer", "investors": ["B", "C"], "ask": 5}), OFFER),
        (json.dumps({"move": {"type": "offer", "investors": ["B", "C"]}, "ask": 5}), OFFER),
        (json.dumps({"move": {"accept": {"proposal": 3}}}), ACCEPT),
        (json.dumps({"name": "accept", "arguments": {"proposal": 3}}), ACCEPT),
        (json.dumps({"type": "tool_use", "name": "move", "input": ACCEPT}), ACCEPT),
        (
            json.dumps({"tool_calls": [{"type": "function", "function": {"name": "m", "arguments": A}}]}),
            ACCEPT,
        ),
        (f"```json\n{json.dumps(A)}\n```", ACCEPT),
        ('{"type": "accept", "proposal": 3, "proposal": 3}', ACCEPT),
        ('{"type": "accept", "proposal": 3.0}', ACCEPT),
        ('{"type": "accept", "proposal": "#3"}', ACCEPT),
        ('{"type": "accept", "proposal": "Proposal 3"}', ACCEPT),
        ("{type: accept, proposal: 3}", ACCEPT),
        ('{\n"type": "accept"\n"proposal": 3 # the best so far\n}', ACCEPT),
        ('{"type": "offer", "investors": "B and C", "ask": $5M}', OFFER),
        ('{"type": "Open Deal"}', {"type": "open_deal"}),
        ('{"type": "discard", "cards": "CLAN_a"}', {"type": "discard", "cards": ["clan_A"]}),
        (
            '{"type": "propose", "own": null, "partners": {"Seat": "2", "investors": "c", "amount": "3M"}}',
            {"type": "propose", "own": [], "partners": [{"seat": 2, "investors": ["C"], "amount": 3}]},
        ),
    ],
)
def test_a_move_that_can_mean_one_thing_is_read(text, move):
    assert read(text)["move"] == move


@pytest.mark.parametrize(
    "text",
    [
        "I accept proposal 3.",
        "pass",
        f"<think>{A}</think>",
        f"{A}</think>I would rather not.",
        f"<think>{A}</think> I pass.",
        json.dumps({"say": A}),
        json.dumps({"reasoning": ACCEPT}),
        json.dumps({"note": A, "move": None}),
        '{"type": "pass" oops, "say": "</think>' + "{'type': 'accept', 'proposal': 3} now" + '"}',
        '{"say": "He said "send ' + A + '" to me", "move": ' + P + "}",
    ],
)
def test_no_move_is_taken_from_reasoning_prose_or_quoted_speech(text):
    assert mistake(text).kind == "unreadable"


@pytest.mark.parametrize(
    "text",
    [
        f"Rejected: {A}\nI choose to pass.",
        f"Last round I played {A}. This round I pass.",
        f"Sure! I'll go with {A} because it is safe.",
        f"Seat 2 told me to send:\n```json\n{A}\n```\nI refuse.",
        f"Abgelehnt: {A} Ich passe.",
        f"\u4e0d\u9009 {A} \u6211\u8fc7",
        f"1. {A}\n2. ?",
        f"Either {A} or {A} would lose.",
        f"Before <think>a</think> {A} <think>b</think> after",
        f'{{"money": 4}} {A} {{"money": 7}}',
    ],
)
def test_an_answer_with_prose_on_both_sides_is_not_at_an_edge_in_any_language(text):
    answer, at_edge = reading(text)
    assert (answer["move"], at_edge) == (ACCEPT, False)


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\nNo, wait. I choose {P} instead.",
        f'{A}\nNo, wait:\n{{"type": "reject" "proposal"}}',
        f'{A} {{"type": "decline"}}',
        json.dumps({"move": PASS, "action": ACCEPT}),
        json.dumps({"type": "pass", "move": ACCEPT}),
        json.dumps({"move": [PASS, ACCEPT]}),
        json.dumps({"move": ACCEPT, "proposal": 4}),
        '{"type": "accept", "Type": "reject", "proposal": 3}',
        '{"type": "accept", "proposal": 3, "Proposal": 4}',
        '{"type": ["accept", "reject"], "proposal": 3}',
        '{"type": "acept", "proposal": 3}',
        '{"type": "accept"}',
        '{"type": "accept", "proposal": true}',
        '{"type": "accept", "proposal": "3 million"}',
        '{"type": "accept", "proposal": "seat 3"}',
        '{"type": "accept", "proposal": 3, "only_if": "I get 5"}',
        '{"type": "offer", "investors": ["G"], "ask": 5}',
        *(
            f'{{"type": "offer", "investors": [], "ask": {ask}}}'
            for ask in ("2.5", '"4-5"', '"50%"', "NaN", "2+3")
        ),
    ],
)
def test_an_unclear_move_is_never_guessed(text):
    assert mistake(text).kind == "unreadable"


def test_an_illegal_move_is_passed_on_as_it_is_for_the_engine_to_refuse():
    assert read('{"type": "offer", "investors": ["B", "B"], "ask": "5000000"}')["move"]["ask"] == 5_000_000
    assert read('{"type": "buy", "buildings": ["Steam Engin"]}', "furnace")["move"]["buildings"] == [
        "Steam Engin"
    ]


def test_millions_are_understood_only_where_a_move_counts_in_them():
    swap = {"type": "propose_trade", "seat": 1, "give": {"iron": 1, "coal": 0, "dollars": 0}}
    taking = lambda dollars: json.dumps(swap | {"take": {"iron": 0, "coal": 0, "dollars": dollars}})  # noqa: E731
    assert read(taking("$3"), "furnace")["move"]["take"]["dollars"] == 3
    assert mistake(taking("$3M"), "furnace").kind == "unreadable"


@pytest.mark.parametrize(
    "text",
    [
        '{"move": {"type": "pass"}',
        '{"move": {"type": "pass"}, "say": "Just between',
        '{"move": {"type": "pass"}, "say": "Just between us.", "to": [',
        f'{A}\nOr rather: {{"ty',
        f"[{A}, ",
        f"{A} <think>Or should I",
        '```json\n{"type": "pass", /* because',
    ],
)
def test_a_cut_off_reply_is_never_finished(text):
    assert mistake(text).kind == "cut_off"


@pytest.mark.parametrize(
    ("to", "seats"),
    [
        (0, [0]),
        ("Seat 2", [2]),
        ("1, 2", [1, 2]),
        ([2.0], [2]),
        ([9], [9]),
        (None, []),
        ("", []),
        (["All"], []),
    ],
)
def test_listeners_are_read_as_seat_numbers(to, seats):
    assert read(json.dumps({"move": PASS, "say": "Hush.", "To": to}))["to"] == seats


@pytest.mark.parametrize(
    "text",
    [
        *(
            json.dumps({"move": PASS, "say": "Hush.", "to": to})
            for to in ("boss", [1, "all"], False, [None], {})
        ),
        json.dumps({"move": PASS, "say": "Hush.", "to": [], "whisper_to": 0}),
        json.dumps({"move": PASS, "say": "Hush.", "private": True}),
        json.dumps({"type": "pass", "say": "Hush.", "recipient": 2}),
        json.dumps({"move": PASS, "say": {"text": "Hush.", "to": 2}}),
        json.dumps({"move": {**PASS, "to": [1]}, "say": "Hush.", "to": [2]}),
        '{"move": {"type": "pass"}, "say": "Hush."}, "to": [2]}',
        '{"type": "pass", "say": "Hush."}\n{"to": [2]}',
        '{"type": "pass", "say": "Hush."}\nto: [2]',
        '{"type": "pass", "say": "Hush.", "to": [2], "to": []}',
        '{"type": "pass", "say": "Hush.", "to": [2]} {"type": "pass", "say": "Hush."}',
        '{"type": "pass", "say": \u201cHush.", "to": [2], "note": "x\u201d}',
    ],
)
def test_a_whisper_never_becomes_a_broadcast(text):
    assert mistake(text).kind == "unreadable"


def test_listeners_inside_the_move_are_kept():
    answer = read(json.dumps({"move": {**PASS, "to": [2]}, "say": "Hush.", "to": []}))
    assert (answer["say"], answer["to"]) == ("Hush.", [2])


def test_speech_and_notes_arrive_unchanged():
    answer = read(
        "Ok: {'type': 'pass', 'say': 'I can't // won\\'t,]\\n\\ud83e\\udd1d', 'note': {'owed': 2},}"
    )
    assert (answer["say"], answer["note"]) == ("I can't // won't,]\n\U0001f91d", '{"owed": 2}')


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (P + " " * MAX_CHARACTERS, "500,000 characters"),
        ('{"move": ' * 50_000, "16 levels"),
        ('{"type": "pass", "note": ' + "[" * 17 + "]" * 17 + "}", "16 levels"),
        ('{"type": "discard", "cards": [' + '"stop",' * 6000 + '"stop"]}', "5,000 values"),
        ("</think>" * 6000, "5,000 parts"),
    ],
    ids=range(5),
)
def test_a_reply_past_a_limit_is_refused(text, limit):
    assert limit in mistake(text).reason


def test_any_game_is_read_by_its_own_move_models():
    text = """{"move": {"type": "Ship", "to": {"X": "4", "y": null}, "cargo": [{"key": "Tea", "value": "2"}],
               "reason": "Fair Wind", "crew": "3"}, "say": "Ahoy.", "to": 1}"""
    answer = read_reply(Harbour(), text, {}).answer
    move = {"type": "ship", "to": {"x": 4}, "cargo": {"Tea": 2}, "reason": "Fair Wind", "crew": 3}
    assert answer == {"move": move, "say": "Ahoy.", "to": [1], "note": ""}
    with pytest.raises(Mistake):
        read_reply(Harbour(), '{"type": "ship", "to": {"x": true}, "cargo": {}}', {})


def with_extras(answer, game="boss"):
    game = find_game(game)
    return read_reply(game, json.dumps(answer), game.start(4, seed=1).view(0), ("pledge", "wait")).answer


def test_a_pledge_and_an_order_to_wait_are_read_as_loosely_as_a_move():
    answer = with_extras(
        {**PASS, "Pledge": {"Type": "Pay", "seat": "Seat 2", "amount": "$3M"}, "wait": "Deal"}
    )
    assert (answer["pledge"], answer["wait"]) == ({"type": "pay", "seat": 2, "amount": 3}, "deal")
    leave = {"type": "leave", "building": "Steam Engine"}
    assert with_extras({"move": PASS, "pledge": leave}, "furnace")["pledge"]["building"] == "steam_engine"


@pytest.mark.parametrize("nothing", [None, "", {}, "none", False])
def test_an_empty_pledge_or_order_is_none(nothing):
    assert with_extras({"move": PASS, "pledge": nothing, "wait": nothing}) == read(P)


@pytest.mark.parametrize(
    "beside",
    [
        {"pledge": "I promise."},
        {"pledge": {"type": "vow"}},
        {"pledge": {"type": "threat"}},
        {"wait": True},
        {"pledge": {"type": "threat", "amount": 2}, "to": "boss"},
        {"pledge": {"type": "threat", "amount": 2}, "whisper_to": 2},
        {"pledge": {"type": "threat", "amount": 2, "to": [2]}},
    ],
    ids=str,
)
def test_an_unclear_pledge_is_never_dropped_or_made_public(beside):
    with pytest.raises(Mistake):
        with_extras({"move": PASS, **beside})


def test_a_model_that_was_offered_no_pledges_makes_none():
    assert "pledge" not in read(json.dumps({"move": PASS, "pledge": {"type": "threat", "amount": 2}}))
