"""The rules of the games, pure: no I/O but reading content files, no clock and no async.

Installed as `arena.engine`, so that a user's own `engine.py` cannot take its place.
"""
