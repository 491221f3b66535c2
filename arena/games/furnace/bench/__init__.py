"""Furnace on the bench."""
