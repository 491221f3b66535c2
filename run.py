"""Set up and run, on a machine that has only Python 3.11 or later.

python3 run.py demo         any `arena` command
python3 run.py test         the tests; further arguments go to pytest
"""

import os
import shlex
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
BIN = "Scripts" if os.name == "nt" else "bin"
TOOLS, ENVIRONMENT = ROOT / ".cache" / "uv", ROOT / ".venv"


def set_up(for_tests: bool) -> None:
    """uv gets an environment of its own, so that nothing is installed into the system's Python."""
    if not any((TOOLS / BIN).glob("uv*")):
        print("Setting up, once...", file=sys.stderr)
        venv.create(TOOLS, with_pip=True, clear=True)
        subprocess.run([TOOLS / BIN / "python", "-m", "pip", "install", "--quiet", "uv"], check=True)
    groups = [] if for_tests else ["--no-dev", "--inexact"]
    python = [] if ENVIRONMENT.exists() else ["--python", sys.executable]
    sync = [TOOLS / BIN / "uv", "sync", "--quiet", "--compile-bytecode", "--project", ROOT, *groups, *python]
    subprocess.run(sync, check=True, env={**os.environ, "UV_PROJECT_ENVIRONMENT": str(ENVIRONMENT)})


def launcher() -> str:
    """How the user started this script, for the commands that the arena suggests."""
    words = [sys.orig_argv[0], sys.argv[0]]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def become(command: list[str]) -> int:
    """Replace this process with the command, so that a signal sent to it reaches the command."""
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows cannot replace a process. There the command shares the console, and handles Ctrl-C itself.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Boardroom Arena needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    try:
        set_up(testing)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Set-up failed ({error}). Check the network, and that Python has its venv module.")
    if testing:
        os.chdir(ROOT)
        return become([str(ENVIRONMENT / BIN / "python"), "-m", "pytest", "-n", "auto", *arguments[1:]])
    os.environ["ARENA_LAUNCHER"] = launcher()
    return become([str(ENVIRONMENT / BIN / "arena"), *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
