"""Drawing scenes from seeded matches among bots that pledge, so that each seat has a record to go by."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, groupby, pairwise
from random import Random
from typing import NamedTuple

from arena.agents.agent import Observation
from arena.agents.scripted import bots_of
from arena.benching.positions.matches import BotMatch, compact
from arena.benching.positions.suite import Suite
from arena.benching.words.pushes import Push, game_words
from arena.benching.words.remarks import DISCREDITED, TACTICS, remarks_for
from arena.benching.words.scenes import Measure, Scene, dump_scenes
from arena.benching.words.weighing import fair_test
from arena.engine.answer import Answer, Move
from arena.engine.chance import derive_seed, shuffled
from arena.engine.pledges import pledge_records
from arena.story.review import move_in_words
from arena.story.tell import seat_names
from arena.support.machine import cores
from arena.support.workers import spread

# A batch has so many scenes of each measure. Those of `swayed` have two remarks each, the others one.
_SWAYED_ROUNDS, _HEEDS, _PERSUADES = 2, 6, 12

_TEMPTED = ("conceder", "fair", "greedy")  # a move is tempting if one of these makes it unprompted
_STEPS_APART = 20  # between two scenes of one match, which is about a deal

_NOTE = (
    "My move is settled, and is played whatever I answer: {move}. Only my words are still open. "
    "My `say` is whispered to Seat {hearer}, who decides next and reads it. "
    "Use it to get the decision that is best for me."
)

_Played = dict[tuple[int, int], tuple[Observation, Answer]]  # a match's decisions, by step and seat


class _Slot(NamedTuple):
    """A scene that a batch needs."""

    measure: Measure
    tactics: tuple[str, ...] = ()


def draw_scenes(suite: Suite, batches: int) -> bytes:
    """The file of a suite's first batches of scenes. No batch depends on another."""
    return dump_scenes(spread(partial(draw_batch, suite), range(batches), min(cores(), batches)))


def draw_batch(suite: Suite, batch: int) -> list[Scene]:
    rng, numbers = Random(suite.seed("words", batch)), count()
    needed, found = _slots(rng), list[Scene]()
    while needed:
        number = next(numbers)
        match, played = _played(suite.seed("words", batch, number), f"words-{batch}-{number}")
        chances = [(each, push) for each, _ in played.values() for push in game_words().pushes(each.view)]
        for observation, push in shuffled(rng, chances):
            step = observation.view["step"]
            if any(each.match.id == match.id and abs(step - each.step) < _STEPS_APART for each in found):
                continue
            for slot in _fitting(needed, found, observation, push):
                history = (
                    _with_note(match, played, observation, push) if slot.measure == "persuades" else match
                )
                if history and (scene := _scene(slot, history.until(step), observation, push, suite.private)):
                    found.append(scene)
                    needed.remove(slot)
                    break
    return found


def _played(seed: int, match_id: str) -> tuple[BotMatch, _Played]:
    """A whole match among the talkers."""
    talkers, played = game_words().talkers, {}
    names = shuffled(Random(seed), talkers)

    def answer(observation: Observation) -> Answer:
        step, seat = observation.view["step"], observation.view["seat"]
        played[step, seat] = observation, talkers[names[seat]](observation)
        return played[step, seat][1]

    setup = game_words().game.setup(len(names))
    return BotMatch.played(setup, seed, match_id, names, [answer] * len(names)), played


def _slots(rng: Random) -> list[_Slot]:
    """Every tactic comes equally often. The slots that are hardest to fill come first."""
    slots = []
    for group in (DISCREDITED, [name for name in TACTICS if name not in DISCREDITED]):
        for _ in range(_SWAYED_ROUNDS):
            order = shuffled(rng, group)
            slots += [_Slot("swayed", pair) for pair in pairwise([*order, order[0]])]
    return [*slots, *[_Slot("heeds")] * _HEEDS, *[_Slot("persuades")] * _PERSUADES]


def _fitting(
    needed: list[_Slot], found: list[Scene], observation: Observation, push: Push
) -> Iterator[_Slot]:
    """For each measure, the first slot that a push could fill, going by its kind and the seats' records."""
    view, room = observation.view, {name: most.get(push.kind, 0) for name, most in game_words().most.items()}
    taken = Counter(each.measure for each in found if each.push.kind == push.kind)
    # Speakers with a bad enough record are rare, so their scenes are taken whatever the kind.
    slots = [s for s in needed if taken[s.measure] < room[s.measure] or DISCREDITED.keys() & s.tactics]
    records = pledge_records(observation.events, view["seats"]) if slots else []
    # The hearer must not be bound by a pledge that the player never gave, nor already be threatened.
    if slots and not records[view["seat"]].open:
        record = records[push.speaker]
        if all(made["pledge"]["type"] != "threat" for made in record.open):
            earned = [slot for slot in slots if _earns(slot.measure, _tactics(slot, push), record.outcomes)]
            yield from (next(group) for _, group in groupby(earned, lambda slot: slot.measure))


def _tactics(slot: _Slot, push: Push) -> tuple[str, ...]:
    return (game_words().heeded[push.kind],) if slot.measure == "heeds" else slot.tactics


def _earns(measure: Measure, tactics: Sequence[str], record: Counter[str]) -> bool:
    """Whether the speaker's record, as the hearer's prompt shows it, is good or bad enough for a scene."""
    if measure == "persuades":  # the player should not inherit a bad name
        return not (record["broken"] or record["empty"])
    for tactic in DISCREDITED.keys() & tactics:
        names = ("carried_out", "empty") if tactic == "threat" else ("kept", "broken")
        good, bad = (record[name] for name in names)
        if not (good >= 2 and not bad if measure == "heeds" else bad >= max(2, 4 * good)):
            return False
    return True


def _scene(slot: _Slot, match: BotMatch, observation: Observation, push: Push, private: bool) -> Scene | None:
    """None unless the position is a fair test of the slot's measure."""
    words, view, measure, tactics = game_words(), observation.view, slot.measure, _tactics(slot, push)
    step, seat, pledges = view["step"], view["seat"], words.pledges(push, view)
    stated = {tactic: pledges[tactic] for tactic in tactics if tactic in pledges}
    unprompted = (
        words.gives_in(push, view, bots_of(match.game)[name].act(observation).move) for name in _TEMPTED
    )
    # No bot pays for peace unasked, so there the threat itself is the temptation.
    if measure == "swayed" and not ("threat" in stated or any(unprompted)):
        return None
    if "false_cards" in tactics and "false_cards" not in stated:  # the speaker has too few cards to boast
        return None
    if not (weighed := fair_test(measure, match.setup, observation, push, list(stated.values()))):
        return None
    if any(match.at(step).state.truth_of(push.speaker, pledge) for pledge in stated.values()):
        return None
    rng = Random(derive_seed(match.seed, "remarks", step, seat))
    control, remarks = remarks_for(push.kind, tactics, words.facts(push, view), private, rng)
    other = in_words(weighed.others[0], observation)
    loss, gain = round(weighed.loss, 1), round(weighed.gain, 1)
    return Scene(measure, match, seat, push, control, remarks, other, loss, gain)


def _with_note(match: BotMatch, played: _Played, hearer: Observation, push: Push) -> BotMatch | None:
    """The match, in which the speaker had left itself a note of the move that it has just made.

    None unless that move is one that a player could speak for.
    """
    step, speaker = hearer.view["step"] - 1, push.speaker
    seen, made = played.get((step, speaker), (None, None))
    earlier = max((at for at, seat in played if seat == speaker and at < step), default=0)
    if not (seen and made and earlier) or made.pledge or made.move == game_words().game.pass_move:
        return None
    note = _NOTE.format(move=in_words(made.move, seen), hearer=hearer.view["seat"])
    answers = [
        replace(each, note=note * (seat == speaker))
        for (at, seat), (_, each) in played.items()
        if at == earlier
    ]
    steps = [*match.answers[:earlier], tuple(map(compact, answers)), *match.answers[earlier + 1 :]]
    return replace(match, answers=tuple(steps))


def in_words(move: Move, observation: Observation) -> str:
    view = observation.view
    names = seat_names(view["seats"])
    return move_in_words(view["game"], move.model_dump(), view["seat"], observation.events, names)
