"""What the user typed to start us, so that a printed command can be pasted."""

import os

# run.py sets it, since its users have no `arena` on their path.
LAUNCHER = os.environ.get("ARENA_LAUNCHER")
PROGRAM = LAUNCHER or "arena"
