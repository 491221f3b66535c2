"""`arena verify`."""

import typer

from arena.cli.arguments import Json, Paths
from arena.cli.render.output import print_json
from arena.engine.errors import InputError
from arena.match.verify import verify
from arena.record.read import find_transcripts, read_transcript
from arena.support.text import count, one_line


def command(paths: Paths, as_json: Json = False) -> None:

    files = find_transcripts(paths)
    problems, unfinished = [], []
    for file in files:
        try:
            transcript = read_transcript(file)
            verify(transcript)
            if transcript.result is None:
                unfinished.append(str(file))
        except InputError as error:
            problems.append(one_line(str(error)))
    verified = len(files) - len(problems)
    if as_json:
        print_json({"verified": verified, "unfinished": unfinished, "problems": problems})
    else:
        for line in [*problems, *(one_line(f"{file}: unfinished, and right so far") for file in unfinished)]:
            print(line)
        print(f"{verified:,} of {count(len(files), 'transcript')} verified.")
    if problems:
        raise typer.Exit(1)
