"""Furnace as a model sees it."""
