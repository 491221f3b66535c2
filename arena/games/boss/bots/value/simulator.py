"""The rules of one turn again, on packed numbers, with no events or checks. Tests hold it to the engine."""

from random import Random

from arena.engine.boss.content import CARDS_DRAWN, HAND_LIMIT
from arena.engine.boss.moves import ATTACKS
from arena.games.boss.bots.value import packed
from arena.games.boss.bots.value.packed import (
    ANY_WILD,
    BOSS_CARD,
    CARD,
    RECRUIT_SET,
    STOP_CARD,
    TO_TRAVEL,
    WILD_CARD,
    Act,
    Parts,
)
from arena.games.boss.bots.value.position import SURE_END, Answers, Position


class Simulator(Position):
    def step(self, answers: Answers) -> None:
        phase = self.phase
        if phase == "table" or phase == "last_call":
            self.sealed, self.sealed_at, self.opener = answers[::-1], phase, self.boss
            self.disturbed = False
            self._unseal(after_attack=False)
        elif phase == "reaction":
            self._react(answers)
        elif answers[0][1][0] in ATTACKS:
            self._launch(*answers[0])
        elif phase == "boss":
            self._lead(answers[0][1])
        else:
            self._take_turn(*answers[0])

    def _take_turn(self, seat: int, act: Act) -> None:
        if act[0] == "open_deal":
            self.seat_boss(seat)
            self._start_round()
        elif act[0] == "roll":
            self._move_marker(self.die)
            self.phase = "landed"
        elif act[0] == "draw":
            self._draw(seat)
        elif act[0] == "discard":
            self.hands[seat] -= act[1]
            self._end_turn(seat, self.idle + 1)

    def _move_marker(self, open_spaces: int) -> None:
        marker, spaces = self.marker, len(self.rules.spaces)
        while open_spaces:
            marker = (marker + 1) % spaces
            open_spaces -= not self.covered >> marker & 1
        self.marker = marker

    def _draw(self, seat: int) -> None:
        for _ in range(CARDS_DRAWN):
            if not self.left:
                self._refill()
            if self.left:
                self.left -= 1
                self.hands[seat] += self.deck[self.left]
        if packed.size(self.hands[seat]) > HAND_LIMIT:
            self.phase = "hand_limit"
        else:
            self._end_turn(seat, self.idle + 1)

    def _refill(self) -> None:
        """The discards are the cards that nobody holds."""
        self.deck = self.rules.deck[:]
        for hand in self.hands:
            for name in packed.card_names(hand):
                self.deck.remove(CARD[name])
        luck = Random(sum(self.hands) + self.die).random
        self.deck.sort(key=lambda _: luck())
        self.left = len(self.deck)

    def _start_round(self) -> None:
        self.rounds_left -= 1
        self.round += 1
        self.phase = "table"

    def _lay(self, seat: int, investors: int) -> None:
        if needed := investors & ~self.supply[seat]:
            self.hands[seat] -= needed
            self.laid[seat] |= needed
            self.supply[seat] |= needed

    def _lead(self, act: Act) -> None:
        if act[0] == "abandon":
            self._clear_table(self.idle + 1)
            return
        if act[0] == "propose":
            _, self.own, self.parts = act
            self._lay(self.boss, self.own)
            self.waiting = 0
            for seat, (investors, amount) in act[2].items():
                offer = self.offers.get(seat)
                if offer is None or amount < offer[1] or investors & ~offer[0]:
                    self.waiting |= 1 << seat
        if act[0] == "invite" or self.waiting:
            self._start_round()
        else:
            self.phase = "last_call"

    def _unseal(self, after_attack: bool) -> None:
        while self.sealed:
            seat, act = self.sealed.pop()
            kind = act[0]
            lapsed = after_attack and self._lapses(seat, act)
            if kind in ("offer", "reject"):
                self.withdraw(seat)
            if lapsed:
                continue
            if kind == "offer":
                self._lay(seat, act[1])
                self.offers[seat], self.disturbed = act[1:3], True
            elif kind == "accept":
                self.waiting &= ~(1 << seat)
            elif kind in ATTACKS:
                self._launch(seat, act)
                return
        self._end_round()

    def withdraw(self, seat: int) -> None:
        self.offers.pop(seat, None)
        if self.parts and seat in self.parts:
            self.waiting |= 1 << seat

    def _end_round(self) -> None:
        at_table, self.sealed_at = self.sealed_at == "table", ""
        if self.parts is None or self.waiting or (at_table and self.disturbed):
            self.phase = "boss"
        elif at_table or self.disturbed:
            self.phase = "last_call"
        else:
            self._complete(self.parts)

    def _lapses(self, seat: int, act: Act) -> bool:
        if self.boss != self.opener:
            return True
        if act[0] == "offer":
            return bool(act[1] & ~self.supply[seat] & ~act[3])
        if act[0] == "play_recruit":
            return self.owner(act[1]) != act[2] or not act[1] & self.recruitable(seat)
        if act[0] == "play_travel":
            return not act[1] & (self.boards[act[2]] & ~self.away if act[3] else self.laid[act[2]])
        return act[0] != "play_boss" and self.parts is None

    def _launch(self, seat: int, act: Act) -> None:
        if act[0] == "play_boss":
            victim, cards = self.boss, BOSS_CARD
        elif act[0] == "play_recruit":
            victim, cards = act[2], RECRUIT_SET
        else:
            victim, cards = act[2], act[1] << TO_TRAVEL
            if not self.hands[seat] & 15 * cards:
                assert self.hands[seat] & ANY_WILD
                cards = WILD_CARD
        self.hands[seat] -= cards
        self.attack, self.disturbed, self.phase = (seat, act, victim), True, "reaction"

    def _react(self, stoppers: Answers) -> None:
        assert self.attack is not None
        (seat, act, victim), self.attack = self.attack, None
        if stoppers:
            self.hands[stoppers[0][0]] -= STOP_CARD
        else:
            self.land(seat, act, victim)
        if self.boss < 0:
            self._end_turn(seat, self.idle + 1)
        elif self.sealed_at:
            self._unseal(after_attack=True)
        else:
            self.phase = "boss"

    def land(self, seat: int, act: Act, victim: int | None) -> None:
        """An attack takes effect."""
        if act[0] == "play_recruit":
            self.boards[seat] |= act[1]
            if victim is not None:
                self.boards[victim] -= act[1]
        if self.boss < 0:
            return
        self.rounds_left += 1
        if act[0] == "play_boss":
            self.boss, self.rounds_left, self.offers, self.parts = seat, max(self.rounds_left, 2), {}, None
            return
        if act[0] == "play_travel" and act[3]:
            self.away |= act[1]
        elif act[0] == "play_travel":
            self.laid[act[2]] -= act[1]
        home = ~self.away
        self.supply = supply = [held & home | laid for held, laid in zip(self.boards, self.laid, strict=True)]
        if self.parts is not None and (
            self.own & ~supply[self.boss] or any(part[0] & ~supply[each] for each, part in self.parts.items())
        ):
            self.parts = None

    def _complete(self, parts: Parts) -> None:
        boss, money, laid, boards = self.boss, self.money, self.laid, self.boards
        money[boss] += self.pot
        laid[boss] &= ~self.own | boards[boss] & ~self.away
        for seat, (investors, amount) in parts.items():
            money[seat] += amount
            money[boss] -= amount
            laid[seat] &= ~investors | boards[seat] & ~self.away
        self.covered |= 1 << self.marker
        self.ends_on = self.rules.ends_on[self.placed]
        self.placed += 1
        self._move_marker(1)
        self._clear_table(0)

    def _clear_table(self, idle: int) -> None:
        for seat, laid in enumerate(self.laid):
            if laid:
                self.hands[seat] += laid
        self._end_turn(self.boss, idle)

    def _end_turn(self, last: int, idle: int) -> None:
        options = self.rules.options
        if self.turn >= options.max_turns or idle >= options.max_idle_turns:
            self.ends_on = SURE_END
        self.phase, self.boss, self.idle = "", -1, idle
        self.turn, self.active = self.turn + 1, (last + 1) % self.rules.seats
