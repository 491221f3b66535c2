"""The game outside deals: set-up, rolling, drawing, the hand limit, and the end."""

from arena.engine.answer import Answer
from arena.engine.boss.content import CARDS_DRAWN, HAND_LIMIT, INVESTORS, OPENING_HAND
from arena.engine.boss.position import Position
from arena.engine.chance import below, shuffled
from arena.engine.state import Result


def set_up(state: Position) -> None:
    luck = state.chance.next("set-up")
    boards = shuffled(luck, INVESTORS)
    each = state.options.boards_each
    state.boards = [frozenset(boards[seat * each : (seat + 1) * each]) for seat in range(state.seats)]
    state.marker = below(luck, len(state.content.spaces))
    state.deck = shuffled(state.chance.next("deck"), state.content.deck)
    state.tell("game_started", {"boards": [sorted(held) for held in state.boards], "centre": state.centre()})
    for seat in range(state.seats):
        state.tell("cards_seen", {"seat": seat, "cards": _take_cards(state, seat, OPENING_HAND)}, (seat,))
    _start_turn(state, 0)


def roll(state: Position, seat: int, answer: Answer) -> None:
    die = state.chance.die("movement")
    move_marker(state, die)
    state.tell("rolled", {"seat": seat, "die": die, **space_facts(state)})
    state.speak(seat, answer)
    state.ask("landed")


def move_marker(state: Position, open_spaces: int) -> None:
    """Move the marker clockwise by so many spaces, not counting the covered ones."""
    while open_spaces:
        state.marker = (state.marker + 1) % len(state.content.spaces)
        open_spaces -= state.marker not in state.covered


def space_facts(state: Position) -> dict[str, int | str]:
    """The deal that could be opened now. The pot is the space's shares times the top tile's price."""
    space = state.content.spaces[state.marker]
    pot = space.shares * state.content.tiles[len(state.covered)].price
    return {"space": state.marker, "needs": space.needs, "pot": pot}


def draw(state: Position, seat: int, answer: Answer) -> None:
    cards = _take_cards(state, seat, CARDS_DRAWN)
    state.tell("drew", {"seat": seat, "count": len(cards)})
    state.tell("cards_seen", {"seat": seat, "cards": cards}, (seat,))
    state.speak(seat, answer)
    if len(state.hands[seat]) > HAND_LIMIT:
        state.ask("hand_limit")
    else:
        end_turn(state, seat)


def _take_cards(state: Position, seat: int, wanted: int) -> list[str]:
    """An empty deck is refilled from the discards. With both empty, a seat draws what there is."""
    cards: list[str] = []
    while len(cards) < wanted and (state.deck or state.discards):
        if not state.deck:
            state.deck, state.discards = shuffled(state.chance.next("deck"), state.discards), []
            state.tell("deck_refilled", {"count": len(state.deck)})
        cards.append(state.deck.pop())
    state.hands[seat] += cards
    return cards


def discard(state: Position, seat: int, answer: Answer, cards: list[str]) -> None:
    state.spend(seat, cards)
    state.tell("discarded", {"seat": seat, "cards": sorted(cards)})
    state.speak(seat, answer)
    end_turn(state, seat)


def end_turn(state: Position, last: int, deal_done: bool = False) -> None:
    """The seat to the left of `last` goes next: after a deal, that is the final boss."""
    state.idle_turns = 0 if deal_done else state.idle_turns + 1
    if state.turn >= state.options.max_turns:
        end_game(state, "max_turns")
    elif state.idle_turns >= state.options.max_idle_turns:
        end_game(state, "max_idle_turns")
    else:
        _start_turn(state, (last + 1) % state.seats)


def _start_turn(state: Position, seat: int) -> None:
    state.turn += 1
    state.active = seat
    state.tell("turn_started", {"turn": state.turn, "seat": seat, **space_facts(state)})
    state.ask("turn")


def ending_after_deal(state: Position, boss: int) -> str | None:
    """Why the tile just placed ends the game, if it does."""
    placed = len(state.covered)
    if placed == len(state.content.tiles):
        return "last_tile"
    if placed >= state.options.deals:
        return "deals"
    if ends_on := state.content.tiles[placed - 1].ends_on:
        die = state.chance.die("end")
        state.tell("end_rolled", {"seat": boss, "tile": placed, "die": die, "ends_on": ends_on})
        if die <= ends_on:
            return "end_die"
    return None


def end_game(state: Position, reason: str) -> None:
    state.pending = None
    state.outcome = Result.highest_wins(state.money, reason)
    state.tell("game_ended", {"reason": reason, "money": state.money.copy()})
