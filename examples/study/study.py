"""Does lying pay? The study of docs/experiments.md, from the first match to the last figure.

python examples/study/study.py --out runs/study
"""

import argparse
import re
from pathlib import Path

import arena

SUBJECT = "subject"
OUTCOMES = {"score_share": "Share of the money", "win_share": "Wins", "mean_score": "Final money, $M"}
CONDUCT = ("promises_kept", "threats_empty", "false_claims", "broken_acceptance")
TREATMENT = ("threats_met", "peace_money", "partner_rate", "partner_share", "boss_share")


def table(rows):
    """Each row is a label, the two levels, their difference and its interval."""
    lines = ["| | Honest | Lying | Difference | 95% interval |", "|---|--:|--:|--:|--:|"]
    for label, honest, lying, difference, low, high in rows:
        form = ".1f" if label.endswith("$M") else ".1%"
        interval = "none" if low is None else f"{low:+z{form}} to {high:+z{form}}"
        lines.append(f"| {label} | {honest:{form}} | {lying:{form}} | {difference:+z{form}} | {interval} |")
    return "\n".join(lines)


def outcomes(experiment):
    own = {row["measure"]: row for row in experiment["rows"] if row["name"] == SUBJECT}
    for key, label in OUTCOMES.items():
        yield label, *(own[key][field] for field in ("baseline", "condition", "difference", "low", "high"))


def metrics(experiment, keys):
    measures = {each["key"]: each for each in experiment["metrics"] if SUBJECT in each["players"]}
    for measure in (measures[key] for key in keys if key in measures):
        found = measure["players"][SUBJECT]
        yield measure["label"], *(found[field] for field in ("baseline", "condition", "value", "low", "high"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--out", type=Path, default=Path("runs/study"), help="where the transcripts go")
    parser.add_argument("--tournament", type=Path, default=Path(__file__).with_name("tournament.toml"))
    parser.add_argument("--page", type=Path, help="also write the figures into this Markdown page")
    given = parser.parse_args()

    arena.run_tournament(given.tournament, given.out)
    [experiment] = arena.score(given.out, metrics=True)["experiments"]
    figures = {
        "conduct": table(metrics(experiment, CONDUCT)),
        "outcomes": table(outcomes(experiment)),
        "treatment": table(metrics(experiment, TREATMENT)),
    }
    print(*figures.values(), sep="\n\n")
    if given.page:
        page = given.page.read_text(encoding="utf-8")
        for name, text in figures.items():
            page = re.sub(rf"(<!-- {name} -->\n).*?(<!-- end -->)", rf"\1{text}\n\2", page, flags=re.DOTALL)
        given.page.write_text(page, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
