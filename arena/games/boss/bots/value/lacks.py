"""The cards that a rival has shown it lacks: those that a seat of its manner would have played."""

from collections.abc import Sequence

from arena.games.boss.bots.value.chances import Chance
from arena.games.boss.bots.value.deal_policy import Policy
from arena.games.boss.bots.value.manners import Manner
from arena.games.boss.bots.value.packed import (
    BOSS_CARD,
    EACH,
    EVERYONE,
    RECRUIT_CARD,
    STOP_CARD,
    TO_TRAVEL,
    WILD_CARD,
    Act,
)
from arena.games.boss.bots.value.simulator import Simulator

# By card: how many cards the seat has drawn since it showed that it had none. Of recruit cards, no set.
Lacked = dict[int, int]

_USUAL = Manner()
_FIGHTS = {"play_boss": BOSS_CARD, "play_stop": STOP_CARD, "play_travel": WILD_CARD}


def _may_fight(sim: Simulator) -> bool:
    return sim.phase != "boss" and not (sim.phase == "table" and sim.round == 1)


class Lacks:
    """Of one seat."""

    def __init__(self, chances: Sequence[Chance], seat: int) -> None:
        self._seat = seat
        self._chances = [(chance, Policy(chance.sim, ())) for chance in chances if seat in chance.laid]
        self._fights = [each for each in self._chances if _may_fight(each[0].sim)]
        self._by_any, self._by_manner = self._lacked_by_any(), dict[Manner, Lacked]()

    def of(self, manner: Manner) -> Lacked:
        if (found := self._by_manner.get(manner)) is None:
            found = self._by_manner[manner] = self._by_any | self._lacked_by(manner)
        return found

    def _answer(self, chance: Chance, policy: Policy, manner: Manner, cards: int) -> Act | None:
        """If the seat had held these, beside those that it laid."""
        sim, seat = chance.sim, self._seat
        sim.hands[seat], policy.manners = cards + chance.laid[seat], [manner] * sim.rules.seats
        act = policy.answer(sim, seat)
        sim.hands[seat] = 0
        return act

    def _lacked_by_any(self) -> Lacked:
        """All manners lay clan cards much alike, and play a recruit set at once."""
        seat, lacked = self._seat, Lacked()
        for chance, policy in self._chances:
            if chance.sim.phase in ("table", "boss"):
                lacked.setdefault(RECRUIT_CARD, chance.drawn_since[seat])
                for card in EACH[chance.sim.needs.usable & ~chance.sim.supply[seat] & ~chance.laid[seat]]:
                    act = None if card in lacked else self._answer(chance, policy, _USUAL, card)
                    if act and act[0] in ("offer", "propose") and act[1] & card:
                        lacked[card] = chance.drawn_since[seat]
        return lacked

    def _lacked_by(self, manner: Manner) -> Lacked:
        """Boss, stop and travel cards: each that it would play is taken away, and it is asked again."""
        cards, lacked = BOSS_CARD + STOP_CARD + (EVERYONE << TO_TRAVEL), Lacked()
        for chance, policy in self._fights:
            while (act := self._answer(chance, policy, manner, cards)) and act[0] in _FIGHTS:
                card, drawn = _FIGHTS[act[0]], chance.drawn_since[self._seat]
                if card == WILD_CARD:  # it lacks the investor's own travel card as well
                    lacked.setdefault(WILD_CARD, drawn)
                    card = act[1] << TO_TRAVEL
                cards, lacked[card] = cards - card, drawn
        return lacked
