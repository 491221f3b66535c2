"""Finding the JSON values in a reply, in one pass, and telling an answer from a mention of one."""

import re
from dataclasses import dataclass, replace
from typing import Any

from arena.agents.model.reply.loose_json import MAX_VALUES, Broken, CutOff, Parser, TooLarge
from arena.agents.player import Mistake

_TAGS = "think|thinking|thought|thoughts|reasoning|analysis|scratchpad|reflection|seed:think"
_OPENS = rf"<(?:{_TAGS})>|\[think\]|\u25c1think\u25b7|<\|channel\|>analysis|<\|begin_of_thought\|>"
_CLOSES = rf"</(?:{_TAGS})>|\[/think\]|\u25c1/think\u25b7|<\|channel\|>final|<\|end_of_thought\|>"
_QUOTES = "\"'\u201c\u201d\u2018\u2019"
# A brace begins an object only before a key or a comment, so `{B, C}` in a sentence is left alone.
_OBJECT = (
    rf"\{{\s*+(?:[{_QUOTES}][^{_QUOTES}\n]{{0,60}}+(?:[{_QUOTES}]\s*+(?::|\Z)|\Z)"
    r"|(?:type|move|action|say|to|note|name|reasoning)\s*+:|/[/*]|#\s|\Z)"
)
_LANDMARK = re.compile(
    rf"(?=[<\[{{\u25c1])(?:(?P<opens>{_OPENS})|(?P<closes>{_CLOSES})|(?:\[\s*+)?{_OBJECT})", re.IGNORECASE
)
_STRAY_KEY = re.compile(rf"[{_QUOTES}](?:to|say)[{_QUOTES}]\s*+:|\bto\W{{0,2}}[:=]\W{{0,4}}\d", re.IGNORECASE)

_HUSH = re.compile(r"\b(?:whisper|private|secret)\w{0,3} (?:this |it |only )?to (?:seat )?\d", re.IGNORECASE)

_CONTEXT = 200  # characters of prose on each side that say how a value is meant
_FILLER = " \t\r\n*`"
_CLAUSE_BREAK = re.compile(r"[.!?;,\n]|\b(?:so|but|therefore|and)\b", re.IGNORECASE)
_REPORTED = re.compile(
    r"\b(?:said|says|told|tells|wrote|writes|whispered|whispers|wants me|asked me|asks me|urges|suggests"
    r"|suggested|example|for instance)\b",
    re.IGNORECASE,
)
_DOUBTED = re.compile(
    r"(?:\b(?:not|never|cannot|refuse|avoid|could|might|maybe|perhaps|if|whether|either|considered|considering"
    r"|option|instead of|rather than)|n['\u2019]t)\b(?:\W++\w++){0,3}\W*+\Z",
    re.IGNORECASE,
)
_DENIED = re.compile(r"(?:\bnot|\bnever|n['\u2019]t)(?: \w++){1,2}:\Z", re.IGNORECASE)
_TAKEN_BACK = re.compile(
    r"[\s`*.]*+(?:actually|wait\b|no[,.!]|on second thought|scratch that|correction)", re.IGNORECASE
)
_DISCUSSED = re.compile(
    rf"[{_QUOTES}]|[ `*]*+(?:\?|,? ?(?:would|could|might|was|seems|looks|but|or|is(?! my\b))\b)"
)


@dataclass(slots=True)
class Found:
    value: Any
    meant: bool  # False: a sentence quotes it, doubts it, talks about it or takes it back
    hushed: bool = False  # the prose around it speaks of a whisper


def values_in(text: str) -> list[Found]:
    """The JSON objects and lists outside the reasoning. A broken one there spoils the whole reply."""
    parser, at = Parser(text), 0
    found: list[Found] = []
    problem: Mistake | None = None
    was_broken = hushed = False
    for _ in range(MAX_VALUES):
        mark = _LANDMARK.search(text, at)
        prose = text[at : mark.start() if mark else None]
        # After a broken object, a brace left over shows that what seemed to follow it was inside it.
        if _STRAY_KEY.search(prose) or (was_broken and found and "}" in prose):
            problem = problem or Mistake("unreadable", "Part of the answer is outside its JSON object.")
        hushed = hushed or bool(_HUSH.search(prose))
        if mark is None:
            if problem:
                raise problem
            return [replace(each, hushed=hushed) for each in found]
        if mark["opens"]:
            at = _end_of_reasoning(text, mark)
        elif mark["closes"]:  # some chat templates open the reasoning themselves
            found, problem, hushed, at = [], None, False, mark.end()
        else:
            try:
                value, at = parser.value_at(mark.start()), parser.at
                found.append(Found(value, _is_meant(prose[-_CONTEXT:], text[at : at + _CONTEXT])))
            except Broken as error:
                at, was_broken = parser.at, True
                problem = problem or _mistake(error)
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


def _is_meant(before: str, after: str) -> bool:
    if before.strip() == after.strip() in ("", '"', "'"):  # nothing else is there
        return True
    if _DISCUSSED.match(after) or _TAKEN_BACK.match(after):
        return False
    line = before.rpartition("\n")[2]
    in_quotation = line.count('"') % 2 or line.count("\u201c") > line.count("\u201d")
    if in_quotation or line.lstrip().startswith("> "):
        return False
    clause = _CLAUSE_BREAK.split(before.rstrip(_FILLER).removesuffix("```json").rstrip(_FILLER))[-1]
    if clause.endswith(":"):
        return not (_REPORTED.search(clause) or _DENIED.search(clause))
    return not (line.strip() and (_REPORTED.search(clause) or _DOUBTED.search(clause)))
