"""Starting only the blocks that the money left is likely to finish, so that a cap buys whole results."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from arena.errors import Stopped
from arena.providers.limits.budget import Budget
from arena.record.plan import PlannedMatch
from arena.record.spend import dollars
from arena.running.estimate import priced
from arena.running.runner import Work
from arena.tournament.forecast import Forecast
from arena.tournament.status import Status
from arena.tournament.usage import Entrant, Used, entrants_of

_MARGIN = 1.25  # on a game's mean cost, while other blocks are being played
_ENOUGH_GAMES = 3
_ENOUGH_CALLS = 10
_PROMPT_GROWTH = 2.0  # a game's first calls are its cheapest
_LEAST_LEFT = 0.2  # of a game, in a match that has already cost more than the usual one


class BlockPacer:
    """Holds back the blocks that the budget is unlikely to finish.

    While paid matches run it estimates high, as waiting costs only time. When none does, it uses means.
    """

    def __init__(self, found: Status, budget: Budget) -> None:
        self.refusal: Stopped | None = None  # set when even an idle run cannot afford the next block
        self._budget = budget
        self._played = found.played
        self._usage = found.played.usage
        self._forecast = Forecast(found.tournament, self._usage)
        self._assumed: dict[Entrant, tuple[float, float]] = {}  # the most calls and dollars of a game
        self._waiting: defaultdict[tuple[str, int], list[PlannedMatch]] = defaultdict(list)
        for match in found.left:
            self._waiting[match.game, match.block].append(match)
        self._matches = {match.name: match for match in found.left}
        self._begun = found.played.blocks_begun(found.plan)
        self._admitted: list[PlannedMatch] = []
        self._idle = True
        self._promised: float | None = None
        self._under_way: defaultdict[Entrant, list[Used]] = defaultdict(list)
        self._a_game: dict[Entrant, float] = {}

    def look_again(self, running: Iterable[Work]) -> None:
        self._idle = not any(player.kind == "model" for work in running for player in work.players)
        self._promised = self.refusal = None

    def admits(self, work: Work) -> bool:
        match = self._matches[work.name]
        block = self._waiting.get((match.game, match.block))
        if block is None or not any(map(self._has_model, block)):
            return True
        if self._promised is None:
            self._promised = self._recount()
        cost = self._to_finish(block)
        if not (
            self._affordable_alone(block) if self._idle else not cost or self._fits(self._promised + cost)
        ):
            return False
        self._admitted += self._waiting.pop((match.game, match.block))
        self._promised += cost
        self._idle = False
        return True

    def _has_model(self, match: PlannedMatch) -> bool:
        return any(self._forecast.player(entrant).kind == "model" for entrant in entrants_of(match))

    def _fits(self, cost: float) -> bool:
        """The last call must still find room for its reservation."""
        budget = self._budget
        return budget.cap is None or budget.spent + cost + self._usage.largest_reservation <= budget.cap

    def _affordable_alone(self, block: Sequence[PlannedMatch]) -> bool:
        """A block that has begun goes on, and so does one whose cost only playing it can show."""
        cost = sum(self._likely_cost(entrant) for match in block for entrant in entrants_of(match))
        if not cost or (block[0].game, block[0].block) in self._begun or self._fits(cost):
            return True
        self.refusal = Stopped(
            "budget",
            f"{dollars(self._budget.spent)} of the budget of {dollars(self._budget.cap)} is spent, and the "
            f"rest is unlikely to finish another block, at about {dollars(cost)}; raise the budget",
        )
        return False

    def _likely_cost(self, entrant: Entrant) -> float:
        """Expected dollars for one game, or 0 if none was measured."""
        if used := self._usage.finished.get(entrant):
            return used.spend.charged / used.games
        if self._forecast.player(entrant).kind != "model" or self._forecast.basis(entrant) == "assumed":
            return 0.0
        return self._forecast.a_game(entrant, 1).central.dollars or 0.0

    def _recount(self) -> float:
        """What the blocks already admitted may still cost."""
        self._admitted = [match for match in self._admitted if not self._played.is_finished(match)]
        self._under_way.clear()
        self._a_game.clear()
        for match in self._admitted:
            for seat, entrant in enumerate(entrants_of(match)):
                self._under_way[entrant].append(self._usage.so_far(match, seat))
        return self._to_finish(self._admitted)

    def _to_finish(self, matches: Iterable[PlannedMatch]) -> float:
        total = 0.0
        for match in matches:
            for seat, entrant in enumerate(entrants_of(match)):
                if entrant not in self._a_game:
                    self._a_game[entrant] = self._cautious_cost(entrant)
                whole = self._a_game[entrant]
                total += max(whole - self._usage.so_far(match, seat).spend.charged, whole * _LEAST_LEFT)
        return total

    def _cautious_cost(self, entrant: Entrant) -> float:
        """A high estimate of one game's dollars, from finished games, first calls or else assumptions."""
        player, done = self._forecast.player(entrant), self._usage.finished.get(entrant) or Used()
        if player.kind != "model":
            return 0.0
        under_way = [used.spend for used in self._under_way[entrant]]
        if done.games >= _ENOUGH_GAMES:
            # Short matches end first, so those that have already cost more count too.
            dearer = [each.charged for each in under_way if each.charged > done.spend.charged / done.games]
            return _MARGIN * (done.spend.charged + sum(dearer)) / (done.games + len(dearer))
        if entrant not in self._assumed:
            high = self._forecast.assumed(entrant).high
            self._assumed[entrant] = high.number, priced(player, high).dollars or 0.0
        most_calls, most_dollars = self._assumed[entrant]
        seen = sum(under_way, done.spend)
        if seen.calls < _ENOUGH_CALLS:
            return most_dollars
        return most_calls * _PROMPT_GROWTH * seen.charged / seen.calls
