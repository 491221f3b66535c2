"""How one game is put before a model. This base class is the plain stand-in, which suits any game."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Protocol

from arena.agents.model.prompt.menu_text import about_move, menu_in_words
from arena.engine.answer import Answer, Move
from arena.engine.game import Game
from arena.engine.menu import Menu, MenuEntry, move_types
from arena.engine.setup import Setup
from arena.engine.state import CommonView, View
from arena.registry import game_part
from arena.story.tell import Happened, Teller

# Past so many, a grammar is slow to build, and the menu's own looser entry is used.
_MOST_LISTS = 200


class Render(Protocol):
    def __call__(self, name: str, /, **variables: object) -> str: ...


class Layout:
    folder = "plain"  # where its templates are, under prompts/
    templates: Path | None = None  # a third party's game keeps that folder in here
    version = 2  # raise it whenever the code here words a prompt differently
    chapter_starts_with: str | None = None  # the type of event that begins a turn or a round
    chapter = "The game so far"  # the heading of the current one
    move_events: frozenset[str] = frozenset()  # those which show that their `seat` has just had a decision
    tellers: Mapping[str, Teller] = {}  # for events that a model is told otherwise than people are
    stock_phrases: re.Pattern[str] | None = None  # what bots say beside a move, whoever says it
    rules_give_pledge_forms = False  # otherwise each prompt spells out the pledges that can be made

    def rules(self, game: Game, setup: Setup, render: Render) -> str:
        options = game.options_model.model_fields
        return render(
            "plain/rules",
            title=game.title,
            seats=setup.seats,
            last_seat=setup.seats - 1,
            rules=game.rules.strip(),
            moves="\n".join(f"- `{name}` {about_move(game, name)}".rstrip() for name in game.move_models),
            options="\n".join(
                f"- `{name}` is {json.dumps(value)}. {options[name].description or ''}".rstrip()
                for name, value in setup.plain_options.items()
            ),
            components=_facts(setup.plain_content) or "None.",
        )

    def appendix(self, setup: Setup, render: Render) -> str:
        """What a person needs beside the rules, and a model is told only where it matters."""
        return ""

    def pledges(self, game: Game, setup: Setup, render: Render) -> str:
        """The kinds of pledge, and how each is settled."""
        return "\n".join(f"- `{name}`: {model.__doc__ or ''}" for name, model in game.pledge_models.items())

    def waiting(self, setup: Setup, render: Render) -> str:
        """How long each standing order lasts, and which moves are made with no call."""
        return '"involved" lasts until something concerns you, and "deal" until the deal or round ends.'

    def switched_off(self, setup: Setup) -> frozenset[str]:
        """The types of move that these options never allow, with `wait` if it could be of no use."""
        return frozenset()

    def offered_fields(self, game: Game, setup: Setup) -> tuple[str, ...]:
        """Which of `pledge` and `wait` a model is told of, since they can be of use at this table."""
        can_wait = game.pass_move is not None and "wait" not in self.switched_off(setup)
        return ("pledge",) * setup.pledges + ("wait",) * can_wait

    def is_stock(self, words: str) -> bool:
        return bool(self.stock_phrases and self.stock_phrases.fullmatch(words))

    def words_can_matter(self, view: View) -> bool:
        """Whether a seat with one legal move could still sway somebody by speaking now and not later."""
        return True

    def settled_move(self, view: View, last: Answer, seen: Sequence[Happened], new: int) -> Move | None:
        """The move that follows from the seat's `last` answer, if `seen[new:]` gives no cause to think again.

        It is only asked for when nobody has said anything of substance since that answer.
        """
        return None

    def can_wait(self, game: Game, view: View) -> bool:
        """Whether a standing order given now could be of any use."""
        return game.pass_move is not None and game.pass_move.type in move_types(view["menu"])

    def summary(self, events: Sequence[Happened], earlier: Sequence[Happened] = ()) -> str:
        """What the ledger says of a finished chapter, given the events before it. May be nothing."""
        return ""

    def label(self, events: Sequence[Happened]) -> str:
        """What a finished chapter is called, beside the speech that is remembered from it."""
        return "earlier"

    def position(self, view: View, render: Render) -> str:
        own = {key: value for key, value in view.items() if key not in CommonView.__annotations__}
        return render("plain/position", facts=_facts(own))

    def task(self, view: View, render: Render) -> str:
        """What this decision is about, and what follows from it."""
        return render("plain/decision")

    def moves(self, game: Game, view: View) -> str:
        return menu_in_words(view["menu"])

    def tightened(self, game: Game, view: View) -> Menu:
        """The menu, with fewer of the combinations that the rules refuse, for the narrowed schema."""
        menu: Menu = view["menu"]
        return menu


def spelled_out(loose: MenuEntry, field: str, lists: Iterable[Sequence[str]]) -> MenuEntry:
    """The entry with just these lists allowed for one field, if they are few enough."""
    few = [list(each) for each in islice(lists, _MOST_LISTS + 1)]
    if len(few) > _MOST_LISTS:
        return loose
    return {"type": loose["type"], "fields": {**loose["fields"], field: {"enum": few}}}


def how_a_seat_is_roused(setup: Setup) -> dict[str, str]:
    """The clauses of a game's `waiting` template that hold only with the talk that this table allows."""
    talk = setup.options.talk
    return {
        "or_whispered": " or whispered to" * (talk == "private"),
        "unless_whispered": " unless you are whispered to" * (talk == "private"),
        "or_speaks": " or says more than a stock phrase" * (talk != "none"),
    }


def any_of(phrases: Iterable[str], **blanks: str) -> re.Pattern[str]:
    """A pattern for these format strings, given one for each of their blanks."""
    forms = (re.escape(phrase).replace("\\{", "{").replace("\\}", "}").format(**blanks) for phrase in phrases)
    return re.compile("|".join(sorted(forms)))


def _facts(table: View) -> str:
    return "\n".join(f"- {key}: {json.dumps(value)}" for key, value in table.items())


def layout_of(game: Game) -> Layout:
    layout: Layout = game_part(game.id, "prompt") or Layout()
    return layout
