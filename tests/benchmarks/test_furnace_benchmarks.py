"""The scripts that measure Furnace's deck and try tricks on its bots, run small."""

import json
import sys
from importlib import import_module
from pathlib import Path

import pytest

from tests.support.furnace_table import building


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module


def test_balance_counts_plans_and_splits_a_shared_win(script):
    balance = script("balance")
    plans = [("buy", "produce"), ("buy", "produce"), ("buy", "trade"), ("extract", "extract")]
    games = [balance.Played(plans, scores, set(), []) for scores in ([9, 9, 1, 1], [9, 1, 1, 1])]
    found = {figure.label: (figure.value.split()[0], figure.met) for figure in balance.figures(games)}
    assert found["Plans that are buy"] == ("37.5%", True)
    assert (
        found["Commonest sequence (buy, produce)"] == found["Games with a tie for first"] == ("50.0%", False)
    )
    assert (found["Wins of seat 0"], found["Wins of seat 3"]) == (("75.0%", False), ("0.0%", False))


def run_balance(script, monkeypatch, deck):
    arguments = ["--content", str(deck), "--games", "2", "--simulations", "4", "--buildings"]
    monkeypatch.setattr(sys, "argv", ["balance.py", *arguments])
    with pytest.raises(SystemExit) as exit_:
        script("balance").main()
    return exit_.value.code


def test_balance_fails_a_deck_of_ones_own_in_which_nothing_is_worth_buying(
    script, monkeypatch, tmp_path, capsys
):
    deck = tmp_path / "deck.json"
    deck.write_text(json.dumps({"buildings": {"folly": building(5, 0, copies=9)}}), encoding="utf-8")
    assert run_balance(script, monkeypatch, deck) == 1
    lines = capsys.readouterr().out.splitlines()
    assert "100.0%" in lines[1] and lines[1].endswith("MISSED")
    assert lines[-1].split() == ["folly", "2", "0%", "-"]


def test_balance_names_a_deck_that_it_cannot_read(script, monkeypatch, tmp_path, capsys):
    assert run_balance(script, monkeypatch, tmp_path / "missing.toml") == 2
    assert "missing.toml" in capsys.readouterr().err


def test_every_trick_is_legal_so_that_it_is_the_trick_that_is_measured(script):
    exploits = script("furnace_exploits")
    for trick in exploits.TRICKS:
        outcomes = script("strength").play_block(exploits.duel_of(trick, "fair"), 1)
        assert [outcome.fallbacks for outcome in outcomes] == [0] * 4, trick
