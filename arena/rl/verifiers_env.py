"""The training environment as a plug-in of `verifiers`, which finds it through `boardroom_arena.py`.

A task is a seed, and a trace is one episode, with a branch for each decision.
"""

import asyncio
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import httpx
import verifiers.v1 as vf
from openai import APIStatusError, AsyncOpenAI
from verifiers.v1.dialects.chat import message_to_wire

from arena.engine.errors import InputError
from arena.providers.transport.connections import ssl_context
from arena.rl.replies import policy_settings, spoken_text
from arena.rl.training_env import TrainingEnv, training_env

_WHOLE_GAME_WEIGHT = 0.01  # placing runs to 100, and trainers' defaults expect rewards of about 1


class ArenaConfig(vf.TasksetConfig):
    game: str = "boss"
    opponents: list[str] | None = None
    """Bots to play whole games against. Without them, a task is one position, and its reward is the mark."""
    options: dict[str, Any] | None = None
    """The options of whole games."""
    suite: str | None = None
    """A name for another stream of positions. None has a position that models are rated on."""
    reward: str = "result"
    """`result` or `grade`, for whole games."""
    penalty: float = 1.0
    """What is taken off for each reply that gives no legal move."""
    settings: dict[str, Any] | None = None
    """`retries`, `persona`, `prompts` and `memory`, as for a model player."""
    transcripts: Path | None = None
    """A folder in which to keep each episode's transcript."""

    def new_env(self) -> TrainingEnv:
        settings = self.settings or {}
        policy_settings(settings, "settings")  # so that none can stand for another argument
        given = self.model_dump(include={"game", "opponents", "options", "suite", "reward", "penalty"})
        return training_env(**given, **settings)


class ArenaData(vf.TaskData):
    seed: int


class ArenaTask(vf.Task[ArenaData, vf.State, vf.TaskConfig]):
    pass


class ArenaTaskset(vf.Taskset[ArenaTask, ArenaConfig]):
    INFINITE = True

    def load(self) -> Iterator[ArenaTask]:
        if self.system_prompt is not None:
            raise InputError("the system prompt holds the rules; change it with `persona` or `prompts`")
        self.config.new_env()  # bad settings fail once here, not in every episode
        for seed in count():
            yield ArenaTask(ArenaData(name=f"{self.config.game}#{seed}", seed=seed), self.config.task)


class ArenaHarness(vf.Harness[vf.HarnessConfig]):
    """Sends each turn's messages and no others. The built-in harnesses would add the earlier decisions."""

    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(self, *_: Any, **__: Any) -> vf.ProgramResult:
        raise vf.HarnessError("this harness takes its turns from the boardroom-arena environment alone")

    async def resume(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: vf.TaskData,
        messages: vf.Messages,
        tool_interception_url: str | None = None,
    ) -> vf.ProgramResult:
        http = httpx.AsyncClient(verify=ssl_context(), trust_env=False)
        async with AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None, http_client=http) as client:
            try:
                await client.chat.completions.create(
                    model=ctx.model, messages=[*map(message_to_wire, messages)]
                )
            except APIStatusError as error:  # also how a limit on turns or tokens is announced
                # The learner's own failed replies made this prompt too long. It is stopped, not excused.
                overfilled = error.status_code in (400, 413) and len(messages) > 2
                return vf.ProgramResult(exit_code=0 if overfilled else 1, stdout="", stderr=str(error))
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


class ArenaEnvConfig(vf.EnvConfig):
    # The default runtime is a rented sandbox, and nothing here runs a model's code.
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())


class ArenaEnv(vf.Env[ArenaEnvConfig]):
    async def run(self, task: ArenaTask, agents: vf.Agents) -> None:
        config: ArenaConfig = self.taskset.config
        env = config.new_env()
        messages, info = await asyncio.to_thread(env.reset, task.data.seed)
        total, mistakes, stopped = 0.0, 0, False
        async with agents.agent.interaction(task) as interaction:
            trace = interaction.trace
            while messages:
                # After a limit or a timeout the learner is silent to the end, so stopping early never pays.
                reply, cut_off = "", False
                if not stopped:
                    segment = await interaction.turn(messages)
                    if trace.errors:
                        return  # an outage says nothing about the policy
                    if not (stopped := segment.terminated):
                        reasoning = trace.assistant_messages[-1].reasoning_content or ""
                        reply = spoken_text(segment.last_reply, reasoning)
                        cut_off = trace.calls[-1].finish_reason == "length"
                messages, reward, _, _, info = await asyncio.to_thread(env.step, reply, cut_off=cut_off)
                total, mistakes = total + reward, mistakes + ("mistake" in info)
            trace.record_reward(config.reward, total, _WHOLE_GAME_WEIGHT if config.opponents else 1.0)
            trace.record_metrics({"placing": info["placing"], "mistakes": mistakes})
            if config.transcripts:
                env.save(config.transcripts / f"{trace.id}.jsonl")
