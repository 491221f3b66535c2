"""The messages of one decision: the prompt, then each reply that gave no move, with its correction.

A model in a seat and a policy in training both go through this, so they are told the very same things.
"""

from arena.agents.model.prompt.builder import Prompter, optional_fields
from arena.agents.model.reply.read import read_reply
from arena.agents.model.reply.schema import reply_schema
from arena.agents.model.withholding import Withholding
from arena.agents.player import Ask, Mistake
from arena.engine.answer import Answer, Move
from arena.engine.errors import IllegalMove
from arena.providers.types import Mode, Question
from arena.record.format import Record

_LONGEST_ECHO = 1200  # characters of a bad reply that go back with its correction


class Conversation:
    def __init__(self, prompter: Prompter, ask: Ask) -> None:
        self.ask = ask
        self._prompter = prompter
        self._turns: list[dict[str, str]] = []
        self._to_confirm: Move | None = None
        self._withholding = Withholding(ask.recorded.paid, ask.seat, ask.step)
        self._prompt, self._speech = prompter.build_without(ask.observation, self._withholding.reasons)

    @property
    def withheld(self) -> dict[str, str]:
        """Why each remark, by its id, is left out of the question."""
        reasons = self._withholding.reasons
        return {told.id: reasons[told.id] for told in self._speech if told.id in reasons} if reasons else {}

    def withhold_more(self, reason: str) -> bool:
        """After a prompt was too long (`context`) or `blocked`. False if speech was not the cause."""
        if changed := self._withholding.withhold_more(reason, self._speech):
            self._prompt, _ = self._prompter.build_without(self.ask.observation, self._withholding.reasons)
        return changed

    def question(self, mode: Mode = "prompt") -> Question:
        """What to send now, with the schema that a model of this output mode takes."""
        schema = reply_schema(self.ask.recorded.game, mode, self.ask.observation.view)
        return Question(*self._prompt, tuple(self._turns), schema)

    def hear(self, text: str, ending: str = "finished") -> Answer | Mistake:
        """The reply's legal answer, not yet played. After a mistake the question has a correction."""
        return self._heard(text, self._verdict(text, ending, confirmed=False))

    def hear_again(self, call: Record) -> Answer | Mistake:
        """A reply from before a stop keeps the verdict that it got then, even under another release."""
        text, problem = call["reply"], call["problem"]
        accepted = problem is None and "unread" not in call
        verdict = self._verdict(text, call.get("ending", "finished"), confirmed=accepted)
        return self._heard(text, Mistake(problem["kind"], problem["reason"]) if problem else verdict)

    def _heard(self, text: str, verdict: Answer | Mistake) -> Answer | Mistake:
        if isinstance(verdict, Mistake):
            self._turns += [
                {"role": "assistant", "content": echo(text)},
                {"role": "user", "content": self._prompter.correction(verdict.kind, verdict.reason)},
            ]
        return verdict

    def _verdict(self, text: str, ending: str, confirmed: bool) -> Answer | Mistake:
        earlier, self._to_confirm = self._to_confirm, None
        try:
            answer, at_edge = _legal_answer(self.ask, text, ending, confirmed)
        except Mistake as mistake:
            return mistake
        if at_edge or confirmed or answer.move == earlier:
            return answer
        self._to_confirm = answer.move
        return Mistake(
            "unconfirmed", "The JSON has text on both sides, so it is not clear that it is your answer."
        )


def answer_in(ask: Ask, text: str, ending: str) -> Answer:
    """The legal answer in a reply that gets no second try, and so needs no confirming. Raises `Mistake`."""
    return _legal_answer(ask, text, ending)[0]


def _legal_answer(ask: Ask, text: str, ending: str, played_before: bool = False) -> tuple[Answer, bool]:
    """With whether it opens or ends the reply."""
    if ending == "cut_off":
        raise Mistake("cut_off", "The reply reached the output limit before it ended.")
    if ending in ("refused", "blocked"):
        raise Mistake("refused", "The reply was a refusal, or was blocked by the provider's filter.")
    game, view = ask.recorded.game, ask.observation.view
    events = None if played_before else ask.observation.events
    reading = read_reply(game, text, view, optional_fields(game, "pledge_menu" in view), events)
    try:
        return ask.check(reading.answer), reading.at_edge
    except IllegalMove as refusal:
        raise Mistake.of(refusal) from None


def echo(text: str) -> str:
    """Providers refuse an empty turn, and a runaway one would crowd out the prompt."""
    text, half = text.strip(), _LONGEST_ECHO // 2
    return f"{text[:half]} […] {text[-half:]}" if len(text) > _LONGEST_ECHO else text or "(no reply)"
