"""A fixed bench: each player alone through the same episodes, scored against a baseline bot."""
