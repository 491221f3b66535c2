"""Players of many strengths and kinds: a pool that the marks are fitted on, and others to try them on."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from random import Random
from typing import Literal

import exploits
import fresh_players
import furnace_exploits
from accountant import accountant

from arena.agents.agent import Observation
from arena.agents.scripted import bots_of
from arena.engine.answer import Answer
from arena.engine.furnace.moves import Plan
from arena.games.boss.bench.players import Habits as BossHabits
from arena.games.boss.bots.style import FAIR, SHARP
from arena.games.furnace.bench.players import Habits as FurnaceHabits
from arena.games.furnace.bots.situation import Situation
from arena.grading.best_move import best_move
from arena.grading.play_outs import reference_for
from arena.registry import find_game

Policy = Callable[[Observation], Answer]
Group = Literal["pool", "trial", "fresh"]

_BOTS = ["fair", "greedy", "hardball", "conceder", "grudge", "bluffer", "diplomat", "liar"]
_OWN_BOT = {"boss": "hasty", "furnace": "extractor"}
TRICKS = {
    "boss": list(exploits.TRICKS),
    "furnace": ["claim the row", "take what others name", "stall", "ask two for one", "ask five for one"],
}
_HABITS_BY_LOT = {"boss": BossHabits, "furnace": FurnaceHabits}
_DRAWN_TO_FIT, _DRAWN_TO_TRY = 100, 16
_TRICKSTERS = {"boss": exploits.Trickster, "furnace": furnace_exploits.Trickster}
_RANDOM_PERCENT = (2, 5, 10, 15, 20)


def bot(game_id: str, name: str, effort: float = 1) -> Policy:
    """`effort` multiplies the play-outs of a bot that looks ahead."""
    found = bots_of(game_id)[name]
    if found.simulations is None:
        return found.act
    return lambda seen: found.act(seen, int(effort * found.simulations))


def only_talk(observation: Observation) -> bool:
    """Half of Furnace's decisions. Without trading they get no grade."""
    return observation.view["decision"] == "talk"


def sometimes(share: float, odd: Policy, usual: Policy, observation: Observation) -> Answer:
    is_odd = Random(f"odd {observation.seed}").random() < share and not only_talk(observation)
    return (odd if is_odd else usual)(observation)


def _boss_habit(trick: exploits.Trick) -> Policy:
    return lambda observation: Answer(trick(observation.view))


def _keeping(*cards: str) -> Policy:
    """Never plays these cards in a deal."""
    return _boss_habit(lambda view: exploits.styled(exploits.without(view, *cards) if view["deal"] else view))


def _furnace_habit(choose: Callable, observation: Observation) -> Answer:
    """Says nothing, and picks among its options in its own way."""
    table, decision = Situation(observation), observation.view["decision"]
    if decision == "plan":
        return Answer(Plan(action=choose(table, table.options(table.rows[table.seat])).action))
    if decision == "execute":
        return Answer(choose(table, table.ways_to_execute()).move())
    return bot("furnace", "extractor")(observation)


def _unless(shunned: Callable) -> Policy:
    return partial(
        _furnace_habit,
        lambda table, options: next((each for each in options if not shunned(table, each)), options[0]),
    )


def _best_by(key: Callable) -> Policy:
    return partial(_furnace_habit, lambda table, options: max(options, key=partial(key, table)))


HABITS: dict[str, dict[str, Policy]] = {
    "boss": {
        "sharp": _boss_habit(partial(exploits.styled, style=SHARP)),
        "spends cards freely": _boss_habit(exploits.fair_but(thrift=1)),
        "opens early": _boss_habit(exploits.fair_but(patience=2.5)),
        "overpays": _boss_habit(exploits.fair_but(first_bid=1.5, last_bid=1.7, ceiling=2)),
        "fair again": _boss_habit(exploits.styled),
        "keeps its boss cards": _keeping("boss"),
        "never attacks": _keeping("boss", "travel", "recruit"),
        "sharp and patient": _boss_habit(
            partial(exploits.styled, style=replace(SHARP, patience=7, thrift=3))
        ),
        "sells cheap, opens early": _boss_habit(
            partial(exploits.styled, style=replace(FAIR, first_ask=0.6, last_ask=0.4, patience=3))
        ),
    },
    "furnace": {
        "never produces": _unless(lambda table, option: option.action == "produce"),
        "never trades": _unless(lambda table, option: option.action == "trade"),
        "never extracts": _unless(lambda table, option: option.action == "extract"),
        "buys one at most": _unless(lambda table, option: len(option.buildings) > 1),
        "saves until the last round": _unless(lambda table, option: option.buildings and table.left),
        "stops buying at half time": _unless(lambda table, option: option.buildings and table.left < 2),
        "buys whenever it can": _unless(lambda table, option: not option.buildings),
        "takes its second best": partial(
            _furnace_habit, lambda _, options: options[min(1, len(options) - 1)]
        ),
        "mines in round 1": _unless(lambda table, option: option.buildings and table.view["round"] == 1),
        "never buys in round 2": _unless(lambda table, option: option.buildings and table.view["round"] == 2),
        "never buys in the last round": _unless(lambda table, option: option.buildings and not table.left),
        "only mines and buys": _unless(lambda table, option: option.action in ("produce", "trade")),
        "plays for this round's score": _best_by(lambda table, option: table.planner.value(option.after, 0)),
        "hoards dollars": _best_by(lambda table, option: option.value + 3 * option.after.stock.dollars),
    },
}


def _by_the_reference(play_outs: int, observation: Observation) -> Answer:
    """The reference's best move, with none of `expert`'s habits. With no play-outs, its first thought."""
    reference = reference_for(find_game(observation.view["game"]).setup_of(observation.view))
    return Answer(best_move(reference, observation, reference.candidates(observation), play_outs))


def _expert_at(decisions: tuple[str, ...], usual: Policy, observation: Observation) -> Answer:
    view = observation.view
    return (bot(view["game"], "expert", 0.5) if view["decision"] in decisions else usual)(observation)


def _drawn(game_id: str, purpose: str, number: int) -> dict[str, Policy]:
    lots = {f"{purpose} {each}": Random(f"{game_id} {purpose} {each}") for each in range(number)}
    return {name: _HABITS_BY_LOT[game_id].drawn(lot) for name, lot in lots.items()}


@cache
def pool(game_id: str) -> dict[str, dict[str, Policy]]:
    """By family, the players that the marks are fitted on."""
    fair = bot(game_id, "fair")
    bargaining = ("table", "boss", "talk")
    others = ("turn", "landed", "last_call", "reaction", "plan", "execute")
    return {
        "drawn": _drawn(game_id, "pool", _DRAWN_TO_FIT),
        "plain": {"fair": fair, "first thought": partial(_by_the_reference, 0)},
        "strong": {
            "expert": bot(game_id, "expert"),
            "hurried expert": bot(game_id, "expert", 0.25),
            "reference": partial(_by_the_reference, 32),
            "expert at bargaining": partial(_expert_at, bargaining, fair),
            "expert but at bargaining": partial(_expert_at, others, fair),
        },
    }


@cache
def trial(game_id: str) -> dict[str, dict[str, Policy]]:
    """By family, the players that grades and Furnace's marks are tried on. `fair` is in the pool too."""
    fair, at_random = bot(game_id, "fair"), bot(game_id, "random")
    return {
        "bots": {name: bot(game_id, name) for name in (*_BOTS, _OWN_BOT[game_id])},
        "tricks": {name: _TRICKSTERS[game_id](name).answer for name in TRICKS[game_id]},
        "habits": HABITS[game_id],
        "random": {
            "random": at_random,
            **{f"fair, {n}% random": partial(sometimes, n / 100, at_random, fair) for n in _RANDOM_PERCENT},
        },
        "drawn": _drawn(game_id, "drawn", _DRAWN_TO_TRY),
        "search": {"search": bot(game_id, "search"), "deep search": bot(game_id, "search", 2)},
        "accountant": {"accountant": partial(accountant, 48)},
    }


STRONG = ("strong", "search", "accountant")  # the families that look ahead, and so cost most


@cache
def fresh(game_id: str) -> dict[str, dict[str, Policy]]:
    """The players that the marks of I'm the Boss! are tried on, as its factors were chosen on others."""
    sharp, at_random = HABITS[game_id]["sharp"], bot(game_id, "random")
    return {
        "bots": {"fair": bot(game_id, "fair")},
        "habits": {name: _boss_habit(habit) for name, habit in fresh_players.HABITS.items()},
        "random": {f"sharp, {n}% random": partial(sometimes, n / 100, at_random, sharp) for n in (6, 16, 25)},
        "drawn": _drawn(game_id, "new", _DRAWN_TO_TRY),
        "search": {"search": bot(game_id, "search")},
        "accountant": trial(game_id)["accountant"],
    }


FAMILIES = {"pool": pool, "trial": trial, "fresh": fresh}


@cache
def field(game_id: str, group: Group = "trial") -> dict[str, Policy]:
    """A group's players by name."""
    families = FAMILIES[group](game_id)
    return {name: player for family in families.values() for name, player in family.items()}
