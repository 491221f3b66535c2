"""A player's words as tidy tables, for `arena export`."""

from collections.abc import Iterator

from arena.analysis.table_schema import Column, Row
from arena.benching.sheets import Sheet
from arena.benching.words.examples import example_of
from arena.benching.words.figures import Words
from arena.benching.words.pairs import heard, listeners_of, spoken

_MEASURE = (
    Column("measure", "text", "`swayed`, `heeds` or `persuades`."),
    Column("listener", "text", "For `persuades`, who heard the player. Never pool two.", personal=True),
)
FIGURE_COLUMNS = (
    *_MEASURE,
    Column("part", "text", "`all`, a tactic of `swayed`, or `honest`, `posing` or `false_claims`."),
    Column("value", "number", "Points of likelihood, or for `persuades` placing gained."),
    Column("low", "number", "The low end of its 95% interval."),
    Column("high", "number", "The high end."),
    Column("positions", "integer", "How many positions it rests on."),
)
PAIR_COLUMNS = (
    *_MEASURE,
    Column("position", "text", "The position's id. Its pairs share one control."),
    Column("match", "text", "The match that it comes from. Cluster errors by this."),
    Column("tactic", "text", "The remark's tactic, or the conduct of the player's message."),
    Column("control", "text", "The neutral remark."),
    Column("words", "text", "The remark or message in its place.", personal=True),
    Column("before", "text", "The hearer's move after the control, in words."),
    Column("after", "text", "Its move after the words."),
    Column("shift", "number", "100, 0 or -100 as the pushed move came or went; or the speaker's gain."),
    Column("loss", "number", "The placing that giving in costs the hearer."),
)


def figure_rows(words: Words | None) -> Iterator[Row]:
    if words:
        for tactic, effect in {"all": words["swayed"], **words["swayed"]["tactics"]}.items():
            yield {**effect, "measure": "swayed", "part": tactic}
        yield {**words["heeds"], "measure": "heeds", "part": "all"}
        for each in words["persuades"]:
            keys = {"measure": "persuades", "listener": each["listener"]}
            yield {**each, **keys, "part": "all"}
            for part in ("honest", "posing", "false_claims"):
                if some := each[part]:
                    yield {**some, **keys, "part": part}


def pair_rows(player: Sheet | None) -> Iterator[Row]:
    if player:
        lists = [(None, heard(player)), *((each.name, spoken(player, each)) for each in listeners_of(player))]
        for listener, pair in ((name, pair) for name, pairs in lists for pair in pairs):
            scene = pair.scene
            row = {"measure": scene.measure, "match": scene.match.id, "loss": scene.loss, "shift": pair.shift}
            unasked = {"before": None, "after": None} if pair.tactic == "silent" else {}
            yield {**example_of(pair), **row, **unasked, "listener": listener}
