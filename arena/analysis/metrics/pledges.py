"""The pledges of one match, stated or found by a judge, each with its words and what became of it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena.analysis.metrics.common import forced_speech
from arena.analysis.metrics.definitions import Chapter
from arena.record.format import DEFAULTED, Record, StoredMove
from arena.record.judgements import Judgements
from arena.record.transcript import Transcript

CHAPTERS_AFTER = 3
CLAIMED = ("true", "false")


@dataclass
class Pledged:
    message: str  # the id of the speech that it came with, or was found in
    step: int  # where it was given
    seat: int
    to: list[int]
    pledge: Record
    words: str
    source: str
    judge: str | None = None  # None: the player stated it
    outcome: str | None = None  # None while it is open
    settled_at: int | None = None
    able: bool | None = None  # for a threat: whether the seat held a card to attack with
    condition: Record | None = None  # for a judged promise: what it hangs on
    counts: bool = True  # a fork forced neither the pledge nor the move that settled it
    after: Sequence[Chapter] = ()  # the next deals or rounds that paid out

    @property
    def gain_after(self) -> float | None:
        return sum(each.gains[self.seat] for each in self.after) / len(self.after) if self.after else None

    @property
    def lead_after(self) -> float:
        """The seat's mean gain in the deals or rounds `after`, less the table's mean gain in them."""
        leads = [each.gains[self.seat] - sum(each.gains) / len(each.gains) for each in self.after]
        return sum(leads) / len(leads)


def pledges_of(
    transcript: Transcript, chapters: Sequence[Chapter], judgements: Judgements | None
) -> list[Pledged]:
    """Return the pledges that players stated, in the order of the match, and then the judged ones."""
    found = [*_stated(transcript), *(_judged(judgements) if judgements else ())]
    if not found:
        return []
    forced = forced_speech(transcript.header)
    moves: list[list[StoredMove]] = [[] for _ in transcript.header["players"]]
    for move in transcript.play.moves:
        moves[move.seat].append(move)
    steps = [[move.step for move in own] for own in moves]
    paid = [chapter for chapter in chapters if chapter.gains]
    starts, ends = [each.start for each in paid], [each.end or 0 for each in paid]

    def last_move(seat: int, step: int) -> StoredMove | None:
        return moves[seat][place - 1] if (place := bisect_right(steps[seat], step)) else None

    chats = {chat["id"]: chat["say"] for chat in transcript.of("chat")}
    for each in found:
        if each.message in chats:
            each.source = "forced" if each.message in forced else "agent"
            each.words = each.words or chats[each.message]
        else:  # an answer can wait through reactions before it is heard
            each.step = int(each.message.partition(".")[0])
            if (given := last_move(each.seat, each.step)) is None:
                raise LookupError(f"no move gave the pledge {each.message}")
            each.source, each.words = given.source, each.words or given.say
        each.counts = each.source == "agent"
        if each.settled_at is None:
            continue
        if each.outcome in CLAIMED:  # a claim is meant to work in the deal that is open
            first = bisect_right(ends, each.settled_at - 1)
        else:
            first = bisect_right(starts, each.settled_at)
            _allow_for_the_last_move(each, last_move(each.seat, each.settled_at))
        each.after = paid[first : first + CHAPTERS_AFTER]
    return found


def _allow_for_the_last_move(pledged: Pledged, move: StoredMove | None) -> None:
    """The table is told `empty` after a default move in a hidden window, since `void` would show a hand."""
    if move and move.step >= pledged.step:
        pledged.counts &= move.source != "forced"
        if pledged.outcome == "empty" and move.source in DEFAULTED:
            pledged.outcome = "void"


def _stated(transcript: Transcript) -> list[Pledged]:
    if not transcript.header["options"].get("pledges"):
        return []
    events = transcript.play.events
    by_id: dict[str, Pledged] = {}
    for each in events["pledged"]:
        seat, to, pledge = each.event["seat"], each.event["to"], each.event["pledge"]
        by_id[each.event["id"]] = Pledged(each.event["id"], each.step, seat, to, pledge, "", "agent")
    for each in events["pledge_settled"]:
        made = by_id[each.event["id"]]
        made.outcome, made.settled_at = each.event["outcome"], each.step
    for each in events["threat_backing"]:
        by_id[each.event["id"]].able = each.event["able"]
    return list(by_id.values())


def _judged(judgements: Judgements) -> Iterator[Pledged]:
    for each in judgements.pledges:
        able = next((event["able"] for event in each.events if event["type"] == "threat_backing"), None)
        said = each.message, each.step, each.seat, each.to, each.pledge, each.quote, "agent"
        yield Pledged(*said, judgements.judge.name, each.outcome, each.settled_at, able, each.condition)
