"""One learner, at positions or in games. An observation is a model's messages, and an action its reply."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import inf
from numbers import Real
from operator import index
from pathlib import Path
from typing import Any, SupportsIndex

from arena.agents.model.prompt.builder import Prompter
from arena.agents.roster import describe
from arena.benching.positions.drawing import sources
from arena.engine.chance import SEED_LIMIT, derive_seed
from arena.engine.errors import InputError
from arena.engine.setup import fingerprint
from arena.engine.validation import brief, unknown
from arena.record.format import Record
from arena.record.prompts import Message
from arena.record.read import parse_transcript
from arena.record.transcript import Transcript
from arena.record.write import TranscriptFile, encode
from arena.registry import find_game
from arena.rl.one_turn import OneTurn, one_turn
from arena.rl.replies import Regimen, policy_settings, reply_text
from arena.rl.whole_game import WholeGame, seated_bots, whole_game

_REWARDS = ("result", "grade")
_MOST_TRIES = 100  # episodes that are tried, to find one in which the learner has a decision


class TrainingEnv:
    """`reset` and `step` return what Gymnasium's do. It pickles and copies at any point."""

    def __init__(self, begin: Callable[[int], OneTurn | WholeGame]) -> None:
        self._begin = begin  # makes the episode of a seed
        self._next_seed: int | None = None
        self._episode: OneTurn | WholeGame | None = None

    def reset(self, seed: int | None = None) -> tuple[list[Message], Record]:
        """The same seed gives the same episode. Later resets without one follow from it."""
        if seed is None:
            seed = secrets.randbelow(SEED_LIMIT) if self._next_seed is None else self._next_seed
        if not (isinstance(seed, SupportsIndex) and 0 <= seed < SEED_LIMIT):
            raise InputError(f"a seed is a whole number from 0 to {SEED_LIMIT - 1}, not {brief(seed)}")
        seed = index(seed)  # NumPy's integers are not JSON
        for _ in range(_MOST_TRIES):
            episode = self._begin(seed)
            seed = derive_seed(seed, "next episode")
            if episode.conversation:
                self._episode, self._next_seed = episode, seed
                return self._messages(), episode.info()
        raise InputError("the learner is never asked for a move at this table; change its options")

    def step(
        self, reply: object, *, cut_off: bool = False
    ) -> tuple[list[Message], float, bool, bool, Record]:
        """`reply` is the policy's text, or an answer as data. `cut_off`: it ran into the token limit.

        Returns the next messages, the reward, whether the episode is over, False, and the info.
        """
        episode = self._begun()
        if episode.conversation is None:
            raise InputError("this episode is over; call reset() for the next")
        reward, mistake = episode.answer(reply_text(reply), cut_off)
        info = episode.info() | ({"mistake": mistake} if mistake else {})
        return self._messages(), reward, episode.conversation is None, False, info

    @property
    def transcript(self) -> Transcript:
        """This episode so far. Its id follows from its play, so copies that part are different matches."""
        header, *rest = records = self._begun().sink.records
        return parse_transcript(encode([{**header, "match_id": f"training-{fingerprint(records)}"}, *rest]))

    def save(self, path: str | Path) -> None:
        """Write the transcript to a new file."""
        records = self.transcript.records
        with TranscriptFile.create(Path(path).expanduser()) as file:
            file.write(records)

    def _messages(self) -> list[Message]:
        conversation = self._begun().conversation
        return [message.copy() for message in conversation.question().messages()] if conversation else []

    def _begun(self) -> OneTurn | WholeGame:
        if self._episode is None:
            raise InputError("no episode has begun; call reset() first")
        return self._episode


def training_env(
    game: str,
    opponents: Sequence[str | Mapping[str, Any]] | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    suite: str | None = None,
    reward: str = "result",
    penalty: float = 1.0,
    **settings: Any,
) -> TrainingEnv:
    """One learner at single positions, whose reward is the mark, or in whole games against `opponents`.

    A game's `reward` is `result` or `grade`, in placing. Each reply with no legal move costs `penalty`.
    `settings` are as for `pettingzoo_env`. `suite` names another stream of positions; no bench has any.
    """
    if reward not in _REWARDS:
        raise InputError(unknown("reward", str(reward), _REWARDS))
    if not (isinstance(penalty, Real) and 0 <= penalty < inf):
        raise InputError(f"the penalty is a number of 0 or more, not {brief(penalty)}")
    rules, policy = find_game(game), policy_settings(settings, "training_env")
    Prompter(rules, policy)  # so that a fault in the user's templates shows now
    terms = Regimen(policy, describe(policy, rules), reward, penalty)
    if opponents is None:
        if options:
            raise InputError("positions have their own options; name `opponents` to play games with yours")
        if rules.id not in sources():
            raise InputError(f"{rules.id} is not on the bench; name its `opponents` to play whole games")
        return TrainingEnv(partial(one_turn, terms, rules.id, suite or ""))
    if suite:
        raise InputError("a suite has its own opponents; give either `suite` or `opponents`")
    bots = seated_bots(rules, opponents)
    return TrainingEnv(partial(whole_game, terms, rules.setup(len(bots) + 1, options), bots))
