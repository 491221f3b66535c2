from contextlib import nullcontext
from io import StringIO

from arena.cli.render import progress
from arena.cli.render.output import Output
from arena.cli.render.waits import wait_lines
from arena.providers.limits.waiting import Wait
from arena.running.runner import Runner

RETRYING = Wait("seat 1", "openai/a", "retrying", "HTTP 429", 31, 3, 8)
ANSWERING = Wait("seat 0", "ollama/b", "answering", "", 4, 0)


def shown(*waits, secret=False, terminal=False):
    console, runner = Output(file=StringIO(), force_terminal=terminal, color_system=None), Runner()
    runner.waits, runner.people_watch = lambda: list(waits), secret
    view = progress.RunView(console, runner)
    with view.live or nullcontext():
        view.show()
    return console.file.getvalue()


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


def test_the_view_keeps_names_as_text_and_shows_no_wait_while_it_is_a_secret():
    wait = Wait("seat 0", "v/[red]\x1b[2J", "answering", "", 1, 0)
    assert "v/" not in shown(wait, secret=True, terminal=True)
    assert "v/[red]\\u001b[2J" in shown(wait, terminal=True)


def test_a_log_gets_a_line_for_a_trouble_and_none_for_an_ordinary_wait():
    assert shown(RETRYING, ANSWERING).splitlines() == wait_lines([RETRYING])
