"""Whole games through a failing provider, and through SIGKILL: python -m benchmarks.ordeals

Each line is printed only if the moves were those of an undisturbed game. Only a loopback server is called.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.model_trials import play_through_faults, play_through_kills
from tests.support.model_wires import PLAYERS

KILLS = 20


def report(what: str, counts: dict[str, int]) -> None:
    print(
        f"{what}: same moves; " + ", ".join(f"{name} {number}" for name, number in counts.items()), flush=True
    )


def main() -> None:
    for wire in PLAYERS:
        report(f"boss through {wire}, 30% of requests failing", play_through_faults(wire, "boss"))
    with TemporaryDirectory() as folder:
        report(f"boss, killed {KILLS} times", play_through_kills(Path(folder), "boss", KILLS))


if __name__ == "__main__":
    main()
