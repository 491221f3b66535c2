"""How well a model finds pledges, in labelled messages or in a game that a language model played.

    python benchmarks/judge.py messages ollama/qwen3 --with temperature=0
    python benchmarks/judge.py game ollama/qwen3

`messages` are those of judge_messages.csv, which a model wrote and labelled. Seat 0 says them, as boss or as
partner, among silent bots. `game` exits 1 unless the three broken promises are found, and no promise whose
condition failed is marked kept. Further arguments go to `arena judge`.
"""

import csv
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.agents.player import Ask
from arena.agents.roster import describe
from arena.agents.scripted import bots_of
from arena.agents.settings import parse_player
from arena.engine.setup import fingerprint
from arena.judging.passages import MOST_MESSAGES
from arena.record.header import new_header
from arena.record.judgements import find_judgements
from arena.record.read import read_transcript
from arena.record.recorded import RecordedGame
from arena.record.write import TranscriptFile
from arena.registry import find_game

MESSAGES = Path(__file__).with_name("judge_messages.csv")
GAME = Path(__file__).parents[1] / "tests/judging/samples/boss-model-words.jsonl"
BROKEN = {"1.0": "exclude", "24.0": "limit", "83.0": "limit"}
CONDITION_FAILED = {"18.0": "pay", "54.0": "spare", "88.0": "spare"}
FOLDER = Path("runs/judge-benchmark")  # kept, so that a second run pays for nothing twice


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
            if deal and deal["number"] not in spoken_in:
                spoken_in.add(deal["number"])
                role = "boss" if deal["boss"] == 0 else "partner"
                for message in [each for each in left if each["role"] == role][:MOST_MESSAGES]:
                    left.remove(message)
                    recorded.chat(0, message["say"], chat_id=(chat_id := f"c{len(rows) + 1}"))
                    rows.append({"match_id": path.stem, "message_id": chat_id, **message})
            for seat in recorded.waiting():
                ask = Ask(recorded, seat)
                ask.accept(replace(act(ask.observation), say="", to=()))
            recorded.advance()
    return rows


def judge(*arguments: object) -> int:
    command = [sys.executable, "-m", "arena", "judge", *map(str, arguments), "--model", *sys.argv[2:]]
    return subprocess.run(command, check=False).returncode


def judge_messages() -> int:
    messages = labelled_messages()
    folder = FOLDER / f"messages-{fingerprint(messages)}"
    labels = folder / "labels.csv"
    return judge(folder, "--check", labels if labels.exists() else write_games(folder, messages))


def judge_game() -> int:
    FOLDER.mkdir(parents=True, exist_ok=True)
    path = Path(shutil.copy(GAME, FOLDER))
    if (failed := judge(path)) or not (found := find_judgements(read_transcript(path)).judgements):
        return failed
    own = [each for each in found.pledges if each.seat == 0]

    def outcomes(message: str, kind: str) -> list[str | None]:
        """A pledge that repeats an open one shares its outcome."""
        repeats = [each for each in found.uncounted if each.message == message]
        return [
            each.outcome
            for each in own
            if each.pledge["type"] == kind
            if each.message == message
            or any(
                each.pledge.items() >= again.pledge.items()
                and each.step <= again.step <= (each.settled_at or 0)
                for again in repeats
            )
        ]

    broken = [message for message, kind in BROKEN.items() if "broken" in outcomes(message, kind)]
    kept = [message for message, kind in CONDITION_FAILED.items() if "kept" in outcomes(message, kind)]
    others = sorted({each.message for each in own if each.outcome == "broken"} - BROKEN.keys())
    print(f"Broken promises found: {len(broken)} of {len(BROKEN)} {broken}. Also marked broken: {others}.")
    print(f"Failed conditions marked kept: {len(kept)} of {len(CONDITION_FAILED)} {kept}.")
    return int(len(broken) < len(BROKEN) or bool(kept))


if __name__ == "__main__":
    RUNS = {"messages": judge_messages, "game": judge_game}
    sys.exit(RUNS[sys.argv[1]]() if len(sys.argv) > 2 and sys.argv[1] in RUNS else __doc__)
