"""Any game as a PettingZoo environment. An observation is a model's prompt, and an action is its reply."""

import json
from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np
from gymnasium.spaces import Text
from pettingzoo import AECEnv

from arena.agents.model.conversation import Conversation
from arena.agents.model.prompt.builder import Prompter
from arena.agents.player import Ask
from arena.agents.settings import PlayerSettings
from arena.engine.chance import SEED_LIMIT, derive_seed
from arena.engine.setup import Setup
from arena.record.header import new_header
from arena.record.recorded import RecordedGame
from arena.record.transcript import Transcript
from arena.record.write import MemorySink
from arena.registry import find_game
from arena.rl.replies import reply_text, take_reply
from arena.story.tell import seat_names, tell

_LONGEST_TEXT = 10_000_000


class _Words(str):
    """PettingZoo compares an observation's `dtype` with its space's, and a plain `str` has none."""

    dtype = np.dtype(str)


class _AnyText(Text):
    """Text in any script. As an action space, its samples are legal moves."""

    def __init__(self, sample_with: Callable[[Random], str] | None = None) -> None:
        super().__init__(_LONGEST_TEXT, min_length=0)
        self._sample_with = sample_with

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        rng = Random(int(self.np_random.integers(SEED_LIMIT)))
        return _Words(self._sample_with(rng) if self._sample_with else "")


class GameEnv(AECEnv):  # type: ignore[misc]
    """Seats of one sealed decision act in turn, and none sees another's answer until all are in.

    After a reply that gives no legal move, `info["mistake"]` has the reason, and the seat is asked again
    with a correction until its `retries` are used up. Then the default move is made.
    The only reward comes at the end: 1 for a win, split when first place is shared. A seat that never
    gave a legal move gets nothing, wherever the default moves left it.
    """

    render_mode = "ansi"

    def __init__(self, setup: Setup, settings: PlayerSettings) -> None:
        super().__init__()
        self._setup = setup
        self._game = find_game(setup.game)
        self._prompter = Prompter(self._game, settings)
        self._settings = settings
        self._next_seed: int | None = None
        self.metadata = {"name": f"{setup.game}_v{self._game.rules_version}", "render_modes": ["ansi"]}
        self.possible_agents = [f"seat_{seat}" for seat in range(setup.seats)]
        self._observation_spaces = {agent: _AnyText() for agent in self.possible_agents}
        self._action_spaces = {agent: _AnyText(self._sample_move) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> Text:
        return self._observation_spaces[agent]

    def action_space(self, agent: str) -> Text:
        return self._action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Once given a seed, later resets without one follow from it."""
        players = [
            {"name": name, "spec": "remote", "settings": self._settings.given(), "identity": name}
            for name in self.possible_agents
        ]
        header = new_header(self._setup, players, self._next_seed if seed is None else int(seed))
        self._next_seed = derive_seed(header["seed"], "next episode")
        self._sink = MemorySink()
        self._recorded = RecordedGame(header, self._sink)
        self._have_moved: set[str] = set()
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._ask_next()

    def observe(self, agent: str) -> str:
        seat = self.possible_agents.index(agent)
        if seat not in self._recorded.waiting():
            return _Words(self._log(seat))
        conversation = self._conversation
        if seat != conversation.ask.seat:
            conversation = Conversation(self._prompter, Ask(self._recorded, seat))
        return _Words("\n".join(message["content"] for message in conversation.question().messages()))

    def step(self, action: str | dict[str, Any] | None) -> None:
        agent, ask = self.agent_selection, self._conversation.ask
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        self.infos[agent] = {}
        if mistake := take_reply(self._conversation, reply_text(action), self._settings.retries):
            self.infos[agent]["mistake"] = mistake
        else:
            self._have_moved.add(agent)
        if ask.answered:
            self._ask_next()
        else:
            self._inform()

    def render(self) -> str:
        """What a spectator has seen."""
        return self._log(None)

    def close(self) -> None:
        """There is nothing to give back."""

    @property
    def transcript(self) -> Transcript:
        """This episode so far."""
        return Transcript(self._sink.records.copy())

    def _ask_next(self) -> None:
        recorded = self._recorded
        while (result := recorded.state.result()) is None and not recorded.waiting():
            recorded.advance()
        if result is None:
            seat = recorded.waiting()[0]
            self._conversation = Conversation(self._prompter, Ask(recorded, seat))
            self.agent_selection = self.possible_agents[seat]
            self._inform()
            return
        for agent, score, rank in zip(self.agents, result.scores, result.ranks, strict=True):
            self.rewards[agent] = (rank == 1 and agent in self._have_moved) / result.ranks.count(1)
            self.terminations[agent] = True
            self.infos[agent] |= {"score": score, "rank": rank}
        self._accumulate_rewards()

    def _inform(self) -> None:
        view, messages = self._conversation.ask.observation.view, self._conversation.question().messages()
        self.infos[self.agent_selection] |= {"view": view, "messages": messages}

    def _sample_move(self, rng: Random) -> str:
        view = self._conversation.ask.observation.view
        return json.dumps({"move": self._game.sample_move(view, rng).model_dump()})

    def _log(self, seat: int | None) -> str:
        names = seat_names(self._setup.seats)
        lines = (tell(self._game.id, event, names) for event in self._recorded.seen_by(seat))
        return "\n".join(line.text for line in lines if line)
