"""Where the parts of I'm the Boss! are."""

from pathlib import Path

from arena.registry import GameEntry

STATIC = Path(__file__).with_name("static")

ENTRY = GameEntry(
    rules="engine.boss.game:BOSS",
    bots="arena.games.boss.bots.characters:BOTS",
    story="arena.games.boss.story:TELLERS",
    prompt="arena.games.boss.prompt.layout:PROMPT",
    metrics="arena.games.boss.metrics:METRICS",
    terminal="arena.games.boss.terminal.screen:SCREEN",
    browser="arena.games.boss:STATIC",
)
