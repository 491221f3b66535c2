"""Furnace for a person at a terminal."""
