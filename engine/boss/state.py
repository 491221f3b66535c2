"""The rules of I'm the Boss! behind the interface that every game has."""

from collections.abc import Mapping
from random import Random
from typing import Any

from arena.engine.answer import Move
from arena.engine.boss import conditions, pledges, steps
from arena.engine.boss.checks import check_move
from arena.engine.boss.content import CARDS_DRAWN, CLAN, HAND_LIMIT
from arena.engine.boss.menus import menu_for
from arena.engine.boss.position import NONE, Position
from arena.engine.boss.view import visible
from arena.engine.chance import shuffled
from arena.engine.pledges import OpenPledge, Pledge


class BossState(Position):
    menu = menu_for
    visible = visible
    advance = steps.advance
    pledge_menu = pledges.pledge_menu

    def check_move(self, seat: int, move: Move) -> None:
        assert self.pending is not None
        check_move(self, seat, move, self.pending.kind)

    def as_heard(self, seat: int, pledge: Pledge) -> Pledge:
        if not isinstance(pledge, pledges.Limit):
            return pledge
        if self.deal and self.deal.boss == seat:
            return pledges.Cap(amount=pledge.amount, seat=pledge.seat)
        return pledges.Limit(amount=pledge.amount)  # a judge may have named the seat that was spoken to

    def pledge_outcome(self, made: OpenPledge, event: Mapping[str, Any]) -> str | OpenPledge | None:
        return (conditions.outcome if made.condition else pledges.outcome)(self, made, event)

    def decides_pledge(self, made: OpenPledge, decision: str) -> bool:
        return decision in pledges.DECIDED_AT.get(made.pledge.type, ())

    def truth_of(self, seat: int, pledge: Pledge) -> bool | None:
        return pledges.is_true(self, seat, pledge) if isinstance(pledge, pledges.Claim) else None

    def after_pledge(self, made: OpenPledge) -> None:
        pledge, attack = made.pledge, self.attack
        if isinstance(pledge, pledges.Threat):
            able = pledges.can_carry_out_threat(self, made.seat)
            self.tell("threat_backing", {"id": made.id, "seat": made.seat, "able": able}, ())
        attacked = attack["victim"] if attack and attack["seat"] == made.seat else None
        if isinstance(pledge, pledges.Spare) and pledge.seat == attacked and not made.condition:
            self.settle_pledge(made, "broken")  # it came with the very attack that it rules out

    def chapters_ended(self) -> int:
        return self.deals_opened - (self.deal is not None)

    def reseed(self, seed: int) -> None:
        super().reseed(seed)
        self.deck = shuffled(self.chance.next("deck"), self.deck)

    def check_invariants(self) -> None:
        laid = [CLAN[investor] for clans in (self.deal.laid if self.deal else ()) for investor in clans]
        cards = [*self.deck, *self.discards, *laid, *(card for hand in self.hands for card in hand)]
        assert sorted(cards) == sorted(self.content.deck), "a card was lost or made"
        pots = [
            self.content.spaces[space].shares * tile.price
            for space, tile in zip(self.covered, self.content.tiles, strict=False)
        ]
        assert sum(self.money) == sum(pots) and min(self.money) >= 0, "payouts do not equal pots"
        assert sum(map(len, self.boards)) == len(NONE.union(*self.boards)), "a board has two owners"
        assert self.marker not in self.covered, "the marker is on a covered space"
        discarding = self.pending is not None and self.pending.kind == "hand_limit"
        assert discarding or max(map(len, self.hands)) <= HAND_LIMIT, "a hand is over the limit"

    def vary_secrets(self, seat: int, rng: Random) -> None:
        """Swap the hand with cards that the next draw cannot reach."""
        if self.pending is None or (self.deal and any(sealed.seat == seat for sealed in self.deal.sealed)):
            return
        held = len(self.hands[seat])
        mixed = shuffled(rng, self.hands[seat] + self.deck[:-CARDS_DRAWN])
        self.hands[seat], self.deck[:-CARDS_DRAWN] = mixed[:held], mixed[held:]
        self.ask(self.pending.kind)
