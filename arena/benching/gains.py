"""What a player's answers in one episode gained over the baseline's.

At each decision, the player's answer and the baseline's are played to the end of the turn in the same
invented worlds, with the baseline in the seat from there on and the episode's own bots in the others. The
difference in the value of the two endings is that answer's gain. The player lives with its own answers,
so an episode's gains add up to what it gained there, with most of the luck taken out.
An answer that is the baseline's gains exactly 0.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial

from arena.agents.agent import Observation
from arena.agents.scripted import bots_of
from arena.benching.episodes import Episode
from arena.benching.suite import Suite
from arena.benching.worlds import Act, Worlds
from arena.engine.answer import Answer
from arena.engine.state import State
from arena.grading.play_outs import reference_for
from arena.grading.reference import Reference
from arena.record.format import Record
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.transcript import Transcript

_MOST_GAIN = 100.0


@cache
def _reference(suite: Suite, game_id: str) -> Reference:
    return reference_for(suite.setup(game_id))


class Scorer:
    """It must be shown every step of its episode, in order."""

    def __init__(self, suite: Suite, episode: Episode) -> None:
        self._seat, self._seed = episode.seat, partial(suite.seed, episode.name)
        self._bench = bench = suite.games[episode.game]
        self._wanted = bench.stages[bench.stage_of(episode.block)].worlds
        self._reference = _reference(suite, episode.game)
        bots = bots_of(episode.game)
        self._bots: list[str] = [player["spec"] for player in episode.history[0]["players"]]
        self._acts: list[Act] = [bots[name].act for name in self._bots]
        self._worlds, self._events = Worlds(self._reference, self._acts, self._seat, self._seed), 0
        self.gains: defaultdict[str, float] = defaultdict(float)  # in placing, by the part of the game

    def step(
        self, recorded: RecordedGame, answers: Mapping[int, Answer], standing: Collection[int], scored: bool
    ) -> None:
        """Take the answers to the open decision. The others' are not looked at until the next step."""
        public = recorded.seen_by(None)
        self._worlds.begin(
            recorded, any(each["type"] == self._bench.valued_at for each in public[self._events :])
        )
        if scored and self._seat in answers:
            self._score(recorded, answers[self._seat])
        self._worlds.end(recorded, answers, standing)
        self._events = len(public)

    def read(self, recorded: RecordedGame, moves: Sequence[Record], scored: bool) -> None:
        """As `step`, from the open decision's `move` records."""
        answers = {move["seat"]: recorded.game.read_answer(move) for move in moves}
        self.step(recorded, answers, [move["seat"] for move in moves if move["source"] == "standing"], scored)

    def _score(self, recorded: RecordedGame, answer: Answer) -> None:
        state, seat = recorded.state, self._seat
        view, seen = state.view(seat), [recorded.seen_by(each) for each in range(state.seats)]
        usual = self._acts[seat](Observation(view, seen[seat], "", 0))
        if (answer.move, answer.pledge) == (usual.move, usual.pledge):
            return
        gain, worlds = 0.0, self._worlds.now(state, self._wanted)
        for number, world in enumerate(worlds):
            seed = self._seed("replies", state.step, number)
            others = self._answers(world, seen, seed, without=seat)
            own, base = (self._end(world, seen, seed, {**others, seat: each}) for each in (answer, usual))
            if any(own.view(each) != base.view(each) for each in range(state.seats)):
                gain += (self._placing(own) - self._placing(base)) / len(worlds)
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

    def _placing(self, state: State) -> float:
        return float(self._reference.value_among(state, self._bots).placing[self._seat])

    def _end(
        self, world: State, history: Sequence[list[Record]], seed: int, answers: Mapping[int, Answer]
    ) -> State:
        state, seen = world.clone(), [events.copy() for events in history]
        while True:
            step, over = state.step, False
            for data, audience in state.apply(answers):
                over = over or data["type"] == self._bench.valued_at
                event = {**data, "step": step}
                for seat in range(state.seats) if audience is None else audience:
                    seen[seat].append(event)
            if over or state.decision() is None:
                return state
            answers = self._answers(state, seen, seed)


def within_reach(gain: float) -> float:
    """No episode is worth more than first place. When deal after deal fails, each is charged in full."""
    return max(-_MOST_GAIN, min(_MOST_GAIN, gain))


def bounded(gains: Mapping[str, float]) -> dict[str, float]:
    """An episode's gains, scaled alike so that their sum is within reach."""
    total = sum(gains.values())
    return {part: gain * within_reach(total) / total if total else gain for part, gain in gains.items()}


def own_moves(episode: Episode, transcript: Transcript) -> list[Record]:
    return [
        move
        for move in transcript.of("move")
        if move["seat"] == episode.seat and move["step"] >= episode.span.step
    ]


def episode_gains(suite: Suite, episode: Episode, transcript: Transcript) -> dict[str, float]:
    """By the part of the game. Default moves and standing passes count too."""
    scorer = Scorer(suite, episode)
    for_each_step(episode, transcript, partial(scorer.read, scored=True))
    return dict(scorer.gains)


def for_each_step(
    episode: Episode, transcript: Transcript, take: Callable[[RecordedGame, Sequence[Record]], None]
) -> None:
    """Gives `take` each step of the episode that the transcript reaches, with its `move` records."""
    moves = defaultdict(list)
    for move in transcript.of("move"):
        moves[move["step"]].append(move)

    def on_step(recorded: RecordedGame) -> None:
        if recorded.state.step >= episode.span.step and not episode.span.is_over(recorded):
            take(recorded, moves[recorded.state.step])

    replay(transcript, on_step=on_step)
