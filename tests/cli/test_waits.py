import asyncio
from io import StringIO
from types import SimpleNamespace

from rich.console import Console

from arena.cli.render.waits import WaitsView, showing_waits, wait_lines
from arena.providers.limits.waiting import Wait
from tests.support.model_calls import until

RETRYING = Wait("seat 1", "openai/a", "retrying", "HTTP 429", 31, 3, 8)
ANSWERING = Wait("seat 0", "ollama/b", "answering", "", 4, 0)


def gate_with(*waits):
    return SimpleNamespace(waits=lambda: list(waits))


def test_a_line_says_who_waits_why_and_for_how_long_with_troubles_first():
    assert wait_lines([ANSWERING, RETRYING]) == [
        "openai/a (seat 1): HTTP 429, 3 failures in 31 s, next try in 8 s",
        "ollama/b (seat 0): answering for 4 s",
    ]


def test_hundreds_of_calls_take_a_few_lines():
    queued = [Wait("seat 0", f"v/{n % 4}", "queued", "at the limit of 8 in flight", n, 0) for n in range(400)]
    assert wait_lines(queued, limit=2) == [
        "v/0 (100 calls): queued for 7 min, at the limit of 8 in flight",
        "and 300 more calls",
    ]


def test_the_view_keeps_names_as_text_and_shows_nothing_while_it_is_a_secret():
    console, gate = (
        Console(file=StringIO()),
        gate_with(Wait("seat 0", "v/[red]\x1b[2J", "answering", "", 1, 0)),
    )
    console.print(WaitsView(gate, hidden=lambda: True))
    assert not console.file.getvalue().strip()
    console.print(WaitsView(gate))
    assert "v/[red]\\u001b[2J" in console.file.getvalue()


async def test_a_log_gets_a_line_for_a_trouble_and_none_for_an_ordinary_wait():
    console = Console(file=StringIO())
    async with showing_waits(gate_with(RETRYING, ANSWERING), console), asyncio.timeout(60):
        await until(console.file.getvalue)
    assert console.file.getvalue().splitlines() == wait_lines([RETRYING])
