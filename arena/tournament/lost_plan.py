"""The plan that binds a folder. If its file is lost, the headers of the transcripts say what it was."""

from collections.abc import Sequence
from pathlib import Path

from arena.engine.errors import InputError
from arena.record.format import Record
from arena.record.plan import MATCHES_FOLDER, PLAN_FILE, Block, GamePlan, GameTerms, Plan, read_plan
from arena.tournament.file import Tournament
from arena.tournament.folder import stored_transcript
from arena.tournament.planning import make_plan


def stored_plan(tournament: Tournament, folder: Path) -> Plan | None:
    """Return the folder's plan, or None until a match has begun."""
    paths = sorted((folder / MATCHES_FOLDER).glob("*.jsonl"))
    if paths and (folder / PLAN_FILE).exists():
        return read_plan(folder)
    headers = [transcript.header for transcript in map(stored_transcript, paths) if transcript]
    if not headers:
        return None
    fresh = make_plan(tournament)
    try:
        games = fresh.games | {
            game: _as_played(fresh.games.get(game), [each for each in headers if each["game"] == game])
            for game in {each["game"] for each in headers}
        }
        ids = {"tournament": headers[0]["tournament"], "run": headers[0].get("run", "")}
    except (LookupError, ValueError):
        raise InputError(
            f"{folder} has no {PLAN_FILE}, and its matches do not fit {tournament.source}; "
            "restore the plan, or choose another --out"
        ) from None
    return fresh.model_copy(update={**ids, "games": games})


def _as_played(fresh: GamePlan | None, headers: Sequence[Record]) -> GamePlan:
    """Today's plan for one game, with every block and player that has played put back as it was."""
    if fresh is None:
        raise LookupError
    blocks, conditions = dict(enumerate(fresh.blocks)), dict(fresh.conditions)
    everyone = {player["name"]: player for header in headers for player in header["players"]}
    for header in headers:
        names, turn = [player["name"] for player in header["players"]], -header["rotation"]
        seed, table = header.get("block_seed", header["seed"]), (*names[turn:], *names[:turn])
        blocks[header["block"]] = Block(seed=seed, table=table, fresh_seeds="block_seed" in header)
        condition, seated = header.get("condition", ""), dict(zip(names, header["players"], strict=True))
        conditions[condition] = GameTerms(
            options=header["options"],
            content_hash=header["content_hash"],
            rules=header["versions"]["rules"],
            players=everyone | conditions[condition].players | seated,
        )
    in_order = [blocks[number] for number in range(len(blocks))]
    return GamePlan(seats=fresh.seats, asked=fresh.asked, conditions=conditions, blocks=in_order)
