"""The rules of the games, pure: no I/O but reading content files, no clock and no async."""
