"""Which calls a model is spared, and that it keeps every real choice."""

import json

import pytest

import arena
from arena.agents.model.automatic import automatic_move
from arena.agents.roster import describe
from arena.agents.settings import PlayerSettings
from arena.analysis.summary import summarise
from arena.record.header import new_header
from arena.record.recorded import RecordedGame
from arena.record.write import MemorySink
from arena.registry import find_game
from tests.support.matches import run_arena
from tests.support.model_server import ModelServer

PASS, OFFER = {"type": "pass"}, {"type": "offer", "investors": ["D"], "ask": 2}
ACCEPT = {"type": "accept", "proposal": 1}


class Table:
    def __init__(self, game, **options):
        self.game = find_game(game)
        players = [describe(PlayerSettings(spec="openai/m"), self.game)] * 3
        self.recorded = RecordedGame(new_header(self.game.setup(3, options), players, 1), MemorySink())
        self.state = self.recorded.state

    def answer(self, answers):
        for seat in self.recorded.waiting():
            self.recorded.submit(seat, self.game.read_answer(answers.get(seat, PASS)))
        self.recorded.advance()

    def made_for(self, seat):
        move = automatic_move(self.recorded, seat)
        return move and move.model_dump()


def deal(answers, **options):
    """Seat 0 is the boss and has A. It needs Seat 1's D and Seat 2's C, and has heard `answers`."""
    table = Table("boss", **options)
    table.state.marker, table.state.boards = 15, [frozenset("A"), frozenset("DE"), frozenset("C")]
    table.state.hands[:] = [[], [], ["travel_E"]]
    table.answer({0: {"type": "open_deal"}})
    table.answer(answers)
    return table


def propose(table, amount=2, investor="D", **beside):
    partners = [
        {"seat": 1, "investors": [investor], "amount": amount},
        {"seat": 2, "investors": ["C"], "amount": 1},
    ]
    table.answer({0: {"type": "propose", "own": ["A"], "partners": partners, **beside}})
    return table


def test_a_seat_whose_offer_is_met_passes_and_the_other_partner_is_asked():
    table = propose(deal({1: OFFER}), say="How about this?")
    assert (table.made_for(1), table.made_for(2)) == (PASS, None)


@pytest.mark.parametrize(
    "beside",
    [
        {"amount": 1},
        {"say": "Seat 1, talk Seat 2 round."},
        {"say": "How about this?", "to": [1]},
        {"pledge": {"type": "spare", "seat": 1}},
    ],
    ids=str,
)
def test_it_is_asked_if_it_gets_less_or_hears_anything_real(beside):
    assert propose(deal({1: OFFER}), **beside).made_for(1) is None


def test_it_is_asked_if_it_said_never_or_the_deal_can_end_the_game_or_somebody_attacked():
    assert propose(deal({1: {**OFFER, "wait": "never"}})).made_for(1) is None
    assert propose(deal({1: OFFER}, deals=1)).made_for(1) is None
    table = deal({1: OFFER, 2: {"type": "play_travel", "investor": "E", "seat": 1, "target": "board"}})
    table.answer({})
    assert propose(table).made_for(1) is None


def test_never_is_no_order_to_pass():
    assert 1 in propose(deal({1: {**OFFER, "wait": "never"}})).recorded.waiting()


@pytest.mark.parametrize(
    ("amount", "investor", "again"), [(2, "D", True), (3, "D", True), (1, "D", False), (2, "E", False)]
)
def test_an_acceptance_carries_on_only_to_terms_that_are_no_worse(amount, investor, again):
    table = propose(deal({}))
    table.answer({1: ACCEPT})
    assert propose(table, amount, investor).made_for(1) == ({**ACCEPT, "proposal": 2} if again else None)


def test_a_last_call_is_always_asked():
    table = propose(deal({1: OFFER, 2: {"type": "offer", "investors": ["C"], "ask": 1}}))
    assert table.state.decision().kind == "last_call" and table.made_for(2) is None


def test_a_boss_that_can_only_abandon_is_not_asked():
    assert deal({}, max_rounds=1).made_for(0) == {"type": "abandon"}


def announce(action, *buildings, **beside):
    return {"type": "announce", "action": action, "buildings": list(buildings), **beside}


@pytest.mark.parametrize(
    ("rival", "options", "passes"),
    [
        (announce("extract", say="I'm off to the mines."), {}, True),
        (announce("buy", "steam_hammer"), {}, True),  # Seat 0 cannot pay for it
        (announce("buy", "lime_kiln"), {}, False),
        (announce("buy"), {}, False),
        (announce("extract", say="Seat 0, block Seat 2."), {}, False),
        (announce("extract"), {"trading": True}, False),
    ],
    ids=str,
)
def test_a_later_talk_is_passed_unless_it_can_change_something(rival, options, passes):
    table = Table("furnace", **options)
    table.state.row[:2] = ["lime_kiln", "steam_hammer"]
    assert table.made_for(0) is None
    table.answer({1: rival})
    assert table.made_for(0) == (PASS if passes else None)


@pytest.mark.parametrize(("later", "asked"), [("extract", False), ("buy", True)])
def test_a_seat_with_nothing_to_run_is_asked_only_if_it_could_sway_a_purchase(later, asked):
    table = Table("furnace", talk_rounds=1)
    table.answer({})
    table.answer(
        {seat: {"type": "plan", "action": card} for seat, card in enumerate(["produce", "extract", later])}
    )
    assert table.made_for(0) == (None if asked else {"type": "produce", "steps": []})


def test_a_spared_move_has_no_call_is_marked_and_verifies_and_is_in_no_legal_rate(tmp_path):
    path = tmp_path / "m.jsonl"
    with ModelServer() as server:
        model = {"spec": "openai/m", "base_url": server.base_url()}
        played = arena.play("furnace", [model, "extractor", "extractor"], seed=1, out=path)
    own = [move for move in played.of("move") if move["seat"] == 0]
    spared = {move["step"] for move in own if move["source"] == "automatic"}
    assert len(spared) >= 4 and spared.isdisjoint(call["step"] for call in played.of("call"))
    assert summarise(played).seats[0].decisions == len(own) - len(spared)
    assert run_arena("verify", path).returncode == 0
    first = json.dumps(own[0], separators=(",", ":"))
    path.write_text(path.read_text().replace(first, first.replace('"agent"', '"automatic"')))
    assert "marked automatic" in "".join(run_arena("verify", path).stdout.splitlines())
