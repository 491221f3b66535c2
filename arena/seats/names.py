"""What the seats of a live match are called, now and when each event happened."""

from collections.abc import Iterable
from typing import NamedTuple

from arena.record.format import Record
from arena.record.participant import GROUP
from arena.seats.limits import MAX_NAME
from arena.seats.refusal import Refusal
from arena.seats.remote_player import is_remote
from arena.story.tell import seat_names

UNNAMED = "human"
NO_NAMES = (UNNAMED, GROUP)


class _Holder(NamedTuple):
    player: Record
    came: int  # the step at which it took the seat
    first_move: int  # one step later, if the seat had answered by then


class SeatNames:
    """People's names are shown. Which bot or model sits where is hidden unless `all_shown`."""

    def __init__(self, players: Iterable[Record], records: Iterable[Record] = ()) -> None:
        self._holders = [[_Holder(player, 0, 0)] for player in players]
        self.changed_hands = False
        last_moves: dict[int, int] = {}
        for record in records:
            seat, step = record["seat"], record["step"]
            if record["record"] == "move":
                last_moves[seat] = step
            else:
                self.note_change(seat, record["player"], step, last_moves.get(seat) == step)

    def note_change(self, seat: int, player: Record, step: int, answered: bool) -> None:
        holders = self._holders[seat]
        last = holders[-1].player
        if player["spec"] == last["spec"] and last["name"] in (player["name"], UNNAMED):
            holders[-1] = holders[-1]._replace(player=player)
        else:
            holders.append(_Holder(player, step, step + answered))
            self.changed_hands = True

    def holders(self, seat: int) -> list[Record]:
        """Everyone who has held the seat, in order."""
        return [holder.player for holder in self._holders[seat]]

    def shown(self, all_shown: bool, event: Record | None = None) -> list[str]:
        """By seat: the names now, or at the time of `event`."""
        plain = seat_names(len(self._holders))
        names = [self._name(seat, plain[seat], all_shown, event) for seat in range(len(plain))]
        return [f"{name} ({seat})" if names.count(name) > 1 else name for seat, name in enumerate(names)]

    def _name(self, seat: int, plain: str, all_shown: bool, event: Record | None) -> str:
        *earlier, now = [holder.player for holder in self._until(seat, event)]
        name = now["name"] if all_shown else _person(now)
        if is_remote(now):
            return plain if name in (None, *NO_NAMES) else str(name)
        if people := [player for player in earlier if player["spec"] == "human"]:
            return f"{name or 'Bot'} for {_person(people[-1]) or plain}"
        return name or plain

    def _until(self, seat: int, event: Record | None) -> list[_Holder]:
        holders = self._holders[seat]
        if event is None or len(holders) == 1:
            return holders
        if event["type"] == "speech" and event["seat"] == seat and str(event["id"]).startswith("c"):
            # Free talk comes only from outside, and can share its step with a hand-over.
            held = [each.came <= event["step"] and is_remote(each.player) for each in holders]
        else:
            held = [each.first_move <= event["step"] for each in holders]
        return holders[: 1 + max((index for index, was in enumerate(held) if was), default=0)]


def check_name(name: str, shown: list[str]) -> None:
    if not 0 < len(name) <= MAX_NAME:
        raise Refusal(422, "bad_name", f"A name has 1 to {MAX_NAME} characters.")
    if name.casefold() in (other.casefold() for other in (*shown, *seat_names(len(shown)), *NO_NAMES)):
        raise Refusal(422, "bad_name", "That name is taken at this table. Choose another.")


def _person(player: Record) -> str | None:
    return player["name"] if player["spec"] == "human" and player["name"] not in NO_NAMES else None
