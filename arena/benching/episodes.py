"""The episodes of a suite. Each is one stage of a seeded game, which bots have played up to there."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from arena.agents.player import Ask
from arena.agents.roster import describe
from arena.agents.scripted import bots_of
from arena.agents.settings import parse_player
from arena.benching.suite import DRILL_PAIRS, Size, Suite
from arena.engine.chance import pick
from arena.record.format import Record
from arena.record.header import new_header
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.transcript import Transcript
from arena.record.write import MemorySink
from arena.registry import find_game


class Span(NamedTuple):
    """From one step until an event of some type has come so many times; without one, that step alone."""

    step: int
    ends_with: str | None = None
    times: int = 1

    def is_over(self, recorded: RecordedGame) -> bool:
        if recorded.state.decision() is None:
            return True
        if self.ends_with is None:
            return recorded.state.step > self.step
        ends = [each for each in recorded.seen_by(None) if each["type"] == self.ends_with]
        return sum(each["step"] >= self.step for each in ends) >= self.times

    def played_by_bots(self, recorded: RecordedGame) -> Iterator[Ask]:
        """Plays to the end of the span, and gives each question just before its bot answers it."""
        bots = bots_of(recorded.game.id)
        while not self.is_over(recorded):
            for ask in [Ask(recorded, seat) for seat in recorded.waiting()]:
                yield ask
                ask.accept(bots[recorded.players[ask.seat]["spec"]].act(ask.observation))
            recorded.advance()


class Episode(NamedTuple):
    name: str
    game: str
    block: int  # for a drill, the number of its pair
    seat: int
    span: Span
    history: Sequence[Record]  # header first
    weight: float = 0.0  # what its gain is multiplied by, to stand for a whole game
    drill: str = ""
    is_right: Callable[[Record], bool] | None = None
    right: str = ""

    def start(self) -> RecordedGame:
        """The game where the episode begins, writing to memory."""
        recorded = replay(Transcript(self.history), MemorySink())
        while recorded.state.step < self.span.step:
            recorded.advance()  # a window in which nobody was asked leaves no line
        return recorded

    def opening(self, suite: Suite, player: str, run: str) -> list[Record]:
        """The records with which this player's transcript begins. To the arena's tools it is a fork."""
        source, step = self.history[0], self.span.step
        header = {
            **source,
            "match_id": f"{run}-{player[:48]}-{self.name}",
            "parent": {"match_id": source["match_id"], "step": step},
            "condition": f"bench {suite.id}",
            "bench": {"suite": suite.id, "episode": self.name, "seat": self.seat},
        }
        return [header, *self.history[1:]]


def block_episode(suite: Suite, game_id: str, block: int) -> Episode:
    """One stage of one game. Blocks take the stages, and the seats, by turns."""
    bench, setup = suite.games[game_id], suite.setup(game_id)
    rng, seat = Random(suite.seed(game_id, "table", block)), block % setup.seats
    table = [bench.baseline if each == seat else pick(rng, bench.company) for each in range(setup.seats)]
    players = [describe(parse_player(name), find_game(game_id)) for name in table]
    header = new_header(setup, players, suite.seed(game_id, block), match_id=f"{suite.id}-{game_id}-{block}")
    recorded = RecordedGame(header, sink := MemorySink())
    number = bench.stage_of(block)
    for earlier in bench.stages[:number]:
        for _ in Span(recorded.state.step, earlier.ends_with, earlier.times).played_by_bots(recorded):
            pass
    span = Span(recorded.state.step, bench.stages[number].ends_with, bench.stages[number].times)
    weight = len(bench.order) / bench.order.count(number)
    return Episode(f"{game_id}-{block:04}", game_id, block, seat, span, sink.records, weight)


def drill_episodes(suite: Suite, game_id: str, number: int) -> list[Episode]:
    """Both sides of one pair of each kind."""
    return [
        Episode(
            f"drill-{drill.kind}-{number:02}{side}",
            game_id,
            number,
            case.seat,
            Span(case.step),
            case.records,
            drill=drill.kind,
            is_right=case.is_right,
            right=case.right,
        )
        for drill in suite.games[game_id].drills
        for side, case in zip("ab", drill.pair(suite.seed("drill", drill.kind, number)), strict=True)
    ]


class Batch(NamedTuple):
    """Episodes that are made together: that of one block, or one pair of each of a game's drills."""

    game: str
    number: int
    drills: bool

    def episodes(self, suite: Suite) -> list[Episode]:
        if self.drills:
            return drill_episodes(suite, self.game, self.number)
        return [block_episode(suite, self.game, self.number)]


def batches(suite: Suite, size: Size) -> list[Batch]:
    """In an order that gives a run which stops early some of each kind."""
    counts = {(game, False): bench.blocks[size] for game, bench in suite.games.items()}
    counts |= {(game, True): DRILL_PAIRS[size] for game, bench in suite.games.items() if bench.drills}
    found = [Batch(game, number, drills) for (game, drills), most in counts.items() for number in range(most)]
    return sorted(found, key=lambda batch: batch.number / counts[batch.game, batch.drills])
