"""Tokens. Only their hashes are kept, and a lookup by hash tells an attacker's clock nothing."""

import secrets
from hashlib import sha256


def new_token() -> str:
    # Hex, so that no chat program cuts a link short and no command line takes a token for a flag.
    return secrets.token_hex(20)


def digest(token: str) -> str:
    return sha256(token.encode("utf-8", "replace")).hexdigest()
