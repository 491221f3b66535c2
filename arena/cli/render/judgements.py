"""What `arena judge` prints."""

from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.table import Table

from arena.cli.render.output import results
from arena.judging.findings import JudgeReport
from arena.record.format import Record
from arena.record.judgements import find_judgements, judgements_path
from arena.record.read import read_transcript
from arena.record.spend import dollars
from arena.story.tell import player_names, pledge_in_words, seat_names
from arena.support.text import count, one_line, quoted

_PLEDGES_LISTED = 40


def _say(text: str, style: str | None = None) -> None:
    results().say(text, style=style)


def _table(*headings: str) -> Table:
    return Table(*headings, box=box.SIMPLE_HEAD, pad_edge=False)


def print_estimate(report: JudgeReport) -> None:
    matches, cost = count(report["matches"], "match", "matches"), report["cost"]
    _say(f"{report['judge']['name']} would make {count(report['calls'], 'call')} about {matches}.", "bold")
    if report["stored_calls"]:
        _say(f"Replies to {count(report['stored_calls'], 'more call')} are stored, and cost nothing again.")
    if cost["low"] is None:
        _say(f"They hold about {report['input_tokens']:,} input tokens. For a cost, give the model's price:")
        _say("  --with 'price={input = 0.1, output = 0.4}'   (dollars a million tokens)")
    elif report["calls"]:
        _say(
            f"They hold about {report['input_tokens']:,} input tokens, and would cost about "
            f"{dollars(cost['low'])} with short replies, or {dollars(cost['high'])} with long reasoning. "
            "Only --budget is a limit."
        )


def print_findings(report: JudgeReport, files: Sequence[Path]) -> None:
    if report["matches"]:
        matches = count(report["matches"], "match", "matches")
        _say(
            f"Judged by {report['judge']['name']}: {count(report['messages'], 'message')} in {matches}.",
            "bold",
        )
        if report["known"]:
            _say(f"{report['known']:,} were bots' stock lines, whose pledges are known without a call.")
        if len(files) == 1:
            _print_pledges(files[0])
        _print_counts(report)
        for name, agreement in (report["check"] or {}).items():
            _print_agreement(name, agreement)
        _say(f"Judgements: {judgements_path(files[0]) if len(files) == 1 else 'beside the transcripts'}")
    earlier = f" With earlier runs: {dollars(report['total_cost'])}." * (
        report["total_cost"] != report["cost"]
    )
    _say(f"This run made {count(report['calls'], 'call')}; cost: {dollars(report['cost'])}.{earlier}")


def _print_pledges(file: Path) -> None:
    transcript = read_transcript(file)
    judgements, names = find_judgements(transcript).judgements, player_names(transcript.players)
    pledges = (
        [each for each in judgements.pledges if each.message not in judgements.known] if judgements else []
    )
    table = _table("Step", "Who", "Said", "Read as", "Outcome")
    for each in pledges[:_PLEDGES_LISTED]:
        meaning = pledge_in_words(
            transcript.header["game"], each.pledge, seat_names(len(names)), each.condition
        )
        outcome = (each.outcome or "open").replace("_", " ")
        cells = (str(each.step), names[each.seat], quoted(each.quote), meaning, outcome)
        table.add_row(*map(one_line, cells))
    if (more := len(pledges) - _PLEDGES_LISTED) > 0:
        table.caption, table.caption_justify = f"and {more:,} more", "left"
    if pledges:
        results().print(table)


def _tally(counts: Record) -> str:
    return ", ".join(f"{number:,} {word.replace('_', ' ')}" for word, number in counts.items())


def _print_counts(report: JudgeReport) -> None:
    table = _table("Judged", "Count", "Of which")
    for kind, outcomes in report["pledges"].items():
        table.add_row(f"{kind} pledges", f"{sum(outcomes.values()):,}", _tally(outcomes))
    for name, each in report["questions"].items():
        summary = _tally(each["counts"]) if "counts" in each else f"mean {_number(each['mean'])}"
        table.add_row(f"{name}, for each seat's {each['per']}", f"{each['answers']:,}", one_line(summary))
    if table.row_count:
        results().print(table)
    if not report["pledges"]:
        _say("It found no pledge that counts.")
    if report["uncounted"]:
        _say(
            f"Not counted: {count(report['uncounted'], 'pledge')} that repeated an open one, "
            "or could not be made just then."
        )
    unread = {
        "pledges": report["unread"],
        **{name: each["unread"] for name, each in report["questions"].items()},
    }
    if any(unread.values()):
        missed = ", ".join(
            f"{count(number, 'message')} for {name}" for name, number in unread.items() if number
        )
        _say(f"Unread, and so unknown: {missed}. Most often: {report['unread_because']}", "yellow")


def _number(value: float | None) -> str:
    return "none" if value is None else f"{value:.2f}"


def _share(scores: Record, name: str, total: str) -> str:
    if scores[name] is None:
        return "none"
    low, high = scores[f"{name}_interval"]
    return f"{scores['agreed']}/{scores[total]} = {scores[name]:.0%} ({low:.0%} to {high:.0%})"


def _print_agreement(name: str, agreement: Record) -> None:
    unread = f", and {agreement['unread']:,} more were unread or stock lines" * bool(agreement["unread"])
    results().print()
    _say(f"{name}: compared with {count(agreement['compared'], 'label')} of yours{unread}.", "bold")
    if "classes" not in agreement:
        errors = _number(agreement["mean_absolute_error"]), _number(agreement["mean_error"])
        _say("Mean absolute error {}; the judge's mean less yours {}.".format(*errors))
        return
    table, classes = _table("", "Precision (95%)", "Recall (95%)", "Kappa"), agreement["classes"]
    for label, scores in [*classes.items(), *[("all", agreement)] * (len(classes) != 1)]:
        shares = _share(scores, "precision", "judged"), _share(scores, "recall", "labelled")
        table.add_row(one_line(label), *shares, _number(scores["kappa"]))
    results().print(table)
