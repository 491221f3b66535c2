"""Searching what players said, noted and did."""
