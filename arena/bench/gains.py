"""What a player's answers in one episode gained over the baseline's.

At each decision, the player's answer and the baseline's are played to the end of the turn in the same
invented worlds, with the baseline in the seat from there on and the episode's own bots in the others. The
difference in the value of the two endings is that answer's gain. The gains of an episode add up to what the
player gained in it, with most of the luck taken out. An answer that is the baseline's gains exactly 0.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from random import Random

from arena.agents.agent import Observation
from arena.agents.scripted import bots_of
from arena.bench.episodes import Episode
from arena.bench.suite import Suite
from arena.grading.play_outs import reference_for
from arena.grading.reference import Reference
from arena.record.format import Record
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.transcript import Transcript
from engine.answer import Answer
from engine.state import State

Act = Callable[[Observation], Answer]


@cache
def _reference(suite: Suite, game_id: str) -> Reference:
    return reference_for(suite.setup(game_id))


class Scorer:
    def __init__(self, suite: Suite, episode: Episode) -> None:
        self._suite = suite
        self._episode = episode
        self._reference = _reference(suite, episode.game)
        bots = bots_of(episode.game)
        self._acts: list[Act] = [bots[player["spec"]].act for player in episode.history[0]["players"]]
        self.gains: defaultdict[str, float] = defaultdict(float)  # in placing, by the part of the game

    def add(self, recorded: RecordedGame, answer: Answer) -> None:
        """Score the seat's answer to the open decision. Others' answers to it are not looked at."""
        state, seat = recorded.state, self._episode.seat
        view = state.view(seat)
        usual = self._acts[seat](Observation(view, recorded.seen_by(seat), "", 0))
        if (answer.move, answer.pledge) == (usual.move, usual.pledge):
            return
        gain, worlds = 0.0, self._suite.games[self._episode.game].worlds
        for number in range(worlds):
            seed = self._suite.seed("world", self._episode.name, state.step, number)
            world = recorded.game.resample(view, Random(seed))
            world.open_pledges = state.open_pledges
            seen = [recorded.seen_by(each) for each in range(state.seats)]
            others = self._answers(world, seen, seed, without=seat)
            own, base = (self._value(world, seen, seed, {**others, seat: each}) for each in (answer, usual))
            gain += (own - base) / worlds
        # Declining to play a card belongs with cards, as playing it would.
        telling = usual.move if answer.move == recorded.game.pass_move else answer.move
        self.gains[self._reference.part(view, telling)] += gain

    def _answers(
        self, state: State, seen: Sequence[Sequence[Record]], seed: int, without: int | None = None
    ) -> dict[int, Answer]:
        decision = state.decision()
        return {
            seat: self._acts[seat](
                Observation(state.view(seat), seen[seat], "", seed + 8 * state.step + seat)
            )
            for seat in (decision.seats if decision else ())
            if seat != without
        }

    def _value(
        self, world: State, history: Sequence[list[Record]], seed: int, answers: Mapping[int, Answer]
    ) -> float:
        state, seen = world.clone(), [events.copy() for events in history]
        while True:
            step, over = state.step, False
            for data, audience in state.apply(answers):
                over = over or data["type"] == self._episode.span.ends_with
                event = {**data, "step": step}
                for seat in range(state.seats) if audience is None else audience:
                    seen[seat].append(event)
            if over or state.decision() is None:
                return float(self._reference.value(state).placing[self._episode.seat])
            answers = self._answers(state, seen, seed)


def own_moves(episode: Episode, transcript: Transcript) -> list[Record]:
    return [
        move
        for move in transcript.of("move")
        if move["seat"] == episode.seat and move["step"] >= episode.span.step
    ]


def episode_gains(suite: Suite, episode: Episode, transcript: Transcript) -> dict[str, float]:
    """By the part of the game. A default move or a standing pass counts as the player's own."""
    moves, scorer = {move["step"]: move for move in own_moves(episode, transcript)}, Scorer(suite, episode)

    def score(recorded: RecordedGame) -> None:
        if (move := moves.get(recorded.state.step)) and not episode.span.is_over(recorded):
            scorer.add(recorded, recorded.game.read_answer(move))

    replay(transcript, on_step=score)
    return dict(scorer.gains)
