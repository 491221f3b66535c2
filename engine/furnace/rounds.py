"""A round from start to end: talk, planning, execution and preparation."""

from collections.abc import Collection, Mapping
from typing import Any, cast

from arena.engine.answer import Answer
from arena.engine.chance import shuffled
from arena.engine.furnace import moves, talk
from arena.engine.furnace.actions import carry_out
from arena.engine.furnace.content import OPENING_ROW
from arena.engine.furnace.factory import income, score, score_parts
from arena.engine.furnace.position import Position
from arena.engine.state import Decision, Result

_DONE = {"extract": "extracted", "trade": "exchanged", "produce": "produced", "buy": "bought"}


def set_up(state: Position) -> None:
    state.decks = [list(deck) for deck in state.content.decks]
    shuffle_decks(state)
    state.row = [state.decks[0].pop() for _ in range(OPENING_ROW[state.seats])]
    state.tell("game_started", {"stocks": state.stocks(), "scores": state.scores()})
    _start_round(state)


def shuffle_decks(state: Position) -> None:
    state.decks = [shuffled(state.chance.next(f"era {era}"), deck) for era, deck in enumerate(state.decks, 1)]


def advance(state: Position, answers: Mapping[int, Answer], defaulted: Collection[int]) -> None:
    if state.talk:
        talk.hear_talk(state, answers)
        _talk_or_plan(state)
    elif not state.plans:
        _reveal_plans(state, answers, defaulted)
    else:
        [(seat, answer)] = answers.items()
        _execute(state, seat, answer, seat in defaulted)


def _start_round(state: Position) -> None:
    state.round += 1
    state.announcements, state.plans, state.sold = [None] * state.seats, (), []
    state.tell("round_started", {"rounds": state.options.rounds})
    state.tell("row_shown", {"row": state.row.copy()})
    _talk_or_plan(state)


def _talk_or_plan(state: Position) -> None:
    if state.talk < state.options.talk_rounds:
        state.talk += 1
        state.tell("talk_started", {"talk": state.talk, "talks": state.options.talk_rounds})
        state.ask_everyone("talk")
    else:
        state.talk = 0
        talk.expire_proposals(state)
        state.ask_everyone("plan")


def _reveal_plans(state: Position, answers: Mapping[int, Answer], defaulted: Collection[int]) -> None:
    for seat, answer in answers.items():
        state.speak(seat, answer)
    state.plans = tuple(cast(moves.Plan, answer.move).action for answer in answers.values())
    state.tell("plans_revealed", {"plans": list(state.plans)})
    talk.settle_announcements(state, defaulted)
    state.pending = Decision("execute", (0,))


def _execute(state: Position, seat: int, answer: Answer, defaulted: bool) -> None:
    move, before = cast(moves.Execution, answer.move), state.factories[seat]
    after = carry_out(state.cards, before, state.row, state.options.max_workers, move)
    bought = state.rebuild(seat, after)
    state.speak(seat, answer)
    outcome = {
        "change": after.stock.minus(before.stock).as_dict(),
        "stock": after.stock.as_dict(),
        "score": score(state.cards, after),
    }
    state.tell(_DONE[move.type], {"seat": seat, **_work_done(move), **outcome})
    talk.settle_named_buildings(state, seat, bought, defaulted)
    if seat + 1 < state.seats:
        state.pending = Decision("execute", (seat + 1,))
    else:
        prepare(state)


def _work_done(move: moves.Execution) -> dict[str, Any]:
    if isinstance(move, moves.Extract):
        return {"workers": {"iron": move.iron, "coal": move.coal}}
    return {"buildings": list(move.buildings)} if isinstance(move, moves.Buy) else {"steps": list(move.steps)}


def prepare(state: Position) -> None:
    last_round = state.round == state.options.rounds
    added, state.decks, ran_out = refill(state.decks, state.round, 0 if last_round else len(state.sold))
    state.row += added
    discarded = [] if ran_out else state.row[: -(state.seats + 1)]
    state.row = state.row[len(discarded) :]
    state.discards += discarded
    if added or discarded:
        state.tell("row_changed", {"added": added, "discarded": discarded, "row": state.row.copy()})
    if not ran_out:
        _pay_income(state)
    held = [list(factory.buildings) for factory in state.factories]
    state.tell("round_ended", {"stocks": state.stocks(), "buildings": held, "scores": state.scores()})
    if ran_out or last_round:
        _end_game(state, "deck_empty" if ran_out else "last_round")
    else:
        _start_round(state)


def refill(decks: list[list[str]], round_: int, sold: int) -> tuple[list[str], list[list[str]], bool]:
    """The cards that replace those sold, the decks after that, and whether Era II's last card is gone."""
    (first, second), added = decks, []
    for number in range(sold):
        if round_ == 1 and number % 2 == 1 and first:
            added.append(first[-1])
            first = first[:-1]
            continue
        added += second[-1:]
        second = second[:-1]
        if not second:
            return added, [first, second], True
    return added, [first, second], False


def _pay_income(state: Position) -> None:
    for seat, factory in enumerate(state.factories):
        if any(paid := income(state.cards, factory.buildings)):
            state.pay(seat, paid)
            state.tell("income_paid", {"seat": seat, "income": paid.as_dict()})


def _end_game(state: Position, reason: str) -> None:
    state.pending = None
    state.outcome = Result.highest_wins(state.scores(), reason)
    parts = [score_parts(state.cards, factory) for factory in state.factories]
    state.tell("game_ended", {"reason": reason, "scores": state.scores(), "parts": parts})
