"""Installing the package as users do."""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
BIN = "Scripts" if os.name == "nt" else "bin"


def run(*command, **keywords):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", **keywords).stdout


def uv(*arguments):
    program = shutil.which("uv") or shutil.which("uv", path=ROOT / ".cache" / "uv" / BIN)
    assert program, "uv is needed; `python3 run.py test` installs it"
    return run(program, "--quiet", *arguments)


def cloned(folder):
    """What is committed, so that nothing left in the checkout can help."""
    run("git", "clone", "--quiet", ROOT, folder / "clone")
    return folder / "clone"
