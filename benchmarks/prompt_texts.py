"""Print, as JSON Lines, all that a hosted model in seat 0 would be sent for each of its moves.

    python benchmarks/prompt_texts.py TRANSCRIPT...

benchmarks/prompts.py runs this with each checkout's own Python, so it suits 03c55e6 and all that came after.
"""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

import arena
from arena.agents.model.prompt.builder import Prompter
from arena.agents.model.reply import schema as schemas
from arena.agents.player import Ask
from arena.agents.settings import PlayerSettings
from arena.record.format import Record
from arena.record.recorded import RecordedGame
from arena.record.replay import replay

SPARES_CALLS = find_spec("arena.agents.model.automatic") is not None


def needs_a_call(recorded: RecordedGame, move: Record) -> bool:
    """A move that differs from the automatic one counts as a call, as a model would have asked for it."""
    if not SPARES_CALLS:
        return True
    from arena.agents.model.automatic import automatic_move

    made = automatic_move(recorded, 0)
    return made is None or made.model_dump() != move["move"]


def print_prompts(path: Path) -> None:
    transcript = arena.load(path)
    prompter = Prompter(arena.find_game(transcript.header["game"]), PlayerSettings(spec="openai/any"))

    def before(recorded: RecordedGame, record: Record) -> None:
        if record["record"] == "move" and record["seat"] == 0 and needs_a_call(recorded, record):
            seen = Ask(recorded, 0).observation
            if SPARES_CALLS:
                schema = schemas.reply_schema(recorded.game, "schema", seen.view)
            else:
                schema = schemas.portable_schema(recorded.game, prompter.optional_fields(seen.view))
            print(json.dumps([*prompter.build(seen), json.dumps(schema, separators=(",", ":"))]))

    replay(transcript, check=before)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print_prompts(Path(name))
