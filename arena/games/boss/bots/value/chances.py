"""The chances to play a card that seats have lately let go by, read from public events."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from arena.games.boss.bots.value.packed import pack_investors
from arena.games.boss.bots.value.position import Rules
from arena.games.boss.bots.value.simulator import Simulator
from arena.games.boss.bots.value.translate import packed_attack
from arena.story.tell import Happened

_DONE_DEALS = 3  # that are looked back over
_MOST_CHANCES = 24


class Chance(NamedTuple):
    sim: Simulator  # the decision as everyone saw it, with empty hands
    laid: dict[int, int]  # for each seat that played no attack or stop there: the clan cards that it laid
    drawn_since: list[int]  # by seat


class _Onlooker:
    """Follows the table through events. Each public method reads the type of event that it is named after."""

    def __init__(self, rules: Rules) -> None:
        self.sim = Simulator(rules, [0] * rules.seats, [0] * rules.seats, [0] * rules.seats)
        self.chances: list[Chance] = []
        self._round: dict[int, int] = {}  # the `laid` of the latest table round or last call
        self._may_lapse = False  # a pass may now stand for an answer that lapsed
        self._unheard: Sequence[int] = ()  # in a last call, where a pass is no event

    def _add(self, phase: str) -> dict[int, int]:
        self.sim.phase = phase
        self.chances.append(Chance(self.sim.copy(), {}, [0] * self.sim.rules.seats))
        return self.chances[-1].laid

    def turn_started(self, event: Happened) -> None:
        self.sim.turn, self.sim.boss = event["turn"], -1

    def drew(self, event: Happened) -> None:
        for chance in self.chances:
            chance.drawn_since[event["seat"]] += event["count"]

    def deal_opened(self, event: Happened) -> None:
        self.sim.marker, self.sim.boards = event["space"], list(map(pack_investors, event["supply"]))
        self.sim.seat_boss(event["seat"])

    def round_started(self, event: Happened) -> None:
        self.sim.round, self.sim.rounds_left = event["round"], event["rounds_left"]
        self._round, self._may_lapse = self._add("table"), False

    def last_call(self, event: Happened) -> None:
        self._round, self._unheard = self._add("last_call"), self.sim.rules.after[self.sim.boss]

    def passed(self, event: Happened) -> None:
        if not self._may_lapse:
            self._round[event["seat"]] = 0

    def offered(self, event: Happened) -> None:
        seat, investors = event["seat"], pack_investors(event["investors"])
        self._round[seat] = self._lay(seat, event["laid"])
        self.withdrew(event)
        self.sim.offers[seat] = investors, event["ask"]

    def accepted(self, event: Happened) -> None:
        self._round[event["seat"]] = 0
        self.sim.waiting &= ~(1 << event["seat"])

    def rejected(self, event: Happened) -> None:
        self._round[event["seat"]] = 0
        self.withdrew(event)

    def withdrew(self, event: Happened) -> None:
        self.sim.withdraw(event["seat"])

    def proposed(self, event: Happened) -> None:
        sim, laid = self.sim, self._add("boss")
        laid[sim.boss], sim.own = self._lay(sim.boss, event["laid"]), pack_investors(event["own"])
        sim.parts = {
            each["seat"]: (pack_investors(each["investors"]), each["amount"]) for each in event["partners"]
        }
        sim.waiting = sum([1 << seat for seat in sim.parts if seat not in event["accepted"]])

    def _lay(self, seat: int, names: Iterable[str]) -> int:
        investors = pack_investors(names)
        self.sim.laid[seat] |= investors
        self.sim.supply[seat] |= investors
        return investors

    def attacked(self, event: Happened) -> None:
        self._round |= dict.fromkeys(takewhile(lambda seat: seat != event["seat"], self._unheard), 0)
        self._unheard = ()

    def attack_landed(self, event: Happened) -> None:
        sim, attack = self.sim, packed_attack(event)
        if event["card"] != "travel":  # whether that is worth a stop depends on the rest of the hand
            sim.attack = attack
            self._add("reaction").update(dict.fromkeys(sim.rules.after[event["seat"]], 0))
        sim.attack, self._may_lapse = None, True
        if sim.boss >= 0:
            sim.land(*attack)

    def deal_done(self, event: Happened) -> None:
        self._round |= dict.fromkeys(self._unheard, 0)
        self.sim.money, self._unheard = event["money"], ()
        self.sim.placed = min(event["tile"], len(self.sim.rules.prices) - 1)


def latest_chances(rules: Rules, events: Sequence[Happened]) -> list[Chance]:
    """The newest first."""
    done = [place for place, event in enumerate(events) if event["type"] == "deal_done"]
    onlooker = _Onlooker(rules)
    for event in events[done[-_DONE_DEALS - 1] if len(done) > _DONE_DEALS else 0 :]:
        if read := getattr(onlooker, event["type"], None):
            read(event)
    return onlooker.chances[::-1][:_MOST_CHANCES]
