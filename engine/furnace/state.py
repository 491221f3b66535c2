"""The rules of Furnace behind the interface that every game has."""

from itertools import chain
from random import Random

from arena.engine.chance import shuffled
from arena.engine.furnace import pledges, rounds
from arena.engine.furnace.checks import check_move
from arena.engine.furnace.content import COLUMNS, OPENING_ROW
from arena.engine.furnace.menus import menu_for
from arena.engine.furnace.position import Position
from arena.engine.furnace.view import visible


class FurnaceState(Position):
    menu = menu_for
    visible = visible
    check_move = check_move
    advance = rounds.advance
    pledge_menu = pledges.pledge_menu
    pledge_outcome = pledges.outcome
    decides_pledge = pledges.decides

    def reseed(self, seed: int) -> None:
        super().reseed(seed)
        rounds.shuffle_decks(self)

    def check_invariants(self) -> None:
        built = [factory.buildings for factory in self.factories]
        everywhere = chain(*self.decks, self.row, self.discards, *built)
        assert sorted(everywhere) == sorted(chain(*self.content.decks)), "a card was lost or made"
        assert min(min(factory.stock) for factory in self.factories) >= 0, "a stock is negative"
        assert max(map(len, built)) <= COLUMNS, "a factory has too many buildings"
        pairs = [(proposal.seat, proposal.partner) for proposal in self.proposals.values()]
        assert len(set(pairs)) == len(pairs), "a seat has two proposals to one partner"
        assert self.talk or not pairs, "a proposal outlived the talk"
        if self.pending:
            size = OPENING_ROW[self.seats] if self.round == 1 else self.seats + 1
            assert len(self.row) + len(self.sold) == size, "the row has the wrong length"

    def vary_secrets(self, seat: int, rng: Random) -> None:
        """No seat holds a secret between steps, so shuffle the cards that the next refill cannot reach."""
        reach = OPENING_ROW[self.seats]
        for deck in self.decks:
            deck[:-reach] = shuffled(rng, deck[:-reach])
