"""Words that are the same apart from letter case, spaces, dashes and underscores."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

_SEPARATORS = re.compile(r"[\s_-]+")


@lru_cache(maxsize=256)
def squash(word: str) -> str:
    """The same for `open_deal`, `Open Deal` and `openDeal`."""
    return _SEPARATORS.sub("", word).casefold()


def spelled(word: Any, known: Iterable[Any]) -> Any:
    """The one of `known` that `word` spells, or else `word`."""
    choices = list(known)
    if not isinstance(word, str) or word in choices:
        return word
    wanted = squash(word)
    same = {choice for choice in choices if isinstance(choice, str) and squash(choice) == wanted}
    return same.pop() if len(same) == 1 else word
