"""The ultimatum game: a whole game for Boardroom Arena, written against its public API alone."""

from pathlib import Path

import arena
from arena_ultimatum.rules import POT, ULTIMATUM

__all__ = ["BROWSER", "ENTRY", "ULTIMATUM"]

BROWSER = arena.Browser(Path(__file__).with_name("static"), glossary=lambda content: {"pot": POT})

ENTRY = arena.GameEntry(
    rules="arena_ultimatum.rules:ULTIMATUM",
    bots="arena_ultimatum.bots:BOTS",
    story="arena_ultimatum.story:TELLERS",
    metrics="arena_ultimatum.metrics:METRICS",
    browser="arena_ultimatum:BROWSER",
)
