"""A transcript, a plan or a judge's findings with no names or addresses, and the same play."""

from contextlib import suppress
from typing import Any

from arena.analysis.redaction.redactor import Redactor, mapped
from arena.engine.answer import MAX_NOTE, MAX_SPEECH, cut
from arena.engine.errors import InputError
from arena.record.beside import transcript_hash
from arena.record.format import Record
from arena.record.judgements import Judgements
from arena.record.plan import Plan
from arena.record.prompts import PromptPacker, all_prompts
from arena.record.replay import replay
from arena.record.transcript import Transcript

# The words of the format and of the rules. They stay, even if someone has one of them for a name.
_FIXED = frozenset(
    {
        *("record", "type", "kind", "id", "key", "forced_speech", "identity", "version", "versions"),
        *("game", "options", "content", "content_hash", "started", "tournament", "run"),
        *("decision", "legal", "source", "wait", "pledge", "mode", "ending", "withheld", "role"),
    }
)
_OF_THE_GAME = ("move", "event")
_PLACES = ("base_url", "api_key_env")


class RecordRedactor:
    """Any field that is not known to be fixed is taken for free text, so a new one cannot leak."""

    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor
        self._persons: dict[str, str] = {}

    def transcript(self, transcript: Transcript) -> Transcript:
        """Return a redacted copy. Raises `InputError` if a stored prompt is damaged."""
        packer, prompts = PromptPacker(), {}
        for request, messages in all_prompts(transcript.records):
            cleaned = [{**each, "content": self._redactor.clean(each["content"])} for each in messages]
            prompts[request["id"]] = packer.pack(request["id"], request["seat"], cleaned)
        records = [self._record(record, prompts) for record in transcript.records]
        # Another game's moves may hold free text. Its own words can look like a name too: the rules can tell.
        if any(self._in_game(record) != record for record in records if record["record"] == "move"):
            with suppress(InputError):
                replay(thorough := Transcript(list(map(self._in_game, records))))
                return thorough
        return Transcript(records)

    def plan(self, plan: Plan) -> Record:
        data, name_of, clean = plan.model_dump(), self._redactor.name_of, self._redactor.clean
        data["dropped"] = list(map(name_of, data["dropped"]))
        for game in data["games"].values():
            for block in game["blocks"]:
                block["table"] = list(map(name_of, block["table"]))
            for terms in game["conditions"].values():
                terms["players"] = {
                    name_of(name): self.player(each) for name, each in terms["players"].items()
                }
            game["conditions"] = {clean(name): terms for name, terms in game["conditions"].items()}
        return data

    def judgements(self, found: Judgements, redacted: Transcript) -> Judgements:
        data = self._text(found.model_dump(), "events", "outcome", "per")
        data["questions"] = {self._redactor.clean(name): each for name, each in data["questions"].items()}
        return Judgements.model_validate({**data, "transcript": transcript_hash(redacted)})

    def _record(self, record: Record, prompts: dict[int, list[Record]]) -> Record:
        kind = record["record"]
        new: Record = self._text(record, *_OF_THE_GAME, "prompt", "player", "players")
        if kind == "header":
            new |= {"players": list(map(self.player, record["players"])), "redacted": True}
            new["match_id"] = self._redactor.clean_id(record["match_id"])
            if "parent" in record:
                new["parent"]["match_id"] = self._redactor.clean_id(record["parent"]["match_id"])
        elif kind == "seat_change":
            new["player"] = self.player(record["player"])
        elif kind == "request":
            new["prompt"] = prompts[record["id"]]
        elif kind in ("result", "stopped"):
            new["reason"] = record["reason"]
        elif kind == "event" and record["event"]["type"] == "speech":
            new["event"] = {**record["event"], "say": self._within(record["event"].get("say"), MAX_SPEECH)}
        for field, limit in (("say", MAX_SPEECH), ("note", MAX_NOTE)):
            if field in record:
                new[field] = self._within(record[field], limit)
        return new

    def _within(self, text: Any, limit: int) -> Any:
        """Redact text and cut it as the engine would, since an alias can be longer than the name."""
        return cut(self._redactor.clean(text), limit) if isinstance(text, str) else text

    def _in_game(self, record: Record) -> Record:
        if record["record"] == "event" and record["event"]["type"] == "speech":
            return record
        return record | {key: self._redactor.clean_data(record[key]) for key in _OF_THE_GAME if key in record}

    def player(self, seated: Record) -> Record:
        settings = {key: value for key, value in seated["settings"].items() if key not in _PLACES}
        new: Record = self._text({**seated, "settings": {}}, "spec", "prompts")
        new["name"] = self._redactor.name_of(seated["name"])
        new["settings"] = self._redactor.clean_data(settings)
        if "/" in seated["spec"] or "." in seated["spec"]:  # a bare word is a bot, `human` or `remote`
            new["spec"] = self._redactor.clean(seated["spec"])
        if "person" in seated:  # it could link this study to another
            new["person"] = self._persons.setdefault(str(seated["person"]), str(len(self._persons) + 1))
        return new

    def _text(self, data: Any, *kept: str) -> Any:
        return mapped(data, self._redactor.clean, _FIXED.union(kept))
