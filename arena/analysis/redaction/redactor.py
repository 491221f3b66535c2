"""Finding names and addresses in text, however they are written."""

import json
import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from itertools import chain, pairwise
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

from arena.analysis.find.folding import folded, literal, spans
from arena.analysis.redaction.escapes import unescaped
from arena.analysis.table_schema import Row, Table
from arena.engine.errors import InputError
from arena.engine.setup import fingerprint
from arena.record.beside import beside
from arena.record.format import Record
from arena.record.participant import GROUP, KIND, load_participant
from arena.record.read import read_transcript
from arena.record.seated import ALIAS
from arena.registry import game_ids

ADDRESS, LINK_ID = "[address]", "[id]"

# Only ASCII, so that an address ends where a script with no spaces goes on.
_ANY_ADDRESS = re.compile(
    r"\b(?:https?|wss?):(?:\\?/){2}(?:\\/|[!#-&(*-;=?-\[\]_a-z~])*[\w/\]]"
    r"|(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?(?!\d)"
    r"|\[[0-9a-f]*:[0-9a-f]*:[0-9a-f:]+\](?::\d+)?"
    r"|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+",
    re.ASCII | re.IGNORECASE,
)
_HOME = re.compile(r"(?:/home/|/Users/|\b[A-Z]:\\+Users\\+)[^\s/\\\"']+")  # it is named for its owner
_PROLIFIC_ID = re.compile(r"(?<![0-9a-z])[0-9a-f]{24}(?![0-9a-z])", re.IGNORECASE)
_HASH = re.compile(r"\d+|[0-9a-f]{6,}")
_SHORTEST_ID = 3  # an id such as `2` identifies nobody, and is in every prompt
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")
_LETTER = r"[^\W\d_\u0e00-\u109f\u1100-\u11ff\u1780-\u17ff\u3040-\u9fff]"  # of a script that parts its words
_HUMP = re.compile(r"(?<=[a-zß-ÿ])(?=[A-ZÀ-Þ])")  # between the words of `TeamMiller`
_SHORTEST_PART = 3  # so that the "de" or "J." of a name does not take other words with it


class _Secret(NamedTuple):
    pattern: str
    first_word: str
    length: int
    instead: str


class Redactor:
    """Each person becomes `person-1`, `person-2` and so on, the same in every match."""

    def __init__(self, players: Iterable[Record], also: Iterable[str] = (), ids: Iterable[str] = ()) -> None:
        """`also` names people who never sat under that name, and `ids` are a study's private ones."""
        self._secrets: list[_Secret] = []
        self._names: dict[str, str] = {}
        seated = list(players)
        named = [each["name"] for each in seated if each["spec"] == "human"]
        named = [name for name in named if folded(name).strip() not in ("human", GROUP)]
        self.people = {name: f"{ALIAS}{n}" for n, name in enumerate(dict.fromkeys([*named, *also]), 1)}
        for player in seated:
            self._hide_places(player)
        for name, alias in self.people.items():
            self._hide(name, alias)
            self._hide(_folder_in_suite_1(name), alias)
        for private in ids:
            if len(private) >= _SHORTEST_ID:
                self._hide(private, LINK_ID, edge="[0-9a-z]")
        for name, alias in self.people.items():
            for part in _parts(name):
                if len(part) >= _SHORTEST_PART or (part and _unspaced(part[0])):
                    self._hide(part, alias)
        self._secrets = sorted(dict.fromkeys(self._secrets), key=lambda secret: -secret.length)
        for player in seated:
            self.name_of(player["name"])

    @classmethod
    def for_files(
        cls, files: Sequence[Path], also: Iterable[str] = (), planned: Iterable[Record] = ()
    ) -> Self:
        """Make one that knows the players of all the files, as talk may name a person from another match."""
        players: dict[str, Record] = {}
        for player in chain(chain.from_iterable(map(_players_in, files)), planned):
            players[json.dumps(player)] = player
        names = [name for name in also if name.strip()]
        return cls(players.values(), names, chain.from_iterable(map(_ids_beside, files)))

    def _hide_places(self, player: Record) -> None:
        settings = player["settings"]
        with suppress(ValueError):
            url = urlsplit(str(settings.get("base_url", "")))
            for place in filter(None, (url.netloc, url.hostname)):
                self._hide(place, ADDRESS)
        # A folder's path often holds its owner's name.
        paths = [str(settings.get("prompts", "")), *re.findall(r"(?i)^.+\.py(?=:|$)", player["spec"])]
        for path in paths:
            if (last := PureWindowsPath(path).name) != path:
                self._hide(path, last)

    def _hide(self, text: str, instead: str, edge: str = "") -> None:
        """Hide `text`, as written or JSON-escaped, unless it touches an `edge`, by default a letter."""
        for spelling in (text, json.dumps(text, ensure_ascii=False)[1:-1]):
            if words := folded(spelling).split():
                before, after = (edge or _LETTER * _in_a_word(spelling[place]) for place in (0, -1))
                start = rf"(?:(?<!{before})|(?<=\\[nrt]))" if before else ""
                pattern = f"({start}{literal(spelling)}{f'(?!{after})' if after else ''})"
                self._secrets.append(_Secret(pattern, words[0], len(" ".join(words)), instead))

    def clean(self, text: str) -> str:
        text = _PROLIFIC_ID.sub(LINK_ID, _ANY_ADDRESS.sub(ADDRESS, text))
        return _HOME.sub("~", self._without_secrets(text))

    def clean_id(self, name: str) -> str:
        """Redact a match's id or a file's name. Its hashes and game stay, so that it still fits its plan."""
        pieces, done = [], 0
        for start, end, instead in self._secrets_in(name):
            part = name[name.rfind("-", 0, start) + 1 : f"{name}-".find("-", end)]
            is_fixed = instead != LINK_ID and (_HASH.fullmatch(part) or part in game_ids())
            if start >= done and not is_fixed:
                pieces += [name[done:start], instead]
                done = end
        return _ANY_ADDRESS.sub(ADDRESS, "".join([*pieces, name[done:]]))

    def name_of(self, name: str) -> str:
        """A player's new name. Two players never get the same one, so that they are still rated apart."""
        if name not in self._names:
            new = self.people.get(name) or self.clean(name)
            while new != name and new in self._names.values():
                new += "'"
            self._names[name] = new
        return self._names[name]

    def _without_secrets(self, text: str) -> str:
        """A reply may spell any letter as an escape, so the search is in the text as it reads."""
        readable, places = unescaped(text)
        pieces, done = [], 0
        for start, end, instead in self._secrets_in(readable):
            if places[start] >= done:
                pieces += [text[done : places[start]], instead]
                done = places[end]
        return "".join([*pieces, text[done:]])

    def _secrets_in(self, text: str) -> list[tuple[int, int, str]]:
        """Where each is, and what replaces it, by place and then the longest first. They may overlap."""
        plain = folded(text)
        likely = [secret for secret in self._secrets if secret.first_word in plain]  # patterns are far slower
        if not likely:
            return []
        pattern = re.compile("|".join(secret.pattern for secret in likely))
        cuts = [0, *(hump.start() for hump in _HUMP.finditer(text)), len(text)]
        found = {
            (left + start, left + end, likely[(match.lastindex or 1) - 1].instead)
            for left, right in {(0, len(text)), *pairwise(cuts)}
            for start, end, match in spans(pattern, text[left:right])
        }
        return sorted(found, key=lambda each: (each[0], -each[1]))

    def clean_row(self, row: Row, table: Table) -> None:
        for column in table.columns:
            if column.name == "file" or column.identifying:
                row[column.name] = None
            elif column.name in ("match_id", "parent") and row[column.name]:
                row[column.name] = self.clean_id(row[column.name])
            elif column.name == "player" and row["player"]:
                row["player"] = self.name_of(row["player"])
            elif column.personal and column.kind == "json":
                row[column.name] = self.clean_data(row[column.name])
            elif column.personal and row[column.name]:
                row[column.name] = self.clean(row[column.name])

    def clean_data(self, data: Any) -> Any:
        """Redact JSON data. A `type` or a single letter is the game's word, even if it is a name too."""
        return mapped(data, lambda text: self.clean(text) if len(text) > 1 else text, {"type"})


def mapped(data: Any, clean: Callable[[str], str], kept: Container[str]) -> Any:
    """Copy JSON data with all its text cleaned, but for what lies under the keys `kept`."""
    if isinstance(data, dict):
        return {key: value if key in kept else mapped(value, clean, kept) for key, value in data.items()}
    if isinstance(data, list):
        return [mapped(item, clean, kept) for item in data]
    return clean(data) if isinstance(data, str) and data else data


def _players_in(file: Path) -> list[Record]:
    with suppress(InputError):  # whoever reads the files next names the damaged ones
        transcript = read_transcript(file)
        return [*transcript.header["players"], *(change["player"] for change in transcript.of("seat_change"))]
    return []


def _ids_beside(file: Path) -> list[str]:
    """A damaged participant's file is an error, since its ids could not be taken out."""
    path = beside(file, KIND)
    if not path.exists():
        return []
    who = load_participant(path)
    linked = (each for each in who.link_ids.values() if re.search(r"\d", each))  # `lang=english` is no id
    return list(filter(None, (who.external_id, who.code, *linked)))


def _folder_in_suite_1(name: str) -> str:
    """How the folders and match ids of the first bench spell a player's name."""
    slug = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:40] or "player"
    return f"{slug}-{fingerprint(name)[:6]}"


def _parts(name: str) -> list[str]:
    """`Seán O'Rourke` may be written `Seán`, `O'Rourke`, `Rourke`, `ORourke` or `SeánORourke`."""
    words = re.split(r"[\s.,_()\"-]+", name)
    pieces = [re.split("['\u2019]", word) for word in words]
    return [*words, *chain(*pieces), *map("".join, pieces), "".join(chain(*pieces))]


def _unspaced(character: str) -> bool:
    return unicodedata.name(character, "").startswith(_UNSPACED)


def _in_a_word(character: str) -> bool:
    """Whether a letter next to it would make another word, as `Anne` is to `Ann`."""
    return character.isalpha() and not _unspaced(character)
