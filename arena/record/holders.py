"""Who held each seat at each step, so that play is credited to whoever made it."""

from arena.record.format import DEFAULTED, Record
from arena.record.transcript import Transcript


def is_chosen(source: str) -> bool:
    """Whether a move with this source is its player's own. A pass is, even if nobody had to ask for it."""
    return source != "forced" and source not in DEFAULTED


def same_player(was: Record, now: Record) -> bool:
    """Whether a `seat_change` leaves a seat with its player, as when a person gives their name."""
    if was["identity"] != now["identity"]:
        return False
    # All people share one identity, as do all remote programs, so only their names tell them apart.
    named = was["spec"] in ("human", "remote") and was["name"] != "human"
    return not named or all(was.get(key) == now.get(key) for key in ("name", "person"))


class Holders:
    def __init__(self, transcript: Transcript) -> None:
        header = transcript.header
        self.forked_at: int = header["parent"]["step"] if "parent" in header else 0
        self._spells: list[list[tuple[int, Record]]] = [[(0, player)] for player in header["players"]]
        self._chatted: dict[str, int] = {}  # by a chat's id, which of its seat's spells it fell in
        if transcript.of("seat_change"):
            self._follow_changes(transcript)

    def _follow_changes(self, transcript: Transcript) -> None:
        unanswered = [0] * len(self._spells)
        for record in transcript.of("move", "chat", "seat_change"):
            seat, spells = record["seat"], self._spells[record["seat"]]
            if record["record"] == "move":
                unanswered[seat] = record["step"] + 1
            elif record["record"] == "chat":
                self._chatted[record["id"]] = len(spells) - 1
            elif same_player(spells[-1][1], record["player"]):  # only a new name
                spells[-1] = spells[-1][0], record["player"]
            else:
                spells.append((max(record["step"], unanswered[seat]), record["player"]))

    def at(self, seat: int, step: int) -> Record:
        for since, player in reversed(self._spells[seat]):
            if since <= step:
                return player
        raise ValueError(f"there is no step {step}")

    def behind(self, event: Record) -> list[Record]:
        """Each seat's player at an event or a move. A step's chat can come before a change, or after."""
        players = [self.at(seat, event["step"]) for seat in range(len(self._spells))]
        if (spell := self._chatted.get(str(event.get("id")))) is not None and "seat" in event:
            players[event["seat"]] = self._spells[event["seat"]][spell][1]
        return players

    def changed_hands(self, seat: int) -> bool:
        return len(self._spells[seat]) > 1

    def first_own_steps(self) -> list[int]:
        """By seat, the step from which its play is its last player's, and not copied from a parent match."""
        return [max(self.forked_at, spells[-1][0]) for spells in self._spells]
