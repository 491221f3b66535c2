"""Building a prompt afresh for each decision, with the steadiest part first so that caches hit."""

from collections.abc import Collection, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from arena.agents.agent import Observation
from arena.agents.model.prompt.layout import layout_of
from arena.agents.model.prompt.memory import Memory
from arena.agents.model.prompt.pledges import pledges_now
from arena.agents.model.prompt.speech import Told
from arena.agents.model.prompt.templates import Templates, built_in, overridden
from arena.agents.settings import PlayerSettings
from arena.engine.answer import MAX_NOTE, MAX_SPEECH, Answer
from arena.engine.game import Game
from arena.engine.setup import Setup, fingerprint
from arena.registry import find_game
from arena.support.text import one_line, quoted

MAX_PROMPT = 28_000  # bytes; with `memory = "ledger"`, speech gives way to stay within it
CORRECTIONS = ("unreadable", "illegal", "cut_off", "refused", "unconfirmed")
_REHEARSED_STEPS = 300
_rehearsed: set[tuple[Game, Templates]] = set()


class Prompt(NamedTuple):
    system: str  # the same at every decision, and for every seat with these settings
    ledger: str  # only grows
    now: str


def _built_in_for(game: Game) -> Templates:
    layout = layout_of(game)
    return built_in(layout.folder, layout.templates)


def optional_fields(game: Game, pledges: bool) -> tuple[str, ...]:
    """Which of `pledge` and `wait` a reply may hold at a table with or without pledges."""
    offered = {"pledge": pledges, "wait": game.pass_move is not None}
    return tuple(name for name, is_on in offered.items() if is_on)


def rules_text(setup: Setup) -> str:
    """The rules in force as Markdown, for any reader: nothing in it is about the form of a reply."""
    game = find_game(setup.game)
    templates = _built_in_for(game)
    return f"{_rules(game, setup, templates)}\n\n{layout_of(game).appendix(setup, templates.render)}".strip()


def _rules(game: Game, setup: Setup, templates: Templates) -> str:
    layout, render = layout_of(game), templates.render
    parts = [layout.rules(game, setup, render), render(f"talk/{setup.options.talk}", max_speech=MAX_SPEECH)]
    if setup.pledges:
        parts.append(render("talk/pledges", kinds=layout.pledges(game, setup, render)))
    return "\n\n".join(parts)


def _introduction(templates: Templates, seat: int, names: Sequence[str]) -> str:
    opening = templates.render("seat", seat=seat)
    if names:
        players = ", ".join(f"Seat {each} is {quoted(name)}" for each, name in enumerate(names))
        opening += " " + templates.render("names", players=players)
    return f"{opening}\n\n{templates.render('ledger')}"


class Prompter:
    """A prompt depends only on the observation. One prompter a seat is quickest, as it reuses its work.

    Raises `InputError` if the user's own templates are wrong.
    """

    def __init__(self, game: Game, settings: PlayerSettings) -> None:
        self._game = game
        self.layout = layout_of(game)
        self._persona = settings.persona.strip()
        self._full = settings.memory == "full"
        self._templates = _built_in_for(game)
        if settings.prompts:
            self._templates = overridden(self._templates, Path(settings.prompts).expanduser())
        self._memories: dict[tuple[int, int], Memory] = {}
        self._system: tuple[object, str] = (None, "")
        self.version = fingerprint([self._templates.version, self.layout.version])
        own = {name: self._templates.texts[name] for name in self._templates.own}
        self.own_version = fingerprint(own) if settings.prompts else None  # of the user's templates alone
        if self._templates.own and (game, self._templates) not in _rehearsed:
            self._rehearse()
            _rehearsed.add((game, self._templates))

    def build(self, observation: Observation) -> Prompt:
        return self.build_without(observation, ())[0]

    def build_without(self, observation: Observation, withheld: Collection[str]) -> tuple[Prompt, list[Told]]:
        """The prompt without the speech that has these ids, and all the speech that it had room for."""
        view, render, memory = observation.view, self._templates.render, self._memory(observation)
        table = (view["seats"], view["options"], view["content"])
        if self._system[0] != table:
            self._system = (table, self._system_text(self._game.setup_of(view), self._persona))
        system = self._system[1]
        opening = _introduction(self._templates, view["seat"], observation.names or ()) + "\n"
        position = self.layout.position(view, render)
        if "pledge_menu" in view:
            position += "\n\n" + pledges_now(view, memory.pledge_events, self.layout, render)
        variables = {
            "view": view,
            "seat": view["seat"],
            "position": position,
            "note": quoted(observation.note),
            "decision": view["decision"],
            "task": self.layout.task(view, render),
            "moves": self.layout.moves(self._game, view),
        }
        now = render("now", **variables)
        room = MAX_PROMPT - sum(map(memory.measure, (system, opening, memory.ledger, now)))
        ledger, recent, speech = memory.past(room, withheld)
        return Prompt(system, opening + ledger, f"\n{recent}\n\n{now}" if recent else f"\n{now}"), speech

    def correction(self, kind: str, reason: str) -> str:
        """What to tell the model after a reply that gave no legal move."""
        name = kind if f"corrections/{kind}.j2" in self._templates.texts else "unreadable"
        return self._templates.render(f"corrections/{name}", reason=one_line(reason))

    def _system_text(self, setup: Setup, persona: str) -> str:
        render, optional = self._templates.render, self.layout.offered_fields(self._game, setup)
        fields = [render(f"talk/{setup.options.talk}_reply")]
        if "pledge" in optional:
            fields.append(render("talk/pledges_reply"))
        if "wait" in optional:
            fields.append(render("waiting_reply", orders=self.layout.waiting(setup, render)))
        return render(
            "system",
            title=self._game.title,
            seats=setup.seats,
            options=setup.plain_options,
            rules=_rules(self._game, setup, self._templates),
            speech_fields="\n".join(fields),
            max_note=MAX_NOTE,
            persona=render("persona", persona=persona) if persona else "",
        )

    def _memory(self, observation: Observation) -> Memory:
        key = seats, seat = observation.view["seats"], observation.view["seat"]
        memory = self._memories.get(key)
        if memory is None or not memory.catch_up(observation.events):
            memory = self._memories[key] = Memory(self._game.id, self.layout, seat, seats, self._full)
            memory.catch_up(observation.events)
        return memory

    def _rehearse(self) -> None:
        """Fill the templates in through a game of random moves, so that a fault shows before a paid call."""
        game, rng = self._game, Random(0)
        for kind in CORRECTIONS:
            self.correction(kind, "A reason.")
        state = game.start(game.usual_seats, seed=0)
        self._system_text(state.setup, "A persona.")
        while (decision := state.decision()) and state.step < _REHEARSED_STEPS:
            views = {seat: state.view(seat) for seat in decision.seats}
            for view in views.values():
                self.build(Observation(view, [], "A note.", 0, ["A name"] * state.seats))
            state.apply({seat: Answer(game.sample_move(view, rng)) for seat, view in views.items()})
