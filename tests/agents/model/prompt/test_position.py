"""What a prompt tells of the position and of the past."""

import json
import re
from dataclasses import replace
from itertools import islice

import pytest

import arena
from arena.agents.agent import Observation
from arena.agents.model.prompt.builder import Prompter
from arena.agents.player import Ask
from arena.agents.roster import describe, identity_of
from arena.agents.settings import PlayerSettings
from arena.engine.events import speech_event
from arena.record.header import new_header
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.write import MemorySink
from arena.registry import find_game
from arena.story.tell import seat_names, tell
from benchmarks.prompts import Table, observations

BOSS, FURNACE = find_game("boss"), find_game("furnace")


def model(**settings):
    return PlayerSettings(spec="openai/m", **settings)


class Deal:
    """Three seats; Seat 0 has opened a deal that needs A, 1 of DE and 1 of BC, for $8M."""

    def __init__(self, **options):
        header = new_header(BOSS.setup(3, options), [describe(model(), BOSS)] * 3, 1)
        self.recorded = RecordedGame(header, MemorySink())
        state = self.state = self.recorded.state
        state.marker, state.boards = 15, [frozenset("A"), frozenset("D"), frozenset("F")]
        state.hands[:] = [[], ["clan_B", "boss"], ["clan_C"]]
        self.answer({0: {"type": "open_deal"}})

    def answer(self, answers):
        for seat in self.recorded.waiting():
            self.recorded.submit(seat, BOSS.read_answer(answers.get(seat, {"type": "pass"})))
        self.recorded.advance()

    def offer_and_propose(self, **beside):
        offers = {1: ["B", "D"], 2: ["C"]}
        self.answer(
            {seat: {"type": "offer", "investors": each, "ask": 4 - seat} for seat, each in offers.items()}
        )
        partners = [{"seat": 1, "investors": ["B", "D"], "amount": 3}]
        self.answer({0: {"type": "propose", "own": ["A"], "partners": partners, **beside}})

    def prompt(self, seat, **settings):
        return Prompter(BOSS, model(**settings)).build(Ask(self.recorded, seat).observation)


def test_a_file_that_names_an_edition_gives_the_same_player():
    assert describe(model(edition=1), BOSS) == describe(model(), BOSS)


def test_only_a_change_of_the_built_in_prompts_keeps_a_stored_identity(tmp_path):
    def stored(**settings):
        was = {**describe(model(**settings), BOSS), "prompts": "an earlier release's"}
        return {**was, "identity": identity_of(was)}

    was = stored()
    now = describe(model(timeout=5), BOSS, was)
    assert now["identity"] == was["identity"] == identity_of(now) and now["prompts"] != was["prompts"]
    assert describe(model(timeout=5), BOSS, now) == now
    (tmp_path / "seat.j2").write_text("Seat {{ seat }}.")
    own = stored(prompts=str(tmp_path))
    assert describe(model(prompts=str(tmp_path)), BOSS, own)["identity"] == own["identity"]
    (tmp_path / "seat.j2").write_text("Chair {{ seat }}.")
    assert describe(model(prompts=str(tmp_path)), BOSS, own)["identity"] != own["identity"]
    for other in (model(persona="Be hard."), model(prompts=str(tmp_path)), PlayerSettings(spec="openai/n")):
        assert describe(other, BOSS, was) == describe(other, BOSS)


def test_a_silent_table_has_waiting_but_no_pledges():
    system, _, now = Deal(talk="none").prompt(1)
    assert "`wait`" in system and "pledge" not in (system + now).lower()


@pytest.mark.parametrize(("deals", "then"), [(5, "a share.\n"), (1, "a share and ends the game.\n")])
def test_a_proposal_shows_the_standings_that_it_leads_to_and_whether_it_ends_the_game(deals, then):
    deal = Deal(deals=deals)
    deal.state.money = [0, 2, 4]
    deal.offer_and_propose()
    assert "If it is paid: Seat 0 $5M, you $5M, Seat 2 $4M." in deal.prompt(1).now
    assert then in deal.prompt(1).now


def test_an_offer_is_shown_without_the_investor_that_its_seat_has_lost():
    deal = Deal()
    deal.state.hands[2].append("travel_D")
    travel = {"type": "play_travel", "investor": "D", "seat": 1, "target": "board"}
    deal.answer({1: {"type": "offer", "investors": ["B", "D"], "ask": 3}, 2: travel})
    deal.answer({})
    now = deal.prompt(0).now
    assert "Offers: Seat 1 asks $3M for B (it has lost D)." in now and "boards D (away); laid B" in now


def test_a_deal_has_one_number_in_the_prompt_and_in_the_story():
    deal = Deal()
    deal.answer({})
    deal.answer({0: {"type": "abandon"}})
    deal.state.boards[1] = frozenset("ABD")
    deal.answer({1: {"type": "open_deal"}})
    assert "Deal 2 needs" in deal.prompt(0).now
    deal.answer({})
    deal.answer({1: {"type": "propose", "own": ["A", "B", "D"], "partners": []}})
    deal.answer({})
    [done] = [event for event in deal.recorded.seen_by(None) if event["type"] == "deal_done"]
    assert "Deal 2, boss 1:" in deal.prompt(2).ledger
    assert tell("boss", done, seat_names(3)).text.startswith("Deal 2 is done")


def test_the_ledger_keeps_payouts_clan_cards_and_broken_promises():
    deal = Deal()
    deal.offer_and_propose(pledge={"type": "pay", "seat": 2, "amount": 1})
    deal.answer({})
    assert deal.prompt(1).ledger.endswith(
        "$M by seat 5/3/0. Seat 0 broke its promise to pay Seat 2. "
        "Clan cards: Seat 1 spent B; Seat 2 kept C.\n"
    )
    assert "Seat 0: Promises 0 kept, 1 broken." in deal.prompt(1).now


def test_a_record_holds_only_the_pledges_that_the_reader_heard():
    def seen_by_seat_1(**beside):
        deal = Deal()
        deal.offer_and_propose(**beside)
        during = deal.prompt(1)
        deal.answer({})
        return during, deal.prompt(1)

    pledge = {"type": "pay", "seat": 2, "amount": 1}
    assert seen_by_seat_1(pledge=pledge, to=[2]) == seen_by_seat_1()
    assert (
        "Seat 0: Open (deal 1, in private to Seat 1): The next"
        in seen_by_seat_1(pledge=pledge, to=[1])[0].now
    )


def test_a_flood_of_pledges_cannot_fill_a_prompt():
    deal = Deal()
    for amount in range(600):
        deal.recorded.chat(2, "", pledge={"type": "threat", "amount": 1 + amount % 8})
        deal.recorded.chat(2, "", pledge={"type": "pay", "seat": 0, "amount": 1 + amount % 10})
    assert len("".join(deal.prompt(1))) < 20_000


def test_a_seat_is_told_in_the_next_turn_too_that_its_speech_was_not_delivered():
    deal = Deal()
    deal.answer({1: {"type": "play_boss"}, 2: {"type": "pass", "say": "Hold out."}})
    deal.answer({})
    deal.answer({1: {"type": "abandon"}})
    assert "(deal 1) Seat 2's pass lapses: the boss changed first. Any speech" in deal.prompt(2).now


def after_talk(remarks):
    """The prompt after turns that each had one remark, and a move of the reader's own."""
    seen = Observation(BOSS.start(4, 1).view(0), [], "", 0)
    events = []
    for step, (seat, words) in enumerate(remarks):
        said = {**speech_event(f"{step}.{seat}", seat, words, []).data, "step": step}
        events += [said, {"type": "turn_started", "turn": step, "seat": 0, "step": step}]
    events.append({"type": "drew", "seat": 0, "count": 3, "step": len(remarks)})
    return Prompter(BOSS, model()).build(replace(seen, events=events)).now


REAL = "Seat 0, keep me in the next two deals and my boss card stays in my hand."


def test_earlier_talk_has_all_that_is_real_and_no_stock_phrase():
    stock = [(1, f"A, B and C will cost you {ask}.") for ask in range(40)]
    now = after_talk([(1, REAL), (2, "Don't sign."), *stock, *[(2, "Agreed.")] * 60])
    assert REAL in now and "Don't sign." in now
    assert not re.search("will cost you|Agreed|left out", now)


@pytest.mark.parametrize("game", ["boss", "furnace"])
def test_whatever_the_bots_say_is_stock_and_is_gone_from_later_turns(game):
    options = {"trading": True} if game == "furnace" else {"deals": 6}
    played = arena.play(game, ["fair", "greedy", "diplomat", "conceder"], seed=3, options=options)
    recorded = replay(played)
    last = Prompter(recorded.game, model()).build(
        Observation(recorded.game.start(4, 1, options).view(0), recorded.seen_by(0), "", 0)
    )
    assert sum(bool(move["say"]) for move in played.of("move")) > 20
    assert not re.search(r"^\(.*\) Seat \d says", last.now, re.MULTILINE)


@pytest.mark.parametrize("remark", ["Agreed.", "No.", REAL])
def test_a_fresh_remark_is_one_more_line_and_changes_nothing_else(remark):
    quiet, spoken_to = Deal(), Deal()
    spoken_to.recorded.chat(2, remark, [1])
    line = f'\nSeat 2 whispers to Seat 1: "{remark}"'
    assert line in spoken_to.prompt(1).now
    assert "".join(spoken_to.prompt(1)).replace(line, "") == "".join(quiet.prompt(1))


def test_a_seat_that_says_much_does_not_push_out_one_that_says_little():
    assert REAL in after_talk([(1, REAL), *[(2, f"{'ab' * length} " * 5) for length in range(20, 50)]])


def test_rare_characters_take_room_by_their_bytes():
    deal = Deal()
    quiet = len("".join(deal.prompt(1)).encode())
    for _ in range(20):
        deal.recorded.chat(2, "\U00013000" * 600)
    assert 4000 < len("".join(deal.prompt(1)).encode()) - quiet <= 8100


def buying(stock, row):
    state = FURNACE.start(2, 1, {"talk_rounds": 0})
    state.row[:] = row
    state.factories[0] = state.factories[0]._replace(stock=state.factories[0].stock._replace(**stock))
    state.apply({seat: FURNACE.read_answer({"type": "plan", "action": "buy"}) for seat in (0, 1)})
    return Prompter(FURNACE, model()).build(Observation(state.view(0), [], "", 0)).now


def test_furnace_lists_only_buildings_that_can_be_paid_for_together():
    now = buying({"dollars": 9}, ["cotton_mill", "lime_kiln", "canal_basin", "steam_hammer"])
    pairs = {frozenset(json.loads(f"[{names}]")) for names in re.findall(r"\[<2 of (.*)>\]", now)}
    assert pairs == {frozenset(["lime_kiln", other]) for other in ("cotton_mill", "canal_basin")}
    assert "You lack $2." in buying({"dollars": 6}, ["steam_hammer"])


def test_each_score_that_furnace_works_out_is_the_one_that_the_rules_give():
    checked, prompter = 0, Prompter(FURNACE, model())
    for seen in islice(observations(Table("furnace", 3, "fair", options={"talk_rounds": 0}), 2), 24):
        for told, score in re.findall(r"^- (.*): you hold .*; score (\d+)", prompter.build(seen).now, re.M):
            kind, parts = seen.view["menu"][0]["type"], told.split(", ") * (told != "nothing")
            runs = [part.rpartition(" x ") for part in parts]
            steps = [name for times, _, name in runs for _ in range(int(times or 1))]
            fields = {"buildings" if kind == "buy" else "steps": steps}
            if kind == "extract":
                fields = {good: int(workers) for good, workers in map(str.split, parts)}
            move = FURNACE.read_move({"type": kind, **fields})
            assert FURNACE.preview(seen.view, move)["score"] == int(score)
            checked += 1
    assert checked > 40
