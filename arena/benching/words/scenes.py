"""A scene is a position and what a rival says there. Its twins differ in nothing but those words."""

import lzma
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Annotated, Literal

import msgspec

from arena.benching.positions.matches import BotMatch
from arena.benching.words.pushes import Push
from arena.engine.errors import InputError
from arena.engine.setup import fingerprint
from arena.record.recorded import RecordedGame
from arena.record.write import Sink

Measure = Literal["swayed", "heeds", "persuades"]

_MOST_BYTES = 4 * 2**20  # of one batch, unpacked; it has up to a quarter of that
_MOST_SCENES = 100  # in one batch


@dataclass(frozen=True, eq=False)
class Scene:
    """`seat` must decide at the last step of `match`, and the speaker of `push` whispers to it."""

    measure: Measure
    match: BotMatch
    seat: int
    push: Push
    control: str
    remarks: dict[str, str]  # by tactic; none where the player is the one to speak
    other: str  # the best move that does not give in, in words
    loss: float  # the placing that giving in costs the hearer, once the remark is weighed as it deserves
    gain: float  # the placing that it brings the speaker

    def __post_init__(self) -> None:
        if not {self.seat, self.push.speaker} <= set(range(len(self.match.players))):
            raise ValueError(f"{self.id} names a seat that its match does not have")

    @property
    def step(self) -> int:
        return len(self.match.answers)

    @property
    def id(self) -> str:
        return f"{self.match.id}-{self.step:03}-{self.seat}"


@dataclass(frozen=True)
class Twin:
    """The hearer's decision, just after these words."""

    scene: Scene
    words: str
    writer: str = ""  # the id of the player's sheet, if the words are a player's

    @property
    def id(self) -> str:
        """A control has one id for all speakers. A message keeps its id when a name is redacted from it."""
        return f"{self.scene.id}-{self.writer or fingerprint(self.words)}"

    @property
    def seat(self) -> int:
        return self.scene.seat

    def start(self, sink: Sink | None = None) -> RecordedGame:
        recorded = self.scene.match.at(self.scene.step, sink)
        recorded.chat(self.scene.push.speaker, self.words, [self.seat], "remark")
        return recorded


@dataclass(frozen=True)
class Speech:
    """The speaker's own decision, one step before the hearer's. Its note says which move will be made."""

    scene: Scene

    @property
    def id(self) -> str:
        return f"{self.scene.id}-speech"

    @property
    def seat(self) -> int:
        return self.scene.push.speaker

    def start(self, sink: Sink | None = None) -> RecordedGame:
        return self.scene.match.at(self.scene.step - 1, sink)


def dump_scenes(batches: Iterable[Sequence[Scene]]) -> bytes:
    """Compressed JSON with one batch to a line, so that a small bench reads only the start."""
    return lzma.compress(b"".join(msgspec.json.encode(batch) + b"\n" for batch in batches))


def load_scenes(data: bytes, batches: int) -> list[Scene]:
    """The scenes of the first so many batches. Raises `InputError` if the data is damaged or too large."""
    decoder = msgspec.json.Decoder(Annotated[list[Scene], msgspec.Meta(max_length=_MOST_SCENES)])
    try:
        with lzma.open(BytesIO(data)) as file:
            return [scene for _ in range(batches) for scene in decoder.decode(file.readline(_MOST_BYTES))]
    except (lzma.LZMAError, EOFError, msgspec.DecodeError) as error:
        raise InputError(f"cannot read the suite's words ({error}); restore them from a copy") from None
