"""One run of a bench: ask whatever has no answer yet, and then work the figures out from the sheets."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path

from arena.agents.model.conversation import Conversation
from arena.agents.model.prompt.builder import Prompter
from arena.agents.player import Ask, Player
from arena.agents.scripted import policy_of
from arena.agents.settings import PlayerSettings
from arena.benching.cache import write_cache
from arena.benching.entering import Enrolment, check_entrants, enter
from arena.benching.folder import Folder, read_answers
from arena.benching.plan import unanswered
from arena.benching.positions.suite import Size, Suite
from arena.benching.ranking import Ranking
from arena.benching.sheets import Item, Query, Sheet
from arena.errors import Stopped
from arena.record.calls import CallFile, folder_spend
from arena.record.format import Record
from arena.record.ledger import Ledger
from arena.record.transcript import Transcript
from arena.record.write import MemorySink
from arena.running.caller import Caller
from arena.running.folder import locked
from arena.running.runner import OUTSIDE, Runner, Work

Outside = Callable[[PlayerSettings], Player]


class BenchRun:
    """Making one checks the input, and neither writes nor calls anything."""

    def __init__(
        self, entrants: Sequence[Enrolment], path: Path, suite: Suite, size: Size, budget: float | None
    ) -> None:
        check_entrants(entrants, suite)
        self.runner = Runner(budget, unit=("answer", "answers"))
        self.path, self.suite, self.size = path, suite, size
        self.enter = partial(enter, path, suite, size, entrants)  # reads the folder, and writes nothing
        self._entrants = entrants
        self._settings: dict[Sheet, PlayerSettings] = {}
        self._callers: dict[Sheet, Caller] = {}
        self._prompter = cache(lambda sheet, game: Prompter(game, self._settings[sheet]))
        self._queued: set[tuple[Sheet, str]] = set()
        self._open = Counter[Sheet]()  # how many queued answers each player still waits for
        self._foreseen = Counter[Sheet]()  # how many more each is likely to need after those
        self._playing: set[Sheet] = set()  # the players that have given a legal answer

    async def run(
        self, dask: str | None = None, outside: Outside | None = None, host: str = "127.0.0.1", port: int = 0
    ) -> Ranking:
        """Rank all the players in the folder. Afterwards `runner.stopped` says why any is unfinished.

        `outside` seats a program's own agents. Without it, people and remote programs get a server.
        """
        runner, folder = self.runner, None
        with ExitStack() as files:
            async with runner.opened(dask, outside):
                await runner.check((game, each) for _, each in self._entrants for game in self.suite.parts())
                files.enter_context(locked(self.path))
                if self.suite.private:
                    runner.note("Drawing a private suite's positions takes a minute or so, the first time.")
                folder, self._settings = await asyncio.to_thread(self.enter)
                runner.charge(folder_spend(self.path))
                self._open_sheets(folder, files)
                if outside is None and any(each.kind in OUTSIDE for each in self._settings.values()):
                    from arena.tournament.remote_seats import serve_seats  # the server is slow to import

                    run_id = folder.sheets[0].sittings[0].folder
                    await serve_seats(runner, list(self._settings.values()), run_id, (host, port, None))
                for sheet in self._settings:
                    if sheet.role == "player":
                        self._queue(sheet, len(sheet.calls.replies))
                await runner.run()
            if folder is None:  # it was stopped before it had read the folder, so there is nobody to rank
                assert runner.halted
                raise runner.halted
            await asyncio.to_thread(read_answers, [folder])
            ranking = folder.ranking()
            try:
                write_cache(self.path, folder.suite, ranking["players"])
            except Stopped as stop:
                runner.stop(stop)
        return ranking

    def _open_sheets(self, folder: Folder, files: ExitStack) -> None:
        # A row would be out of date after a kill. Only those that cannot be worked out again stay.
        write_cache(self.path, folder.suite, folder.claimed())
        ledger = Ledger(self.path)
        for sheet, settings in reversed(self._settings.items()):  # helpers first, as players name them
            sheet.paper.save(self.path)
            sheet.calls = calls = files.enter_context(CallFile(sheet.path, ledger))
            calls.write([sheet.sittings[-1].model_dump()])
            self._callers[sheet] = Caller(self.runner, settings, calls, dict(sheet.player))

    def _queue(self, player: Sheet, done: int = 0) -> None:
        """Add what this player's figures need and nobody has been asked yet, with a lane for each sheet."""
        lanes: dict[Sheet, list[Work]] = {player: []}
        for sheet, item in unanswered(player):
            if (sheet, item.id) not in self._queued:
                self._queued.add((sheet, item.id))
                self._open[player] += 1
                work = partial(self._answer, player, sheet, item)
                name = f"{sheet.role} {sheet.name}: {item.id}"
                lanes.setdefault(sheet, []).append(Work(name, [self._settings[sheet]], work))
        for sheet, works in lanes.items():
            self.runner.add(works, at_once=self._callers[sheet].at_once, done=done * (sheet is player))
        later = sum((sheet, item.id) not in self._queued for sheet, item in unanswered(player, guess=True))
        self.runner.total += later - self._foreseen[player]
        self._foreseen[player] = later

    async def _answer(self, player: Sheet, sheet: Sheet, item: Item | Query) -> None:
        """Get one answer stored. A player's first legal answer, and its last, each make more wanted."""
        caller, settings = self._callers[sheet], self._settings[sheet]
        if isinstance(item, Query):
            await caller.ask(item.question(caller.model.mode), key=item.id)
        elif settings.kind == "model":
            ask = Ask(item.start(), item.seat)
            question = Conversation(self._prompter(sheet, ask.recorded.game), ask).question(caller.model.mode)
            await caller.ask(question, key=item.id)
            sheet.given(item, ask)
        elif settings.kind == "bot":
            caller.keep(item.id, await self.runner.compute(_bot_answer, settings, item))
        else:
            # The change of hands also marks the step, since steps that nobody saw leave no record.
            item.start(sink := MemorySink()).change_seat(item.seat, dict(sheet.player))
            await caller.answer(Transcript(sink.records), item.seat, item.id)
        self._open[player] -= 1
        # A model need not wait for the slowest of its first answers. People take them one at a time.
        early = settings.kind == "model" and player not in self._playing and player.can_play()
        if early or not self._open[player]:
            self._playing.add(player)
            self._queue(player)


def _bot_answer(settings: PlayerSettings, item: Item) -> Record:
    ask = Ask(item.start(), item.seat)
    return policy_of(settings, ask.recorded.game)(ask.observation).as_dict()
