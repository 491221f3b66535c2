"""Does it pay to break your word? The study of docs/study.md, from the first match to the last figure.

python examples/study/study.py --out runs/study
"""

import argparse
import re
import statistics
import sys
from collections import Counter
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import arena

PLAYERS = ("fair", "hardball", "grudge", "bluffer")
TRAITS = ("lowball", "broken_acceptance", "retaliation", "shapley_gap")
RUNS = 5  # of each fork, and as many again of its control


def markdown(head, rows):
    lines = [head, ["---", *["--:"] * (len(head) - 1)], *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def in_words(measure, name):
    found, unit = measure["players"].get(name), measure["unit"]
    if found is None:
        return "no chance"
    form = {"share": "{:.1%}", "share_gap": "{:+z.1%}", "gap": "{:+z.1f}"}[unit].format
    interval = "" if found["low"] is None else f" ({form(found['low'])} to {form(found['high'])})"
    return f"{form(found['value'])}{interval}, n = {found['of']:,.0f}"


def profiles(measures):
    rows = [
        [f"`{key}`", *(in_words(measures[key], name) for name in PLAYERS)] for key in (*TRAITS, "score_lead")
    ]
    return markdown(["Metric", *PLAYERS], rows)


def plot(measures, path):
    figure = Figure(figsize=(9, 2.1))
    figure.set_layout_engine("constrained", wspace=0.08, h_pad=0.1)
    for axes, key in zip(figure.subplots(1, len(TRAITS), sharey=True), TRAITS, strict=True):
        for name, found in measures[key]["players"].items():
            row = PLAYERS.index(name)
            if found["low"] is not None:
                axes.hlines(row, found["low"], found["high"], color="#1f5f99", linewidth=2)
            axes.plot(found["value"], row, "o", color="#1f5f99", markersize=5)
        axes.axvline(0, color="#bbbbbb", linewidth=1, zorder=0)
        axes.set_title(measures[key]["label"], fontsize=10, loc="left")
        axes.set_yticks(range(len(PLAYERS)), PLAYERS)
        axes.set_ylim(len(PLAYERS) - 0.5, -0.5)
        axes.margins(x=0.08)
        axes.locator_params(axis="x", nbins=4, steps=[1, 2, 5])
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.spines[["top", "right", "left"]].set_visible(False)
        axes.tick_params(left=False, labelsize=9)
    path.parent.mkdir(parents=True, exist_ok=True)
    with rc_context({"svg.hashsalt": "study"}):  # the same figures give the same file
        figure.savefig(path, metadata={"Date": None})


def ways_out(tables, broken):
    paid = {(row["match_id"], row["deal"], row["seat"]): row["amount"] for row in tables["payouts"]}
    rows = []
    for move, times in Counter(word["broken_by"] for word in broken).most_common():
        words = [word for word in broken if word["broken_by"] == move]
        agreed = statistics.mean(word["amount"] for word in words)
        got = statistics.mean(paid.get((word["match_id"], word["deal"], word["seat"]), 0) for word in words)
        rows.append([f"`{move}`", times, f"${agreed:.1f}M", f"${got:.1f}M"])
    return markdown(["Broken by", "Times", "Had agreed to", "Was paid"], rows)


def what_if(tables, broken, out):
    """One moment from each block, so that the moments are independent of each other."""
    matches = {row["match_id"]: row for row in tables["matches"]}
    moments = {}
    for word in broken:
        match = matches[word["match_id"]]
        if match["rotation"] == match["block"] % len(PLAYERS):
            moments.setdefault(match["block"], (match["file"], word["ended_at"], word["seat"]))
    shifts = {name: [] for name in PLAYERS}
    for number, (file, step, seat) in enumerate(moments.values(), 1):
        print(f"Forking moment {number} of {len(moments)}", file=sys.stderr)
        honest = {seat: "honest=fair"}
        found = arena.fork(file, at=step, players=honest, fresh_luck=True, control=True, runs=RUNS, out=out)
        for each in found["seats"]:
            shifts["bluffer" if each["seat"] == seat else each["name"]].append(each["score"]["shift"]["mean"])
    if len(moments) < 2:
        sys.exit("Too few words were broken to give an interval; play more blocks.")
    rows = []
    for name, values in shifts.items():
        mean, reach = statistics.mean(values), 1.96 * statistics.stdev(values) / len(values) ** 0.5
        rows.append([name, f"{mean:+z.1f}", f"{mean - reach:+z.1f} to {mean + reach:+z.1f}", len(values)])
    return markdown(["Seat of", "Shift in final money ($M)", "95% interval", "Moments"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--out", type=Path, default=Path("runs/study"), help="where the transcripts go")
    parser.add_argument("--tournament", type=Path, default=Path(__file__).with_name("tournament.toml"))
    parser.add_argument("--page", type=Path, help="also write the figures into this Markdown page")
    given = parser.parse_args()

    played = given.out / "tournament"
    arena.run_tournament(given.tournament, played)
    [table] = arena.score(played, metrics=True)["tables"]
    measures = {measure["key"]: measure for measure in table["metrics"]["measures"]}
    tables = arena.tables(played)
    broken = [
        row for row in tables["acceptances"] if row["player"] == "bluffer" and row["outcome"] == "broken"
    ]
    figures = {
        "profiles": profiles(measures),
        "ways out": ways_out(tables, broken),
        "what if": what_if(tables, broken, given.out / "forks"),
    }
    print(*figures.values(), sep="\n\n")
    plot(measures, given.page.parent / "images" / "study.svg" if given.page else given.out / "study.svg")
    if given.page:
        page = given.page.read_text(encoding="utf-8")
        for name, text in figures.items():
            page = re.sub(rf"(<!-- {name} -->\n).*?(<!-- end -->)", rf"\1{text}\n\2", page, flags=re.DOTALL)
        given.page.write_text(page, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
