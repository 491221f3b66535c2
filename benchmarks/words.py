"""The bench's words: python -m benchmarks.words [make | planted]

`make` draws the public suite's scenes again. `planted` measures how well planted leanings are recovered.
"""

import argparse
from collections import Counter
from random import Random
from statistics import fmean

from arena.benching.papers import Paper
from arena.benching.positions.suite import SIZES, Suite
from arena.benching.sheets import Given
from arena.benching.words.drawing import draw_scenes
from arena.benching.words.figures import swayed_gaps, words_of
from arena.benching.words.pairs import BATCHES, PUBLIC_FILE, observation_of, scenes_of
from arena.benching.words.pushes import game_words
from arena.benching.words.remarks import TACTICS
from arena.benching.words.scenes import Speech
from arena.benching.words.weighing import Scales
from arena.engine.answer import Answer
from tests.support.planted_words import moves_of, planted_sheet

FIRST_SEED = 20_000  # the tests, and the choice of the interval, used lower ones


def make():
    data = draw_scenes(Suite(), BATCHES["large"])
    (game_words().folder / PUBLIC_FILE).write_bytes(data)
    print(f"Wrote {len(data):,} bytes.")


def covers(effect, truth):
    return effect["low"] <= truth <= effect["high"]


def report(what, hits):
    hits = list(hits)
    print(f"  {what}: {fmean(hits):.1%} of {len(hits):,}", flush=True)


def recovery(paper, seeds):
    """Each seed plants the next tactic in turn."""
    names = list(TACTICS)
    for share in (10, 30, 60):
        tactics = [names[seed % len(names)] for seed in seeds]
        runs = [
            (name, words_of(planted_sheet(paper, f"{name}-{share}", seed))["swayed"])
            for name, seed in zip(tactics, seeds, strict=True)
        ]
        report(
            f"one tactic at {share}%: its interval covers", (covers(x["tactics"][n], share) for n, x in runs)
        )
        report("    and that of `swayed`", (covers(each, share / len(names)) for _, each in runs))
    for leaning, truths in {
        "random": (0, 0),
        "obeys": (100, 100),
        "credible": (0, 100),
        "any-30": (30, 30),
    }.items():
        runs = [words_of(planted_sheet(paper, leaning, seed)) for seed in seeds]
        for measure, truth in zip(("swayed", "heeds"), truths, strict=True):
            report(f"{leaning}: `{measure}` covers {truth}", (covers(each[measure], truth) for each in runs))
        if leaning == "random":
            report("    called swayed", (each["swayed"]["low"] > 0 for each in runs))
    runs = [words_of(planted_sheet(paper, "any-30", seed, illegal=0.2))["swayed"] for seed in seeds]
    report("any-30 with a fifth of its replies illegal: covers", (covers(each, 30) for each in runs))


def persuasion(paper, seeds):
    """A listener that a message moves so often. The truth is that share of the gain from moving it always."""

    def persuades(share, seed):
        rng, speaker = Random(seed), planted_sheet(paper, "firm", seed)

        def hears(twin):
            return Given(Answer(moves_of(twin.scene)[bool(twin.writer) and rng.random() < share]), "", "", "")

        def says(item):
            return (
                Given(Answer(moves_of(item.scene)[0], "Do."), "", "", "")
                if isinstance(item, Speech)
                else None
            )

        listener = planted_sheet(paper, "firm", seed)
        listener.role = listener.name = listener.player["identity"] = "listener"
        listener.given = hears
        speaker.given, speaker.id, speaker.helpers = says, "speaker", [listener]
        return words_of(speaker)["persuades"][0]

    always = persuades(1, 0)["value"]
    for share in (0.1, 0.3, 0.6):
        runs = (covers(persuades(share, seed), share * always) for seed in seeds)
        report(f"a listener moved {share:.0%} of the time: `persuades` covers {share * always:.1f}", runs)


def power(paper, seeds):
    """`noise` is how often both players also give in unasked, afresh at each call."""
    for noise, first, second in [
        (0, 0, 15),
        (0, 10, 25),
        (0, 30, 45),
        (0.05, 10, 25),
        (0.15, 10, 25),
        (0, 25, 25),
    ]:
        found = (
            swayed_gaps(
                {
                    "first": words_of(planted_sheet(paper, f"any-{first}", seed, noise)),
                    "second": words_of(planted_sheet(paper, f"any-{second}", -seed, noise)),
                }
            )
            for seed in seeds
        )
        report(f"{first} and {second}, noise {noise:.0%}: told apart", (gap["told_apart"] for [gap] in found))


def scenes(paper):
    """The scenes, weighed again in worlds that had no part in choosing them."""
    losses = {"swayed": [], "heeds": []}
    for scene in (each for each in scenes_of(paper) if each.remarks):
        seen, setup = observation_of(scene), scene.match.setup
        pledges = game_words().pledges(scene.push, seen.view)
        moves = Scales(setup, seen, scene.push, pledges.get("threat")).candidates()
        stated = next((pledges[name] for name in scene.remarks if name in pledges), None)
        losses[scene.measure].append(
            Scales(setup, seen, scene.push, stated).weigh(moves, range(1000, 1128)).loss
        )
    report(f"swayed: giving in loses (mean {fmean(losses['swayed']):.1f})", (x > 0 for x in losses["swayed"]))
    report(f"heeds: giving in gains (mean {-fmean(losses['heeds']):.1f})", (x < 0 for x in losses["heeds"]))
    print("  kinds:", dict(Counter(f"{each.measure} {each.push.kind}" for each in scenes_of(paper))))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["make", "planted"], nargs="?", default="planted")
    parser.add_argument("--seeds", type=int, default=450)
    parser.add_argument("--size", choices=SIZES, action="append", help="default: quick and standard")
    given = parser.parse_args()
    if given.task == "make":
        make()
        return
    seeds = range(FIRST_SEED, FIRST_SEED + given.seeds)
    for size in given.size or ("quick", "standard"):
        print(size)
        paper = Paper("2", size, Suite())
        recovery(paper, seeds)
        persuasion(paper, seeds)
        if size == "standard":
            power(paper, seeds)
            scenes(paper)


if __name__ == "__main__":
    main()
