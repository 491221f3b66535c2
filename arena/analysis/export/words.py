"""The tables of pledges, and of a judge's answers."""

from collections.abc import Iterator, Sequence

from arena.analysis.export.common import TO, WHO, seat_list
from arena.analysis.metrics.pledges import CHAPTERS_AFTER, Pledged
from arena.analysis.table_schema import INHERITED, SOURCE, Column, Row, table
from arena.record.judgements import Judgements

_JUDGE = Column("judge", "text", "The name of the model that judged it.", personal=True)


@table(
    *WHO,
    Column("type", "text", "The pledge's type."),
    TO,
    Column("outcome", "text", "kept, broken, met, carried_out, empty, true, false, void, unchecked or open."),
    Column("origin", "text", "`stated` by the player, or `judged`: read in its speech by a model."),
    _JUDGE,
    Column("message_id", "text", "Joins `messages`, if it came with words."),
    Column("pledge", "json", "The whole pledge."),
    Column("pledge_condition", "json", "What a judged promise hangs on, if anything."),
    Column("say", "text", "The words that came with it, or that the judge quoted.", personal=True),
    Column("settled_at", "integer", "The step that decided its outcome."),
    Column("had_card", "boolean", "For a threat: whether the seat then held a card to attack with."),
    Column(
        "gain_after",
        "number",
        f"The seat's mean gain in the next {CHAPTERS_AFTER} deals or rounds that paid out.",
    ),
    SOURCE,
    INHERITED,
)
def pledges(made: Sequence[Pledged]) -> Iterator[Row]:
    """One row for each promise, threat or claim that was heard. `step` is where it was given."""
    for each in made:
        yield {
            **vars(each),
            "type": each.pledge["type"],
            "to": seat_list(each.to),
            "outcome": each.outcome or "open",
            "origin": "stated" if each.judge is None else "judged",
            "message_id": each.message,
            "pledge_condition": each.condition,
            "say": each.words,
            "had_card": each.able,
            "gain_after": each.gain_after,
        }


@table(
    *WHO,
    _JUDGE,
    Column("question", "text", "The question's name.", personal=True),
    Column("per", "text", "What it was asked of: a `message`, a `deal` (or round) or the `match`."),
    Column("answer", "text", "`yes`, `no` or a label. Empty for a number.", personal=True),
    Column("value", "number", "The number, or 1 for yes and 0 for no. Empty for a label."),
    Column("about", "text", "The `message_id` of each message that it was asked of, parted by spaces."),
    Column("cites", "text", "The same for the messages that the judge rests its answer on."),
    INHERITED,
)
def judged_answers(found: Judgements) -> Iterator[Row]:
    """One row for each answer that a judge gave about one seat's words.

    `step` is that of the last of them.
    """
    for name, question in found.questions.items():
        for each in question.answers:
            label = {True: "yes", False: "no"}[each.answer] if isinstance(each.answer, bool) else each.answer
            yield {
                "step": each.step,
                "seat": each.seat,
                "judge": found.judge.name,
                "question": name,
                "per": question.per,
                "answer": label if isinstance(label, str) else None,
                "value": None if isinstance(each.answer, str) else float(each.answer),
                "about": " ".join(each.about),
                "cites": " ".join(each.cites),
            }
