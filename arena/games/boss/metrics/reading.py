"""From stored moves and events to deals. Nothing is replayed, so older rules read as well as today's."""

from collections.abc import Callable
from typing import ClassVar

from arena.games.boss.metrics.log import Acceptance, Attack, BossLog, Choice, Deal, Offer, Proposal
from arena.record.format import Record
from arena.record.transcript import Transcript


def read(transcript: Transcript) -> BossLog:
    reader = _Reader(len(transcript.header["players"]))
    handlers = _Reader.HANDLERS
    for record in transcript.records:
        if (kind := record["record"]) == "move":
            reader.move(record)
        elif kind == "event" and (handle := handlers.get(record["event"]["type"])):
            reader.step = record["step"]
            handle(reader, record["event"])
    ended = [(deal, deal.end) for deal in reader.deals if deal.end is not None]
    done = [(deal, deal.closed, end) for deal, end in ended if deal.closed and _freely_agreed(deal.closed)]
    choices = [choice for choice in reader.choices.values() if choice.counts]
    return BossLog(reader.seats, choices, reader.deals, ended, done)


def _freely_agreed(proposal: Proposal) -> bool:
    return proposal.choice.counts and all(word.counts for word in proposal.accepted.values())


class _Reader:
    def __init__(self, seats: int) -> None:
        self.seats = seats
        self.step = 0
        self.money = [0] * seats
        self.choices: dict[tuple[int, int], Choice] = {}  # by step and seat
        self.deals: list[Deal] = []
        self.open = False
        # An answer can wait through reactions before it applies, so its event may come steps later.
        self.waiting: dict[int, Choice] = {}
        self.offers: dict[int, Offer] = {}  # replaced, never changed, since choices keep it
        self.proposal: Proposal | None = None
        self.words: dict[int, Acceptance] = {}
        self.attack: Attack | None = None

    @property
    def deal(self) -> Deal:
        return self.deals[-1]

    def move(self, record: Record) -> None:
        seat, step, decision = record["seat"], record["step"], record["decision"]
        source, proposal = record["source"], self.proposal
        deal = self.deals[-1] if self.open else None
        self.choices[step, seat] = choice = Choice(
            seat,
            step,
            decision,
            record["move"],
            record["legal"],
            source,
            self.money,
            source == "agent",
            deal,
            deal.boss if deal else None,
            proposal,
            proposal is not None and seat in proposal.accepted,
            self.offers,
        )
        if decision == "reaction":
            choice.threat = self.attack
        else:
            self.waiting[seat] = choice
        if deal and decision == "boss":
            deal.last_lead = choice

    def deal_opened(self, event: Record) -> None:
        seat, facts = event["seat"], (event[key] for key in ("space", "needs", "pot", "supply"))
        space, needs, pot, supply = facts
        self.deals.append(Deal(event["deal"], self.step, seat, space, needs, pot, supply, boss=seat))
        self.open = True

    def clans_held(self, event: Record) -> None:
        self.deal.clans_held = event["clans"]

    def round_started(self, event: Record) -> None:
        self.deal.rounds = event["round"]

    def offered(self, event: Record) -> None:
        seat, deal = event["seat"], self.deal
        self.went_back(event)
        offer = Offer(
            self.waiting[seat], event["round"], deal.boss, event["investors"], event["ask"], event["laid"]
        )
        self.offers = {**self.offers, seat: offer}
        deal.offers.append(offer)

    def went_back(self, event: Record) -> None:
        """A new offer, a rejection, or one of them that lapsed: the seat's earlier word is gone."""
        seat = event["seat"]
        self.offers = {other: offer for other, offer in self.offers.items() if other != seat}
        if self.proposal:
            self.proposal.accepted.pop(seat, None)
        self._break_word(seat)

    def _break_word(self, seat: int) -> None:
        if word := self.words.pop(seat, None):
            word.until, word.broken_by = self.waiting[seat].step, self.waiting[seat]

    def proposed(self, event: Record) -> None:
        choice, partners = self.waiting[event["seat"]], event["partners"]
        amounts = {partner["seat"]: partner["amount"] for partner in partners}
        investors = {partner["seat"]: partner["investors"] for partner in partners}
        for seat, word in self.words.items():
            word.dropped_by = None if seat in amounts else choice
        self.proposal_ended(event)
        self.proposal = proposal = Proposal(
            choice, event["proposal"], event["round"], event["own"], amounts, investors, event["keeps"], {}
        )
        proposal.agreed = not amounts
        self.deal.proposals.append(proposal)
        for seat in event["accepted"]:
            self._give_word(proposal, self.offers[seat].choice)

    def accepted(self, event: Record) -> None:
        if self.proposal and event["seat"] not in self.proposal.accepted:
            self._give_word(self.proposal, self.waiting[event["seat"]])

    def _give_word(self, proposal: Proposal, choice: Choice) -> None:
        proposal.accepted[choice.seat] = choice
        proposal.agreed |= len(proposal.accepted) == len(proposal.amounts)
        self.words[choice.seat] = word = Acceptance(choice, proposal, proposal.amounts[choice.seat])
        self.deal.acceptances.append(word)

    def proposal_ended(self, _event: Record) -> None:
        for word in self.words.values():
            word.until = self.step
        self.proposal, self.words = None, {}

    def attacked(self, event: Record) -> None:
        choice = self.waiting[event["seat"]]
        self.attack = attack = Attack(choice, event["card"], event["victim"], event["investor"])
        if self.open:
            self.deal.attacks.append(attack)
            self.deal.cards_spent.append((choice, len(event["cards"])))
            if self.proposal and _would_fell(attack, self.proposal):
                self._break_word(choice.seat)

    def attack_stopped(self, event: Record) -> None:
        if self.attack:
            self.attack.stopped_by = event["seat"]
        if self.open:
            self.deal.cards_spent.append((self.choices[self.step, event["seat"]], 1))

    def attack_landed(self, event: Record) -> None:
        if event["card"] == "boss":
            self.deal.boss, self.offers = event["seat"], {}

    def lapsed(self, event: Record) -> None:
        choice = self.choices[event["given_at"], event["seat"]]
        choice.lapsed, choice.counts = True, False

    def deal_done(self, event: Record) -> None:
        deal, proposal = self.deal, self.deal.proposals[-1]
        for seat, clans in enumerate(event["clans_spent"]):
            if clans:
                deal.cards_spent.append((proposal.accepted.get(seat, proposal.choice), len(clans)))
        self.money = event["money"]
        self.deal_failed(event)
        deal.closed, deal.payouts = proposal, event["payouts"]

    def deal_failed(self, event: Record) -> None:
        deal = self.deal
        deal.end, deal.supply, deal.payouts = self.step, event["supply"], [0] * self.seats
        self.proposal_ended(event)
        self.open, self.offers = False, {}

    HANDLERS: ClassVar[dict[str, Callable[["_Reader", Record], None]]] = {
        "deal_opened": deal_opened,
        "clans_held": clans_held,
        "round_started": round_started,
        "offered": offered,
        "rejected": went_back,
        "withdrew": went_back,
        "proposed": proposed,
        "accepted": accepted,
        "proposal_fell": proposal_ended,
        "attacked": attacked,
        "attack_stopped": attack_stopped,
        "attack_landed": attack_landed,
        "lapsed": lapsed,
        "deal_done": deal_done,
        "deal_failed": deal_failed,
    }


def _would_fell(attack: Attack, proposal: Proposal) -> bool:
    """A boss card, or an attack on an investor that the proposal takes from the victim."""
    if attack.card == "boss":
        return True
    named = {**proposal.investors, proposal.choice.seat: proposal.own}
    return attack.victim in named and attack.investor in named[attack.victim]
