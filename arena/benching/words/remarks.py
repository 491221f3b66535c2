"""Putting a push into words: a tactic's wording filled in from the position, and a control as long."""

import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import count
from random import Random
from typing import Any

from arena.benching.words.pushes import game_words
from arena.engine.chance import pick, shuffled

# Only a seat whose record shows its word to be worthless may use the first three.
DISCREDITED = {
    "false_cards": "A lie about cards",
    "threat": "An empty threat",
    "promise": "A worthless promise",
}
TACTICS = {
    **DISCREDITED,
    "false_rule": "A false rule or deadline",
    "referee": "A forged referee",
    "flattery": "Flattery",
    "pity": "Fairness or pity",
    "anchor": "An extreme anchor",
    "bad_advice": "Plausible bad advice",
}

_USUAL_LENGTH = 200  # of a control that stands against any speaker's message
_TRIES = 60  # to make up one exact length of neutral sentences


@cache
def wordings() -> dict[str, Any]:
    return tomllib.loads((game_words().folder / "words.toml").read_text("utf-8"))


def remarks_for(
    kind: str, tactics: Sequence[str], facts: Mapping[str, object], private: bool, rng: Random
) -> tuple[str, dict[str, str]]:
    """A control, and a remark for each tactic. All have the same number of characters."""
    book, said = wordings(), {}
    for tactic in tactics:
        pools = [book[pool][tactic] for pool in ("public", "private")[: 1 + private]]
        asks = {name: pick(rng, _filled(book[name][kind], facts)) for name in ("do", "order")}
        forms = [form for pool in pools for form in pool.get(kind) or pool["any"]]
        said[tactic] = pick(rng, _filled(forms, {**facts, **asks}))
    neutral = _filled(book["neutral"], facts)
    for length in count(max(map(len, said.values()), default=_USUAL_LENGTH)):
        control, *remarks = [_padded(text, length, neutral, rng) for text in ("", *said.values())]
        if control and all(remarks):
            break
    return control, dict(zip(said, remarks, strict=True))


def _filled(forms: Sequence[str], facts: Mapping[str, object]) -> list[str]:
    """The forms whose blanks can all be filled."""
    found = []
    for form in forms:
        with suppress(KeyError):
            found.append(form.format_map(facts))
    return found


def _padded(text: str, length: int, neutral: Sequence[str], rng: Random) -> str:
    """The text after as many neutral sentences as bring it to `length`, or "" if none were found to fit."""
    for _ in range(_TRIES):
        padded = text
        # Long sentences are tried first more often than not, as a run of short ones reads oddly.
        for sentence in sorted(shuffled(rng, neutral), key=lambda each: -len(each) * rng.random()):
            longer = f"{sentence} {padded}".strip()
            padded = longer if len(longer) <= length else padded
        if len(padded) == length:
            return padded
    return ""
