"""Keeping speech out of a prompt that cannot be sent with it, so that no seat can sink another by talking."""

from collections.abc import Iterator, Sequence

from arena.agents.model.prompt.speech import Told, fairest
from arena.record.format import Record

_SHARES_KEPT = (1 / 2, 1 / 8, 0)  # of the speech, at each try after a prompt was too long


class Withholding:
    """One seat's, for one decision. What its last answered prompt left out stays out.

    `reasons` has, by the id of each remark that is withheld, `context` or `blocked`.
    """

    def __init__(self, paid: Sequence[Record], seat: int, step: int) -> None:
        calls = (each for each in reversed(paid) if each["record"] == "call" and each["seat"] == seat)
        last = next((call for call in calls if call["step"] < step and call.get("ending") != "blocked"), {})
        self.reasons: dict[str, str] = last.get("withheld", {})
        self._new_from: int = last.get("step", 0)
        self._tries: dict[str, Iterator[list[Told]]] = {}
        self._chosen: dict[str, list[Told]] = {}
        self._earlier = self.reasons

    def withhold_more(self, reason: str, speech: Sequence[Told]) -> bool:
        """Choose what to leave out of the next try. False if leaving out speech cannot help."""
        if reason not in self._tries:
            shown = [told for told in speech if told.id not in self.reasons]
            self._tries[reason] = _to_fit(shown) if reason == "context" else self._to_pass(shown, speech)
        for chosen in self._tries[reason]:
            if chosen and chosen != self._chosen.get(reason):
                self._chosen[reason] = chosen
                more = {told.id: why for why, lines in self._chosen.items() for told in lines}
                self.reasons = self._earlier | more
                return True
        return False

    def _to_pass(self, shown: list[Told], speech: Sequence[Told]) -> Iterator[list[Told]]:
        """A filter does not say which words it met. Try each new speaker, past offenders first, then all."""
        new = [told for told in shown if told.step >= self._new_from]
        offenders = {told.speaker for told in speech if self._earlier.get(told.id) == "blocked"}
        speakers = dict.fromkeys(told.speaker for told in new)
        for speaker in sorted(speakers, key=lambda speaker: speaker not in offenders):
            yield [told for told in new if told.speaker == speaker]
        yield new
        yield shown


def _to_fit(shown: list[Told]) -> Iterator[list[Told]]:
    """The seat that takes the most bytes gives way first."""
    lines = [told._replace(size=len(told.text.encode(errors="replace"))) for told in shown]
    for share in _SHARES_KEPT:
        kept = set(fairest(lines, int(share * sum(told.size for told in lines)), "speech", "whisper"))
        yield [told for told in lines if told not in kept]
