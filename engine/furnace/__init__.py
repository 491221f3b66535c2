"""Furnace: secret action cards, factories and a shared row of buildings. docs/furnace.md has the rules."""
