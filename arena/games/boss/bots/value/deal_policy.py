"""How the seats in a play-out bargain and fight over a deal. Each reads only its own hand."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from arena.games.boss.bots.open_deal import LONGEST_HAGGLE
from arena.games.boss.bots.value.manners import Manner
from arena.games.boss.bots.value.packed import (
    ABANDON,
    ACCEPT,
    ANY_BOSS,
    ANY_RECRUIT,
    ANY_STOP,
    BOSS,
    CLOSE,
    EACH,
    INVITE,
    OFFER,
    PROPOSE,
    RECRUIT,
    RECRUIT_SET,
    REJECT,
    STOP,
    TRAVEL,
    Act,
    Needs,
    Parts,
    clans,
    reach,
)  # fmt: skip
from arena.games.boss.bots.value.simulator import Answers, Simulator
from arena.games.boss.bots.value.turn_policy import boldness, holds_recruit_set, lateness, recruit, take_turn

Team = tuple[tuple[int, int, int], ...]  # each partner's seat, its investors and their number
Plan = tuple[float, int, bool, Act]  # its burden, its cost, whether offers accept it at once, and the move

_ACCEPT, _REJECT, _BOSS, _STOP, _CLOSE = (ACCEPT,), (REJECT,), (BOSS,), (STOP,), (CLOSE,)
_INSULT = 0.5  # of its own ask


class Policy:
    """For the rest of one turn, in any copy of the simulator that it was made for."""

    def __init__(self, sim: Simulator, manners: Sequence[Manner]) -> None:
        self.manners = manners
        self.late = lateness(sim)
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
            return [(sim.boss, self.lead(sim))]
        if phase == "last_call":
            return [
                (seat, act) for seat in sim.rules.after[sim.boss] if (act := self.at_last_call(sim, seat))
            ]
        if sim.attack:
            others, hands = sim.rules.after[sim.attack[0]], sim.hands
            return [(seat, _STOP) for seat in others if hands[seat] & ANY_STOP and self._stops(sim, seat)]
        return [(sim.active, take_turn(sim, self.manners[sim.active]))]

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
        if amount >= ask or (amount and not investors):
            return _ACCEPT
        if not investors or (amount < _INSULT * ask and sim.rounds_left > 1):
            return _REJECT
        return OFFER, investors, ask, 0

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
            return None if attack is _BOSS and sim.round == 1 else attack
        if not investors:
            return None
        ask, standing = self._ask(sim, seat, investors), sim.offers.get(seat)
        if standing and standing[0] == investors and standing[1] <= ask:
            return None
        return OFFER, investors, ask, investors & ~sim.supply[seat]

    def _ask(self, sim: Simulator, seat: int, investors: int) -> int:
        manner = self.manners[seat]
        rate = manner.first_ask + (manner.last_ask - manner.first_ask) * pressure(sim.round, sim.rounds_left)
        if self.behind[seat] and not self.behind[sim.boss]:
            rate *= 1 + manner.envy
        if manner.scarce_markup and sim.needs.shortfall[shown(sim, seat)]:
            rate *= 1 + manner.scarce_markup
        return min(sim.pot, int(rate * sim.share * investors.bit_count() + 0.5) or 1)

    def _undercut(self, sim: Simulator, seat: int, parts: Parts) -> Act | None:
        able, manner = self.able(sim, seat), self.manners[seat]
        for investors, amount in parts.values():
            if investors and not investors & ~able:
                ask, standing = min(amount - 1, self._ask(sim, seat, investors)), sim.offers.get(seat)
                least = max(1, manner.last_ask * manner.least_undercut * sim.share * investors.bit_count())
                if ask >= least and (standing is None or ask < standing[1]):
                    return OFFER, investors, ask, investors & ~sim.supply[seat]
        return None

    def _attack(self, sim: Simulator, seat: int, expected: float) -> Act | None:
        """The attack, if any, that is worth more to the seat than the `expected` millions."""
        hand, manner = sim.hands[seat], self.manners[seat]
        act = None
        if hand & ANY_RECRUIT >= RECRUIT_SET and holds_recruit_set(sim, seat):
            act = recruit(sim, seat)
        elif expected < manner.demand and sim.phase == "last_call":
            act = _BOSS if hand & ANY_BOSS else next(iter(travels(sim, seat)), None)
        elif hand & ANY_BOSS and (not manner.ambushes or sim.phase == "last_call"):
            least = expected + manner.thrift * (self.late + manner.last_worth) * sim.share
            if sim.pot > least and self._takings(sim, seat) * boldness(hand, manner) > least:
                act = _BOSS
        if act is None and sim.parts is not None and seat not in sim.parts:
            act = self._travel(sim, seat)
        if act and manner.spares:
            victim = sim.boss if act is _BOSS else act[2]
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
            if gain > manner.travel_worth * (self.late + manner.last_worth) * sim.share:
                return act
        return None

    def _stops(self, sim: Simulator, seat: int) -> bool:
        assert sim.attack is not None
        _, act, victim = sim.attack
        if act[0] == RECRUIT:
            return victim == seat
        assert victim is not None
        amount = sim.parts[seat][1] if sim.parts and seat in sim.parts else 0
        if act[0] == BOSS:
            at_stake = self._takings(sim, seat) if seat == sim.boss else amount / 2
        elif sim.needs.shortfall[shown(sim, victim) | sim.supply[victim] & ~act[1] | clans(sim.hands[seat])]:
            at_stake = self._takings(sim, seat) if seat == sim.boss else amount
        else:
            at_stake = sim.share if seat == victim and act[1] & sim.needs.usable else 0
        manner = self.manners[seat]
        return at_stake > manner.stop_worth * (self.late + manner.last_worth) * sim.share

    def lead(self, sim: Simulator) -> Act:
        manner = self.manners[sim.boss]
        agreed = sim.parts is not None and not sim.waiting
        if agreed and manner.loyal:
            return _CLOSE
        if holds_recruit_set(sim, sim.boss):
            return recruit(sim, sim.boss)
        rate = manner.first_bid + (manner.last_bid - manner.first_bid) * pressure(
            sim.round, sim.rounds_left - 1
        )
        # With one round left a refusal could not be mended, so any ask that it can bear is met now.
        out_of_time = sim.rounds_left <= 1 or sim.round > 2 * LONGEST_HAGGLE
        plans = self.plans(sim, self.able(sim, sim.boss), rate, manner.ceiling if out_of_time else 0)
        if agreed and not (plans and plans[0][2] and sim.pot - plans[0][1] > keeps(sim)):
            return _CLOSE
        if plans:
            return plans[0][3]
        hopeful = sim.rounds_left > bool(sim.offers) and sim.round <= 2 * LONGEST_HAGGLE
        return (INVITE if hopeful else ABANDON,)

    def plans(self, sim: Simulator, able: int, rate: float, ceiling: float) -> list[Plan]:
        """The ways to fill the space, best first, bidding `rate` shares and meeting asks up to `ceiling`."""
        boss = sim.boss
        teams = _teams(sim.needs, able, sim.boards[boss] & ~sim.away, tuple(sim.supply))
        plans = [plan for own, team in teams if (plan := self._priced(sim, own, team, rate, ceiling))]
        return sorted(plans, key=lambda plan: plan[0]) if len(plans) > 1 else plans

    def _priced(self, sim: Simulator, own: int, team: Team, rate: float, ceiling: float) -> Plan | None:
        manner, share = self.manners[sim.boss], sim.share
        parts: Parts = {}
        burden, cost, settled = 0.0, 0, True
        for seat, investors, number in team:
            even = share * number
            envy = manner.envy if self.behind[sim.boss] and not self.behind[seat] else 0
            amount, offer = int(rate * even + 0.5) or 1, sim.offers.get(seat)
            ask = offer[1] if offer and not investors & ~offer[0] else None
            if ask is not None and (ask <= amount or ask <= ceiling / (1 + envy) * even + 0.5):
                amount = ask
            elif not sim.rounds_left or sim.round > 3 * LONGEST_HAGGLE:
                return None
            else:
                settled, earlier = False, sim.parts.get(seat) if sim.parts else None
                asked_before = earlier is not None and earlier[0] == investors
                if earlier and asked_before and not sim.waiting >> seat & 1:
                    amount = earlier[1]
                else:
                    burden += (
                        (2 * share if asked_before else share / 2) if ask is None else (ask - amount) / 2
                    )
            burden += amount + even * envy
            cost += amount
            parts[seat] = investors, amount
        for seat, least in manner.owes:
            if sim.rounds_left or seat in parts:
                investors, amount = parts.get(seat, (0, 0))
                parts[seat], cost = (investors, max(amount, least)), cost + max(0, least - amount)
        return (burden, cost, settled, (PROPOSE, own, parts)) if cost < sim.pot else None


@lru_cache(maxsize=4096)
def _teams(needs: Needs, able: int, boards: int, supply: tuple[int, ...]) -> list[tuple[int, Team]]:
    found = []
    for own, missing in needs.lineups(able, boards):
        sellers = [[seat for seat, held in enumerate(supply) if held & each] for each in EACH[missing]]
        for seats in product(*sellers):
            team = dict.fromkeys(seats, 0)
            for seat, investor in zip(seats, EACH[missing], strict=True):
                team[seat] += investor
            found.append((own, tuple([(seat, who, who.bit_count()) for seat, who in team.items()])))
    return found


def shown(sim: Simulator, but: int = -1, nor: int = -1) -> int:
    """The investors on the table, leaving out up to two seats."""
    investors = 0
    for seat, supply in enumerate(sim.supply):
        if seat != but and seat != nor:
            investors |= supply
    return investors


def keeps(sim: Simulator) -> int:
    return sim.pot - sum([amount for _, amount in (sim.parts or {}).values()])


def pressure(round_number: int, rounds_left: int) -> float:
    """From 0 in the first round to 1 when this is the last chance to agree."""
    gone = round_number - 1
    if rounds_left <= 0 or gone >= LONGEST_HAGGLE:
        return 1
    return gone / min(gone + rounds_left, LONGEST_HAGGLE)


def travels(sim: Simulator, seat: int) -> list[Act]:
    """Each way for a seat to send away an investor that the proposal names for another."""
    within = reach(sim.hands[seat])
    if not within or sim.parts is None:
        return []
    return [
        (TRAVEL, investor, victim, bool(investor & sim.boards[victim] & ~sim.away))
        for victim, (investors, _) in ((sim.boss, (sim.own, 0)), *sim.parts.items())
        if victim != seat
        for investor in EACH[investors & within]
    ]
