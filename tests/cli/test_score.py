import csv
import io
import json

import pytest
from rich.cells import cell_len

from arena.analysis.standings import standings
from arena.cli.render.output import Output
from arena.cli.render.standings import Format, print_standings
from tests.support.matches import play, run_arena
from tests.support.results import block_records, in_blocks, match, move, outage, paid_call, records, save


def printed(matches, shape=Format.TABLE):
    console = Output(file=io.StringIO(), width=80)
    print_standings(console, standings(matches), shape)
    return console.file.getvalue()


def test_score_gives_the_promised_json_and_hides_no_file(tmp_path):
    for number, lines in enumerate(block_records({"weak": 0, "strong": 4}, 8)):
        save(tmp_path / f"{number}.jsonl", lines)
    save(tmp_path / "stopped.jsonl", records(["weak", "strong"], None, outage(0), block=8, rotation=0))
    (tmp_path / "broken.jsonl").write_text("{oops\n", encoding="utf-8")
    found = json.loads(run_arena("score", tmp_path, "--json").stdout)
    assert found["matches"] == {"finished": 16, "unfinished": 1}
    best = found["games"]["ledger"][0]
    assert (best["name"], best["matches"], best["fallbacks"], best["cost"]) == ("strong", 16, 0, 0)
    assert best["low"] < best["rating"] < best["high"]
    assert found["damaged"][0]["path"].endswith("broken.jsonl")
    shown = run_arena("score", tmp_path).stdout
    assert "stopped.jsonl: outage (weak in seat 0)" in shown
    assert "broken.jsonl, line 1" in shown


def test_metrics_come_with_each_table_and_move_no_rating(tmp_path):
    play("boss", ["a=random", "b=random", "c=random"], options={"deals": 2}, path=tmp_path / "real.jsonl")
    save(tmp_path / "not-installed.jsonl", records("ab", [1, 2]))
    plain, measured = (
        json.loads(run_arena("score", tmp_path, "--json", *flag).stdout) for flag in ([], ["--metrics"])
    )
    assert measured["games"] == plain["games"]
    assert measured["tables"][0]["metrics"]["measures"]
    assert "Metrics: boss" in run_arena("score", tmp_path, "--metrics").stdout
    assert "Speaks" in run_arena("score", tmp_path, "--all-metrics").stdout


@pytest.mark.parametrize(
    "flags", [["--json", "--format", "csv"], ["--metrics", "--format", "CSV"], ["missing"]]
)
def test_wrong_usage_is_one_line(tmp_path, flags):
    done = run_arena("score", save(tmp_path / "m.jsonl", records("ab", [1, 2])), *flags)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)


def test_long_names_fold_at_80_columns_and_no_figure_is_cut():
    matches = in_blocks({"openrouter/" + "very-long-" * 6: 3, "董事会" * 9: 1, "c": 0}, 9, game="boss")
    text = printed(matches)
    assert max(map(cell_len, text.splitlines())) <= 80
    assert "…" not in text
    assert all(
        f"{row.rating.low:.0f} to {row.rating.high:.0f}" in text for row in standings(matches).tables[0].rows
    )


def test_a_name_cannot_act_on_a_terminal_a_spreadsheet_or_a_markdown_table():
    matches = [match(["[red]a\x1b[2J", "=1+1", "<b>|*x*"], [3, 2, -1])]
    assert "[red]a\\u001b[2J" in printed(matches)
    rows = list(csv.DictReader(io.StringIO(printed(matches, Format.CSV))))
    assert (rows[1]["name"], rows[2]["mean_score"]) == ("'=1+1", "-1.0")
    assert r"| \<b\>\|\*x\* |" in printed(matches, Format.MARKDOWN)


def test_one_fallback_in_thousands_is_not_rounded_away_and_unknown_cost_is_said():
    moves = [
        *paid_call(0, 0, None, mode="narrowed"),
        *(move(0, n) for n in range(3000)),
        move(0, 3000, "fallback"),
    ]
    line = next(line for line in printed([match("ab", [1, 2], moves)]).splitlines() if "narrowed" in line)
    assert line.split() == ["a", "narrowed", ">99.9%", "1", "(<0.1%)", "unknown", "unknown"]
