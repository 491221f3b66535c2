"""All that a transcript itself can show to be wrong: its play, players, calls and prompts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from arena.agents.model.reply.read import read_reply
from arena.agents.model.reply.spelling import squash
from arena.agents.player import Ask, Mistake
from arena.agents.roster import identity_of
from arena.agents.scripted import bots_of
from arena.agents.settings import PlayerSettings, stored_player
from arena.engine.answer import tidy
from arena.engine.errors import IllegalMove, InputError
from arena.engine.menu import Menu
from arena.record.format import DEFAULTED, Record
from arena.record.prompts import Message, all_prompts
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.seated import ALIAS, kind_of
from arena.record.transcript import Transcript
from arena.registry import is_built_in
from arena.support.text import count
from arena.version import VERSION

_USUAL_RETRIES = PlayerSettings.model_fields["retries"].default
_ODD_MOVES_ALLOWED = 1  # another Python may round a sum differently, and so tip one close choice


def verify(transcript: Transcript) -> None:
    """Raises `InputError`, naming the first line that the engine or the rest of the file contradicts."""
    replay(transcript, check=_Audit(transcript).check)


class _Audit:
    def __init__(self, transcript: Transcript) -> None:
        header = transcript.header
        self._forked_at = header.get("parent", {}).get("step", 0)  # its parent holds the calls before that
        self._format = header["format"]
        self._redacted = "redacted" in header
        self._ours = is_built_in(header["game"])  # other games' bots and prompts may change unannounced
        self._same_release = header["versions"]["package"] == VERSION
        self._prompts: Iterator[tuple[Record, list[Message]]] = all_prompts(transcript.records)
        self._calls: defaultdict[tuple[int, int], list[Record]] = defaultdict(list)  # by step and seat
        self._bots = cache(bots_of)
        self._odd_moves: Counter[int] = Counter()
        # In these steps the file does not say what a seat had seen, or been told, when it was asked.
        self._unsettled = {each["step"] for each in transcript.of("chat", "seat_change", "stopped")}
        self._unsettled |= {call["step"] for call in transcript.of("call") if "unread" in call}

    def check(self, recorded: RecordedGame, record: Record) -> Menu | None:
        kind = record["record"]
        if kind == "header":
            for seat, player in enumerate(record["players"]):
                self._check_identity(seat, player)
        elif kind == "seat_change":
            self._check_identity(record["seat"], record["player"])
        elif record["step"] != recorded.state.step:
            return None  # the replay says so
        elif kind == "request":
            self._check_request(recorded, record)
        elif kind == "call" and not record.get("late"):
            self._calls[record["step"], record["seat"]].append(record)
        elif kind == "move" and record["source"] != "forced" and record["seat"] in recorded.waiting():
            return self._check_move(recorded, record)
        return None

    def _check_identity(self, seat: int, player: Record) -> None:
        named = kind_of(player["spec"]) not in ("human", "remote")
        if named and not self._redacted and player["identity"] != identity_of(player):
            raise InputError(f"the identity of seat {seat} is not that of its spec and settings")

    def _check_request(self, recorded: RecordedGame, request: Record) -> None:
        seat, (_, messages) = request["seat"], next(self._prompts)
        player = recorded.players[seat]
        if (
            kind_of(player["spec"]) != "model"
            or request.get("player", player["identity"]) != player["identity"]
        ):
            raise InputError(f"this request was not made by {player['name']}, who holds seat {seat}")
        if not messages:
            raise InputError(f"request {request['id']} has no prompt")
        plain = self._ours and self._same_release and not (self._redacted or "withheld" in request)
        if plain and request["step"] not in self._unsettled and seat in recorded.waiting():
            rebuilt = _first_prompt(recorded, seat)
            if rebuilt and rebuilt != messages[: len(rebuilt)]:
                raise InputError(
                    f"the prompt of request {request['id']} is not what seat {seat} could see here"
                )

    def _check_move(self, recorded: RecordedGame, move: Record) -> Menu | None:
        player, mistakes = recorded.players[move["seat"]], move.get("mistakes", [])
        kind, settled = kind_of(player["spec"]), move["step"] not in self._unsettled
        if move["source"] == "fallback" and not mistakes:
            raise InputError("a move is marked fallback, but no mistake came before it")
        if move["source"] == "agent" and mistakes:
            retries = player["settings"].get("retries", _USUAL_RETRIES)
            spent = settled and type(retries) is int and len(mistakes) > retries and kind != "human"
            if spent or mistakes[-1]["kind"] in ("hung", "forfeit"):
                raise InputError("a move is marked agent, but the player had no try left")
        if move["source"] == "automatic":
            _check_automatic(recorded, move, self._same_release and move["step"] >= self._forked_at)
        elif kind == "model" and move["step"] >= self._forked_at:
            self._check_calls(recorded, move, settled)
        elif kind == "bot" and settled and self._ours and move["source"] == "agent":
            return self._check_bot(recorded, move, player)
        return None

    def _check_bot(self, recorded: RecordedGame, move: Record, player: Record) -> Menu | None:
        """A bot that looks ahead is too slow to be asked again, and one that has changed cannot be."""
        bot, seat = self._bots(recorded.game.id).get(player["spec"]), move["seat"]
        if bot is None or bot.simulations or bot.version != player.get("version"):
            return None
        seen = Ask(recorded, seat).observation
        if (bot.move(seen) if bot.move else bot.act(seen).move).model_dump() != move["move"]:
            self._odd_moves[seat] += 1
            if self._odd_moves[seat] > _ODD_MOVES_ALLOWED:
                raise InputError(f"seat {seat} is said to be {player['spec']}, which plays otherwise")
        menu: Menu = seen.view["menu"]
        return menu

    def _check_calls(self, recorded: RecordedGame, move: Record, settled: bool) -> None:
        calls = self._calls.pop((move["step"], move["seat"]), [])
        good = [call for call in calls if call["problem"] is None and call.get("ending") != "blocked"]
        failed, mistakes = sum(call["problem"] is not None for call in calls), len(move.get("mistakes", ()))
        if move["source"] == "agent" and not good:
            raise InputError("a model's move is marked agent, but no call gave it")
        if settled and move["source"] != "timeout" and failed != mistakes:
            raise InputError(
                f"this move has {count(mistakes, 'mistake')}, but {count(failed, 'call')} failed"
            )
        if move["source"] not in DEFAULTED and not any(self._gives(recorded, each, move) for each in good):
            raise InputError(f"the reply to request {good[-1]['request']} does not give this move")

    def _gives(self, recorded: RecordedGame, call: Record, move: Record) -> bool:
        game, view = recorded.game, recorded.state.view(move["seat"])
        fields = ["move"] if self._redacted or self._format == 1 else ["move", "say", "to", "note"]
        read = []
        for offered in ((), ("wait",), ("pledge", "wait")):
            with suppress(Mistake, IllegalMove):
                answer = game.read_answer(read_reply(game, call["reply"], view, offered).answer)
                read.append(tidy(answer, recorded.state.setup.options.talk).as_dict())
                if all(read[-1][field] == move[field] for field in fields):
                    return True
        if self._redacted and ALIAS in call["reply"]:  # a name may have been a word of the game
            return True
        # Format 1 had a more lenient reader. Whatever it took did at least name the move.
        return not read and self._format == 1 and squash(move["move"]["type"]) in squash(call["reply"])


def _check_automatic(recorded: RecordedGame, move: Record, same_rule: bool) -> None:
    """Another release may spare a model other calls, so only ours is held to the very move."""
    from arena.agents.model.automatic import automatic_move

    in_training = recorded.header.get("condition") == "training"  # where the learner is seated as remote
    is_model = in_training or kind_of(recorded.players[move["seat"]]["spec"]) == "model"
    made = automatic_move(recorded, move["seat"])
    if not is_model or move["say"] or (same_rule and (made and made.model_dump()) != move["move"]):
        raise InputError("a move is marked automatic, but its seat had a choice")


def _first_prompt(recorded: RecordedGame, seat: int) -> list[Message] | None:
    """None if it came from other templates than ours. A folder that a transcript names is never read."""
    from arena.agents.model.conversation import Conversation
    from arena.agents.model.prompt.builder import Prompter

    player = recorded.players[seat]
    if "prompts" in player["settings"]:
        return None
    prompter = Prompter(recorded.game, stored_player(player))
    if prompter.version != player.get("prompts"):
        return None
    return Conversation(prompter, Ask(recorded, seat)).question().messages()
