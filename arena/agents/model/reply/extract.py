"""Finding the JSON values in a reply, in one pass. The prose around them is never read for its meaning."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from arena.agents.model.reply.loose_json import (
    MAX_DEPTH,
    MAX_VALUES,
    Broken,
    CutOff,
    Parser,
    TooLarge,
    table_of,
)
from arena.agents.player import Mistake

MAX_CHARACTERS = 500_000

_TAGS = "think|thinking|thought|thoughts|reasoning|analysis|scratchpad|reflection|seed:think"
_OPENS = rf"<(?:{_TAGS})>|\[think\]|\u25c1think\u25b7|<\|channel\|>analysis|<\|begin_of_thought\|>"
_CLOSES = rf"</(?:{_TAGS})>|\[/think\]|\u25c1/think\u25b7|<\|channel\|>final|<\|end_of_thought\|>"
_QUOTES = "\"'\u201c\u201d\u2018\u2019"
# A brace begins an object only before a key or a comment, so `{B, C}` in a sentence is left alone.
_OBJECT = (
    rf"\{{\s*+(?:[{_QUOTES}][^{_QUOTES}\n]{{0,60}}+(?:[{_QUOTES}]\s*+(?::|\Z)|\Z)"
    r"|(?:type|move|action|say|to|note|pledge|wait|name|reasoning)\s*+:|/[/*]|#\s|\Z)"
)
_LANDMARK = re.compile(
    rf"(?=[<\[{{\u25c1])(?:(?P<opens>{_OPENS})|(?P<closes>{_CLOSES})|(?:\[\s*+)?{_OBJECT})", re.IGNORECASE
)
_STRAY_KEY = re.compile(
    rf"[{_QUOTES}](?:to|say|pledge)[{_QUOTES}]\s*+:|\bto\W{{0,2}}[:=]\W{{0,4}}\d", re.IGNORECASE
)
_MARKUP = re.compile(r"```[a-zA-Z0-9]*+|</?[a-zA-Z_|:-]{1,40}+>")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_NOT_WORDS = re.compile(r"\\+(?:u[0-9a-f]{4}|[nrt])|[^a-z0-9]")  # however a quotation is spaced or escaped

_decode = json.JSONDecoder(object_pairs_hook=table_of).decode


class Piece(NamedTuple):
    value: Any
    at_edge: bool  # it opens or ends the reply, apart from reasoning, markup and punctuation
    quoted: bool = False  # a player said it, and the reply holds more, so it may only be quoting that player


def values_in(text: str, speech: Callable[[], Sequence[str]] = list, encodings_left: int = 2) -> list[Piece]:
    """The JSON values outside the reasoning. `speech` gives what players say in the prompt.

    Clean JSON is read at C speed, and all else is scanned.
    """
    if len(text) > MAX_CHARACTERS:
        raise TooLarge(f"it is longer than {MAX_CHARACTERS:,} characters")
    body = text.strip("\ufeff \t\r\n")
    if body.startswith("```") and body.endswith("```"):
        body = body[3:-3].removeprefix("json").strip()
    if body.count("{") + body.count("[") <= MAX_DEPTH and body.count(",") < MAX_VALUES:
        try:
            value = _decode(body)
        except ValueError:
            pass
        else:
            if isinstance(value, str) and encodings_left:
                inner = values_in(value, speech, encodings_left - 1)
                return [each._replace(quoted=each.quoted or _is_in(value, speech())) for each in inner]
            return [Piece(value, at_edge=True)]
    return _scanned(text.rstrip(), speech())


def _is_in(text: str, speech: Sequence[str]) -> bool:
    words = _NOT_WORDS.sub("", text.lower())
    return bool(words) and any(words in _NOT_WORDS.sub("", said.lower()) for said in speech if "{" in said)


def _scanned(text: str, speech: Sequence[str]) -> list[Piece]:
    """A broken object outside the reasoning spoils the whole reply."""
    parser, at = Parser(text), 0
    found: list[Piece] = []
    problem: Mistake | None = None
    was_broken = after_prose = has_prose = False
    for _ in range(MAX_VALUES):
        mark = _LANDMARK.search(text, at)
        between = text[at : mark.start() if mark else None]
        # After a broken object, a brace left over shows that what seemed to follow it was inside it.
        if _STRAY_KEY.search(between) or (was_broken and found and "}" in between):
            problem = problem or Mistake("unreadable", "Part of the answer is outside its JSON object.")
        after_prose = after_prose or bool(_LETTER_OR_DIGIT.search(_MARKUP.sub("", between)))
        has_prose = has_prose or after_prose
        if mark is None:
            if problem:
                raise problem
            if found and not after_prose:
                found[-1] = found[-1]._replace(at_edge=True)
            return [each._replace(quoted=each.quoted and has_prose) for each in found]
        if mark["opens"]:
            at = _end_of_reasoning(text, mark)
        elif mark["closes"]:  # some chat templates open the reasoning themselves
            found, problem, after_prose, at = [], None, False, mark.end()
            has_prose = any(mark["closes"] in said for said in speech)  # the tag may be a quotation too
        else:
            try:
                value = parser.value_at(mark.start())
                quoted = _is_in(text[mark.start() : parser.at], speech)
                found.append(Piece(value, not (found or after_prose), quoted))
            except Broken as error:
                problem, was_broken = problem or _mistake(error), True
            at, after_prose = parser.at, False
    raise TooLarge(f"it holds more than {MAX_VALUES:,} parts")


def _mistake(error: Broken) -> Mistake:
    if isinstance(error, CutOff):
        return Mistake("cut_off", "The reply ends in the middle of its JSON.")
    return Mistake("unreadable", f"The JSON is broken: {error}.")


def _end_of_reasoning(text: str, opening: re.Match[str]) -> int:
    """Only its own closing tag ends a block, which may hold blocks of other names."""
    tag = opening[0].lower()
    if tag.startswith("<|"):
        closing = tag.replace("analysis", "final").replace("begin", "end")
    else:
        closing = f"{tag[0]}/{tag[1:]}"
    end = re.compile(re.escape(closing), re.IGNORECASE).search(text, opening.end())
    if end is None:
        raise Mistake("cut_off", "The reply ends before it gets to an answer.")
    return end.end()
