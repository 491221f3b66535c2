"""I'm the Boss! as a model sees it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, cast

from arena.agents.model.prompt.layout import Layout, Render, any_of, how_a_seat_is_roused
from arena.engine.answer import Answer, Move
from arena.engine.boss.content import BossContent, BossOptions, Tile
from arena.engine.boss.moves import Accept, Pass
from arena.engine.boss.view import BossView
from arena.engine.game import Game
from arena.engine.menu import Menu
from arena.engine.setup import Setup
from arena.engine.state import View
from arena.engine.words import listed
from arena.games.boss.bots.talk import STOCK_PHRASES
from arena.games.boss.prompt.ledger import deal_in_a_line
from arena.games.boss.prompt.menu import tightened
from arena.games.boss.prompt.position import chance_of_ending, letters, position, task
from arena.games.boss.seen import part_in
from arena.games.boss.story import LAPSES, cards_in_words
from arena.story.tell import Happened, Line, Teller
from arena.support.text import count


def _laying(event: Happened) -> str:
    return f", laying {letters(event['laid'])}" if event["laid"] else ""


def _proposed(event: Happened, names: Sequence[str]) -> Line:
    terms = [f"{names[p['seat']]} ${p['amount']}M for {letters(p['investors'])}" for p in event["partners"]]
    return Line(f"{names[event['seat']]} proposes: {', '.join(terms) or 'no partners'}{_laying(event)}.")


# Cards and moves go by their ids, and what the position says is not told twice.
_TELLERS: Mapping[str, Teller] = {
    "cards_seen": lambda e, n: Line(f"{n[e['seat']]} gets {cards_in_words(e['cards'], str)}."),
    "discarded": lambda e, n: Line(f"{n[e['seat']]} discards {cards_in_words(e['cards'], str)}."),
    "lapsed": lambda e, n: Line(f"{n[e['seat']]}'s {e['move']} lapses: {LAPSES[e['reason']]}."),
    "game_started": lambda e, n: None,
    "rolled": lambda e, n: Line(f"{n[e['seat']]} rolls {e['die']}."),
    "deal_opened": lambda e, n: Line(f"{n[e['seat']]} opens deal {e['deal']} on space {e['space']}."),
    "round_started": lambda e, n: Line(f"Round {e['round']}:"),
    "passed": lambda e, n: None,
    "offered": lambda e, n: Line(
        f"{n[e['seat']]} asks ${e['ask']}M for {letters(e['investors'])}{_laying(e)}."
    ),
    "proposed": _proposed,
    "accepted": lambda e, n: Line(f"{n[e['seat']]} accepts."),
    "rejected": lambda e, n: Line(f"{n[e['seat']]} rejects."),
    "proposal_fell": lambda e, n: Line("The proposal falls."),
    "last_call": lambda e, n: Line("Last call."),
}
_CAUSE_TO_THINK = ("attacked", "lapsed", "deal_done", "deal_failed")


class BossLayout(Layout):
    folder = "boss"
    version = 4
    chapter_starts_with = "turn_started"
    chapter = "This turn"
    move_events = frozenset({
        "rolled", "drew", "discarded", "deal_opened", "offered", "accepted", "rejected", "passed",
        "proposed", "invited", "attacked", "attack_stopped", "deal_failed",
    })  # fmt: skip
    tellers = _TELLERS
    stock_phrases = any_of(STOCK_PHRASES, who="[A-F](?:(?:,| and) [A-F])*", ask=r"\d+")
    rules_give_pledge_forms = True

    def rules(self, game: Game, setup: Setup, render: Render) -> str:
        content, options = cast(BossContent, setup.content), cast(BossOptions, setup.options)
        tiles = content.tiles[: options.deals]
        rules = render(
            "boss/rules",
            seats=setup.seats,
            last_seat=setup.seats - 1,
            boards_each=count(options.boards_each, "board"),
            max_rounds=count(options.max_rounds, "table round"),
            max_turns=options.max_turns,
            max_idle_turns=options.max_idle_turns,
            spaces=_spaces(content),
            prices=_prices(tiles),
            ending=_ending(tiles),
            **content.cards.model_dump(),
        )
        return rules if options.talk == "none" else f"{rules}\n\n{render('boss/unheard')}"

    def appendix(self, setup: Setup, render: Render) -> str:
        return render("boss/spaces", spaces=_spaces(cast(BossContent, setup.content)))

    def pledges(self, game: Game, setup: Setup, render: Render) -> str:
        content = cast(BossContent, setup.content)
        return render("boss/pledges", largest_pot=content.largest_pot, tiles=len(content.tiles))

    def waiting(self, setup: Setup, render: Render) -> str:
        return render("boss/waiting", **how_a_seat_is_roused(setup))

    def can_wait(self, game: Game, view: View) -> bool:
        return view["deal"] is not None and view["deal"]["boss"] != view["seat"]

    def words_can_matter(self, view: View) -> bool:
        """Only a boss that must abandon has one move, and it can speak again as the next deal opens."""
        return False

    def settled_move(self, view: View, last: Answer, seen: Sequence[Happened], new: int) -> Move | None:
        """A partner stands by terms that it has agreed to, unless the deal could decide the game."""
        proposal = view["decision"] == "table" and view["deal"]["proposal"]
        now = part_in(proposal, view["seat"])
        if not now or chance_of_ending(cast(BossView, view)):
            return None
        if any(event["type"] in _CAUSE_TO_THINK for event in seen[new:]):
            return None
        if view["seat"] in proposal["accepted"]:
            return Pass()
        if not isinstance(last.move, Accept) or last.pledge:
            return None
        made: Iterator[Any] = (event for event in reversed(seen) if event["type"] == "proposed")
        then = part_in(next(each for each in made if each["proposal"] == last.move.proposal), view["seat"])
        no_worse = then and now["amount"] >= then["amount"] and {*now["investors"]} <= {*then["investors"]}
        return Accept(proposal=proposal["number"]) if no_worse else None

    def summary(self, events: Sequence[Happened], earlier: Sequence[Happened] = ()) -> str:
        return deal_in_a_line(events, earlier)

    def label(self, events: Sequence[Happened]) -> str:
        return next((f"deal {event['deal']}" for event in events if "deal" in event), "between deals")

    def position(self, view: View, render: Render) -> str:
        return position(cast(BossView, view), render)

    def task(self, view: View, render: Render) -> str:
        return task(cast(BossView, view), render)

    def tightened(self, game: Game, view: View) -> Menu:
        return tightened(cast(BossView, view))


def _spaces(content: BossContent) -> str:
    return "\n".join(
        f"| {number} | {each.needs} | {each.shares} |" for number, each in enumerate(content.spaces)
    )


def _prices(tiles: Sequence[Tile]) -> str:
    parts = []
    for price, run in groupby(enumerate(tiles, 1), key=lambda numbered: numbered[1].price):
        first, *rest = [number for number, _ in run]
        parts.append(f"${price}M {'from' if rest else 'on'} tile {first}")
    return listed(parts)


def _ending(tiles: Sequence[Tile]) -> str:
    risky = {number: tile.ends_on for number, tile in enumerate(tiles[:-1], 1) if tile.ends_on}
    last = f"The game ends with tile {len(tiles)}"
    if not risky:
        return f"{last}."
    chances = ", ".join(f"{risky.get(number, 0)}/6" for number in range(min(risky), len(tiles)))
    return f"{last}, or by a die roll after each tile from {min(risky)} on (chances {chances})."


PROMPT = BossLayout()
