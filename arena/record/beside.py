"""Files that stand beside a transcript and add to it, such as its grades. The transcript is never changed."""

import re
from pathlib import Path

from arena.engine.setup import fingerprint
from arena.record.transcript import Transcript

_NAME = re.compile(r".+\.(grades|judgements)\.(json(\.part)?|calls)|.*\.ledger", re.IGNORECASE)


def beside(transcript: Path, kind: str) -> Path:
    """`match.jsonl` has `match.KIND.json`."""
    name = transcript.stem if transcript.suffix.lower() == ".jsonl" else transcript.name
    return transcript.with_name(f"{name}.{kind}.json")


def is_beside(file: Path) -> bool:
    return bool(_NAME.fullmatch(file.name))


def transcript_hash(transcript: Transcript) -> str:
    """Of the records, so that line ends do not matter; and without the id, which a reader may make unique."""
    played = [record for record in transcript.records[1:] if not record.get("late")]  # these follow the end
    return fingerprint([{**transcript.header, "match_id": None}, *played])
