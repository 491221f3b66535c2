"""Players of many strengths and kinds, on which the grades, the bench and the learned value are tried."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from random import Random

import drawn_players
import exploits
import furnace_exploits

from arena.agents.agent import Observation
from arena.agents.scripted import bots_of
from arena.engine.answer import Answer
from arena.engine.furnace.moves import Plan
from arena.games.boss.bots.style import FAIR, SHARP
from arena.games.furnace.bots.situation import Table

Policy = Callable[[Observation], Answer]

_BOTS = {
    "boss": ["fair", "greedy", "hardball", "conceder", "grudge", "bluffer", "diplomat", "liar"],
    # Without trading, `hardball` makes the same moves as `fair`.
    "furnace": ["fair", "greedy", "conceder", "grudge", "bluffer", "diplomat", "liar", "extractor"],
}
TRICKS = {"boss": list(exploits.TRICKS), "furnace": ["claim the row", "take what others name"]}
_TRICKSTERS = {"boss": exploits.Trickster, "furnace": furnace_exploits.Trickster}
_RANDOM_PERCENT = (2, 5, 10, 15, 20)


def bot(game_id: str, name: str) -> Policy:
    found = bots_of(game_id)[name]
    return found.act if found.simulations is None else lambda seen: found.act(seen, found.simulations)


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
    table, decision = Table(observation), observation.view["decision"]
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


def _drawn(game_id: str, number: int) -> Policy:
    if game_id == "boss":
        return _boss_habit(drawn_players.boss_habit(number))
    return _best_by(drawn_players.furnace_liking(number))


@cache
def field(game_id: str, drawn: bool = False) -> dict[str, Policy]:
    """The trial players, or our plain bots and the drawn players."""
    if drawn:
        bots = {name: bot(game_id, name) for name in _BOTS[game_id]}
        return bots | {f"drawn {number}": _drawn(game_id, number) for number in range(drawn_players.NUMBER)}
    players = {name: bot(game_id, name) for name in (*_BOTS[game_id], "search", "random")}
    players |= {name: _TRICKSTERS[game_id](name).answer for name in TRICKS[game_id]}
    for percent in _RANDOM_PERCENT:
        players[f"fair, {percent}% random"] = partial(
            sometimes, percent / 100, players["random"], players["fair"]
        )
    return players | HABITS[game_id]
