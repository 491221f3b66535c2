"""The moves that are made for a model with no call, because it has no real choice."""

from bisect import bisect_left
from itertools import takewhile
from operator import itemgetter

from arena.agents.model.prompt.layout import Layout, layout_of
from arena.engine.answer import Move
from arena.engine.menu import only_move
from arena.engine.state import View
from arena.record.recorded import RecordedGame
from arena.story.tell import Happened


def automatic_move(recorded: RecordedGame, seat: int, view: View | None = None) -> Move | None:
    """The move of a waiting seat that need not be asked, or None if it has a real choice.

    Either it has one legal move, or its last answer has settled this one and nothing has come up since.
    It is always asked after `wait: "never"`, at the step where a fork begins, and where an earlier release
    had already made a call for it. Pass `view` if you have it, to save building it.
    """
    game, state, layout = recorded.game, recorded.state, layout_of(recorded.game)
    answered_at, last = recorded.last_answers.get(seat, (0, None))
    if (last and last.wait == "never") or recorded.header.get("parent", {}).get("step") == state.step:
        return None
    requests = (each for each in reversed(recorded.paid) if each["record"] == "request")
    if any(each["seat"] == seat for each in takewhile(lambda each: each["step"] == state.step, requests)):
        return None
    view = view or state.view(seat)
    if only_move(view["menu"]):
        silent = state.setup.options.talk == "none" or not layout.words_can_matter(view)
        return game.default_move(view) if silent else None
    seen = recorded.seen_by(seat)
    new = bisect_left(seen, answered_at, key=itemgetter("step"))
    if last is None or any(_needs_hearing(event, seat, layout) for event in seen[new:]):
        return None
    return layout.settled_move(view, last, seen, new)


def _needs_hearing(event: Happened, seat: int, layout: Layout) -> bool:
    """A rival's pledge, whisper, or any words of its own."""
    if event["type"] not in ("speech", "pledged") or event["seat"] == seat:
        return False
    return event["type"] == "pledged" or bool(event["to"]) or not layout.is_stock(event["say"])
