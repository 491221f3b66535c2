"""Whether the bench tells the truth, and how many decisions it saves.

    python benchmarks/bench.py boss furnace --processes 2 --keep DIR

The trial players, or the drawn ones, play a long tournament at mixed tables, and a private suite.
It prints the rank correlation of the two, how many times fewer decisions the bench needs to tell two players
apart, the best trick beside `search`, the coverage of the intervals, and the gap that each size resolves.
"""

from collections.abc import Mapping
from functools import partial
from itertools import combinations
from statistics import fmean, median, variance

import numpy as np
from mixed_tables import (
    SEATS,
    Truth,
    agreement,
    kept,
    margin_of,
    parser_with_tournament,
    placing_of,
    tournament,
)
from players import TRICKS, Policy, bot, field
from strength import count, in_processes

from arena.agents.player import Ask
from arena.benching.episodes import Episode, block_episode
from arena.benching.gains import Scorer, within_reach
from arena.benching.scores import Score, mean_of_games
from arena.benching.suite import SIZES, GameBench, Suite
from arena.engine.menu import only_move
from arena.record.recorded import RecordedGame
from arena.record.write import MemorySink

Z_TO_RESOLVE = 1.96 + 0.84  # a gap is found 80% of the time

Blocks = dict[str, np.ndarray]  # by player, a row for each block: its gain, and the decisions that it took


def strangers(suite: Suite, game_id: str, drawn: bool) -> dict[str, Policy]:
    bench, players = suite.games[game_id], field(game_id, drawn)
    if drawn:
        return {name: each for name, each in players.items() if name.startswith("drawn")}
    return {name: each for name, each in players.items() if name not in {bench.baseline, *bench.company}}


def play_episode(
    suite: Suite, episode: Episode, start: RecordedGame, policy: Policy, known: dict[str, float]
) -> tuple[float, int]:
    """`known` holds the gain of each run of answers in this episode, since many players answer alike."""
    recorded, scorer, seat = start.branch(MemorySink()), Scorer(suite, episode), episode.seat
    so_far, gain, decisions = "", 0.0, 0
    while not episode.span.is_over(recorded):
        asks, answers = [Ask(recorded, each) for each in recorded.waiting()], dict(recorded.answers)
        for ask in asks:
            act = policy if ask.seat == seat else bot(episode.game, recorded.players[ask.seat]["spec"])
            answers[ask.seat] = act(ask.observation)
            decisions += ask.seat == seat and not only_move(ask.observation.view["menu"])
        own, before = answers.get(seat), sum(scorer.gains.values())
        so_far += f" {own.move!r} {own.pledge!r}" if own else " -"
        scorer.step(recorded, answers, list(recorded.answers), so_far not in known)
        gain += known.setdefault(so_far, sum(scorer.gains.values()) - before)
        for ask in asks:
            ask.accept(answers[ask.seat])
        recorded.advance()
    return episode.weight * within_reach(gain), decisions


def play_block(suite: Suite, game_id: str, drawn: bool, block: int) -> dict[str, tuple[float, int]]:
    episode, known = block_episode(suite, game_id, block), {}
    players, start = strangers(suite, game_id, drawn), episode.start()
    return {name: play_episode(suite, episode, start, policy, known) for name, policy in players.items()}


def shown(score: Score) -> str:
    return f"{score.score:+.1f}" + ("" if score.low is None else f" ({score.low:+.1f} to {score.high:+.1f})")


def times_fewer_decisions(truth: Truth, blocks: Blocks, first: str, second: str) -> float:
    """Each method's need is its variance, times its decisions, over the square of the gap that it sees."""
    tiny, pair = 1e-9, (first, second)
    gap = placing_of(truth[first]) - placing_of(truth[second])
    # A tournament's block is four games, and its decisions are a mean over them.
    spread = sum(
        variance(each.placing for each in truth[name]) * 4 * fmean(each.decisions for each in truth[name])
        for name in pair
    )
    gaps, asked = (
        blocks[first][:, 0] - blocks[second][:, 0],
        fmean(blocks[name][:, 1].mean() for name in pair),
    )
    return float(spread / (gap**2 + tiny) * gaps.mean() ** 2 / (gaps.var(ddof=1) * asked + tiny))


def _drawn(gains: np.ndarray, bench: GameBench, size: str, rng: np.random.Generator) -> np.ndarray:
    """As a suite would have them: each stage in its turn, or in a game of one stage each seat."""
    blocks, cycle = bench.blocks[size], len(bench.order) if len(bench.stages) > 1 else SEATS
    return gains[cycle * rng.integers(len(gains) // cycle, size=blocks) + np.arange(blocks) % cycle]


def coverage(games: Mapping[str, Blocks], suite: Suite, size: str, draws: int = 4000) -> float:
    """Blocks are independent, so draws from one long private suite stand for other private suites.

    With several games, each draw takes any one player of each.
    """
    rng, hits = np.random.default_rng(0), []
    pools = {game: [rows[:, 0] for rows in blocks.values()] for game, blocks in games.items()}
    for _ in range(draws):
        own = {game: each[rng.integers(len(each))] for game, each in pools.items()}
        found = mean_of_games({game: _drawn(own[game], suite.games[game], size, rng) for game in own})
        if found.low is not None:
            hits.append(found.low <= fmean(map(np.mean, own.values())) <= found.high)
    return fmean(hits)


def report(suite: Suite, game_id: str, truth: Truth, blocks: Blocks) -> None:
    names, baseline = [name for name in truth if name in blocks], placing_of(truth["fair"])
    gains = {name: blocks[name][:, 0] for name in names}
    for name in names:
        margin = margin_of([each.placing for each in truth[name]])
        whole = f"whole games {placing_of(truth[name]) - baseline:+6.1f} ± {margin:.1f}"
        print(f"{name:30} {whole}, bench {shown(mean_of_games({game_id: gains[name]}))}")
    print(agreement(game_id, truth, {name: each.tolist() for name, each in gains.items()}, fmean))
    if len(gains[names[0]]) > (large := suite.games[game_id].blocks["large"]):
        first = {name: each[:large].tolist() for name, each in gains.items()}
        print(f"In the first {large} blocks, as at `large`: {agreement(game_id, truth, first, fmean)}")
    if "search" in gains:
        trick = max(TRICKS[game_id], key=lambda name: gains[name].mean())
        lead = mean_of_games({game_id: gains["search"] - gains[trick]})
        print(f"The lead of search over the best trick, {trick}: {shown(lead)}")
    pairs = list(combinations(names, 2))
    low, middle, high = np.percentile([times_fewer_decisions(truth, blocks, *p) for p in pairs], [25, 50, 75])
    print(f"Times fewer decisions, over pairs: median {middle:.1f}, quartiles {low:.1f} and {high:.1f}")
    spread = median((gains[a] - gains[b]).std(ddof=1) for a, b in pairs)
    for size in SIZES:
        number, covered = suite.games[game_id].blocks[size], coverage({game_id: blocks}, suite, size)
        gap = Z_TO_RESOLVE * spread / number**0.5
        print(f"{size}: {number} blocks resolve a gap of {gap:.0f}; intervals cover {covered:.1%}")


def main() -> None:
    parser = parser_with_tournament(__doc__)
    parser.add_argument("games", nargs="+", metavar="game")
    parser.add_argument("--blocks", type=count, help="of each game (default: as many as `large` has)")
    parser.add_argument("--secret", default="trial", help="of the private suite")
    parser.add_argument(
        "--drawn", action="store_true", help="bench the players whose habits are drawn by lot"
    )
    given = parser.parse_args()
    suite, games = Suite(secret=given.secret), {}
    for game_id in given.games:
        numbers = range(given.blocks or suite.games[game_id].blocks["large"])
        play = partial(
            in_processes, partial(play_block, suite, game_id, given.drawn), numbers, given.processes
        )
        played = kept(
            given.keep, f"{game_id}{'-drawn' * given.drawn}-bench-{given.secret}-{len(numbers)}", play
        )
        games[game_id] = {name: np.array([block[name] for block in played]) for name in played[0]}
        report(suite, game_id, tournament(game_id, given, given.drawn), games[game_id])
    for size in SIZES if len(games) > 1 else ():
        print(f"The whole score at {size}: intervals cover {coverage(games, suite, size):.1%}")


if __name__ == "__main__":
    main()
