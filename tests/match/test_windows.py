"""The length of a hidden window tells nothing of who was asked, and nobody waits without need."""

import asyncio
from collections import defaultdict
from contextlib import nullcontext
from random import Random
from statistics import fmean

import pytest

from arena.agents.player import Player
from arena.agents.services import Services
from arena.agents.settings import parse_player
from arena.match import windows
from arena.match.seating import new_match
from arena.record.write import MemorySink
from arena.registry import find_game
from arena.seats.access import SeatAccess
from arena.seats.remote_player import remote_player
from benchmarks.window_timing import Window, chance_held_is_longer
from tests.support.tables import any_move, open_hall, seed_with_a_takeover_to_stop
from tests.support.virtual_time import in_virtual_time, now


class Slow(Player):
    def __init__(self, seconds):
        self.seconds, self.rng = seconds, Random(1)

    async def attempt(self, ask):
        await asyncio.sleep(self.rng.uniform(*self.seconds))
        ask.accept({"move": any_move(ask.observation.view, self.rng)})


async def timed_windows(watched):
    """200 windows that seat 0 did not open and played nothing in, at seats served as a tournament's are."""
    found, access = [], SeatAccess()
    for name in ("slow", "rival"):
        access.invite(name)
    players = [parse_player(spec) for spec in ("slow=remote", "rival=remote", "fair", "random")]
    for seed in range(100):
        services, sink = Services(outside=remote_player), MemorySink()
        with (
            new_match(find_game("boss").setup(4, {}), players, services, sink, seed) as match,
            access.serve(match) if watched else nullcontext(),
        ):
            match.players[:2] = Slow((4, 12)), Slow((0, 0.01))
            match.windows = match.windows or windows.Windows(0.05, lambda seat: False)
            while decision := match.recorded.state.decision():
                began = now()
                await match.collect_answers(decision, match.recorded.waiting())
                own = match.recorded.answers.get(0)
                if decision.hidden and decision.opener != 0 and (not own or own.move.type == "pass"):
                    found.append(Window(seed, decision.kind, bool(own), now() - began))
                match.recorded.advance()
        if len(found) >= 200:
            break
    games = defaultdict(list)
    for window in found:
        games[window.game].append(window)
    return chance_held_is_longer(list(games.values())), fmean(window.seconds for window in found)


@in_virtual_time
async def test_over_200_windows_the_time_does_not_tell_whether_a_card_was_held(monkeypatch):
    monkeypatch.setattr(windows, "SystemRandom", lambda: Random(1))
    chance, seconds = await timed_windows(watched=True)
    assert 0.42 < chance < 0.58 and seconds < 1.3 * 8
    assert (await timed_windows(watched=False))[0] == 1


@in_virtual_time
async def test_the_news_of_a_window_goes_out_before_a_player_starts_work(tmp_path):
    async with open_hall(tmp_path) as hall:
        seed, asked = seed_with_a_takeover_to_stop(3), []
        table, clients = await hall.create("boss", ["remote"] * 3, seed=seed, window_seconds=1)
        for seat, move in enumerate(("open_deal", "play_boss")):
            await clients[seat].move({"type": move})

        class Timed(Slow):
            async def attempt(self, ask):
                asked.append(now())
                await super().attempt(ask)

        table._match.players[0] = Timed((0, 0))
        await clients[2].move({"type": "pass"})
        await clients[None].until(lambda seen: seen["view"]["attack"])
        told = now()
        await asyncio.sleep(0.5)
        assert told < asked[0]


async def open_reaction(hall):
    """Seat 1 takes over the deal of seat 0, which holds a Stop."""
    _, clients = await hall.create(
        "boss", ["human"] * 3, seed=seed_with_a_takeover_to_stop(3), window_seconds=1
    )
    for seat, move in enumerate(("open_deal", "play_boss", "pass")):
        assert (await clients[seat].post("/api/seat/hold", {})).status_code == 409
        await clients[seat].move({"type": move})
    return clients


@pytest.mark.parametrize(("holds", "least", "most"), [(0, 1, 1), (1, 5, 6.25), (30, 60, 75)])
@in_virtual_time
async def test_any_seat_can_hold_a_window_open_unseen_but_not_for_ever(tmp_path, holds, least, most):
    async with open_hall(tmp_path) as hall:
        clients = await open_reaction(hall)
        for seat in (0, 2):
            if (await clients[seat].until(lambda seen: seen["view"]["attack"]))["decision"]:
                await clients[seat].move({"type": "pass"})
        began, seen = now(), await clients[None].read(since="")
        assert (await clients[None].post("/api/seat/hold", {})).status_code == 403

        async def ended():
            await clients[None].until(lambda now: now != seen)
            return now()

        end = asyncio.create_task(ended())
        for _ in range(holds):
            await clients[1].post("/api/seat/hold", {})
            await asyncio.sleep(4)
        assert least <= await end - began <= most


@in_virtual_time
async def test_a_person_alone_with_bots_waits_for_no_decoy(tmp_path):
    async with open_hall(tmp_path) as hall:
        players, options = ["human", "fair", "random"], {"max_turns": 12}
        table, clients = await hall.create("boss", players, seed=1, window_seconds=1, options=options)
        moves = 0
        while not (seen := await clients[0].asked())["result"]:
            await asyncio.sleep(10)
            await clients[0].move(any_move(seen["view"]))
            moves += 1
        opened = sum(event["type"] in ("attacked", "last_call") for event in seen["events"])
        assert table.live.finished and opened > 5 and now() <= 10 * moves + opened
