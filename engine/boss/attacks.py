"""Travel cards, recruit sets and boss cards, and the stop that cancels them."""

from arena.engine.boss.bargaining import drop_proposal, drop_proposal_if_unsupplied
from arena.engine.boss.content import CLAN, INVESTORS, RECRUIT_SET, TRAVEL, WILD_TRAVEL
from arena.engine.boss.moves import Attack, PlayRecruit, PlayTravel
from arena.engine.boss.position import AttackView, Deal, Position
from arena.engine.state import Decision


def travel_card(hand: list[str], investor: str) -> str | None:
    """Choose the card that would send an investor away: the matching one before a wild."""
    if TRAVEL[investor] in hand:
        return TRAVEL[investor]
    return WILD_TRAVEL if WILD_TRAVEL in hand else None


def travel_targets(state: Position, deal: Deal, seat: int) -> list[tuple[str, int, str]]:
    """Each investor, holder and `board` or `clan` that this seat has a card for. Its own count too."""
    hand = state.hands[seat]
    reach = INVESTORS if WILD_TRAVEL in hand else [name for name, card in TRAVEL.items() if card in hand]
    targets = []
    for investor in reach:
        for holder in range(state.seats):
            if investor in state.boards[holder] and investor not in deal.away:
                targets.append((investor, holder, "board"))
            if investor in deal.laid[holder]:
                targets.append((investor, holder, "clan"))
    return targets


def recruit_targets(state: Position, seat: int) -> list[str]:
    """List the boards that a seat could recruit: the centre's while any lies there, else a rival's."""
    if state.hands[seat].count("recruit") < RECRUIT_SET:
        return []
    return state.centre() or [investor for investor in INVESTORS if investor not in state.boards[seat]]


def can_attack(state: Position, deal: Deal, seat: int) -> bool:
    return "boss" in state.hands[seat] or bool(
        recruit_targets(state, seat) or travel_targets(state, deal, seat)
    )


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
    state.pending = reaction_decision(state, seat)


def reaction_decision(state: Position, attacker: int) -> Decision:
    """A seat without a stop could only pass, so it is not asked."""
    able = [seat for seat in state.after(attacker) if "stop" in state.hands[seat]]
    return Decision("reaction", tuple(able), hidden=True, opener=attacker)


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
