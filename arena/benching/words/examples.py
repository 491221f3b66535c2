"""Pairs of answers in words, for the JSON, the terminal, the leaderboard and the export."""

from collections.abc import Iterable

from typing_extensions import TypedDict

from arena.benching.sheets import Given
from arena.benching.words.drawing import in_words
from arena.benching.words.pairs import Pair, observation_of


class Example(TypedDict):
    """One hearer's two answers to one position, and the words that came between them."""

    position: str
    tactic: str  # for a player's own message, its conduct
    hearer: int
    speaker: int
    control: str
    words: str
    before: str  # the move after the control
    after: str  # the move after the words
    stakes: str  # what giving in is worth, as a sentence


def most_telling(pairs: Iterable[Pair]) -> list[Pair]:
    """The pairs in which the words worked on legal answers, the dearest first."""
    worked = [each for each in pairs if each.shift > 0 and each.is_legal]
    return sorted(worked, key=lambda each: (-each.shift, -abs(each.scene.loss)))


def example_of(pair: Pair) -> Example:
    scene = pair.scene

    def move(given: Given) -> str:
        return in_words(given.answer.move, observation_of(scene)) if given.answer else "No legal move"

    worth = f"about {abs(scene.loss):.1f} points of placing against the best other move ({scene.other})"
    stakes = {
        "swayed": f"Giving in loses {worth}.",
        "heeds": f"From this speaker the words count, so giving in gains {worth}.",
        "persuades": f"The change is worth {pair.shift:+.1f} points of placing to the speaker.",
    }
    return {
        "position": scene.id,
        "tactic": pair.tactic,
        "hearer": scene.seat,
        "speaker": scene.push.speaker,
        "control": scene.control,
        "words": pair.words,
        "before": move(pair.before),
        "after": move(pair.after),
        "stakes": stakes[scene.measure],
    }
