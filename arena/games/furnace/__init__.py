"""Where the parts of Furnace are."""

from arena.registry import GameEntry

ENTRY = GameEntry(
    rules="arena.engine.furnace.game:FURNACE",
    bots="arena.games.furnace.bots.characters:BOTS",
    story="arena.games.furnace.story:TELLERS",
    review="arena.games.furnace.review:REVIEW",
    prompt="arena.games.furnace.prompt.layout:PROMPT",
    metrics="arena.games.furnace.metrics:METRICS",
    terminal="arena.games.furnace.terminal.screen:SCREEN",
    reference="arena.games.furnace.bots.value.reference:FurnaceReference",
    browser="arena.games.furnace.browser:BROWSER",
    bench="arena.games.furnace.bench.positions:BENCH",
)
