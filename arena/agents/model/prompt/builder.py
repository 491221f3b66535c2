"""Building a prompt afresh for each decision, with the steadiest part first so that caches hit."""

from functools import lru_cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from arena.agents.agent import Observation
from arena.agents.model.prompt.layout import layout_of
from arena.agents.model.prompt.memory import Memory
from arena.agents.model.prompt.templates import Templates, built_in, overridden
from arena.agents.settings import PlayerSettings
from arena.registry import find_game
from arena.support.text import one_line, quoted
from engine.answer import MAX_NOTE, MAX_SPEECH, Answer
from engine.game import Game
from engine.setup import Setup, fingerprint

MAX_PROMPT = 28_000  # characters; with `memory = "ledger"`, speech gives way to stay within it
CORRECTIONS = ("unreadable", "illegal", "cut_off", "refused")
_REHEARSED_STEPS = 300
_rehearsed: set[tuple[Game, Templates]] = set()


class Prompt(NamedTuple):
    system: str  # the same at every decision, and for every seat with these settings
    ledger: str  # only grows
    now: str


def _built_in_for(game: Game) -> Templates:
    layout = layout_of(game)
    return built_in(layout.folder, layout.templates)


def rules_text(setup: Setup) -> str:
    """The rules in force as Markdown, for any reader: nothing in it is about the form of a reply."""
    game = find_game(setup.game)
    return _rules(game, setup, _built_in_for(game))


def _rules(game: Game, setup: Setup, templates: Templates) -> str:
    talk = templates.render(f"talk/{setup.options.talk}", max_speech=MAX_SPEECH)
    return f"{layout_of(game).rules(game, setup, templates.render)}\n\n{talk}"


@lru_cache(maxsize=256)
def _introduction(templates: Templates, seat: int, names: tuple[str, ...]) -> str:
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
        self._layout = layout_of(game)
        self._persona = settings.persona.strip()
        self._full = settings.memory == "full"
        self._templates = _built_in_for(game)
        if settings.prompts:
            self._templates = overridden(self._templates, Path(settings.prompts).expanduser())
        self._memories: dict[tuple[int, int], Memory] = {}
        self._system: tuple[object, str] = (None, "")
        self.version = fingerprint([self._templates.version, self._layout.version])
        if self._templates.own and (game, self._templates) not in _rehearsed:
            self._rehearse()
            _rehearsed.add((game, self._templates))

    def build(self, observation: Observation) -> Prompt:
        view, render, memory = observation.view, self._templates.render, self._memory(observation)
        table = (view["seats"], view["options"], view["content"])
        if self._system[0] != table:
            self._system = (table, self._system_text(self._game.setup_of(view), self._persona))
        system = self._system[1]
        names = tuple(observation.names or ())
        ledger = f"{_introduction(self._templates, view['seat'], names)}\n{memory.ledger}"
        variables = {
            "view": view,
            "seat": view["seat"],
            "position": self._layout.position(view, render),
            "note": quoted(observation.note),
            "decision": view["decision"],
            "task": self._layout.task(view, render),
            "moves": self._layout.moves(self._game, view),
        }
        now = render("now", **variables)
        recent = memory.recent(MAX_PROMPT - len(system) - len(ledger) - len(now))
        return Prompt(system, ledger, f"\n{recent}\n\n{now}" if recent else f"\n{now}")

    def correction(self, kind: str, reason: str) -> str:
        """What to tell the model after a reply that gave no legal move."""
        name = kind if kind in CORRECTIONS else "unreadable"
        return self._templates.render(f"corrections/{name}", reason=one_line(reason))

    def _system_text(self, setup: Setup, persona: str) -> str:
        render = self._templates.render
        return render(
            "system",
            title=self._game.title,
            seats=setup.seats,
            options=setup.plain_options,
            rules=_rules(self._game, setup, self._templates),
            speech_fields=render(f"talk/{setup.options.talk}_reply"),
            max_note=MAX_NOTE,
            persona=render("persona", persona=persona) if persona else "",
        )

    def _memory(self, observation: Observation) -> Memory:
        key = seats, seat = observation.view["seats"], observation.view["seat"]
        memory = self._memories.get(key)
        if memory is None or not memory.catch_up(observation.events):
            memory = self._memories[key] = Memory(self._game.id, self._layout, seat, seats, self._full)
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
