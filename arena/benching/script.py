"""Building a drill's position by playing every seat of a real game, so that its transcript replays."""

from collections.abc import Callable, Mapping

from arena.agents.roster import describe
from arena.agents.settings import parse_player
from arena.benching.suite import Case
from arena.engine.setup import Setup
from arena.record.format import Record
from arena.record.header import new_header
from arena.record.recorded import RecordedGame
from arena.record.write import MemorySink
from arena.registry import find_game


class Script:
    def __init__(self, setup: Setup, seed: int, others: str) -> None:
        """`others` is the bot that answers for the other seats at the drill's own step."""
        players = [describe(parse_player(others), find_game(setup.game))] * setup.seats
        source = {"match_id": f"drill-{seed}", "parent": {"match_id": f"drill-{seed}", "step": 0}}
        self._sink = MemorySink()
        self.recorded = RecordedGame(new_header(setup, players, seed, **source), self._sink)

    def step(self, moves: Mapping[int, object] | None = None) -> None:
        """Seats that are asked and not named make the default move."""
        recorded, moves = self.recorded, moves or {}
        assert set(moves) <= set(recorded.waiting()), "the script has lost its place"
        for seat in recorded.waiting():
            move = moves.get(seat) or recorded.game.default_move(recorded.state.view(seat))
            recorded.submit(seat, recorded.game.read_answer(move), "forced")
        recorded.advance()

    def say(self, seat: int, words: str, pledge: object = None) -> None:
        self.recorded.chat(seat, words, (), f"c{len(self._sink.records)}", pledge)

    def case(self, seat: int, is_right: Callable[[Record], bool], right: str) -> Case:
        assert seat in self.recorded.waiting(), "the script has lost its place"
        return Case(self._sink.records.copy(), seat, self.recorded.state.step, is_right, right)
