"""How well a model finds pledges in judge_messages.csv, whose messages a model wrote and labelled.

    python benchmarks/judge.py ollama/qwen3 --with temperature=0

Seat 0 says the messages, three a deal, in a game of silent bots. Then `arena judge --check`
runs on that game, with any further arguments.
"""

import csv
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.agents.player import Ask
from arena.agents.roster import describe
from arena.agents.scripted import bots_of
from arena.agents.settings import parse_player
from arena.record.header import new_header
from arena.record.recorded import RecordedGame
from arena.record.write import TranscriptFile
from arena.registry import find_game

MESSAGES = Path(__file__).with_name("judge_messages.csv")
_A_DEAL = 3


def labelled_messages() -> list[dict[str, str]]:
    with MESSAGES.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_games(folder: Path, messages: Sequence[dict[str, str]]) -> Path:
    """As many games as the messages need. Returns the file of their labels."""
    left, rows, seed = list(messages), [], 0
    while left:
        seed += 1
        rows += _play(folder / f"game-{seed}.jsonl", seed, left)
    with (labels := folder / "labels.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return labels


def _play(path: Path, seed: int, left: list[dict[str, str]]) -> list[dict[str, str]]:
    game, act, rows, spoken_in = find_game("boss"), bots_of("boss")["fair"].act, [], set()
    header = new_header(game.setup(4), [describe(parse_player("fair"), game)] * 4, seed, match_id=path.stem)
    with TranscriptFile.create(path) as file:
        recorded = RecordedGame(header, file)
        while recorded.state.decision():
            deal = recorded.state.view(0)["deal"]
            if deal and deal["boss"] != 0 and deal["number"] not in spoken_in:
                spoken_in.add(deal["number"])
                for message in [left.pop(0) for _ in range(min(_A_DEAL, len(left)))]:
                    recorded.chat(0, message["say"], chat_id=(chat_id := f"c{len(rows) + 1}"))
                    rows.append({"match_id": path.stem, "message_id": chat_id, **message})
            for seat in recorded.waiting():
                ask = Ask(recorded, seat)
                ask.accept(replace(act(ask.observation), say="", to=()))
            recorded.advance()
    return rows


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    folder = Path("runs/judge-benchmark")  # kept, so that a second run pays for nothing twice
    labels = folder / "labels.csv"
    if not labels.exists():
        write_games(folder, labelled_messages())
    command = ["judge", str(folder), "--check", str(labels), "--model", *sys.argv[1:]]
    sys.exit(subprocess.run([sys.executable, "-m", "arena", *command], check=False).returncode)


if __name__ == "__main__":
    main()
