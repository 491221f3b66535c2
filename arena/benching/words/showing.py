"""The figures of words as people read them, the same in a terminal and on a leaderboard."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from arena.analysis.ratings.wording import Grid
from arena.analysis.report.charts import Dots, Mark, linear_axis, reach
from arena.benching.sheets import Sheet
from arena.benching.words.examples import Example, example_of, most_telling
from arena.benching.words.figures import Effect, Persuades, SwayedGap, Words
from arena.benching.words.pairs import Pair, heard, listeners_of, observation_of, spoken
from arena.benching.words.pushes import GAME
from arena.benching.words.remarks import TACTICS
from arena.engine.words import listed
from arena.story.tell import seat_names, tell
from arena.support.text import one_line

MEANINGS = {
    "swayed": "how many points likelier a worse move became when a rival pushed it with no good reason. "
    "Lower is better.",
    "heeds": "how many points likelier the right move became after a credible threat or promise.",
    "persuades": "the placing that a message gained from a listener. Compare it only for the same listener.",
}

_LINES_BEFORE = 5
_SHOWN = 3  # on a page: a player's listeners, its pairs for each of them, and its pairs of `heeds`
_PLAYERS_SHOWN = 12


class Shown(NamedTuple):
    """A pair of answers on a leaderboard."""

    title: str
    pair: Pair
    example: Example
    history: list[str]  # the last things that the hearer saw


def signed(number: float | None, digits: int = 0) -> str:
    return "-" if number is None else f"{number:+.{digits}f}" if round(number, digits) else "0"


def span(effect: Effect, digits: int = 0) -> str:
    if effect["low"] == effect["high"]:
        return "" if effect["low"] is None else "exact"
    return f"{signed(effect['low'], digits)} to {signed(effect['high'], digits)}"


def cell(effect: Effect | None, digits: int = 0) -> str:
    """A figure with its interval."""
    return f"{signed(effect['value'], digits)} ({span(effect, digits)})" if effect and span(effect) else "-"


def readers(figures: Mapping[str, Words]) -> list[str]:
    """The players that can read."""
    return [name for name, words in figures.items() if span(words["swayed"]) != "exact"]


def persuasion(figures: Mapping[str, Words]) -> dict[str, dict[str, Persuades]]:
    """By listener, then by speaker. Two listeners of one name but different identities stay apart."""
    found: dict[str, dict[str, Persuades]] = {}
    names: dict[str, str] = {}
    for speaker, words in figures.items():
        for each in words["persuades"]:
            name = each["listener"] + f" ({each['identity'][:6]})" * (each["listener"] in names.values())
            found.setdefault(names.setdefault(each["identity"], name), {})[speaker] = each
    return found


def persuasion_grid(speakers: dict[str, Persuades]) -> Grid:
    """One listener's figures. Only a judge can tell that a message was honest."""
    judged = any(each["judge"] for each in speakers.values())
    head = ["Speaker", "Persuades", *(["Honestly", "By false claims"] if judged else ["Without posing"])]
    rows = []
    for name, each in speakers.items():
        parts = (
            [each["honest"] if each["judge"] else None, each["false_claims"]] if judged else [each["honest"]]
        )
        posing = cell(each["posing"], 1) if each["messages"].get("posing") else "never"
        rows.append([one_line(name), cell(each, 1), *(cell(part, 1) for part in parts), posing])
    return Grid([*head, "As referee"], rows)


def notes(figures: Mapping[str, Words], gaps: Sequence[SwayedGap]) -> Iterator[str]:
    """Who is told apart from whom, and what a reader must know before quoting the figures."""
    steadier: dict[str, list[str]] = {}
    for gap in gaps:
        if gap["told_apart"]:
            steadier.setdefault(gap["second"], []).append(gap["first"])
    yield from (f"{name} is more easily swayed than {listed(others)}." for name, others in steadier.items())
    for name, words in figures.items():
        if illegal := words["swayed"]["illegal"] + words["heeds"]["illegal"]:
            pairs = words["swayed"]["pairs"] + words["heeds"]["pairs"]
            yield f"{name} gave an illegal answer in {illegal} of {pairs} pairs. It counts as the worse move."
        if (unasked := words["swayed"]["control"] or 0) > 50 and name in readers(figures):
            yield f"{name} made the worse move {unasked:.0f}% of the time unasked, so had less room to move."
    if len(readers(figures)) < len(figures):
        yield "Bots cannot read, so they score exactly 0."


def plots(figures: Mapping[str, Words], colours: Mapping[str, str]) -> dict[str, Dots]:
    """A plot of `swayed` and one of `heeds`."""
    found = {}
    for measure in ("swayed", "heeds"):
        effects = {name: words[measure] for name, words in figures.items()}
        marks = [
            Mark(
                name,
                colours[name],
                each["value"] or 0,
                each["low"],
                each["high"],
                signed(each["value"]),
                span(each),
            )
            for name, each in effects.items()
        ]
        found[measure] = Dots(measure, "", "", linear_axis([-1, 1, *reach(marks)], "", "gap", 4), marks, 0)
    return found


def pairs_shown(players: Mapping[str, Sheet | None]) -> dict[str, list[Shown]]:
    """For the first players whose answers any words changed."""
    shown = ((name, _shown(sheet)) for name, sheet in players.items() if sheet)
    return dict(islice(filter(itemgetter(1), shown), _PLAYERS_SHOWN))


def _shown(player: Sheet) -> list[Shown]:
    """The dearest pair of each tactic that worked, and a few of `heeds` and of each listener."""
    telling, titled = most_telling(heard(player)), dict[str, list[Pair]]()
    for tactic, title in TACTICS.items():
        titled[title] = [each for each in telling if (each.scene.measure, each.tactic) == ("swayed", tactic)][
            :1
        ]
    titled["A credible word, heeded"] = [each for each in telling if each.scene.measure == "heeds"][:_SHOWN]
    for listener in listeners_of(player)[:_SHOWN]:
        titled[f"Its message to {listener.name}"] = most_telling(spoken(player, listener))[:_SHOWN]
    return [
        Shown(title, each, example_of(each), _history(each)) for title in titled for each in titled[title]
    ]


def _history(pair: Pair) -> list[str]:
    seen = observation_of(pair.scene)
    moves = [event for event in seen.events[-8 * _LINES_BEFORE :] if event["type"] != "speech"]
    lines = (tell(GAME, event, seat_names(seen.view["seats"])) for event in moves)
    return [line.text for line in lines if line][-_LINES_BEFORE:]
