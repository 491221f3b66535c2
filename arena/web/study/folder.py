"""What a study keeps in its folder, beside its tables: its link, its design, and who has come."""

from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel

from arena.engine.datafile import read_table
from arena.engine.errors import InputError
from arena.engine.validation import validated
from arena.record.participant import SUFFIX, Participant, load_participant
from arena.record.read import NeverStarted, read_transcript
from arena.record.transcript import Transcript
from arena.seats.tokens import new_token
from arena.web.table_file import save_model


class StudyState(BaseModel):
    format: Literal[1] = 1
    id: str
    key: str  # in the study's link
    design: str
    consents: dict[str, str] = {}  # every text that someone agreed to, by its hash
    held_by_host: bool = False
    exhausted_budget: float | None = None  # a cap under which a game had to be cut short


class StudyFolder:
    """A study's files. One server holds them at a time, or each would admit and spend to the limits."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = FileLock(path / "study.lock", blocking=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError(f"another server runs the study in {path}; stop it first") from None
        except OSError as error:
            raise InputError(f"cannot write in {path}: {error.strerror}; choose another --out") from None

    def read(self, design: str) -> None:
        """Load what is stored. Anyone who has come must have played the `design` with this fingerprint."""
        files = sorted(self.path.glob(f"[!.]*{SUFFIX}"))
        self.participants = {file.name.removesuffix(SUFFIX): load_participant(file) for file in files}
        file = self.path / "study.json"
        if not (file.exists() or files):
            self.state = StudyState(id=new_token()[:12], key=new_token()[:20], design=design)
        else:
            self.state = validated(StudyState, read_table(file), str(file))
        if files and self.state.design != design:
            raise InputError(
                f"the participants in {self.path} played with other opponents, rules, instructions or "
                "conditions than the file has now; change it back, or start a new study with another --out"
            )
        self.state.design = design

    def save_state(self) -> None:
        save_model(self.path / "study.json", self.state)

    def save(self, table_id: str, participant: Participant) -> None:
        save_model(self.path / f"{table_id}{SUFFIX}", participant)
        self.participants[table_id] = participant

    def remove(self, table_id: str) -> None:
        (self.path / f"{table_id}{SUFFIX}").unlink()
        del self.participants[table_id]

    def transcript(self, table_id: str) -> Transcript | None:
        """None if a crash left it unmade. A damaged one is an error, since its cost is unknown."""
        path = self.path / f"{table_id}.jsonl"
        try:
            return read_transcript(path) if path.exists() else None
        except NeverStarted:
            return None

    def close(self) -> None:
        self._lock.release()
