"""A copy of a bench's folder without people's names or addresses, which verifies with the same scores."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arena.analysis.redaction.records import RecordRedactor
from arena.analysis.redaction.redactor import Redactor
from arena.benching.cache import is_first, write_cache
from arena.benching.folder import Folder, read_folder
from arena.benching.plan import wanted
from arena.benching.sheets import Item, Query, Sheet, read_answer
from arena.engine.errors import InputError
from arena.record.benches import find_benches
from arena.record.calls import CALLS_FOLDER, sealed
from arena.record.format import Record
from arena.record.ledger import LEDGER_FILE
from arena.record.write import encode
from arena.support.files import replacing

_FREE_TEXT = ("reply", "reasoning", "model", "reason", "say", "note")


def players_in(paths: Sequence[Path]) -> list[Record]:
    """Everyone in the benches at these paths, for a `Redactor` to know."""
    found: list[Record] = []
    for folder in map(read_folder, find_benches(paths)):
        found += [dict(sitting.player) for sheet in folder.sheets for sitting in sheet.sittings]
        found += map(dict, folder.claimed())
    return found


def redact_bench(path: Path, out: Path, redactor: Redactor) -> Folder:
    """Write the copy, and return it. A folder that does not verify is refused, not sealed anew."""
    folder, records = read_folder(path), RecordRedactor(redactor)
    folder.checked_rows()
    there = read_folder(out)
    originals = [sheet for sheet in there.sheets if "redacted" not in sheet.calls.records[0]]
    if originals or is_first(there.suite):
        raise InputError(f"{out} holds a bench that is no redacted copy; choose another folder")
    items = {(sheet, item.id): item for player in folder.players.values() for sheet, item in wanted(player)}
    (out / CALLS_FOLDER).mkdir(parents=True, exist_ok=True)
    for sheet in folder.sheets:
        copies = []
        for record in sheet.calls.records:
            copy, item = _cleaned(record, redactor), items.get((sheet, record.get("key", "")))
            if record["record"] in ("bench", "player"):
                copy |= {"player": records.player(record["player"]), "redacted": True}
            elif record["record"] == "request":
                copy["prompt"] = []  # it can be built again from the suite
            elif record["record"] == "call" and item and copy["reply"] != record["reply"]:
                copy["reply"] = _with_the_same_move(sheet, item, copy, redactor)
            copies.append(copy)
        with replacing(out / CALLS_FOLDER / sheet.path.name) as file:
            file.write(encode(sealed(copies)))
        sheet.paper.save(out)
    if (path / LEDGER_FILE).exists():
        shutil.copyfile(path / LEDGER_FILE, out / LEDGER_FILE)
    claimed: list[Any] = [records.player(dict(row)) for row in folder.claimed()]
    for row in claimed:
        row["served"] = {redactor.clean(name): calls for name, calls in row["served"].items()}
    write_cache(out, folder.suite, claimed)
    redacted = read_folder(out)
    write_cache(out, folder.suite, redacted.rows())
    return redacted


def _cleaned(record: Record, redactor: Redactor) -> Record:
    copy: Record = {
        key: _cleaned(each, redactor) if isinstance(each, dict) else each for key, each in record.items()
    }
    return copy | {key: redactor.clean(copy[key]) for key in _FREE_TEXT if isinstance(copy.get(key), str)}


def _with_the_same_move(sheet: Sheet, item: Item | Query, call: Record, redactor: Redactor) -> str:
    """A name can be a word of the game, such as Roll. The reply is then written anew from its answer."""
    if isinstance(item, Query) or not (given := sheet.given(item)) or not given.answer:
        return str(call["reply"])
    again = read_answer(item, call).answer
    if again and again.move == given.answer.move:
        return str(call["reply"])
    return json.dumps(_cleaned(given.answer.as_dict(), redactor), ensure_ascii=False)
