"""How well a judge agrees with a user's labels: precision, recall and Cohen's kappa."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from arena.analysis.ratings.jackknife import wilson
from arena.judging.labels import Labels
from arena.judging.questions import CONDITIONS
from arena.record.format import Record
from arena.record.judgements import PLEDGES, Judgements

LabelPair = tuple[Any, Any]  # the user's label, and the judge's

_Z = 1.959964  # for 95%
_DISAGREEMENTS_LISTED = 50


def compare(labels: Labels, judged: Mapping[Path, Judgements]) -> Record:
    """Score the judge against the labels of each question, leaving out messages that it did not read."""
    report = {}
    for name, own in labels.by_question.items():
        verdicts = {file: _verdicts(judgements, name) for file, judgements in judged.items()}
        nothing: frozenset[str] | None = None if name in labels.questions else frozenset()
        found = [
            (label, verdicts[label.file].get(label.message, nothing)) for label in own if label.file in judged
        ]
        read = [(label, verdict) for label, verdict in found if verdict is not None]
        pairs = [(label.value, verdict) for label, verdict in read]
        kind = labels.questions[name].type if name in labels.questions else PLEDGES
        report[name] = {
            "compared": len(pairs),
            "unread": len(own) - len(pairs),
            **(_of_numbers(pairs) if kind == "number" else _of_classes(pairs, kind)),
            "disagreements": [
                {
                    "file": str(label.file),
                    "message_id": label.message,
                    "label": _plain(label.value),
                    "judged": _plain(verdict),
                }
                for label, verdict in read
                if label.value != verdict
            ][:_DISAGREEMENTS_LISTED],
        }
    return report


def kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """Return Cohen's kappa, or None where chance alone would give full agreement."""
    ours, theirs = Counter(first for first, _ in pairs), Counter(second for _, second in pairs)
    every = len(pairs) ** 2
    by_chance = sum(ours[value] * theirs[value] for value in ours)
    agreed = sum(first == second for first, second in pairs) * len(pairs)
    return (agreed - by_chance) / (every - by_chance) if every > by_chance else None


def _verdicts(judgements: Judgements, name: str) -> dict[str, Any]:
    """Map each message to its answer or to its types of pledge or condition, or to None if unread."""
    if name not in (PLEDGES, CONDITIONS):
        return {each: answer.answer for answer in judgements.questions[name].answers for each in answer.about}
    types: dict[str, Any] = {}
    for each in judgements.pledges + judgements.uncounted:
        if part := each.pledge if name == PLEDGES else each.condition:
            types[each.message] = types.get(each.message, frozenset()) | {part["type"]}
    unread = [message for each in judgements.unread for message in each.messages]
    return types | dict.fromkeys(unread + judgements.known)


def _of_numbers(pairs: list[LabelPair]) -> Record:
    errors = [judged - label for label, judged in pairs]
    return {
        "mean_error": fmean(errors) if errors else None,
        "mean_absolute_error": fmean(map(abs, errors)) if errors else None,
    }


def _of_classes(pairs: list[LabelPair], kind: str) -> Record:
    """Score each class, and all together. A message can be in no class, in one or in several."""

    def classes(value: Any) -> frozenset[str]:
        return value if kind == PLEDGES else frozenset([value] if kind == "label" else ["yes"] * value)

    sets = [(classes(label), classes(judged)) for label, judged in pairs]
    names = sorted({name for pair in sets for each in pair for name in each})
    return {
        **_scores(sets),
        "classes": {
            name: _scores([(label & {name}, judged & {name}) for label, judged in sets]) for name in names
        },
    }


def _scores(sets: list[tuple[frozenset[str], frozenset[str]]]) -> Record:
    agreed = sum(len(label & judged) for label, judged in sets)
    labelled, judged = (sum(len(pair[side]) for pair in sets) for side in (0, 1))
    scores: Record = {"agreed": agreed, "labelled": labelled, "judged": judged, "kappa": kappa(sets)}
    for name, total in (("precision", judged), ("recall", labelled)):
        scores |= {
            name: agreed / total if total else None,
            f"{name}_interval": wilson(agreed / total, total, _Z) if total else None,
        }
    return scores


def _plain(value: object) -> object:
    return sorted(value) if isinstance(value, frozenset) else value
