"""A tournament keeps the edition of the prompts that it began with."""

from dataclasses import replace

from arena.agents.roster import describe
from arena.agents.settings import PlayerSettings, stored_player
from arena.record.plan import Plan, Terms
from arena.registry import find_game
from arena.tournament.file import Tournament


def with_editions_as_begun(tournament: Tournament, stored: Plan | None) -> Tournament:
    """Unless the file names an edition. A model that joins late gets the one that the others share."""
    if stored is None:
        return tournament
    tables = {game: dict(conditions) for game, conditions in tournament.tables.items()}
    for game_id, conditions in tables.items():
        begun = stored.games.get(game_id, next(iter(stored.games.values()))).conditions
        for condition, table in conditions.items():
            terms = begun.get(condition, next(iter(begun.values())))
            players = {name: _as_begun(player, terms) for name, player in table.players.items()}
            described = {
                name: table.described[name]
                if player is table.players[name]
                else describe(player, find_game(game_id))
                for name, player in players.items()
            }
            conditions[condition] = replace(table, players=players, described=described)
    return replace(tournament, tables=tables)


def _as_begun(player: PlayerSettings, terms: Terms) -> PlayerSettings:
    if player.kind != "model" or player.edition:
        return player
    if player.name in terms.players:
        return player.as_begun(terms.players[player.name])
    editions = {stored_player(seated).edition for seated in terms.players.values()} - {None}
    return player.changed({"edition": editions.pop()}) if len(editions) == 1 else player
