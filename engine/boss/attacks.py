"""Travel cards, recruit sets and boss cards, and the stop that cancels them."""

from arena.engine.boss.bargaining import drop_proposal, drop_proposal_if_unsupplied
from arena.engine.boss.content import CLAN, RECRUIT_SET, TRAVEL, WILD_TRAVEL
from arena.engine.boss.moves import Attack, PlayRecruit, PlayTravel
from arena.engine.boss.position import AttackView, Deal, Position


def travel_card(hand: list[str], investor: str) -> str | None:
    """Choose the card that would send an investor away: the matching one before a wild."""
    if TRAVEL[investor] in hand:
        return TRAVEL[investor]
    return WILD_TRAVEL if WILD_TRAVEL in hand else None


def launch(state: Position, seat: int, move: Attack) -> None:
    """The cards are spent whatever comes next, and a reaction opens before they take effect."""
    card = move.type.removeprefix("play_")
    attack = AttackView(seat=seat, card=card, victim=None, investor=None, target=None)
    if isinstance(move, PlayTravel):
        attack.update({"victim": move.seat, "investor": move.investor, "target": move.target})
        cards = [travel_card(state.hands[seat], move.investor) or WILD_TRAVEL]
    elif isinstance(move, PlayRecruit):
        attack.update({"victim": state.owner(move.investor), "investor": move.investor})
        cards = ["recruit"] * RECRUIT_SET
    else:
        assert state.deal is not None
        attack["victim"], cards = state.deal.boss, ["boss"]
    state.spend(seat, cards)
    state.attack = attack
    if state.deal:
        state.deal.disturbed = True
    state.tell("attacked", {**attack, "cards": cards})
    state.ask("reaction")


def stop(state: Position, seat: int, attack: AttackView) -> None:
    """A stop opens no reaction of its own, so it cannot be stopped."""
    state.spend(seat, ["stop"])
    state.tell("attack_stopped", {**attack, "seat": seat, "attacker": attack["seat"]})


def take_effect(state: Position, attack: AttackView) -> None:
    """Each attack that takes effect gives the deal one more round."""
    deal, victim, investor = state.deal, attack["victim"], attack["investor"] or ""
    state.tell("attack_landed", attack)
    if attack["card"] == "recruit":  # a travelling board stays out for this turn under its new owner
        state.boards = [held - {investor} for held in state.boards]
        state.boards[attack["seat"]] |= {investor}
    if deal is None:
        return
    deal.rounds_left += 1
    if attack["card"] == "boss":
        _take_over(state, deal, attack["seat"])
    elif attack["target"] == "board":
        deal.away |= {investor}
    elif attack["target"] == "clan" and victim is not None:
        deal.laid[victim] -= {investor}
        state.discards.append(CLAN[investor])
    drop_proposal_if_unsupplied(state, deal)


def _take_over(state: Position, deal: Deal, seat: int) -> None:
    """Offers and the proposal were made to the old boss. Cards already played stay in force."""
    deal.boss = seat
    deal.rounds_left = max(deal.rounds_left, 2)
    deal.offers.clear()
    drop_proposal(state, deal, "new_boss")
