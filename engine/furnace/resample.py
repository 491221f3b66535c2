"""A whole state from one seat's view, with the order of the decks invented."""

from collections import Counter
from itertools import chain
from random import Random

from arena.engine.chance import SEED_LIMIT, below, shuffled
from arena.engine.furnace.position import Proposal
from arena.engine.furnace.state import FurnaceState
from arena.engine.furnace.stock import Stock
from arena.engine.furnace.view import FurnaceView, factory_of
from arena.engine.setup import Setup
from arena.engine.state import Decision, Result


def resample(setup: Setup, view: FurnaceView, rng: Random) -> FurnaceState:
    state = FurnaceState(setup, below(rng, SEED_LIMIT))
    state.step, state.round, state.talk = view["step"], view["round"], view["talk"]
    state.factories = [factory_of(seen) for seen in view["factories"]]
    state.row, state.discards = list(view["row"]), list(view["discards"])
    state.plans = tuple(view["plans"] or ())
    state.sold, state.announcements = list(view["sold"]), list(view["announcements"])
    state.proposals_made = view["proposals_made"]
    for terms in view["proposals"]:
        number, give, take = terms["proposal"], Stock(**terms["give"]), Stock(**terms["take"])
        state.proposals[number] = Proposal(number, terms["seat"], terms["partner"], give, take)
    seen = Counter(chain(state.row, state.discards, *(factory.buildings for factory in state.factories)))
    state.decks = [shuffled(rng, (Counter(deck) - seen).elements()) for deck in state.content.decks]
    if view["decision"] is None:
        state.outcome = Result.highest_wins(state.scores(), "resampled")
    else:
        state.pending = Decision(view["decision"], tuple(view["asked"] or ()))
    return state
