"""Which episodes a leaderboard carries as replays. The others are named by file."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlencode

from arena.benching.leaderboard.evidence import Example
from arena.benching.leaderboard.folders import is_file_in
from arena.engine.datafile import read_bytes
from arena.engine.errors import InputError
from arena.record.grades import grades_path
from arena.record.read import parse_transcript
from arena.viewer.data import packed_replay

_MAX_TRANSCRIPT_BYTES = 50_000_000


class Replay(NamedTuple):
    number: int
    example: Example
    packed: str

    @property
    def address(self) -> str:
        """It opens where the player takes over, and shows what the player could see."""
        episode = self.example.episode
        return "#" + urlencode({"replay": self.example.key, "step": episode.step, "seat": episode.seat})


def pack_replays(wanted: Iterable[Example], room: float) -> tuple[dict[str, Replay], list[str]]:
    """By key, in order until one does not fit in `room` bytes; and a warning for each damaged transcript."""
    packed: dict[str, Replay] = {}
    warnings = []
    for key, example in {example.key: example for example in wanted}.items():
        folder = example.row.folder.path
        if room <= 0 or not is_file_in(folder, folder / example.file):
            continue
        try:
            text = _packed(example)
        except InputError as error:
            warnings.append(f"No replay of {folder / example.file}: {error}")
            continue
        if (room := room - len(text)) >= 0:
            packed[key] = Replay(len(packed) + 1, example, text)
    return packed, warnings


def _packed(example: Example) -> str:
    folder, episode = example.row.folder, example.episode
    path = folder.path / example.file
    # The viewer looks for grades beside a transcript that has a path.
    graded = is_file_in(folder.path, grades_path(path))
    transcript = parse_transcript(read_bytes(path, _MAX_TRANSCRIPT_BYTES), path if graded else None)
    header, results = transcript.header, folder.results
    scored = {"suite": results.suite, "episode": episode.name, "seat": episode.seat}
    if (header.get("bench"), header["game"]) != (scored, episode.game) or results.run not in header[
        "match_id"
    ]:
        raise InputError("it is not the episode that was scored; restore the file from a copy")
    return packed_replay(transcript)
