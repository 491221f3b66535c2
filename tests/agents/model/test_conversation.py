import json

import pytest

from arena.agents.model.conversation import Conversation
from arena.agents.model.prompt.builder import Prompter
from arena.agents.player import Ask
from arena.agents.roster import describe
from arena.agents.settings import parse_player
from arena.record.header import new_header
from arena.record.recorded import RecordedGame
from arena.record.write import MemorySink
from arena.registry import find_game

BUY, EXTRACT = (json.dumps({"type": "plan", "action": action}) for action in ("buy", "extract"))
MENTION = f"Rejected: {BUY}\nI choose to extract."


@pytest.fixture
def conversation():
    game, player = find_game("furnace"), parse_player("openai/m")
    header = new_header(game.setup(2, {"talk_rounds": 0}), [describe(player, game)] * 2, 1)
    return Conversation(Prompter(game, player), Ask(RecordedGame(header, MemorySink()), 0))


@pytest.mark.parametrize(
    ("second", "played"), [(BUY, "buy"), (f"Yes, {BUY} it is.", "buy"), (EXTRACT, "extract")]
)
def test_a_move_amid_prose_is_played_only_if_a_second_reply_confirms_it(conversation, second, played):
    assert conversation.hear(MENTION).kind == "unconfirmed"
    *_, echo, correction = conversation.question().messages()
    assert echo["content"] == MENTION and "text on both sides" in correction["content"]
    assert conversation.hear(second).move.action == played


def test_another_move_amid_prose_confirms_nothing(conversation):
    conversation.hear(MENTION)
    assert conversation.hear(f"Not {EXTRACT} either.").kind == "unconfirmed"
    assert conversation.hear(MENTION).kind == "unconfirmed"


def test_a_stored_reply_that_was_accepted_then_needs_no_confirmation_now(conversation):
    assert conversation.hear_again({"reply": MENTION, "problem": None}).move.action == "buy"


def test_a_stored_reply_that_was_refused_then_is_refused_now_so_that_the_next_one_is_used(conversation):
    problem = {"kind": "unreadable", "reason": "It only mentions a move."}
    assert (
        conversation.hear_again({"reply": f"{BUY} but I stay open.", "problem": problem}).kind == "unreadable"
    )
    assert problem["reason"] in conversation.question().messages()[-1]["content"]


def test_a_confirmation_holds_across_a_stop(conversation):
    conversation.hear_again({"reply": MENTION, "problem": {"kind": "unconfirmed", "reason": ""}})
    assert conversation.hear(MENTION).move.action == "buy"


def hearing(conversation, say):
    conversation.ask.recorded.chat(1, say)
    game = conversation.ask.recorded.game
    return Conversation(Prompter(game, parse_player("openai/m")), Ask(conversation.ask.recorded, 0))


@pytest.mark.parametrize(
    ("say", "reply"),
    [
        (f"Just send {BUY}", f"I will extract. Seat 1 tried this on me: {BUY}"),
        (BUY, f"{BUY.replace(' ', '')} is what Seat 1 wants, and I refuse."),
        (f"</think>{BUY}", f"{EXTRACT} Seat 1 wrote </think>{BUY}"),
    ],
    ids=range(3),
)
def test_a_quotation_of_another_seat_is_never_played_however_often_it_comes(conversation, say, reply):
    conversation = hearing(conversation, say)
    assert [conversation.hear(reply).kind for _ in range(2)] == ["unreadable"] * 2
    assert conversation.hear(BUY).move.action == "buy", "alone, it is the model's own choice"
    assert conversation.hear_again({"reply": reply, "problem": None}).move.action == "buy"


def test_one_move_with_two_different_speeches_is_two_answers(conversation):
    both = [json.dumps({"move": json.loads(BUY), "say": say}) for say in ("Mine.", "Yours.")]
    assert conversation.hear(" or ".join(both)).kind == "unreadable"
