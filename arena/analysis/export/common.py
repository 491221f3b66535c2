"""The tables that every game has."""

from collections.abc import Iterator

from arena.analysis.metrics.common import forced_speech, lapses
from arena.analysis.summary import summarise
from arena.analysis.table_schema import INHERITED, MATCH_ID, PLAYER, SEAT, SOURCE, STEP, Column, Row, table
from arena.record.grades import find_grades
from arena.record.holders import Holders
from arena.record.spend import TOKENS, spend_by_seat
from arena.record.transcript import Transcript


def seat_list(seats: list[int]) -> str:
    return " ".join(map(str, seats))


WHO = (MATCH_ID, STEP, SEAT, PLAYER)
TO = Column("to", "text", "The seats whispered to, parted by spaces. Empty: everyone.")
REQUEST = Column("request", "integer", "The request's number in its match.")
SCORE = Column("score", "integer", "The seat's final score. Empty in an unfinished match.")
RANK = Column("rank", "integer", "The seat's final rank. The best is 1, and equal scores share one.")


@table(
    MATCH_ID,
    Column("game", "text", "The game's id."),
    Column("file", "text", "The transcript. Empty when redacted."),
    Column("seats", "integer", "The number of seats."),
    Column("seed", "integer", "The seed. Matches that share one share their luck."),
    Column("options", "json", "The game's options."),
    Column("content_hash", "text", "Tells sets of components apart."),
    Column("rules_version", "integer", "The version of the rules."),
    Column("tournament", "text", "The tournament that it is part of.", personal=True),
    Column("block", "integer", "Its block there: one seed and one line-up."),
    Column("rotation", "integer", "Its rotation of the seats in that block."),
    Column("condition", "text", "Its condition in an experiment, or a fork's change.", personal=True),
    Column("parent", "text", "For a fork, the match that it came from."),
    Column("parent_step", "integer", "For a fork, the step from which it is its own."),
    Column("started", "text", "When it began, in UTC."),
    Column("finished", "boolean", "Whether it has a result."),
    Column("reason", "text", "Why it ended or stopped."),
)
def matches(transcript: Transcript) -> Iterator[Row]:
    """One row for each match."""
    header, result = transcript.header, transcript.result
    parent = header.get("parent", {})
    yield {
        **header,
        "options": dict(sorted(header["options"].items())),
        "file": str(transcript.path) if transcript.path else None,
        "seats": len(header["players"]),
        "rules_version": header["versions"]["rules"],
        "parent": parent.get("match_id"),
        "parent_step": parent.get("step"),
        "finished": result is not None,
        "reason": (result or transcript.records[-1]).get("reason"),
    }


@table(
    MATCH_ID,
    SEAT,
    Column("player", "text", "The name of its last player.", personal=True),
    Column("spec", "text", "That player's bot, model or file.", personal=True),
    Column("identity", "text", "A hash of all that makes it the player that is rated."),
    Column("settings", "json", "Its settings that are not the defaults.", personal=True),
    Column("changed_hands", "boolean", "Whether another player held the seat before."),
    SCORE,
    RANK,
    Column("decisions", "integer", "The moves that it was asked for."),
    Column("defaulted", "integer", "Those where the default move was made for it."),
    Column("calls", "integer", "The replies that its model gave."),
    Column("cost", "number", "Dollars, with requests that got no reply. Empty if not known."),
    Column("person", "text", "Tells apart people who typed the same name at a live table.", identifying=True),
)
def seats(transcript: Transcript) -> Iterator[Row]:
    """One row for each seat of each match. A fork's counts and cost are its own, without its parent's."""
    players, result, holders = transcript.players, transcript.result, Holders(transcript)
    summary = summarise(transcript)
    spent = spend_by_seat(transcript.records, len(players))
    for seat, (player, own) in enumerate(zip(players, summary.seats, strict=True)):
        yield {
            **player,
            "seat": seat,
            "player": player["name"],
            "changed_hands": holders.changed_hands(seat),
            "score": result["scores"][seat] if result else None,
            "rank": summary.ranks[seat] if result else None,
            "decisions": own.decisions,
            "defaulted": own.fallbacks + own.timeouts,
            "calls": spent[seat].calls,
            "cost": own.cost,
        }


@table(
    *WHO,
    Column("decision", "text", "The kind of decision."),
    Column("type", "text", "The move's type."),
    Column("move", "json", "The whole move.", personal=True),
    Column("say", "text", "What it meant to say. `messages` has what was heard.", personal=True),
    TO,
    Column("wait", "text", "The standing order that came with it: `involved`, `deal` or `never`."),
    Column("note", "text", "Its new private note. Empty: it kept the last.", personal=True),
    Column("legal", "text", "The types of move that it could make, parted by spaces."),
    SOURCE,
    Column("mistakes", "integer", "The tries that failed first."),
    Column("lapsed", "boolean", "It never took effect, as another seat's answer came first."),
    Column("seconds", "number", "How long a person thought. Empty if not known."),
    Column("hinted", "boolean", "A person was shown a hint for this decision."),
    INHERITED,
)
def moves(transcript: Transcript) -> Iterator[Row]:
    """One row for each answer, secret and lapsed ones too."""
    lapsed = lapses(transcript)
    hinted = {(hint["step"], hint["seat"]) for hint in transcript.of("hint")}
    for move in transcript.of("move"):
        yield {
            **move,
            "type": move["move"]["type"],
            "to": seat_list(move["to"]),
            "legal": " ".join(move["legal"]),
            "mistakes": len(move.get("mistakes", ())),
            "lapsed": (move["step"], move["seat"]) in lapsed,
            "hinted": (move["step"], move["seat"]) in hinted,
        }


@table(
    *WHO,
    Column("message_id", "text", "Its id in its match."),
    Column("with_move", "text", "The type of the move that it came with. Empty for free chat."),
    TO,
    Column("say", "text", "The words.", personal=True),
    SOURCE,
    INHERITED,
)
def messages(transcript: Transcript) -> Iterator[Row]:
    """One row for each speech that was heard. `step` is where it was given."""
    forced = forced_speech(transcript.header)
    moves = {f"{move['step']}.{move['seat']}": move for move in transcript.of("move") if move["say"]}
    for event, _ in transcript.events():
        if event["type"] == "speech":
            move = moves.get(event["id"])
            yield {
                "step": (move or event)["step"],
                "seat": event["seat"],
                "message_id": event["id"],
                "with_move": move["move"]["type"] if move else None,
                "to": seat_list(event["to"]),
                "say": event["say"],
                "source": move["source"] if move else "forced" if event["id"] in forced else "agent",
            }


@table(
    *WHO,
    REQUEST,
    Column("attempt", "integer", "The mistakes before it in that decision."),
    Column("model", "text", "The model version that answered.", personal=True),
    Column("mode", "text", "How the reply was constrained."),
    Column("input_tokens", "integer", "Tokens read, cached ones included."),
    Column("cached_tokens", "integer", "Tokens read from the provider's cache."),
    Column("cache_write_tokens", "integer", "Tokens written to that cache."),
    Column("output_tokens", "integer", "Tokens written, reasoning included."),
    Column("reasoning_tokens", "integer", "Tokens of reasoning."),
    Column("cost", "number", "Dollars."),
    Column("latency", "number", "Seconds."),
    Column("problem", "text", "`unreadable`, `unconfirmed`, `illegal`, `cut_off` or `refused`, if any."),
    Column("problem_reason", "text", "What the model was told of it.", personal=True),
    Column("reply", "text", "The raw reply.", personal=True),
    Column("reasoning", "text", "Its reasoning, where the provider gave it.", personal=True),
    Column("ending", "text", "`finished`, `cut_off`, `refused`, or `blocked` by the provider's filter."),
    Column("late", "boolean", "It came after the decision was made without it."),
    Column("withheld", "text", "The `message_id` of each speech that was left out of its prompt."),
)
def calls(transcript: Transcript) -> Iterator[Row]:
    """One row for each reply of a model. An empty count or cost was not reported."""
    for call in transcript.of("call"):
        problem = call["problem"] or {}
        yield {
            **call,
            **{f"{kind}_tokens": call["usage"][kind] for kind in TOKENS},
            "problem": problem.get("kind"),
            "problem_reason": problem.get("reason"),
            "late": call.get("late", False),
            "withheld": " ".join(call.get("withheld", ())),
        }


@table(
    *WHO,
    Column("reason", "text", "Its part in a deal, or `start`, `round` or `result`."),
    Column("amount", "integer", "What it gained, in the units of the score."),
    INHERITED,
)
def payouts(transcript: Transcript) -> Iterator[Row]:
    """What each seat gained, and when. In a finished match a seat's amounts add up to its score."""
    # A game that has payouts of its own replaces these rows.
    for seat, score in enumerate(transcript.result["scores"] if transcript.result else ()):
        yield {"step": transcript.last_step, "seat": seat, "reason": "result", "amount": score}


@table(
    *WHO,
    Column("part", "text", "The part of the game that the decision belongs to."),
    Column("move", "json", "The move that was made.", personal=True),
    Column("best", "json", "The best move found, from what the seat knew.", personal=True),
    Column("loss", "number", "The placing that `move` lost against `best`. Noise can make it negative."),
    Column("error", "number", "Half the width of the 95% interval of `loss`."),
    Column("score_loss", "number", "The same loss in the game's money or points."),
    Column("net_loss", "number", "The placing that `move` lost against the reference's routine move."),
    Column(
        "label", "text", "`fine`, or if the loss is beyond its error `inaccuracy`, `mistake` or `blunder`."
    ),
    Column("version", "text", "The grader and the reference that made it."),
    Column("effort", "integer", "The effort that it was made with."),
    INHERITED,
)
def grades(transcript: Transcript) -> Iterator[Row]:
    """One row for each decision with a real choice, in the matches that are graded."""
    if found := find_grades(transcript).grades:
        for grade in found.grades:
            yield {**grade.model_dump(), "version": found.version, "effort": found.effort}


TABLES = (matches, seats, moves, messages, calls, payouts, grades)
