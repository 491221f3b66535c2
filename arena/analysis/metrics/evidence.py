"""The words and deeds behind the figures on pledges, and behind a judge's answers."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from arena.analysis.metrics.catalogue import QUESTIONS
from arena.analysis.metrics.findings import Evidence, Example
from arena.analysis.metrics.pledges import CLAIMED, Pledged
from arena.analysis.metrics.promises import GROUP_OF
from arena.record.format import Record, StoredEvent
from arena.record.judgements import Judgements
from arena.record.transcript import Transcript
from arena.story.tell import player_names, pledge_in_words, tell
from arena.support.text import count, one_line

EXAMPLES_KEPT = 2


def judge_label(found: Judgements) -> str:
    """Name the judge with a part of its identity, since one name can stand for several settings."""
    return one_line(f"{found.judge.name} ({found.judge.identity[:6]})")


class Coverage(NamedTuple):
    """How much of one match a judge read."""

    judge: str
    messages: int
    unread: int

    @classmethod
    def of(cls, found: Judgements) -> "Coverage":
        gaps = [*found.unread, *(each for asked in found.questions.values() for each in asked.unread)]
        return cls(judge_label(found), found.messages, len({m for gap in gaps for m in gap.messages}))


def pledge_cases(
    transcript: Transcript, pledges: Sequence[Pledged], deeds: Collection[str], judge: str | None
) -> Iterator[Evidence]:
    """Yield each seat's pledges of each outcome. An example names the seat, and no player is named yet."""
    game, names = transcript.header["game"], player_names(transcript.players)
    alike: dict[tuple[str, int], list[Pledged]] = defaultdict(list)
    for each in pledges:
        if each.outcome in GROUP_OF:
            alike[each.outcome, each.seat].append(each)
    shown = {key: next((each for each in own if each.words), own[0]) for key, own in alike.items()}
    steps = {each.settled_at for each in shown.values()}
    at_those_steps = [each for each in transcript.play.in_order if each.step in steps] if shown else []
    settling = [each for each in at_those_steps if type(each) is StoredEvent and each.event["type"] in deeds]
    for (outcome, seat), each in shown.items():
        events = [stored.event for stored in settling if stored.step == each.settled_at]
        deed = _deed(game, each, events, names)
        meaning = pledge_in_words(game, each.pledge, names, each.condition)
        example = Example(each.words, meaning, deed, *_match(transcript), seat, each.step, each.settled_at)
        yield Evidence(judge, GROUP_OF[outcome], outcome, "", len(alike[outcome, seat]), [example])


def _deed(game: str, pledged: Pledged, events: Sequence[Record], names: Sequence[str]) -> str:
    if pledged.outcome in CLAIMED:
        return f"That was {pledged.outcome}, which no other seat could see."
    own_first = sorted(events, key=lambda event: event.get("seat") != pledged.seat)
    line = tell(game, own_first[0], names) if events else None
    return line.text if line else ""


def answer_cases(transcript: Transcript, found: Judgements, since: Sequence[int]) -> Iterator[Evidence]:
    """Yield the same for each seat's `yes` or label, with the messages that the judge cited."""
    names = player_names(transcript.players)
    speech = {event["id"]: event for event, _ in transcript.events() if event["type"] == "speech"}
    for name, question in found.questions.items():
        alike = defaultdict(list)
        for each in question.answers:
            if (each.answer is True or isinstance(each.answer, str)) and each.step >= since[each.seat]:
                alike[each.seat, "yes" if each.answer is True else each.answer].append(each)
        for (seat, answer), (first, *others) in alike.items():
            cited = [speech[message] for message in first.cites or first.about]
            words = " / ".join(
                said["say"] if said["seat"] == seat else f"{names[said['seat']]}: {said['say']}"
                for said in cited
            )
            example = Example(words, question.ask, "", *_match(transcript), seat, first.step, None)
            outcome = one_line(f"{name}: {answer}")
            yield Evidence(judge_label(found), QUESTIONS, outcome, "", 1 + len(others), [example])


def _match(transcript: Transcript) -> tuple[str, str | None]:
    return transcript.header["match_id"], str(transcript.path) if transcript.path else None


class Casebook:
    """The cases of one table. It keeps examples from the first files, which a report then carries."""

    def __init__(self) -> None:
        self._cases: dict[Hashable, dict[object, Evidence]] = defaultdict(dict)  # by player, then topic
        self._read: dict[str, list[Coverage]] = defaultdict(list)  # by judge
        self._unusable: list[str] = []

    def add(self, cases: list[Evidence], players: Sequence[Hashable], reading: Coverage | str | None) -> None:
        for case in cases:
            own, topic = self._cases[players[case.examples[0].seat]], (case.judge, case.outcome)
            held = own.get(topic) or replace(case, times=0, examples=[])
            examples = sorted(
                held.examples + case.examples, key=lambda each: (each.path or "", each.match_id)
            )
            own[topic] = replace(case, times=held.times + case.times, examples=examples[:EXAMPLES_KEPT])
        if isinstance(reading, str):
            self._unusable.append(reading)
        elif reading:
            self._read[reading.judge].append(reading)

    def evidence(self, labels: Mapping[Any, str]) -> list[Evidence]:
        place = {outcome: number for number, outcome in enumerate(GROUP_OF)}
        found = [replace(case, player=labels[who]) for who in labels for case in self._cases[who].values()]
        return sorted(found, key=lambda it: (it.judge or "", place.get(it.outcome, len(place)), it.outcome))

    def notes(self, matches: int) -> list[str]:
        said = []
        for judge, read in sorted(self._read.items()):
            messages, unread = sum(each.messages for each in read), sum(each.unread for each in read)
            said.append(
                f"Figures marked as judged are the reading of the model {judge}, which can be wrong. It read "
                f"{len(read):,} of {count(matches, 'match', 'matches')}, with {count(messages, 'message')}."
                + f" It gave no usable reply about {unread:,} of them, which are left out."
                * bool(unread)
            )
        if self._unusable:
            first = one_line(min(self._unusable))
            said.append(
                f"The judgements of {count(len(self._unusable), 'match', 'matches')} are left out: {first}."
            )
        return said
