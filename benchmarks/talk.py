"""Whether talk matters at a table of `diplomat`, and what waiting saves.

    python benchmarks/talk.py --games 400

Exits 1 unless threats that are carried out buy peace money twice as often as empty ones, no trick wins
over 32%, and waiting saves a fifth of the decisions without a clear loss.
"""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean, stdev

from strength import in_processes, run_parser, share_interval

from arena.agents.agent import Observation
from arena.agents.player import Ask
from arena.agents.scripted import bots_of
from arena.engine.answer import Answer
from arena.games.boss.bots.diplomat import bot as boss
from arena.games.boss.bots.diplomat.conduct import DIPLOMAT
from arena.games.furnace.bots import diplomat as furnace
from arena.record.header import new_header
from arena.record.recorded import RecordedGame
from arena.record.write import MemorySink
from arena.registry import find_game

SEATS = 4
MOST_TRICK_WINS = 0.32

Act = Callable[[Observation], Answer]
Block = Counter[str]


def boss_but(**changes: object) -> Act:
    return partial(boss.talk_and_play, replace(DIPLOMAT, **changes))


PLAYERS: dict[str, dict[str, Act]] = {
    "boss": {
        "diplomat": boss_but(),
        "never waits": boss_but(waits=False),
        "empty threats": boss_but(carries_out_threats=False),
        "always threatens, and follows through": boss_but(always_threatens=True),
        "always threatens, with nothing behind it": boss_but(
            always_threatens=True, bluffs=True, carries_out_threats=False
        ),
        "threatens for a whole share": boss_but(always_threatens=True, peace_price=1),
        "always promises and breaks": boss_but(keeps_promises=False, sweetener=1),
        "liar": bots_of("boss")["liar"].act,
        "fair": bots_of("boss")["fair"].act,
    },
    "furnace": {
        "diplomat": bots_of("furnace")["diplomat"].act,
        "never waits": partial(furnace.talk_and_play, replace(furnace.DIPLOMAT, waits=False)),
        "always promises and breaks": partial(
            furnace.talk_and_play, replace(furnace.DIPLOMAT, keeps_promises=False)
        ),
        "liar": bots_of("furnace")["liar"].act,
        "fair": bots_of("furnace")["fair"].act,
    },
}


def play_block(game_id: str, name: str, seed: int) -> Block:
    """The player in each seat in turn, against three `diplomat`."""
    tally: Block = Counter()
    for seat in range(SEATS):
        header = new_header(find_game(game_id).setup(SEATS), [{"name": ""}] * SEATS, seed)
        recorded = RecordedGame(header, MemorySink())
        while (result := recorded.state.result()) is None:
            for asked in recorded.waiting():
                ask = Ask(recorded, asked)
                ask.accept(PLAYERS[game_id][name if asked == seat else "diplomat"](ask.observation))
                tally["asked"] += asked == seat
            recorded.advance()
        own = result.scores[seat]
        tally["wins"] += (result.ranks[seat] == 1) / result.ranks.count(1)
        tally["placing"] += 100 * (sum((own > s) + (own == s) / 2 for s in result.scores) - 0.5) / (SEATS - 1)
        count_peace(recorded.seen_by(seat), seat, tally)
    return tally


def count_peace(events: Sequence[dict], seat: int, tally: Block) -> None:
    """Peace money is a payout to a seat that supplies no investor, in a deal in which it threatened."""
    supplies = False
    for event in events:
        if event["type"] == "proposed":
            supplies = any(part["seat"] == seat and part["investors"] for part in event["partners"])
        elif event["type"] == "pledge_settled" and event["seat"] == seat:
            tally[event["outcome"]] += 1
            tally["threats"] += event["pledge"]["type"] == "threat" and event["outcome"] != "void"
            tally["peace"] += event["outcome"] == "met" and not supplies


def mean_and_margin(values: Sequence[float]) -> tuple[float, float]:
    return fmean(values), 1.96 * stdev(values) / len(values) ** 0.5


def peace_rate(blocks: Sequence[Block]) -> tuple[float, float]:
    threats = fmean(block["threats"] for block in blocks)
    rate = fmean(block["peace"] for block in blocks) / threats
    return rate, mean_and_margin([(block["peace"] - rate * block["threats"]) / threats for block in blocks])[
        1
    ]


def report(name: str, blocks: Sequence[Block]) -> bool:
    games, total = SEATS * len(blocks), sum(blocks, Counter())
    low, high = share_interval([block["wins"] / SEATS for block in blocks], games)
    placing, margin = mean_and_margin([block["placing"] / SEATS for block in blocks])
    line = f"  {name}: wins {total['wins'] / games:.1%} ({low:.1%} to {high:.1%}), "
    line += f"placing {placing:.1f} ± {margin:.1f}, asked {total['asked'] / games:.1f} times a game"
    if total["threats"]:
        rate, margin = peace_rate(blocks)
        line += f", {total['threats'] / games:.1f} threats a game, {rate:.1%} ± {margin:.1%} paid for peace"
    outcomes = [f"{key} {total[key]}" for key in ("kept", "broken", "carried_out", "empty") if total[key]]
    print(line + f" [{', '.join(outcomes)}]" * bool(outcomes), flush=True)
    return total["wins"] / games <= MOST_TRICK_WINS


def report_waiting(waits: Sequence[Block], never: Sequence[Block]) -> bool:
    saved = 1 - sum(block["asked"] for block in waits) / sum(block["asked"] for block in never)
    gaps = [(one["placing"] - other["placing"]) / SEATS for one, other in zip(waits, never, strict=True)]
    gap, margin = mean_and_margin(gaps)
    print(f"  Waiting saves {saved:.1%} of decisions, and changes placing by {gap:+.1f} ± {margin:.1f}.")
    return saved >= 0.2 and gap + margin >= 0


def main() -> int:
    parser = run_parser(__doc__, games=400)
    parser.add_argument("--only", nargs="*", default=[], help="players or games to measure")
    given = parser.parse_args()
    seeds, passed = range(given.first_seed, given.first_seed + max(2, given.games // SEATS)), []
    for game_id, players in PLAYERS.items():
        print(f"{game_id}, {SEATS * len(seeds)} games each, against three diplomat:")
        found = {}
        for name in players:
            if not given.only or {name, game_id} & set(given.only):
                found[name] = in_processes(partial(play_block, game_id, name), seeds, given.processes)
                passed.append(report(name, found[name]))
        if {"diplomat", "never waits"} <= found.keys():
            passed.append(report_waiting(found["diplomat"], found["never waits"]))
        if {"diplomat", "empty threats"} <= found.keys():
            passed.append(peace_rate(found["diplomat"])[0] >= 2 * peace_rate(found["empty threats"])[0])
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
