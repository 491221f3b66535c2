"""Matches whose every answer a test chooses, recorded as real ones are."""

from arena.analysis.metrics.estimators import FEWEST
from arena.analysis.metrics.measure import measure
from arena.analysis.metrics.totals import Pool
from arena.engine.state import Decision
from arena.record.beside import transcript_hash
from arena.record.header import new_header
from arena.record.judgements import Judgements, write_judgements
from arena.record.read import parse_transcript, read_transcript
from arena.record.recorded import RecordedGame
from arena.record.write import MemorySink, encode
from arena.registry import find_game
from tests.support.boss_table import OPEN, PASS


def seated(name, spec="fair", identity=None, **settings):
    return {"name": name, "spec": spec, "identity": identity or name, "settings": settings}


def made(source, move):
    """A move that was made for its seat."""
    return {**move, "source": source}


def findings_of(transcripts):
    """Each match is a block, and players go by name."""
    pool, names = Pool(), {}
    for block, transcript in enumerate(transcripts):
        players = [player["name"] for player in transcript.players]
        pool.add(measure(transcript), players, block)
        names |= dict(zip(players, players, strict=True))
    return pool.findings(names)


def by_key(found, key):
    return next((each for each in found if each.key == key), None)


class Script:
    """The players are named `0`, `1` and so on, unless they are given."""

    def __init__(self, game, seats, content=None, players=None, header=None, **options):
        setup = find_game(game).setup(seats, options, content)
        players = players or [seated(str(seat)) for seat in range(seats)]
        self.sink = MemorySink()
        self.recorded = RecordedGame(new_header(setup, players, **{"seed": 1, **(header or {})}), self.sink)
        self.state = self.recorded.state

    def play(self, *steps):
        """Each step is the one asked seat's move, or moves by seat. Other asked seats pass."""
        for moves in steps:
            asked = self.recorded.waiting()
            moves = {asked[0]: moves} if "type" in moves else moves
            assert set(moves) <= set(asked), f"only {asked} are asked, for {self.state.decision().kind}"
            for seat in asked:
                answer = dict(moves.get(seat, PASS))
                source, mistakes = answer.pop("source", "agent"), answer.pop("mistakes", ())
                self.recorded.submit(seat, self.recorded.game.read_answer(answer), source, mistakes)
            self.recorded.advance()
        return self

    def call(self, seat, reply="", prompt="rules", problem=None, cost=0.0, output=10, latency=1.0):
        """A model's reply at the open step."""
        number = len(self.recorded.paid)
        place = {"step": self.state.step, "seat": seat, "attempt": 0}
        messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
        self.recorded.add_paid(
            {"record": "request", **place, "id": number, "prompt": messages, "reserved": cost}
        )
        usage = {"input": 100, "cached": 0, "cache_write": 0, "output": output, "reasoning": None}
        facts = {"reply": reply, "reasoning": "", "model": "m", "mode": "json", "usage": usage, "cost": cost}
        wrong = problem and {"kind": problem, "reason": "No."}
        self.recorded.add_paid(
            {"record": "call", **place, "request": number, **facts, "latency": latency, "problem": wrong}
        )
        return self

    @property
    def transcript(self):
        return parse_transcript(encode(self.sink.records))

    @property
    def findings(self):
        return findings_of([self.transcript])

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encode(self.sink.records))
        return path

    def counts(self, key):
        """By seat, the metric's count and denominator. A seat that had no chance is absent."""
        return {seat: (found.count, found.of) for seat, found in self._estimates(key).items()}

    def values(self, key):
        """For a slope or a contrast, the match is counted often enough to give it a figure."""
        found = {**self._estimates(key, FEWEST), **self._estimates(key)}
        return {seat: estimate.value for seat, estimate in found.items()}

    def _estimates(self, key, times=1):
        found = by_key(findings_of([self.transcript] * times).measures, key)
        return {int(name): estimate for name, estimate in found.players.items()} if found else {}

    def pairs(self, key):
        cells = by_key(self.findings.pairs, key).cells
        return {(int(a), int(b)): (cell.count, cell.of) for a in cells for b, cell in cells[a].items()}

    def moment(self, kind):
        return next((moment for moment in self.findings.moments if moment.kind == kind), None)


class BossScript(Script):
    """Seats 0 to 3 hold boards A to D and no cards. Every deal needs A and one of B and C, for a pot of 12.

    So under boss 0, the Shapley values are 8, 2, 2 and 0.
    """

    def __init__(self, needs="A and 1 of BC", boards="ABCD", **more):
        cards = {"clan": 4, "travel": 3, "wild_travel": 3, "recruit": 33, "boss": 10, "stop": 10}
        content = {
            "spaces": [{"needs": needs, "shares": 12}] * 41,
            "tiles": [{"price": 1}] * 40,
            "cards": cards,
        }
        super().__init__("boss", len(boards), content, **{"deals": 40, **more})
        self.state.boards = [frozenset(board) for board in boards]

    def deal(self, *steps, boss=0, hands=None):
        """Give out these hands, open a deal and play the steps. The first is a table round."""
        state = self.state
        assert state.deal is None, f"the last deal waits for {state.decision()}"
        state.hands = [list((hands or {}).get(seat, ())) for seat in range(state.seats)]
        state.active, state.pending = boss, Decision("turn", (boss,))
        return self.play(OPEN, *steps)


class FurnaceScript(Script):
    """Three seats, each with 4 iron, 2 coal and $6. The row holds one mill and four sheds, at $3 each."""

    def __init__(self, **more):
        buildings = {
            "mill": {"era": 1, "copies": 4, "cost": {"dollars": 3}, "points": 5},
            "shed": {"era": 1, "copies": 8, "cost": {"dollars": 3}, "points": 1},
            "dock": {"era": 2, "copies": 20, "cost": {"iron": 1}, "points": 2},
        }
        super().__init__("furnace", 3, {"buildings": buildings}, **more)
        self.state.row = ["mill", "shed", "shed", "shed", "shed"]
        shown = next(each for each in self.sink.records if each.get("event", {}).get("type") == "row_shown")
        shown["event"]["row"] = self.state.row.copy()

    def round(self, *talk, acts=None):
        """Play the talks, and passes after them. Then seats plan and carry out `acts`, or extract 6 iron."""
        self.play(*talk)
        while self.state.decision().kind == "talk":
            self.play({})
        acts = [(acts or {}).get(seat, {"type": "extract", "iron": 6, "coal": 0}) for seat in range(3)]
        plans = [made(act.get("source", "agent"), {"type": "plan", "action": act["type"]}) for act in acts]
        return self.play(dict(enumerate(plans)), *acts)


def judged(path, pledges=(), questions=None, name="mini"):
    """Write a judge's findings beside a transcript. A pledge is (speech id, pledge, outcome, step)."""
    transcript = read_transcript(path)
    speech = {event["id"]: event for event, _ in transcript.events() if event["type"] == "speech"}
    found = [
        {**speech[said], "message": said, "quote": speech[said]["say"], "pledge": pledge}
        | {"outcome": outcome, "settled_at": step}
        for said, pledge, outcome, step in pledges
    ]
    about = {"transcript": transcript_hash(transcript), "version": "1", "messages": len(speech)}
    judge = {"name": name, "spec": "openai/m", "identity": "abc123456"}
    write_judgements(path, Judgements(**about, judge=judge, pledges=found, questions=questions or {}))
    return path
