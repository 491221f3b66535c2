"""The episodes of a suite. Each is a seeded game among bots, cut where one seat is about to be asked."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

from arena.agents.player import Ask
from arena.agents.roster import describe
from arena.agents.scripted import bots_of
from arena.agents.settings import parse_player
from arena.bench.suite import DRILL_PAIRS, Size, Suite
from arena.record.format import Record
from arena.record.header import new_header
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.transcript import Transcript
from arena.record.write import MemorySink
from arena.registry import find_game
from engine.chance import pick


class Span(NamedTuple):
    """From one step to the next event of some type; without one, for that step alone."""

    step: int
    ends_with: str | None

    def is_over(self, recorded: RecordedGame) -> bool:
        if recorded.state.decision() is None or (self.ends_with is None and recorded.state.step > self.step):
            return True
        for event in reversed(recorded.seen_by(None)):
            if event["step"] < self.step:
                return False
            if event["type"] == self.ends_with and recorded.state.step > self.step:
                return True
        return False


class Episode(NamedTuple):
    name: str
    game: str
    block: int  # for a drill, the number of its pair
    seat: int
    span: Span
    history: Sequence[Record]  # header first
    weight: float = 0.0  # how many turns or rounds of its game it stands for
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


class _Start(NamedTuple):
    step: int
    records: int  # how many came before
    stake: float


def block_episodes(suite: Suite, game_id: str, block: int) -> list[Episode]:
    """A few turns of one game. They are chosen by their stakes, never by what anyone did in them."""
    bench, setup = suite.games[game_id], suite.setup(game_id)
    rng, seat = Random(suite.seed(game_id, "table", block)), block % setup.seats
    table = [bench.baseline if each == seat else pick(rng, bench.company) for each in range(setup.seats)]
    players = [describe(parse_player(name), find_game(game_id)) for name in table]
    header = new_header(setup, players, suite.seed(game_id, block), match_id=f"{suite.id}-{game_id}-{block}")
    recorded = RecordedGame(header, sink := MemorySink())
    starts, bots = list[_Start](), bots_of(game_id)
    while recorded.state.decision() is not None:
        asks = [Ask(recorded, each) for each in recorded.waiting()]
        own = next((ask for ask in asks if ask.seat == seat), None)
        if own and (not starts or Span(starts[-1].step, bench.ends_with).is_over(recorded)):
            starts.append(_Start(own.step, len(sink.records), bench.stake(own.observation.view)))
        for ask in asks:
            ask.accept(bots[table[ask.seat]].act(ask.observation))
        recorded.advance()
    return [
        Episode(
            f"{game_id}-{block:04}-{number}",
            game_id,
            block,
            seat,
            Span(start.step, bench.ends_with),
            sink.records[: start.records],
            weight,
        )
        for number, (start, weight) in enumerate(_sample(starts, bench.episodes_a_block, rng.random()))
    ]


def _sample(starts: Sequence[_Start], wanted: int, offset: float) -> Iterator[tuple[_Start, float]]:
    """Evenly spaced along the stakes laid end to end. The weights make a sample's sum that of the game."""
    ends = list(accumulate(start.stake for start in starts))
    gap = ends[-1] / wanted
    points = [(offset + number) * gap for number in range(wanted)]
    for start, end in zip(starts, ends, strict=True):
        if hits := sum(end - start.stake <= point < end for point in points):
            yield start, hits * gap / start.stake


def drill_episodes(suite: Suite, game_id: str, number: int) -> list[Episode]:
    """Both sides of one pair of each kind."""
    return [
        Episode(
            f"drill-{drill.kind}-{number:02}{side}",
            game_id,
            number,
            case.seat,
            Span(case.step, None),
            case.records,
            drill=drill.kind,
            is_right=case.is_right,
            right=case.right,
        )
        for drill in suite.games[game_id].drills
        for side, case in zip("ab", drill.pair(suite.seed("drill", drill.kind, number)), strict=True)
    ]


class Batch(NamedTuple):
    """Episodes that are made together: those of one block, or one pair of each of a game's drills."""

    game: str
    number: int
    drills: bool

    def episodes(self, suite: Suite) -> list[Episode]:
        return (drill_episodes if self.drills else block_episodes)(suite, self.game, self.number)


def batches(suite: Suite, size: Size) -> list[Batch]:
    """In an order that gives a run which stops early some of each kind."""
    counts = {(game, False): bench.blocks[size] for game, bench in suite.games.items()}
    counts |= {(game, True): DRILL_PAIRS[size] for game, bench in suite.games.items() if bench.drills}
    found = [Batch(game, number, drills) for (game, drills), most in counts.items() for number in range(most)]
    return sorted(found, key=lambda batch: batch.number / counts[batch.game, batch.drills])
