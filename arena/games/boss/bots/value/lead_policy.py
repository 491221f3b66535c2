"""How the boss in a play-out picks its partners and its prices."""

from functools import lru_cache
from itertools import product

from arena.games.boss.bots.open_deal import LONGEST_HAGGLE, pressure
from arena.games.boss.bots.value.manners import Manner
from arena.games.boss.bots.value.packed import EACH, Act, Needs, Parts
from arena.games.boss.bots.value.simulator import Simulator
from arena.games.boss.bots.value.turn_policy import holds_recruit_set, recruit

Team = tuple[tuple[int, int, int], ...]  # each partner's seat, its investors and their number
Plan = tuple[float, int, bool, Act]  # its burden, its cost, whether offers accept it at once, and the move


def lead(sim: Simulator, manner: Manner, able: int) -> Act:
    """`able` is all that the boss would supply."""
    agreed = sim.parts is not None and not sim.waiting
    if agreed and manner.loyal:
        return ("close",)
    if holds_recruit_set(sim, sim.boss):
        return recruit(sim, sim.boss)
    rate = manner.first_bid + (manner.last_bid - manner.first_bid) * pressure(sim.round, sim.rounds_left - 1)
    # With one round left a refusal could not be mended, so any ask that it can bear is met now.
    out_of_time = sim.rounds_left <= 1 or sim.round > 2 * LONGEST_HAGGLE
    plans = plans_of(sim, manner, able, rate, manner.ceiling if out_of_time else 0)
    if agreed and not (plans and plans[0][2] and sim.pot - plans[0][1] > keeps(sim)):
        return ("close",)
    if plans:
        return plans[0][3]
    hopeful = sim.rounds_left > bool(sim.offers) and sim.round <= 2 * LONGEST_HAGGLE
    return ("invite" if hopeful else "abandon",)


def plans_of(sim: Simulator, manner: Manner, able: int, rate: float, ceiling: float) -> list[Plan]:
    """The ways to fill the space, best first, bidding `rate` shares and meeting asks up to `ceiling`."""
    boss = sim.boss
    teams = _teams(sim.needs, able, sim.boards[boss] & ~sim.away, tuple(sim.supply))
    plans = [plan for own, team in teams if (plan := _priced(sim, manner, own, team, rate, ceiling))]
    return sorted(plans, key=lambda plan: plan[0]) if len(plans) > 1 else plans


def _priced(sim: Simulator, manner: Manner, own: int, team: Team, rate: float, ceiling: float) -> Plan | None:
    share, money = sim.share, sim.money
    parts: Parts = {}
    burden, cost, settled = 0.0, 0, True
    for seat, investors, number in team:
        even = share * number
        envy = manner.envy if money[sim.boss] < money[seat] == max(money) else 0
        amount, offer = int(rate * even + 0.5) or 1, sim.offers.get(seat)
        ask = offer[1] if offer and not investors & ~offer[0] else None
        most = manner.most_paid[seat] if manner.most_paid else sim.pot
        if not most:
            return None
        if ask is not None and ask <= most and (ask <= amount or ask <= ceiling / (1 + envy) * even + 0.5):
            amount = ask
        elif not sim.rounds_left or sim.round > 3 * LONGEST_HAGGLE:
            return None
        else:
            amount = min(amount, most) if manner.most_paid else amount
            settled, earlier = False, sim.parts.get(seat) if sim.parts else None
            asked_before = earlier is not None and earlier[0] == investors
            if earlier and asked_before and not sim.waiting >> seat & 1:
                amount = earlier[1]
            else:
                burden += (2 * share if asked_before else share / 2) if ask is None else (ask - amount) / 2
        burden += amount + even * envy
        cost += amount
        parts[seat] = investors, amount
    for seat, least in manner.owes:
        # With no round left, only its standing offer can accept for a new partner.
        if sim.rounds_left or seat in parts or (seat in sim.offers and sim.offers[seat][1] <= least):
            investors, amount = parts.get(seat, (0, 0))
            parts[seat], cost = (investors, max(amount, least)), cost + max(0, least - amount)
    return (burden, cost, settled, ("propose", own, parts)) if cost < sim.pot else None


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


def keeps(sim: Simulator) -> int:
    return sim.pot - sum([amount for _, amount in (sim.parts or {}).values()])
