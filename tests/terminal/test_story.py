import io

import pytest
from rich.console import Console

from arena.terminal.story import Story


@pytest.mark.parametrize(("reader", "told"), [(0, True), (1, False), (None, False)])
def test_an_order_to_wait_given_with_a_move_is_told_only_in_its_own_seats_story(reader, told):
    console = Console(file=io.StringIO(), width=100)
    move = {"record": "move", "step": 3, "seat": 0, "source": "agent", "note": "", "wait": "involved"}
    Story(console, "boss", lambda _: ["Ann", "Bo", "Cy"], reader).print_records([move])
    assert ("Ann will pass until" in console.file.getvalue()) is told
