"""Whether a move is legal now. Each refusal says how to mend the move."""

from arena.engine.answer import Move
from arena.engine.errors import IllegalMove
from arena.engine.furnace import moves
from arena.engine.furnace.actions import carry_out, check_in_row
from arena.engine.furnace.content import COLUMNS, MOST_ASKED
from arena.engine.furnace.position import Position
from arena.engine.furnace.stock import goods_in_words
from arena.engine.menu import move_types


def check_move(state: Position, seat: int, move: Move) -> None:
    if state.talk:
        _check_talk(state, seat, move)
    elif state.plans:
        execution = as_execution(move, state.plans[seat])
        carry_out(state.cards, state.factories[seat], state.row, state.options.max_workers, execution)
    elif move.type != "plan":
        raise _wrong_time(state, seat, move, "plan")


def as_execution(move: Move, card: str) -> moves.Execution:
    if move.type != card or not isinstance(move, moves.Execution):
        raise IllegalMove("wrong_time", f"Your card this round is {card}. Send a move of type `{card}`.")
    return move


def _wrong_time(state: Position, seat: int, move: Move, decision: str) -> IllegalMove:
    legal = ", ".join(move_types(state.menu(seat)))
    return IllegalMove(
        "wrong_time", f"`{move.type}` is not a move at this `{decision}`. Choose from: {legal}."
    )


def _check_talk(state: Position, seat: int, move: Move) -> None:
    if move.type == "pass":
        return
    if isinstance(move, moves.Announce) and state.options.talk != "none":
        _check_announcement(state, move)
    elif isinstance(move, moves.ProposeTrade) and state.options.trading:
        _check_proposal(state, seat, move)
    elif isinstance(move, moves.Accept | moves.Reject) and state.options.trading:
        _check_response(state, seat, move.proposal)
    else:
        raise _wrong_time(state, seat, move, "talk")


def _check_announcement(state: Position, move: moves.Announce) -> None:
    if move.buildings and move.action != "buy":
        raise IllegalMove(
            "not_buying", f"Only buy names buildings. With {move.action}, set `buildings` to []."
        )
    if len(move.buildings) > COLUMNS:
        raise IllegalMove("factory_full", f"A factory holds {COLUMNS} buildings. Name no more than that.")
    check_in_row(state.row, move.buildings)


def _check_proposal(state: Position, seat: int, move: moves.ProposeTrade) -> None:
    if not state.can_propose():
        raise IllegalMove(
            "last_talk",
            "This is the round's last talk, so nobody could answer a proposal. Choose another move.",
        )
    if move.seat == seat or move.seat >= state.seats:
        others = ", ".join(str(other) for other in range(state.seats) if other != seat)
        raise IllegalMove("bad_partner", f"`seat` is the seat that you trade with. Choose from: {others}.")
    give, take, stock = move.give.as_stock(), move.take.as_stock(), state.factories[seat].stock
    if not (any(give) and any(take)):
        raise IllegalMove(
            "one_sided", "A trade goes both ways. Put at least one thing in `give` and in `take`."
        )
    if max(take) > MOST_ASKED:
        raise IllegalMove("too_much", f"Ask for at most {MOST_ASKED} of each good.")
    if not stock.covers(give):
        raise IllegalMove("cannot_pay", f"You hold {goods_in_words(stock.goods())}. Give no more than that.")


def _check_response(state: Position, seat: int, number: int) -> None:
    standing = state.proposals_to(seat)
    if not standing:
        raise IllegalMove("no_proposal", "No proposal to you stands. Choose another move.")
    if number not in standing:
        raise IllegalMove(
            "no_proposal",
            f"That is no standing proposal to you. Choose from: {', '.join(map(str, standing))}.",
        )
