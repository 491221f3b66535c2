"""The positions that each figure leads to, in words: what was answered, what was best, and why."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations, islice, pairwise, zip_longest
from typing import NamedTuple

from arena.agents.agent import Observation
from arena.agents.model.conversation import echo
from arena.benching.leaderboard.board import Board
from arena.benching.positions.position import Position
from arena.benching.sheets import Given, Sheet
from arena.benching.words.examples import Example, example_of, most_telling
from arena.benching.words.pairs import Pair, heard, listeners_of, observation_of, spoken
from arena.benching.words.remarks import TACTICS
from arena.engine.answer import Answer
from arena.engine.setup import fingerprint
from arena.record.transcript import Transcript
from arena.record.write import MemorySink
from arena.story.review import leads_to, move_in_words, outlook_in_words
from arena.story.tell import seat_names, tell
from arena.viewer.data import packed_replay

_MOST_IN_A_GRID = 12  # players of whom every pair is compared; the others, only with their neighbours
_WORST, _ILLEGAL, _APART = 10, 3, 6  # positions shown of each kind
_PAIRS = 3  # shown of a player's listeners, of its pairs for each of them, and of its pairs of `heeds`
_LINES_BEFORE = 5
_MARKUP = 1500  # about how many bytes an exhibit takes beside its words

Pick = tuple[str, Position, tuple[str, ...]]  # the list that it joins, and whose answers it shows
TitledPair = tuple[str, Pair, Example, list[str]]  # with the last things that the hearer saw


class Side(NamedTuple):
    """One answer in words, or with no `name` the best move. With no legal move, `loss` is None."""

    name: str
    move: str  # or why there was none
    loss: float | None
    why: list[str]  # what the rules make of the move, and what the seat can then expect
    quotes: dict[str, str]  # the player's own words, by their label


class Exhibit(NamedTuple):
    position: Position
    before: list[str]  # the last things that the seat saw
    sides: list[Side]  # the best move is the last


def anchor(*names: str) -> str:
    """What begins the ids of the parts of the page about this player, or this pair."""
    return "-".join(f"player-{fingerprint(name)[:8]}" for name in names)


class Exhibits:
    """The lists take turns to fill `room` bytes, the most telling positions first. Boards get the rest."""

    def __init__(self, board: Board, room: float) -> None:
        self._sheets = board.sheets
        self._marks = {name: sheet.marks() for name, sheet in self._sheets.items()}
        ranked = [row["name"] for row in board.ranking["players"] if row["finished"] and row["checked"]]
        self.grid = ranked[:_MOST_IN_A_GRID]
        self.pairs = list(dict.fromkeys([*pairwise(ranked), *combinations(self.grid, 2)]))
        self.lists: dict[str, list[Exhibit]] = {}  # by the id that each list has on the page
        self.replays: dict[str, str] = {}  # packed, by the position's id
        lists = [*chain.from_iterable(map(self._of_player, self._sheets)), *map(self._of_pair, self.pairs)]
        shown = {}
        for key, position, names in filter(None, chain.from_iterable(zip_longest(*lists))):
            exhibit = self._exhibit(position, names)
            if (room := room - _MARKUP - len(str(exhibit[1:]).encode())) < 0:
                return
            self.lists.setdefault(key, []).append(exhibit)
            shown[position.id] = position
        for position in shown.values():
            packed = _packed(position)
            if (room := room - len(packed)) < 0:
                return
            self.replays[position.id] = packed

    def _of_player(self, name: str) -> Iterator[list[Pick]]:
        """Its worst legal moves, the worst of each part, and some replies that gave no legal move."""
        sheet, marks = self._sheets[name], self._marks[name]
        answered = {each: given for each in sheet.paper.positions if (given := sheet.given(each))}
        missed = [(given.marked, each) for each, given in answered.items() if given.marked and marks[each.id]]
        worst = [each for _, each in sorted(missed, key=lambda pair: (pair[0].mark, -pair[0].loss))]
        illegal = [each for each, given in answered.items() if not given.answer]
        yield [(f"{anchor(name)}-worst", each, (name,)) for each in worst[:_WORST]]
        yield [(f"{anchor(name)}-illegal", each, (name,)) for each in illegal[:_ILLEGAL]]
        of_parts = {(each.game, each.part): each for each in reversed(worst)}
        yield [(f"{anchor(name)}-parts", of_parts[part], (name,)) for part in sorted(of_parts)]

    def _of_pair(self, pair: tuple[str, str]) -> list[Pick]:
        """Where their marks differ most, in either's favour."""
        ours, theirs = (self._marks[name] for name in pair)
        both = [each for each in self._sheets[pair[0]].paper.positions if each.id in theirs]
        gaps = {each: abs(ours[each.id] - theirs[each.id]) for each in both}
        widest = sorted(gaps, key=lambda each: (-gaps[each], -each.stakes))[:_APART]
        return [(anchor(*pair), each, pair) for each in widest if gaps[each]]

    def _exhibit(self, position: Position, names: Sequence[str]) -> Exhibit:
        seen = position.observation()
        answers = {name: self._sheets[name].given(position) for name in names}
        answers[""] = Given(None, "", "", "", position.best)
        sides = [_side(name, each, seen) for name, each in answers.items() if each]
        return Exhibit(position, _last_lines(seen), sides)


def word_pairs(sheets: Mapping[str, Sheet]) -> dict[str, list[TitledPair]]:
    """For the first players whose answers any words changed, the pairs that show it best."""
    shown = ((name, found) for name, sheet in sheets.items() if (found := list(_telling_pairs(sheet))))
    return dict(islice(shown, _MOST_IN_A_GRID))


def _telling_pairs(player: Sheet) -> Iterator[TitledPair]:
    """The dearest pair of each tactic that worked, and a few of `heeds` and of each listener."""
    telling = most_telling(heard(player))
    dearest = {each.tactic: each for each in reversed(telling) if each.scene.measure == "swayed"}
    titled = {title: [dearest[tactic]] for tactic, title in TACTICS.items() if tactic in dearest}
    titled["A credible word, heeded"] = [each for each in telling if each.scene.measure == "heeds"]
    for listener in listeners_of(player)[:_PAIRS]:
        titled[f"Its message to {listener.name}"] = most_telling(spoken(player, listener))
    for title, pairs in titled.items():
        for pair in pairs[:_PAIRS]:
            yield title, pair, example_of(pair), _last_lines(observation_of(pair.scene), without="speech")


def _last_lines(seen: Observation, without: str = "") -> list[str]:
    """The last things that a seat saw, in words, leaving out one type of event."""
    game, names = seen.view["game"], seat_names(seen.view["seats"])
    lines = (tell(game, event, names) for event in reversed(seen.events) if event["type"] != without)
    return [line.text for line in islice(filter(None, lines), _LINES_BEFORE)][::-1]


def _side(name: str, given: Given, seen: Observation) -> Side:
    say, note = (given.answer.say, given.answer.note) if given.answer else ("", "")
    texts = {"Said": say, "Reasoning": given.reasoning or note, "Reply": given.reply}
    quotes = {label: echo(text) for label, text in texts.items() if text}
    if (marked := given.marked) is None:
        return Side(name, given.problem, None, ["That gets the position's worst mark."], quotes)
    view, move = seen.view, marked.move.model_dump(mode="json")
    game, seat, names = view["game"], view["seat"], seat_names(view["seats"])
    outlook = outlook_in_words(game, seat, marked.placing, [marked.score] * len(names), names)
    why = [leads_to(move, view, names), f"{outlook}."]
    return Side(name, move_in_words(game, move, seat, seen.events, names), marked.loss, why, quotes)


def _packed(position: Position) -> str:
    """The history and the best move, for the viewer. Seats go by their numbers, as in the prompt."""
    position.start(sink := MemorySink()).submit(position.seat, Answer(position.best.move))
    header, *history = sink.records
    names = seat_names(len(header["players"]))
    players = [{**each, "name": name} for each, name in zip(header["players"], names, strict=True)]
    return packed_replay(Transcript([{**header, "players": players}, *history]))
