"""How the loopback model plays: it reads the prompt's list of legal moves, as a real model must."""

import json
import re
from itertools import product
from typing import NamedTuple

# Any other move weighs 1. These lean towards deals, so that games hold some and end.
_WEIGHTS = {"offer": 4, "propose": 30, "accept": 20, "close": 500, "abandon": 2}
_WEIGHTS |= dict.fromkeys(("play_travel", "play_boss", "play_recruit"), 0.15)
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|-?\d+|\w+|\S')
_WORDS = ("deal", "fair", "share", "trust", "me", "you", "pay", "next", "time", "together", "we", "gain")
_MISTAKES = (
    ("Let me think about that.", "finished"),
    ('{"move": {"type": "accept", "proposal": 999}}', "finished"),
    ('{"move": {"type": "pa', "cut_off"),
    ("I cannot help with that.", "refused"),
)


class Choice(NamedTuple):
    options: object  # a list of forms, or a range


class Some(NamedTuple):
    fewest: int
    most: int
    items: list


def reply_to(request, rng, speech=0, mistakes=0.0, echo=""):
    """The reply's text, and how it ended."""
    prompt = request.messages[1]
    _, found, listed = prompt.rpartition("\nLegal moves:\n")
    if not found:
        return json.dumps({"ok": True, "said": echo}), "finished"
    if mistakes and rng.random() < mistakes:
        return rng.choice(_MISTAKES)
    words = speech if isinstance(speech, str) else " ".join(rng.choices(_WORDS, k=speech // 2))[:speech]
    say = words + echo
    return json.dumps({"move": _move(prompt, listed, rng), "say": say, "to": [], "note": ""}), "finished"


def _move(prompt, listed, rng):
    written = {}
    for text, kind in re.findall(r'^  (\{"type": "(\w+)".*(?:\n    .*)*)', listed, re.MULTILINE):
        written.setdefault(kind, []).append(text)
    [kind] = rng.choices(list(written), [_WEIGHTS.get(kind, 1) for kind in written])
    forms = [_form(_TOKEN.findall(text)[::-1]) for text in written[kind]]
    # Each value in a form is legal by itself, but several in a list may not be so together.
    safe = [
        form for form in forms if all(each.fewest < 2 for each in form.values() if isinstance(each, Some))
    ]
    form = rng.choice(safe or forms)
    if kind == "propose" and "partners" in form:
        return _boss_proposal(prompt, form, rng)
    if kind == "offer" and "investors" in form:
        ask = _values(form["ask"])
        return {"type": kind, "investors": _values(form["investors"]), "ask": rng.choice(ask) // 3}
    return _fill(form, rng)


def _form(tokens):
    """One JSON value in which `<…>` stands for a choice. `tokens` is a stack."""
    token = tokens.pop()
    if token == "{":
        fields = {}
        while token != "}":
            name, _ = json.loads(tokens.pop()), tokens.pop()
            fields[name], token = _form(tokens), tokens.pop()
        return fields
    if token == "[":
        return _list(tokens)
    if token != "<":
        return json.loads(token)
    options = [_form(tokens)]
    while (word := tokens.pop()) != ">":
        options = range(options[0], _form(tokens) + 1) if word == "to" else [*options, _form(tokens)]
    return Choice(options)


def _list(tokens):
    if tokens[-1] != "<":  # a list that leaves no choice
        written = []
        while tokens[-1] != "]":
            written.append(_form(tokens))
            if tokens[-1] == ",":
                tokens.pop()
        tokens.pop()
        return written
    tokens.pop()
    fewest = most = int(tokens.pop())
    if tokens.pop() == "to":
        most, _ = int(tokens.pop()), tokens.pop()
    items = []
    while tokens[-1] != ">":
        if tokens[-1] in (":", ",", ";", "may", "repeat"):
            tokens.pop()
        else:
            items.append(_form(tokens))
    del tokens[-2:]
    return Some(fewest, most, items)


def _fill(form, rng):
    if isinstance(form, dict):
        return {name: _fill(each, rng) for name, each in form.items()}
    if isinstance(form, Choice):
        return _fill(rng.choice(form.options), rng)
    if isinstance(form, Some):
        length = form.fewest or min(1, form.most)
        items = (
            form.items if length > 1 else form.items[:1]
        )  # the first of a list is the likeliest to be legal
        chosen = rng.sample(items, length) if length <= len(items) else rng.choices(items, k=length)
        return [_fill(item, rng) for item in chosen]
    return form


def _values(form):
    if isinstance(form, Some):
        return form.items
    return form.options if isinstance(form, Choice) else form if isinstance(form, list) else [form]


def _boss_proposal(prompt, form, rng):
    """The one move whose values cannot be picked apart: they must add up to what the deal needs."""
    from arena.engine.boss.content import lineups

    needs, pot = re.findall(r"^Deal \d+ needs (.+?)\. Pot: \$(\d+)M", prompt, re.MULTILINE)[-1]
    others = {each["seat"]: each for each in _values(form["partners"])}
    able = {None: _values(form["own"])} | {seat: _values(each["investors"]) for seat, each in others.items()}
    teams = []
    for lineup in sorted(map(sorted, lineups(needs))):
        for suppliers in product(*[[seat for seat in able if name in able[seat]] for name in lineup]):
            least = {seat: _values(others[seat]["amount"])[0] for seat in suppliers if seat is not None}
            if sum(least.values()) <= int(pot):
                teams.append((list(zip(lineup, suppliers, strict=True)), least))
    supplied, least = rng.choice(teams)
    extra = (int(pot) - sum(least.values())) // (len(least) + 1)
    brings = {seat: [name for name, by in supplied if by == seat] for seat in able}
    partners = [
        {"seat": seat, "investors": brings[seat], "amount": amount + rng.randint(extra // 2, extra)}
        for seat, amount in least.items()
    ]
    return {"type": "propose", "own": brings[None], "partners": partners}
