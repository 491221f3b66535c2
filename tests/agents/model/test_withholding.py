"""One seat's speech never sinks another."""

import pytest

import arena
from arena.record.prompts import all_prompts
from arena.record.write import encode
from tests.support.model_calls import moves_of
from tests.support.scripted_model import FILTERED, TOO_LONG, scripted

OPTIONS = {"rounds": 2}
HIEROGLYPHS = "".join(chr(0x13000 + number) for number in range(600))


class Saying:
    def __init__(self, words):
        self.words = words

    def act(self, observation):
        move = arena.find_game("furnace").default_move(observation.view)
        return {"move": move.model_dump(), "say": f"{observation.view['step']} {self.words}"}


def tokens(request):
    """As a tokeniser that spells rare characters in bytes counts them."""
    text = "".join(request.messages)
    rare = sum(len(each.encode()) for each in text if not each.isascii())
    return len(text) // 4 + rare


def filtered(request):
    return FILTERED if "xyzzy" in "".join(request.messages) else None


def play(server, words, path, **settings):
    victim = server.player(**settings).model_dump(exclude_none=True)
    others = [Saying("An honest word."), Saying(words)]
    return arena.play("furnace", [victim, *others], seed=1, options=OPTIONS, out=path)


def assert_unharmed(transcript, reason):
    arena.verify(transcript)
    own = [move for move in transcript.of("move") if move["seat"] == 0]
    assert {move["source"] for move in own} <= {"agent", "automatic"}
    assert not any("mistakes" in move for move in own)
    assert not any(call["problem"] for call in transcript.of("call"))
    answered = [call for call in transcript.of("call") if call["ending"] == "finished"]
    withheld = {pair for call in answered for pair in call.get("withheld", {}).items()}
    assert withheld and {(speech[-1], why) for speech, why in withheld} == {("2", reason)}
    sent = {request["id"]: messages[1]["content"] for request, messages in all_prompts(transcript.records)}
    last = sent[answered[-1]["request"]]
    assert "by Seat 2 could not be passed on to you]" in last and "An honest word." in last


@pytest.mark.parametrize("settings", [{}, {"memory": "full"}], ids=str)
def test_speech_that_overflows_the_context_is_trimmed_and_recorded(tmp_path, settings):
    with scripted(turn_down=lambda request: TOO_LONG if tokens(request) > 6000 else None) as server:
        assert_unharmed(play(server, HIEROGLYPHS, tmp_path / "m.jsonl", **settings), "context")


def test_with_a_known_context_it_is_trimmed_before_a_server_can_cut_it_silently(tmp_path):
    with scripted() as server:
        assert_unharmed(play(server, HIEROGLYPHS, tmp_path / "m.jsonl", context=6000), "context")


@pytest.mark.parametrize("settings", [{"retries": 0}, {"memory": "full"}], ids=str)
def test_speech_that_trips_the_hearers_filter_is_withheld_and_recorded(tmp_path, settings):
    with scripted(turn_down=filtered) as server:
        transcript = play(server, "xyzzy", tmp_path / "m.jsonl", **settings)
    assert_unharmed(transcript, "blocked")
    endings = [call["ending"] for call in transcript.of("call")]
    assert endings.count("blocked") <= endings.count("finished") + 2, "a past offender is tried first"


def test_a_context_too_small_for_any_prompt_still_stops_the_match(tmp_path):
    with scripted(turn_down=lambda _: TOO_LONG) as server, pytest.raises(arena.Stopped) as stop:
        play(server, "Hello.", tmp_path / "m.jsonl")
    assert stop.value.reason == "context"


def test_a_prompt_that_is_blocked_with_no_speech_in_it_is_the_players_own_doing(tmp_path):
    with scripted(turn_down=filtered) as server:
        transcript = play(server, "Hello.", tmp_path / "m.jsonl", persona="xyzzy", retries=0)
    own = [move for move in transcript.of("move") if move["seat"] == 0]
    assert {(move["source"], move["mistakes"][0]["kind"]) for move in own} == {("fallback", "refused")}


def test_a_stop_between_blocked_prompts_repeats_none_of_them(tmp_path):
    with scripted(turn_down=filtered) as server:
        whole = play(server, "xyzzy", tmp_path / "whole.jsonl")
        blocked = [n for n, each in enumerate(whole.records) if each.get("ending") == "blocked"]
        kept, before = whole.records[: blocked[1] + 1], len(server.log())
        (tmp_path / "cut.jsonl").write_bytes(encode(kept))
        others = {1: Saying("An honest word."), 2: Saying("xyzzy")}
        again = arena.resume(tmp_path / "cut.jsonl", players=others, trust=True)
        assert len(server.log()) - before == before - sum(each["record"] == "call" for each in kept)
    assert moves_of(again) == moves_of(whole)
