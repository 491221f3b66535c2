"""Where the parts of Furnace are."""

from pathlib import Path

from arena.registry import GameEntry

STATIC = Path(__file__).with_name("static")

ENTRY = GameEntry(
    rules="engine.furnace.game:FURNACE",
    bots="arena.games.furnace.bots.characters:BOTS",
    story="arena.games.furnace.story:TELLERS",
    prompt="arena.games.furnace.prompt.layout:PROMPT",
    metrics="arena.games.furnace.metrics:METRICS",
    terminal="arena.games.furnace.terminal.screen:SCREEN",
    browser="arena.games.furnace:STATIC",
)
