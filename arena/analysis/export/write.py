"""Writing an export. Its files appear together at the end, so a failed run leaves the last export whole."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO

from arena.analysis.export.chats import INDEX, PromptFor, chats_of
from arena.analysis.export.rows import Batches, all_rows, dictionary, schema
from arena.analysis.export.writers import CsvWriter, ParquetWriter
from arena.analysis.loading import Matches
from arena.analysis.redaction.redactor import Redactor
from arena.engine.errors import InputError
from arena.engine.validation import brief, fold
from arena.errors import require_extra
from arena.program import PROGRAM
from arena.support.files import replacing

_CHATS = "chats.jsonl"


def export_tables(
    matches: Matches, out: Path, suffix: str, redactor: Redactor | None = None, more: Batches = ()
) -> Counter[str]:
    """Write each table as `csv` or `parquet`, and return how many rows each file got."""
    if suffix == "parquet":
        require_extra("parquet", "pyarrow", "writing Parquet")
    done, more = Counter[str](), list(more)
    names = dict.fromkeys((dictionary.name, *schema(), *(table.name for table, _ in more)))
    with _staged(out, [f"{name}.{suffix}" for name in names], matches) as new_file, ExitStack() as files:
        writers: dict[str, CsvWriter | ParquetWriter] = {}
        for table, rows in all_rows(matches, redactor, more):
            if (name := f"{table.name}.{suffix}") not in writers:
                writers[name] = (CsvWriter if suffix == "csv" else ParquetWriter)(new_file(name), table)
                files.callback(writers[name].close)
            writers[name].write(rows)
            done[name] += len(rows)
        if not more:
            _refuse_only_forks(matches)
    return done


def export_chats(
    matches: Matches,
    out: Path,
    redactor: Redactor | None = None,
    players: Collection[str] = (),
    bot_prompts: PromptFor | None = None,
) -> Counter[str]:
    """Write chats and their index. Bots would swamp models, so they count only if named or alone."""
    index_name = f"{INDEX.name}.csv"
    with (
        _staged(out, [index_name, _CHATS], matches) as new_file,
        closing(CsvWriter(new_file(index_name), INDEX)) as index,
    ):
        lines = new_file(_CHATS)
        for prompts in [bot_prompts] if players else [None, bot_prompts]:
            done, found = Counter[str](), set()
            read = partial(chats_of, players=players, bot_prompts=prompts, redactor=redactor)
            for _, chats in matches.read(read):
                for messages, about, player in chats:
                    lines.write(_one_line_of_json({"messages": messages}).encode())
                    done.update((_CHATS, index_name))
                    index.write([{**about, "line": done[_CHATS]}])
                    found.add(fold(player))
            _refuse_only_forks(matches)
            if done:
                break
        if missing := [name for name in players if fold(name) not in found]:
            raise InputError(
                f"no model or bot named {brief(missing[0])} chose a move in these matches; "
                f"give a name that `{PROGRAM} score` shows"
            )
        if not done:
            raise InputError(
                "no model or bot chose a legal move in these matches, so there is no chat; try --format csv"
            )
    return done


def _one_line_of_json(data: object) -> str:
    """Encode it as JSON, escaping the three other characters at which some readers break lines."""
    breaks = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    return json.dumps(data, ensure_ascii=False).translate(breaks) + "\n"


def _refuse_only_forks(matches: Matches) -> None:
    if not (matches.finished or matches.unfinished):
        raise InputError("these transcripts are all forks; add --forks to export them")


@contextmanager
def _staged(out: Path, names: list[str], matches: Matches) -> Iterator[Callable[[str], IO[bytes]]]:
    """Gives files to write, which then replace an earlier export. The first name marks one.

    Until then they have no name on the disk, so a killed run leaves nothing behind.
    """
    held = [out / name for name in names if (out / name).exists()]
    read = {file.resolve() for file in matches.files}
    for file in held:
        if out / names[0] not in held or file.resolve() in read:
            raise InputError(f"{file} exists and is not part of an export; choose another folder")
    try:
        out.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out).close()
    except OSError as error:
        raise InputError(f"cannot write in {out}: {error.strerror}; give a folder with --out") from None
    drafts: dict[str, IO[bytes]] = {}
    try:
        with ExitStack() as files:
            yield lambda name: drafts.setdefault(name, files.enter_context(TemporaryFile(dir=out)))
            for name, draft in drafts.items():
                draft.seek(0)
                copyfileobj(draft, final := files.enter_context(replacing(out / name)))
                final.flush()  # so that a full disk shows before any old file is replaced
    except OSError as error:
        raise OSError(error.errno, error.strerror, error.filename or str(out)) from None
    for file in held:
        if file.name not in drafts:
            file.unlink()
