"""Writes docs/commands.md from the commands themselves: `python -m tests.support.command_reference`."""

import re
from pathlib import Path

import typer

from arena.cli.main import COMMANDS, app

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
OPENING = """\
# Commands

<!-- Made from the code by `python -m tests.support.command_reference`. Do not edit it. -->

This page has what `--help` prints for every command. In a clone, `python3 run.py` can stand for
`arena`. The [tutorial](tutorial.md) shows the main commands at work.

Results go to standard output, and progress to standard error. `NO_COLOR=1` turns colours off.
`arena --version` prints the version, and `arena --install-completion` sets up your shell.

| Exit code | Meaning |
|---|---|
| 0 | Done. |
| 1 | It failed, or it stopped and can be resumed. The last line says how to go on. |
| 2 | The usage or the input was wrong. Nothing was paid for. |
"""


def reference():
    commands = typer.main.get_command(app).commands
    index = [
        f"| {group} | {', '.join(f'[{name}](#{name})' for name in names)} |"
        for group, names in COMMANDS.items()
    ]
    sections = [section(name, commands[name]) for names in COMMANDS.values() for name in names]
    return "\n".join([OPENING, "| To | Use |", "|---|---|", *index, "", *sections])


def section(name, command):
    arguments = [argument_name(each) for each in command.params if each.param_type_name == "argument"]
    usage = " ".join(["arena", name, *arguments, "[OPTIONS]"])
    rows = [row(each, typer.Context(command)) for each in command.params]
    return "\n".join(
        [f"## {name}\n\n{command.help}\n\n`{usage}`\n", "| Give | Meaning |", "|---|---|", *rows, ""]
    )


def argument_name(argument):
    name = argument.metavar or argument.name.upper()
    return name if argument.required else f"[{name}]"


def row(parameter, context):
    given, meaning = parameter.get_help_record(context)
    if parameter.param_type_name == "argument":
        given, meaning = argument_name(parameter), meaning.removesuffix("[required]")
    given = re.sub(r"<int.*>", "N", given).replace("<str>", parameter.name.upper())
    given = re.sub(r"<(?:list\[)?(.*?)\]?>", r"\1", given)
    cells = (
        " ".join(text.split()).replace("|", "\\|").replace("<=", "≤").replace(">=", "≥")
        for text in (given, meaning)
    )
    return "| `{}` | {} |".format(*cells)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
