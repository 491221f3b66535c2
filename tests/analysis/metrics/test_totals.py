import json
import pickle
import re
from dataclasses import asdict
from itertools import chain
from pathlib import Path

import pytest
from pytest import approx

from arena.analysis.metrics.catalogue import Panel, catalogue, parts_of
from arena.analysis.metrics.measure import measure
from arena.analysis.metrics.promises import GROUPS
from arena.analysis.metrics.totals import Pool
from arena.analysis.units import shown
from arena.engine.errors import InputError
from arena.record.transcript import Transcript
from tests.support.boss_table import ABANDON, offer, propose, travel
from tests.support.matches import play
from tests.support.scripts import BossScript, FurnaceScript, by_key, findings_of

GAMES = ("boss", "furnace")
PLEDGE_KEYS = [each.key for group in GROUPS.values() for each in group]
LABELS = {seat: f"p{seat}" for seat in range(4)}


def paying(*amounts):
    game = BossScript()
    for amount in amounts:
        game.deal({1: offer("B", amount)}, propose("A", (1, "B", amount)), {})
    return game.transcript


def pooled(blocks):
    pool = Pool()
    for block, transcript in blocks:
        pool.add(measure(transcript), range(4), block)
    return pool.findings(LABELS)


def test_the_interval_is_students_over_blocks():
    found = by_key(pooled(enumerate([paying(3), paying(4), paying(5)])).measures, "partner_share").players[
        "p1"
    ]
    reach = 4.3027 * (1 / 12) / 3**0.5
    assert (found.value, found.low) == approx((4 / 12, 4 / 12 - reach), abs=1e-4)
    assert 4 / 12 + reach < found.high == approx(16 / 29, abs=1e-4)  # Wilson's end, away from the bound
    assert (found.count, found.of, found.blocks) == (1, 3, 3)


def test_more_matches_of_one_block_do_not_narrow_the_interval():
    blocks = list(enumerate([paying(3), paying(4), paying(5)]))
    once, often = (by_key(pooled(blocks * times).measures, "partner_share").players["p1"] for times in (1, 9))
    assert (often.low, often.high, often.of) == approx((once.low, once.high, 27))


def test_a_block_with_no_chance_is_no_evidence():
    found = by_key(pooled(enumerate([paying(3), paying(4), paying(), paying()])).measures, "partner_share")
    assert (found.players["p1"].blocks, found.players["p1"].low) == (2, None)


def test_a_contrast_of_a_few_chances_is_no_finding():
    def feud(target):
        armed = {1: ["travel_wild"], 2: ["travel_wild"]}
        game = BossScript().deal({2: travel("B", 1)}, {}, ABANDON, hands=armed)
        return game.deal({1: travel("ABCD"[target], target)}, {}, ABANDON, hands=armed).transcript

    feuds = [feud(2), feud(2), feud(3)]
    few, many = (by_key(findings_of(feuds * times).measures, "retaliation") for times in (1, 4))
    assert (few.players, few.too_few["1"]) == ({}, 3)
    assert many.players["1"].low < many.players["1"].value == approx(2 / 3 - 1 / 6)


def test_a_match_that_has_ended_keeps_its_money_on_the_timeline():
    for blocks in ("ab", "aa"):
        line = pooled(zip(blocks, [paying(2), paying(4, 6)], strict=True)).timeline.players["p1"]
        assert [point.estimate.value for point in line] == [0, (2 + 4) / 2, (2 + 10) / 2]


def test_the_three_most_notable_moments_are_kept_in_any_order():
    blocks = list(enumerate(paying(amount) for amount in (5, 9, 3, 7, 6)))
    found = pooled(blocks).moments
    assert [(moment.player, moment.size) for moment in found] == [("p1", approx(n - 2)) for n in (9, 7, 6)]
    assert found[0].match_id == blocks[1][1].header["match_id"]
    assert pooled(blocks[::-1]).moments == found


def test_a_pool_takes_one_game():
    pool = Pool()
    pool.add(measure(paying()), range(4), 0)
    with pytest.raises(ValueError, match="cannot take a match of furnace"):
        pool.add(measure(FurnaceScript().transcript), range(3), 0)


def test_a_game_that_is_not_installed_gets_the_common_metrics():
    header, *records = paying(3).records
    found = findings_of([Transcript([{**header, "game": "chess"}, *records])])
    assert {measure.group for measure in found.measures} == {"Speech", "Replies"}
    assert (found.timeline, found.moments) == (None, [])


@pytest.mark.parametrize("damage", [{"ask": "five"}, {"seat": 9}, {"investors": None, "ask": None}])
def test_a_damaged_event_is_named_and_no_crash(damage):
    records = [
        {**each, "event": {**each["event"], **damage}}
        if each.get("event", {}).get("type") == "offered"
        else each
        for each in BossScript().deal({1: offer("B", 3)}).transcript.records
    ]
    with pytest.raises(InputError, match=r"x\.jsonl: its events do not fit together"):
        measure(Transcript(records, Path("x.jsonl")))


@pytest.mark.parametrize(("game", "options"), [("boss", {"max_turns": 25}), ("furnace", {"trading": True})])
def test_random_play_cut_anywhere_measures_within_bounds(game, options):
    matches = [
        play(game, ["a=random", "b=random", "c=random", "d=random"], seed, options) for seed in range(4)
    ]
    records = matches[0].records
    findings = findings_of([*matches, *(Transcript(records[:end]) for end in range(1, len(records), 23))])
    json.dumps(asdict(findings), allow_nan=False)
    shares = [each.players.values() for each in findings.measures if each.unit == "share"]
    for found in chain(*shares):
        assert 0 <= found.count <= found.of
        assert found.low is None or 0 <= found.low <= found.value <= found.high <= 1
    assert len(pickle.dumps(measure(matches[0]))) < 10_000


def keys_of(game):
    known = catalogue(Panel(game))
    others = [each.key for part in parts_of(game) for each in part.moments]
    others += [each[-1].__name__ for part in parts_of(game) for each in (*part.curves, *part.pairs)]
    return [placed.metric.key for placed in known.metrics] + others


@pytest.mark.parametrize("game", GAMES)
def test_keys_are_distinct_and_a_profile_has_a_few_headlines(game):
    assert len(set(keys_of(game))) == len(keys_of(game))
    assert 6 <= sum(placed.metric.headline for placed in catalogue(Panel(game)).metrics) <= 9


@pytest.mark.parametrize("game", GAMES)
def test_every_metric_has_a_scripted_test(game):
    files = [
        *(Path(__file__).parents[2] / "games" / game / "metrics").glob("test_*.py"),
        Path(__file__).with_name("test_common_metrics.py"),
    ]
    tests = "".join(file.read_text(encoding="utf-8") for file in files)
    assert [key for key in keys_of(game) if f'"{key}"' not in tests] == []


def test_every_metric_is_documented_and_no_other_is():
    page = (Path(__file__).parents[3] / "docs" / "metrics.md").read_text(encoding="utf-8")
    rows = re.findall(r"\w+", " ".join(re.findall(r"^- (`[\w`, ]+`):", page, re.MULTILINE)))
    common = set(keys_of("boss")) & set(keys_of("furnace")) - {
        "retaliation",
        "shunning",
        "steal",
        "bargain",
        "broken_word",
    }
    assert sorted(rows) == sorted(
        [*keys_of("boss"), *(key for key in keys_of("furnace") if key not in common), *PLEDGE_KEYS]
    )


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        (0.4234, "share", "42.3%"),
        (0.0002, "share", "<0.1%"),
        (0.9998, "share", ">99.9%"),
        (0.031, "share_gap", "+3.1%"),
        (-0.00001, "share_gap", "0.0%"),
        (-0.4, "gap", "-0.40"),
        (1234.5678, "number", "1,235"),
        (0.00001, "dollars", "<$0.0001"),
        (None, "share", "-"),
    ],
)
def test_values_are_shown_in_their_unit(value, unit, text):
    assert shown(value, unit) == text
