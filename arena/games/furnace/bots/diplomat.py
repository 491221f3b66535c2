"""The bots that listen to pledges and make their own: `diplomat` and `liar`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from arena.agents.agent import Observation
from arena.agents.trust import Trust, saying
from arena.engine.answer import Answer
from arena.engine.furnace import moves
from arena.engine.furnace.actions import affordable
from arena.engine.furnace.pledges import Leave
from arena.engine.furnace.position import Announcement
from arena.games.furnace.bots import policy
from arena.games.furnace.bots.planner import Option, Row, ranked
from arena.games.furnace.bots.situation import Choice, Situation
from arena.games.furnace.bots.style import BLUFFER, FAIR, Style
from arena.games.furnace.bots.talk import spoken

_BELIEVED_FROM = 0.5  # the chance that a seat keeps a promise
_FAVOUR = 6  # tenths of a point: what it gives up to leave a building to a seat that it trusts fully


@dataclass(frozen=True, slots=True)
class Conduct:
    style: Style = FAIR
    keeps_promises: bool = True
    waits: bool = True


DIPLOMAT = Conduct()
LIAR = Conduct(BLUFFER, keeps_promises=False)


class ListeningTable(Situation):
    """The table as it looks to a seat that believes those with a good record."""

    def __init__(self, observation: Observation, conduct: Conduct) -> None:
        super().__init__(observation)
        self.trust = Trust(self.events, self.view["seats"])
        self.own_promises = self._left_by(self.seat) if conduct.keeps_promises else set()

    def _left_by(self, seat: int) -> set[str]:
        return {pledge["building"] for pledge in self.trust.open_pledges(seat, "leave")}

    def trusts(self, seat: int) -> bool:
        return seat not in self.word_breakers and self.trust.keeps_promises(seat) >= _BELIEVED_FROM

    def believed(self, seat: int) -> Announcement | None:
        return super().believed(seat) if self.trusts(seat) else None

    def open_to(self, seat: int, options: Sequence[Option]) -> Sequence[Option]:
        return _leaving(options, self._left_by(seat)) if self.trusts(seat) else options

    def options(self, row: Row) -> tuple[Option, ...]:
        """Its own, without what it has promised to leave, and less what it would take from a friend."""
        return ranked(
            option._replace(value=option.value - self._favours(option))
            for option in _leaving(super().options(row), self.own_promises)
        )

    def _favours(self, option: Option) -> int:
        """Towards seats that have kept promises. It is below 0 towards those that have broken them."""
        return sum(
            round(_FAVOUR * self.trust.standing(seat))
            for seat, wanted in self.wanted_later.items()
            if not wanted.isdisjoint(option.buildings)
        )

    @cached_property
    def wanted_later(self) -> dict[int, set[str]]:
        """What each later seat has named, or else what would suit it best."""
        return {
            seat: self.named_by([seat])
            or set(self.planner.options(self.factories[seat], self.row, self.left)[0].buildings)
            for seat in range(self.seat + 1, self.view["seats"])
        }


def _leaving(options: Sequence[Option], buildings: set[str]) -> list[Option]:
    return [option for option in options if buildings.isdisjoint(option.buildings)]


def talk_and_play(conduct: Conduct, observation: Observation) -> Answer:
    table = ListeningTable(observation, conduct)
    choice = policy.choose(table, conduct.style)
    if table.view["decision"] != "talk":
        return spoken(choice, table, conduct.style.voice)
    meant = table.options(table.rows[table.seat])[0]
    if conduct.style.loyal and isinstance(choice.move, moves.Announce) and _may_change(table, choice.move):
        choice = Choice(moves.Pass())  # it announces only what it will want to do, whatever the others say
    answer = spoken(choice, table, conduct.style.voice)
    if not answer.to and (pledge := _promise(table, conduct, meant, choice)):
        answer = replace(answer, say=saying(pledge, observation.view, answer.say), pledge=pledge)
    if conduct.waits and not table.last_talk and not table.view["options"]["trading"]:
        answer.wait = "involved"
    return answer


def _may_change(table: Situation, word: moves.Announce) -> bool:
    """A purchase can be spoiled by any earlier seat."""
    return bool(word.buildings) and table.seat > 0


def _promise(table: ListeningTable, conduct: Conduct, meant: Option, choice: Choice) -> Leave | None:
    """To leave a building that a later seat wants. A liar names one that it means to buy."""
    if not table.view.get("pledge_menu") or table.trust.open_pledges(table.seat, "leave"):
        return None
    if not conduct.keeps_promises:
        return Leave(building=meant.buildings[0]) if meant.buildings and table.wanted_later else None
    named = choice.move.buildings if isinstance(choice.move, moves.Announce) else []
    own = {*meant.buildings, *named, *table.named_by([table.seat]), *table.options(table.row)[0].buildings}
    within_reach = set(affordable(table.planner.cards, table.factory, table.row)) - own
    for seat, wanted in table.wanted_later.items():
        if table.trusts(seat) and (left := sorted(wanted & within_reach)):
            return Leave(building=left[0])
    return None
