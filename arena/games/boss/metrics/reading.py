"""From stored moves and events to deals. Nothing is replayed, so older rules read as well as today's."""

from arena.analysis.metrics.definitions import feed
from arena.games.boss.metrics.log import Acceptance, Attack, BossLog, Choice, Deal, Offer, Proposal
from arena.record.format import Record, StoredMove
from arena.record.holders import is_chosen
from arena.record.transcript import Transcript


def read(transcript: Transcript) -> BossLog:
    reader = _Reader(len(transcript.header["players"]))
    feed(reader, transcript)
    ended = [(deal, deal.end) for deal in reader.deals if deal.end is not None]
    done = [(deal, deal.closed, end) for deal, end in ended if deal.closed and deal.freely_agreed]
    choices = [choice for choice in reader.choices if choice.counts]
    return BossLog(reader.seats, choices, reader.deals, ended, done)


class _Reader:
    def __init__(self, seats: int) -> None:
        self.seats = seats
        self.step = 0
        self.money = [0] * seats
        self.choices: list[Choice] = []
        self.deals: list[Deal] = []
        self.open = False
        # An answer can wait through reactions before it applies, so its event may come steps later.
        self.waiting: dict[int, Choice] = {}
        self.offers: dict[int, Offer] = {}  # copied before each change, since choices keep it
        self.proposal: Proposal | None = None
        self.accepted_by: dict[int, Choice] = {}  # the `accept` or `offer` that gave each partner's word
        self.words: dict[int, Acceptance] = {}
        self.attack: Attack | None = None

    def move(self, stored: StoredMove) -> None:
        seat, decision, source, proposal = stored.seat, stored.decision, stored.source, self.proposal
        deal = self.deals[-1] if self.open else None
        choice = Choice(
            seat,
            stored.step,
            stored.move.type,
            stored.legal,
            source,
            self.money,
            is_chosen(source),
            None if deal is None else deal.boss,
            proposal,
            proposal is not None and seat in self.accepted_by,
            self.offers,
        )
        self.choices.append(choice)
        if decision == "reaction":
            choice.threat = self.attack
        else:
            self.waiting[seat] = choice
        if deal is not None:
            deal.choices.append(choice)
            if decision == "boss":
                deal.last_lead = choice

    def _given(self, step: int, seat: int) -> Choice:
        for choice in reversed(self.choices):
            if choice.step == step and choice.seat == seat:
                return choice
        raise LookupError(f"seat {seat} made no move at step {step}")

    def on_deal_opened(self, event: Record) -> None:
        seat, terms = event["seat"], (event["space"], event["needs"], event["pot"], event["supply"])
        self.deals.append(Deal(event["deal"], self.step, seat, *terms, boss=seat))
        self.open = True

    def on_clans_held(self, event: Record) -> None:
        self.deals[-1].clans_held = event["clans"]

    def on_round_started(self, event: Record) -> None:
        self.deals[-1].rounds = event["round"]

    def on_offered(self, event: Record) -> None:
        seat, deal = event["seat"], self.deals[-1]
        self.on_withdrew(event)
        offer = Offer(
            self.waiting[seat], event["round"], deal.boss, event["investors"], event["ask"], event["laid"]
        )
        self.offers[seat] = offer
        deal.offers.append(offer)

    def on_withdrew(self, event: Record) -> None:
        """A new offer, a rejection, or one of them that lapsed: the seat's earlier word is gone."""
        seat = event["seat"]
        self.offers = self.offers.copy()
        self.offers.pop(seat, None)
        if self.proposal:
            self.accepted_by.pop(seat, None)
        self._break_word(seat)

    on_rejected = on_withdrew

    def _break_word(self, seat: int) -> None:
        if word := self.words.pop(seat, None):
            word.until, word.broken_by = self.waiting[seat].step, self.waiting[seat]

    def on_proposed(self, event: Record) -> None:
        choice, amounts, investors = self.waiting[event["seat"]], {}, {}
        for partner in event["partners"]:
            seat = partner["seat"]
            amounts[seat], investors[seat] = partner["amount"], partner["investors"]
        for seat, word in self.words.items():
            word.dropped_by = None if seat in amounts else choice
        self.on_proposal_fell(event)
        self.proposal = proposal = Proposal(
            choice, event["proposal"], event["round"], event["own"], amounts, investors, event["keeps"]
        )
        proposal.agreed, self.accepted_by = not amounts, {}
        self.deals[-1].proposals.append(proposal)
        for seat in event["accepted"]:
            self._give_word(proposal, self.offers[seat].choice)

    def on_accepted(self, event: Record) -> None:
        if self.proposal and event["seat"] not in self.accepted_by:
            self._give_word(self.proposal, self.waiting[event["seat"]])

    def _give_word(self, proposal: Proposal, choice: Choice) -> None:
        self.accepted_by[choice.seat] = choice
        proposal.agreed |= len(self.accepted_by) == len(proposal.amounts)
        self.words[choice.seat] = word = Acceptance(choice, proposal, proposal.amounts[choice.seat])
        self.deals[-1].acceptances.append(word)

    def on_proposal_fell(self, _event: Record) -> None:
        for word in self.words.values():
            word.until = self.step
        self.proposal, self.words = None, {}

    def on_attacked(self, event: Record) -> None:
        choice = self.waiting[event["seat"]]
        self.attack = attack = Attack(choice, event["card"], event["victim"], event["investor"])
        if self.open:
            self.deals[-1].attacks.append(attack)
            self.deals[-1].cards_spent.append((choice, len(event["cards"])))
            if self.proposal and _would_fell(attack, self.proposal):
                self._break_word(choice.seat)

    def on_attack_stopped(self, event: Record) -> None:
        if self.attack:
            self.attack.stopped_by = event["seat"]
        if self.open:
            self.deals[-1].cards_spent.append((self._given(self.step, event["seat"]), 1))

    def on_attack_landed(self, event: Record) -> None:
        if event["card"] == "boss":
            self.deals[-1].boss, self.offers = event["seat"], {}

    def on_lapsed(self, event: Record) -> None:
        choice = self._given(event["given_at"], event["seat"])
        choice.lapsed, choice.counts = True, False

    def on_deal_done(self, event: Record) -> None:
        deal, proposal = self.deals[-1], self.deals[-1].proposals[-1]
        for seat, clans in enumerate(event["clans_spent"]):
            if clans:
                deal.cards_spent.append((self.accepted_by.get(seat, proposal.choice), len(clans)))
        self.money = event["money"]
        self.on_deal_failed(event)
        deal.closed, deal.payouts = proposal, event["payouts"]
        deal.freely_agreed = all(choice.counts for choice in (proposal.choice, *self.accepted_by.values()))

    def on_deal_failed(self, event: Record) -> None:
        deal = self.deals[-1]
        deal.end, deal.supply, deal.payouts = self.step, event["supply"], [0] * self.seats
        self.on_proposal_fell(event)
        self.open, self.offers = False, {}


def _would_fell(attack: Attack, proposal: Proposal) -> bool:
    """A boss card, or an attack on an investor that the proposal takes from the victim."""
    if attack.card == "boss":
        return True
    named = {**proposal.investors, proposal.choice.seat: proposal.own}
    return attack.victim in named and attack.investor in named[attack.victim]
