"""The bench's positions as a task of Inspect AI, which finds it through `boardroom_arena.py`."""

from functools import cache
from math import nan
from pathlib import Path

from inspect_ai import Task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, ContentReasoning
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import TaskState

from arena.agents.custom.chat import unsent_prompt
from arena.benching.folder import read_folder
from arena.benching.positions.position import Position
from arena.benching.positions.scores import score_of
from arena.benching.positions.suite import Suite, size_named
from arena.benching.ranking import figure_of
from arena.benching.sheets import read_answer
from arena.engine.errors import InputError
from arena.rl.replies import spoken_text
from arena.version import VERSION

_ENDINGS = {"max_tokens": "cut_off", "model_length": "cut_off", "content_filter": "refused"}


def bench_task(size: str, folder: str | None) -> Task:
    """A private suite comes from a `folder` that was benched on it, as Inspect would log its secret."""
    samples = []
    for each in _positions(size, folder).values():
        system, user = unsent_prompt(each.start(), each.seat)
        messages = [ChatMessageSystem(content=system["content"]), ChatMessageUser(content=user["content"])]
        samples.append(Sample(messages, id=each.id, metadata={"game": each.game, "part": each.part}))
    return Task(samples, scorer=mark(size, folder), metrics=[bench_score(size, folder)], version=VERSION)


@cache
def _positions(size: str, folder: str | None) -> dict[str, Position]:
    if folder is None:
        return {each.id: each for each in Suite().positions(size_named(size))}
    for sheet in read_folder(Path(folder)).players.values():
        if sheet.paper.size == size_named(size):
            return {each.id: each for each in sheet.paper.positions}
    raise InputError(f"nobody was benched in {folder} at size {size}; bench `fair` there first")


@scorer(metrics=[])
def mark(size: str, folder: str | None) -> Scorer:
    """Each reply gets the mark that `arena bench` gives it."""

    async def score(state: TaskState, target: Target) -> Score:
        position, output = _positions(size, folder)[str(state.sample_id)], state.output
        parts = output.message.content_list if output.choices else []
        reasoning = "".join(part.reasoning for part in parts if isinstance(part, ContentReasoning))
        ending = _ENDINGS.get(output.stop_reason, "finished") if output.choices else "finished"
        call = {"record": "call", "reply": spoken_text(output.completion, reasoning), "ending": ending}
        given = read_answer(position, call)
        if given.marked is None:
            return Score(value=position.worst, explanation=given.problem, metadata={"legal": False})
        best = f"The best move is {position.best.move.model_dump_json()}. This loses {given.marked.loss:.1f}."
        answer = given.marked.move.model_dump_json()
        return Score(value=given.marked.mark, answer=answer, explanation=best, metadata={"legal": True})

    return score


@metric
def bench_score(size: str, folder: str | None) -> Metric:
    """The score of `arena bench`, with its interval and the share of legal replies."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        marks = {str(each.sample_id): each.score.as_float() for each in scores}
        legal = sum(bool((each.score.metadata or {}).get("legal")) for each in scores)
        found = figure_of(score_of(list(_positions(size, folder).values()), marks))
        figures = {name: each if legal and isinstance(each, float) else nan for name, each in found.items()}
        return {**figures, "legal_rate": legal / max(1, len(scores))}

    return compute
