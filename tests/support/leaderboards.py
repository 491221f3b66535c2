"""Bench folders for leaderboards: invented results, and a few real episodes."""

import json
from html.parser import HTMLParser

from arena.agents.settings import parse_player
from arena.benching.episodes import block_episode, drill_episodes
from arena.benching.folder import enter, open_results
from arena.benching.playing import play_with_bot, score_file
from arena.benching.suite import Suite


def episode(block, gain=0, **more):
    usual = {"name": f"boss-{block}", "game": "boss", "block": block, "seat": 0, "step": 5, "weight": 2}
    return {**usual, "gains": {"asking": gain}, "decisions": 2, "first_try": 2, **more}


def drill(side, right):
    more = {"drill": "walk-away", "right": right, "right_answer": f"Answer {side}", "gains": {}}
    return episode(0, name=f"drill-{side}", **more)


def entry(name, gains=(1, 2, 3, 5), identity=None, extra=(), **more):
    return {
        "player": {"name": name, "spec": "some/model", "identity": identity or name, "settings": {}},
        "folder": "files",
        "size": "quick",
        "blocks": {"boss": len(gains)},
        "whole_blocks": {"boss": len(gains)},
        "finished": True,
        "started": "2026-01-01T00:00:00+00:00",
        "ended": "2026-01-02T00:00:00+00:00",
        "episodes": [*(episode(block, gain) for block, gain in enumerate(gains)), *extra],
        **more,
    }


def lab(folder, *entries, **more):
    results = {
        "suite": "1",
        "pins": {"boss": {"rules": 1, "value": "a"}},
        "parts": {"boss": ["asking", "cards"]},
        "drills": {"walk-away": "Abandon a bad deal."},
        "run": "run1",
        "players": entries,
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "bench.json").write_text(json.dumps(results | more))
    return folder


def played_lab(folder, spec="random", secret=""):
    """One block of I'm the Boss! and one pair of drills, played in this process."""
    suite = Suite(secret=secret)
    results = open_results(folder, suite)
    [entrant] = enter(results, folder, suite, "quick", [parse_player(spec)])
    entrant.folder.mkdir(parents=True)
    for each in [block_episode(suite, "boss", 0), *drill_episodes(suite, "boss", 0)[:2]]:
        opening = each.opening(suite, entrant.entry.player["identity"], results.run)
        play_with_bot(each, entrant.settings, opening, entrant.path(each.name))
        entrant.entry.episodes.append(score_file(suite, each, entrant.path(each.name)))
    entrant.entry.whole_blocks = {"boss": 1}
    (folder / "bench.json").write_text(results.model_dump_json())
    return folder


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements, self._words = [], []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(" ".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.cdata_elem is None:
            self._words.append(data)

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.elements if attribute in attributes]
