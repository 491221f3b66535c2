"""The user's choices of who counts as one player, and of whom the ratings are measured from."""

from dataclasses import dataclass, field, replace

from arena.analysis.summary import SeatSummary, Summary, Who
from arena.record.seated import kind_of


def identity_tells_who(who: Who) -> bool:
    """All people share one identity, and so do all remote programs: only their names tell them apart."""
    return not who.mixed and kind_of(who.spec) not in ("human", "remote")


@dataclass
class Pooling:
    """Use one for a single pass over some matches, since it remembers the names that it met."""

    anchor: str | None = None  # the player whose rating is 1000
    split_versions: bool = False  # each model version that answered is a player of its own
    merge_names: bool = False  # one identity is one player, under the first name that it is met with
    merged: dict[str, dict[str, None]] = field(default_factory=dict, init=False)  # its other names
    _first: dict[str, Who] = field(default_factory=dict, init=False)

    def apply(self, match: Summary) -> Summary:
        if not (self.split_versions or self.merge_names):
            return match
        players = tuple(map(self._player, match.players, match.seats))
        return replace(
            match, players=players, table=match.table._replace(copies=len(set(players)) < len(players))
        )

    def _player(self, who: Who, seat: SeatSummary) -> Who:
        if self.merge_names and identity_tells_who(who):
            name, who = who.name, self._first.setdefault(who.identity, who)
            if name != who.name:
                self.merged.setdefault(who.name, {})[name] = None
        if self.split_versions and seat.served:
            versions = " + ".join(version for version, _ in seat.served)
            who = who._replace(variant=versions, mixed=who.mixed or len(seat.served) > 1)
        return who
