"""From a tournament file to a plan. A stored plan only grows: what was played stays comparable."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from random import Random
from statistics import mean
from typing import Any, cast

from arena.agents.roster import carried_over
from arena.agents.settings import OPERATION
from arena.engine.chance import SEED_LIMIT, derive_seed
from arena.engine.errors import InputError
from arena.engine.setup import fingerprint
from arena.engine.validation import brief
from arena.engine.words import listed
from arena.record.format import Record, Seated
from arena.record.plan import Block, GamePlan, GameTerms, Plan, PlannedMatch
from arena.registry import find_game
from arena.support.text import count
from arena.tournament.file import Lineup, Tournament
from arena.tournament.schedule import Circle, TableMaker, groups


def as_begun(tournament: Tournament, stored: Plan | None) -> Tournament:
    """The file as it applies to a plan that an earlier release stored.

    A newer option keeps its old behaviour unless the file names it, and each model keeps its identity.
    """
    if stored is None:
        return tournament
    tables = {game: dict(conditions) for game, conditions in tournament.tables.items()}
    for game_id in tables.keys() & stored.games.keys():
        game, begun = find_game(game_id), stored.games[game_id]
        for name, table in tables[game_id].items():
            terms, setup = begun.conditions.get(name, next(iter(begun.conditions.values()))), table.setup
            today = game.setup(begun.seats, terms.options, setup.plain_content).plain_options
            missing = today.keys() - terms.options.keys() - setup.options.model_fields_set
            as_before = {key: value for key, value in setup.options.ADDED_LATER.items() if key in missing}
            options = setup.options.model_copy(update=as_before)
            described = {
                who: carried_over(terms.players.get(who, {}), now) for who, now in table.described.items()
            }
            tables[game_id][name] = replace(table, setup=replace(setup, options=options), described=described)
    return replace(tournament, tables=tables)


def make_plan(
    tournament: Tournament, stored: Plan | None = None, begun: Callable[[PlannedMatch], bool] = bool
) -> Plan:
    """The plan for this file, keeping every block of `stored`. `begun` says if a match has a transcript."""
    keys = tournament.keys
    if stored is None:
        seed = secrets.randbelow(SEED_LIMIT) if keys.seed is None else keys.seed
        stored = Plan(tournament=_id(tournament, seed), seed=seed, fresh_seeds=keys.fresh_seeds, games={})
    if change := next(_changes(tournament, stored, begun), None):
        raise InputError(
            f"{tournament.source} does not fit the tournament in this folder: {change}; "
            "undo that, or start a new tournament with another --out"
        )
    games = {game: _grown(game, tournament, stored) for game in tournament.tables}
    named = {name for game in games.values() for terms in game.conditions.values() for name in terms.players}
    return stored.model_copy(update={"games": games, "dropped": sorted(named - _names(tournament))})


def _names(tournament: Tournament) -> set[str]:
    return {
        name for tables in tournament.tables.values() for each in tables.values() for name in each.players
    }


def _id(tournament: Tournament, seed: int) -> str:
    terms = {
        f"{game} {condition}": [
            table.setup.seats,
            table.setup.plain_options,
            table.setup.content_hash,
            {name: player["identity"] for name, player in table.described.items()},
        ]
        for game, tables in tournament.tables.items()
        for condition, table in tables.items()
    }
    return fingerprint([seed, tournament.keys.fresh_seeds, terms])[:12]


def _terms(table: Lineup, earlier: Mapping[str, Seated]) -> GameTerms:
    """Dropped players keep their entries, so that they can come back only as they were."""
    setup = table.setup
    return GameTerms(
        options=setup.plain_options,
        content_hash=setup.content_hash,
        rules=find_game(setup.game).rules_version,
        players={**earlier, **cast(dict[str, Seated], table.described)},
    )


def _grown(game: str, tournament: Tournament, stored: Plan) -> GamePlan:
    tables, asked = tournament.tables[game], tournament.keys.blocks
    first = next(iter(tables.values()))
    before = stored.games.get(game)
    blocks = before.blocks[: _blocks_kept(before, asked)] if before else []
    seating = TableMaker(list(first.players), first.setup.seats, (block.table for block in blocks))
    remembering = {name for each in tables.values() for name in tournament.needing_fresh_seeds(each)}

    def add(seed: int, table: Circle) -> None:
        fresh = stored.fresh_seeds or not remembering.isdisjoint(table)
        blocks.append(Block(seed=seed, table=table, fresh_seeds=fresh))

    def add_block() -> None:
        table = seating.next_table(Random(derive_seed(stored.seed, game, "table", len(blocks))))
        add(derive_seed(stored.seed, game, len(blocks)), table)

    baseline = next(iter(before.conditions.values())).players if before else {}
    if before and (newcomers := sorted(first.players.keys() - baseline.keys())):
        usual = round(mean(seating.blocks_played.values() or [0]))
        if tournament.keys.newcomers_meet == "bots":
            bots = _rated_bots(tournament, first, seating)
            for seed, name in product(list({block.seed: None for block in blocks})[:usual], newcomers):
                add(seed, seating.table_among(name, bots, Random(derive_seed(seed, "among bots"))))
        else:
            while min(seating.blocks_played[name] for name in newcomers) < usual:
                add_block()
    for _ in range(asked - (before.asked if before else 0)):
        add_block()
    earlier = {name: terms.players for name, terms in before.conditions.items()} if before else {}
    in_order = dict.fromkeys([*stored.conditions, *tables])  # the baseline stays what the headers say it is
    conditions = {name: _terms(tables[name], earlier.get(name, baseline)) for name in in_order}
    return GamePlan(seats=first.setup.seats, asked=asked, conditions=conditions, blocks=blocks)


def _rated_bots(tournament: Tournament, table: Lineup, seating: TableMaker) -> list[str]:
    """Only bots that have met the earlier players can link a newcomer to them."""
    bots = [name for name, who in table.players.items() if who.kind == "bot" and seating.blocks_played[name]]
    if len(bots) < table.setup.seats - 1:
        raise InputError(
            f"{tournament.source}: newcomers_meet: {table.setup.game} needs {table.setup.seats - 1} bots "
            f"that are already in the plan, and has {len(bots)}; remove the key, to let them meet everyone"
        )
    return sorted(bots)


def _blocks_kept(game: GamePlan, asked: int) -> int:
    """Asking for fewer blocks takes the last ones off the plan."""
    return len(game.blocks) - max(0, game.asked - asked)


def _changes(tournament: Tournament, stored: Plan, begun: Callable[[PlannedMatch], bool]) -> Iterator[str]:
    keys = tournament.keys
    if keys.seed not in (None, stored.seed):
        yield f"seed was {stored.seed} and is now {keys.seed}"
    if keys.fresh_seeds != stored.fresh_seeds:
        yield f"fresh_seeds was {str(stored.fresh_seeds).lower()}"
    for game, before in stored.games.items():
        if game not in tournament.tables:
            yield f"games no longer has {game}"
        else:
            yield from _game_changes(game, before, tournament.tables[game])
    if any(keys.blocks < game.asked for game in stored.games.values()):
        kept = {name: _blocks_kept(game, keys.blocks) for name, game in stored.games.items()}
        if lost := [m.block - kept[m.game] for m in stored.matches() if m.block >= kept[m.game] and begun(m)]:
            yield f"blocks is now {keys.blocks}, but {keys.blocks + max(lost) + 1} have begun"


def _game_changes(game: str, before: GamePlan, tables: Mapping[str, Lineup]) -> Iterator[str]:
    for condition, terms in before.conditions.items():
        if condition not in tables:
            yield f"conditions.{condition} is gone" if condition else "it had no conditions"
            continue
        setup, under = tables[condition].setup, f" under conditions.{condition}" if condition else ""
        if setup.seats != before.seats:
            yield f"seats for {game} was {before.seats} and is now {setup.seats}"
        if (rules := find_game(game).rules_version) != terms.rules:
            yield f"the rules of {game} were version {terms.rules} and are now version {rules}"
        if differences := _differences(terms.options, setup.plain_options, f"options.{game}."):
            yield differences + under
        if setup.content_hash != terms.content_hash:
            yield f"the content of {game}{under} is not the same"
        yield from (change + under for change in _player_changes(terms, tables[condition].described))
    for condition in tables.keys() - before.conditions.keys():
        people = {name for name, player in tables[condition].players.items() if player.kind == "human"}
        if any(people.intersection(block.table) and not block.fresh_seeds for block in before.blocks):
            yield f"conditions.{condition} would seat a person at one seed several times"


def _player_changes(terms: GameTerms, described: Mapping[str, Record]) -> Iterator[str]:
    gone = {was["identity"]: name for name, was in terms.players.items() if name not in described}
    for name, now in described.items():
        was = terms.players.get(name)
        if was is None:
            if now["identity"] in gone and now["spec"] not in ("human", "remote"):
                yield f"players.{gone[now['identity']]} has been renamed {name}"
        elif was["identity"] != now["identity"]:
            yield _differences(_rated(was), _rated(now), f"players.{name}.") or f"players.{name} has changed"


def _rated(player: Mapping[str, Any]) -> dict[str, Any]:
    settings = {key: value for key, value in player["settings"].items() if key not in OPERATION}
    return settings | {key: value for key, value in player.items() if key not in ("settings", "identity")}


def _differences(was: Mapping[str, Any], now: Mapping[str, Any], prefix: str) -> str:
    def shown(table: Mapping[str, Any], key: str) -> str:
        value = table.get(key)
        return "unset" if value is None else str(value).lower() if isinstance(value, bool) else brief(value)

    changed = [key for key in {**was, **now} if was.get(key) != now.get(key)]
    return ", ".join(f"{prefix}{key} was {shown(was, key)} and is now {shown(now, key)}" for key in changed)


def remarks(plan: Plan, stored: Plan | None) -> Iterator[str]:
    """What a user should know about this plan before it is played."""
    if stored:
        added = sum(1 for _ in plan.matches()) - sum(1 for _ in stored.matches())
        if added:
            change = "grows" if added > 0 else "shrinks"
            yield f"The plan {change} by {count(abs(added), 'match', 'matches')}."
    tables = [terms.players for game in plan.games.values() for terms in game.conditions.values()]
    if names := sorted({name for table in tables for name in table if "first_prompts" in table[name]}):
        yield (
            "This tournament began under an earlier release's prompts. Every stored reply is kept, "
            f"and today's prompts are sent to {listed(names)} from here on."
        )
    for name in plan.dropped:
        yield f"{name} is dropped, as it is no longer in the file. Its open matches count as unfinished."
    for game_id, game in plan.games.items():
        players = next(iter(game.conditions.values())).players
        apart = groups(players, (block.table for block in game.blocks))
        if len(apart) > 1:
            sets = "; ".join(listed(sorted(group)) for group in apart)
            yield f"In {game_id} these never meet, so they cannot be ranked together: {sets}. Add blocks."
