"""Where the parts of I'm the Boss! are."""

from arena.registry import GameEntry

ENTRY = GameEntry(
    rules="arena.engine.boss.game:BOSS",
    bots="arena.games.boss.bots.characters:BOTS",
    story="arena.games.boss.story:TELLERS",
    review="arena.games.boss.review:REVIEW",
    prompt="arena.games.boss.prompt.layout:PROMPT",
    metrics="arena.games.boss.metrics:METRICS",
    terminal="arena.games.boss.terminal.screen:SCREEN",
    reference="arena.games.boss.bots.value.reference:BossReference",
    browser="arena.games.boss.browser:BROWSER",
    bench="arena.games.boss.bench.positions:BENCH",
    words="arena.games.boss.bench.words:WORDS",
)
