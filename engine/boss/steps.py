"""What each decision's answers set in motion, and the order in which sealed answers apply."""

from collections.abc import Collection, Mapping

from arena.engine.answer import Answer
from arena.engine.boss import attacks, bargaining, deals, moves, turns
from arena.engine.boss.checks import check_move
from arena.engine.boss.position import Deal, Position, Round, Sealed
from arena.engine.errors import IllegalMove


def advance(state: Position, answers: Mapping[int, Answer], defaulted: Collection[int]) -> None:
    """Carry out a decision's answers. They come in the order in which seats were asked: clockwise."""
    assert state.pending is not None
    deal, decision = state.deal, state.pending.kind
    if decision == "reaction":
        _react(state, answers)
    elif deal is None:
        _take_turn(state, state.active, answers[state.active])
    elif decision == "boss":
        _lead(state, deal, answers[deal.boss])
    else:
        deal.round = Round(decision, deal.boss, state.step)
        deal.disturbed = False
        deal.sealed = [
            seal(state, deal, seat, answer)
            for seat, answer in answers.items()
            if decision == "table" or answer.move.type != "pass"  # a pass at the last call leaves no trace
        ]
        _unseal(state, deal, deal.round)


def _take_turn(state: Position, seat: int, answer: Answer) -> None:
    move = answer.move
    if move.type == "roll":
        turns.roll(state, seat, answer)
    elif move.type == "draw":
        turns.draw(state, seat, answer)
    elif move.type == "open_deal":
        deals.open_deal(state, seat, answer)
    elif isinstance(move, moves.Discard):
        turns.discard(state, seat, answer, list(move.cards))
    elif isinstance(move, moves.PlayRecruit):
        attacks.launch(state, seat, move)
        state.speak(seat, answer)


def _lead(state: Position, deal: Deal, answer: Answer) -> None:
    move = answer.move
    if isinstance(move, moves.Attack):
        attacks.launch(state, deal.boss, move)
        state.speak(deal.boss, answer)
        return
    if move.type == "abandon":
        deals.abandon(state, deal, answer)
        return
    if isinstance(move, moves.Propose):
        bargaining.propose(state, deal, move)
    elif move.type == "invite":
        state.tell("invited", {"seat": deal.boss})
    state.speak(deal.boss, answer)
    if move.type != "invite" and deal.proposal and deal.proposal.agreed:
        deals.start_last_call(state, deal, deal.proposal)
    else:
        deals.start_table_round(state, deal)


def seal(state: Position, deal: Deal, seat: int, answer: Answer) -> Sealed:
    move = answer.move
    if isinstance(move, moves.Offer):
        return Sealed(seat, answer, lays=bargaining.clans_needed(state, deal, seat, move.investors))
    if isinstance(move, moves.PlayRecruit):
        return Sealed(seat, answer, owner=state.owner(move.investor))
    return Sealed(seat, answer)


def _unseal(state: Position, deal: Deal, current: Round, after_attack: bool = False) -> None:
    """Apply answers one by one, until an attack opens a reaction or none is left.

    Only an attack can make a later answer illegal, so they are checked again only after one.
    """
    while deal.sealed:
        sealed = deal.sealed.pop(0)
        if after_attack and (reason := _why_it_lapses(state, deal, current, sealed)):
            _lapse(state, deal, current, sealed, reason)
            continue
        _carry_out(state, deal, sealed.seat, sealed.answer)
        state.speak(sealed.seat, sealed.answer, current.step)
        if state.attack:
            return
    deals.end_round(state, deal, current.kind)


def _carry_out(state: Position, deal: Deal, seat: int, answer: Answer) -> None:
    move = answer.move
    if move.type == "pass":
        state.tell("passed", {"seat": seat})
    elif isinstance(move, moves.Offer):
        bargaining.offer(state, deal, seat, move)
    elif isinstance(move, moves.Attack):
        attacks.launch(state, seat, move)
    elif deal.proposal:
        respond = bargaining.accept if move.type == "accept" else bargaining.reject
        respond(state, deal, seat, deal.proposal)


def _why_it_lapses(state: Position, deal: Deal, current: Round, sealed: Sealed) -> str | None:
    if deal.boss != current.opener:
        return "new_boss"
    now = seal(state, deal, sealed.seat, sealed.answer)
    if now.owner != sealed.owner:
        return "board_changed_hands"
    if not now.lays <= sealed.lays:
        return "investor_gone"
    try:
        check_move(state, sealed.seat, sealed.answer.move, current.kind)
    except IllegalMove:
        return "no_longer_legal"
    return None


def _lapse(state: Position, deal: Deal, current: Round, sealed: Sealed, reason: str) -> None:
    """Its seat keeps the cards and is told. To the others it is a pass without speech."""
    seat, move = sealed.seat, sealed.answer.move
    _tell_lapse(state, seat, move.type, current.step, reason)
    if current.kind == "table":
        state.tell("passed", {"seat": seat})
    if move.type in ("offer", "reject") and bargaining.withdraw(deal, seat):
        state.tell("withdrew", {"seat": seat})


def _tell_lapse(state: Position, seat: int, move_type: str, step: int, reason: str) -> None:
    state.tell("lapsed", {"seat": seat, "move": move_type, "given_at": step, "reason": reason}, (seat,))


def _react(state: Position, answers: Mapping[int, Answer]) -> None:
    """Of several stops only the first clockwise is spent. The others stay in hand, unseen and unheard."""
    attack, state.attack = state.attack, None
    assert attack is not None
    stoppers = [seat for seat, answer in answers.items() if answer.move.type == "play_stop"]
    if stoppers:
        attacks.stop(state, stoppers[0], attack)
        state.speak(stoppers[0], answers[stoppers[0]])
        for seat in stoppers[1:]:
            _tell_lapse(state, seat, "play_stop", state.step, "already_stopped")
    else:
        attacks.take_effect(state, attack)
    deal = state.deal
    if deal is None:
        turns.end_turn(state, attack["seat"])
    elif deal.round:
        _unseal(state, deal, deal.round, after_attack=True)
    else:
        state.ask("boss")
