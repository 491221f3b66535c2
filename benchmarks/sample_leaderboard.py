"""Make examples/leaderboard.html again: our bots, and the models of any bench folders that are given.

python -m benchmarks.sample_leaderboard runs/capable runs/small
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import arena

BOTS = ("expert", "search", "diplomat", "fair", "greedy", "random")
PAGE = Path(__file__).parents[1] / "examples" / "leaderboard.html"

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--size", default="standard", help="of the bots' bench")
    parser.add_argument("--bots", type=Path, help="a folder in which to keep the bots' answers for next time")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        arena.bench(*BOTS, out=(bots := given.bots or Path(scratch, "bots")), size=given.size)
        written = arena.leaderboard(bots, *given.folders, out=PAGE, replay_mb=1.5)
    print(written["latex"])
