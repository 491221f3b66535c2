"""How the seats in a play-out bargain and fight over a deal. Each reads only its own hand."""

from collections.abc import Iterator, Sequence
from random import Random

from arena.engine.chance import below
from arena.games.boss.bots.open_deal import pressure
from arena.games.boss.bots.partner import INSULT
from arena.games.boss.bots.value.lead_policy import keeps, lead
from arena.games.boss.bots.value.manners import Manner
from arena.games.boss.bots.value.packed import (
    ANY_BOSS,
    ANY_RECRUIT,
    ANY_STOP,
    EACH,
    RECRUIT_SET,
    Act,
    Parts,
    clans,
    reach,
)
from arena.games.boss.bots.value.position import Answers
from arena.games.boss.bots.value.simulator import Simulator
from arena.games.boss.bots.value.turn_policy import holds_recruit_set, recruit, take_turn


class Policy:
    """For the rest of one turn, in any copy of the simulator that it was made for."""

    def __init__(self, sim: Simulator, manners: Sequence[Manner]) -> None:
        self.manners = manners
        self.late = sim.rules.lateness(sim.placed, sim.turn)
        most = max(sim.money)
        self.behind = [money < most for money in sim.money]

    def finish_turn(self, sim: Simulator) -> None:
        while sim.phase:
            sim.step(self.answers(sim))

    def answers(self, sim: Simulator) -> Answers:
        phase = sim.phase
        if phase == "table":
            return [(seat, act) for seat in sim.rules.after[sim.boss] if (act := self.at_table(sim, seat))]
        if phase == "boss":
            return [(sim.boss, lead(sim, self.manners[sim.boss], self.able(sim, sim.boss)))]
        if phase == "last_call":
            return [
                (seat, act) for seat in sim.rules.after[sim.boss] if (act := self.at_last_call(sim, seat))
            ]
        if sim.attack:
            others, hands = sim.rules.after[sim.attack[0]], sim.hands
            return [
                (seat, ("play_stop",)) for seat in others if hands[seat] & ANY_STOP and self._stops(sim, seat)
            ]
        return [(sim.active, take_turn(sim, self.manners[sim.active]))]

    def answer(self, sim: Simulator, seat: int) -> Act | None:
        if sim.phase == "table":
            return self.at_table(sim, seat)
        if sim.phase == "last_call":
            return self.at_last_call(sim, seat)
        return dict(self.answers(sim)).get(seat)

    def able(self, sim: Simulator, seat: int) -> int:
        """All that a seat would supply. In a cheap deal it keeps back clan cards that are not needed."""
        held = clans(sim.hands[seat])
        if held and sim.rounds_left and self.manners[seat].clan_worth * self.late > 1:
            held &= ~shown(sim)
        return sim.supply[seat] | held

    def at_table(self, sim: Simulator, seat: int) -> Act | None:
        parts = sim.parts
        if parts is None:
            return self._open_bargaining(sim, seat)
        if seat not in parts:
            return self._undercut(sim, seat, parts) or self._attack(sim, seat, 0)
        if not sim.waiting >> seat & 1:
            return self.at_last_call(sim, seat)
        investors, amount = parts[seat]
        if attack := self._attack(sim, seat, max(amount, sim.share * investors.bit_count())):
            return attack
        ask = self._ask(sim, seat, investors)
        if amount >= ask or (not investors and amount >= max(1, self.manners[seat].least_taken)):
            return ("accept",)
        if not investors or (amount < INSULT * ask and sim.rounds_left > 1):
            return ("reject",)
        return "offer", investors, ask, 0

    def at_last_call(self, sim: Simulator, seat: int) -> Act | None:
        part = sim.parts.get(seat) if sim.parts else None
        if part is None:
            return self._attack(sim, seat, 0)
        manner = self.manners[seat]
        return None if manner.loyal and part[1] >= manner.demand else self._attack(sim, seat, part[1])

    def _open_bargaining(self, sim: Simulator, seat: int) -> Act | None:
        able = self.able(sim, seat)
        investors = able and sim.needs.wanted(sim.supply[sim.boss], able, able & ~shown(sim, seat))
        if attack := self._attack(sim, seat, sim.share * investors.bit_count()):
            # The last boss card counts, so let the others show theirs first.
            return None if attack[0] == "play_boss" and sim.round == 1 else attack
        if not investors:
            return None
        ask, standing = self._ask(sim, seat, investors), sim.offers.get(seat)
        if standing and standing[0] == investors and standing[1] <= ask:
            return None
        return "offer", investors, ask, investors & ~sim.supply[seat]

    def _ask(self, sim: Simulator, seat: int, investors: int) -> int:
        manner = self.manners[seat]
        rate = manner.first_ask + (manner.last_ask - manner.first_ask) * pressure(sim.round, sim.rounds_left)
        if self.behind[seat] and not self.behind[sim.boss]:
            rate *= 1 + manner.envy
        return min(sim.pot, max(int(rate * sim.share * investors.bit_count() + 0.5) or 1, manner.least_taken))

    def _undercut(self, sim: Simulator, seat: int, parts: Parts) -> Act | None:
        able, manner = self.able(sim, seat), self.manners[seat]
        for investors, amount in parts.values():
            if investors and not investors & ~able:
                ask, standing = min(amount - 1, self._ask(sim, seat, investors)), sim.offers.get(seat)
                least = max(1, manner.least_taken, manner.last_ask * sim.share * investors.bit_count() / 2)
                if ask >= least and (standing is None or ask < standing[1]):
                    return "offer", investors, ask, investors & ~sim.supply[seat]
        return None

    def _attack(self, sim: Simulator, seat: int, expected: float) -> Act | None:
        """The attack, if any, that is worth more to the seat than the `expected` millions."""
        hand, manner = sim.hands[seat], self.manners[seat]
        act = None
        if hand & ANY_RECRUIT >= RECRUIT_SET and holds_recruit_set(sim, seat):
            act = recruit(sim, seat)
        elif expected < manner.demand and sim.phase == "last_call":
            act = ("play_boss",) if hand & ANY_BOSS else next(iter(travels(sim, seat)), None)
        elif hand & ANY_BOSS and (not manner.ambushes or sim.phase == "last_call"):
            least = expected + manner.thrift * self.late * sim.share
            if sim.pot > least and self._takings(sim, seat) > least:
                act = ("play_boss",)
        if act is None and sim.parts is not None and seat not in sim.parts:
            act = self._travel(sim, seat)
        if act and manner.spares:
            victim = sim.boss if act[0] == "play_boss" else act[2]
            return None if victim is not None and manner.spares >> victim & 1 else act
        return act

    def _takings(self, sim: Simulator, seat: int) -> float:
        """What a seat would keep as boss, paying a share for each investor that it lacks."""
        able, shortfall = self.able(sim, seat), sim.needs.shortfall
        return 0 if shortfall[able | shown(sim)] else sim.pot - sim.share * shortfall[able]

    def _travel(self, sim: Simulator, seat: int) -> Act | None:
        """Left out of a deal: make room to get in, or spoil it for a boss that is running away."""
        manner, shortfall = self.manners[seat], sim.needs.shortfall
        for act in travels(sim, seat):
            others = shown(sim, seat, act[2]) | sim.supply[act[2]] & ~act[1]
            gain = 0.0
            if shortfall[others] and not shortfall[others | self.able(sim, seat)]:
                gain = sim.share
            elif sim.money[sim.boss] + (kept := keeps(sim)) > max(sim.money):
                gain = (kept if shortfall[others] else sim.share * (act[2] == sim.boss)) / (
                    len(sim.money) - 1
                )
            if gain > manner.travel_worth * self.late * sim.share:
                return act
        return None

    def _stops(self, sim: Simulator, seat: int) -> bool:
        assert sim.attack is not None
        _, act, victim = sim.attack
        if act[0] == "play_recruit":
            return victim == seat
        assert victim is not None
        amount = sim.parts[seat][1] if sim.parts and seat in sim.parts else 0
        if act[0] == "play_boss":
            at_stake = self._takings(sim, seat) if seat == sim.boss else amount / 2
        elif sim.needs.shortfall[shown(sim, victim) | sim.supply[victim] & ~act[1] | clans(sim.hands[seat])]:
            at_stake = self._takings(sim, seat) if seat == sim.boss else amount
        else:
            at_stake = sim.share if seat == victim and act[1] & sim.needs.usable else 0
        manner = self.manners[seat]
        return at_stake > manner.stop_worth * self.late * sim.share


def later_turns(sim: Simulator, manners: Sequence[Manner], luck: Random) -> Iterator[Simulator]:
    """Plays on from the end of a turn to the end of the game, pausing as each turn begins."""
    while below(luck, 6) >= sim.ends_on:
        sim.phase, sim.ends_on, sim.die = "turn", 0, 1 + below(luck, 6)
        yield sim
        Policy(sim, manners).finish_turn(sim)


def shown(sim: Simulator, but: int = -1, nor: int = -1) -> int:
    """The investors on the table, leaving out up to two seats."""
    investors = 0
    for seat, supply in enumerate(sim.supply):
        if seat != but and seat != nor:
            investors |= supply
    return investors


def travels(sim: Simulator, seat: int) -> list[Act]:
    """Each way for a seat to send away an investor that the proposal names for another."""
    within = reach(sim.hands[seat])
    if not within or sim.parts is None:
        return []
    return [
        ("play_travel", investor, victim, bool(investor & sim.boards[victim] & ~sim.away))
        for victim, (investors, _) in ((sim.boss, (sim.own, 0)), *sim.parts.items())
        if victim != seat
        for investor in EACH[investors & within]
    ]
