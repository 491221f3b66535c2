"""`arena verify`."""

from collections.abc import Sequence
from pathlib import Path

import typer

from arena.cli.arguments import Json, Paths
from arena.cli.render.output import print_json
from arena.engine.errors import InputError
from arena.match.verify import verify
from arena.record.benches import beside_benches, find_benches
from arena.record.read import find_transcripts, read_transcript
from arena.support.machine import cores
from arena.support.text import count, one_line
from arena.support.workers import spread

_FILES_A_PROCESS = 30  # fewer would not repay its start


def command(paths: Paths, as_json: Json = False) -> None:
    benches, files = find_benches(paths), find_transcripts(beside_benches(paths))
    found = list(spread(_finished_or_problem, files, min(cores(), len(files) // _FILES_A_PROCESS)))
    problems = [each for each in found if isinstance(each, str)]
    unfinished = [str(file) for file, finished in zip(files, found, strict=True) if finished is False]
    lines = [f"{file}: unfinished, and right so far" for file in unfinished]
    if files:
        lines.append(f"{len(files) - len(problems):,} of {count(len(files), 'transcript')} verified.")
    scores = _scores_of(benches, lines, problems) if benches else {}
    if as_json:
        verified = len(files) + len(benches) - len(problems)
        print_json({"verified": verified, "unfinished": unfinished, "problems": problems, "scores": scores})
    else:
        print("\n".join(map(one_line, [*problems, *lines])))
    if problems:
        raise typer.Exit(1)


def _finished_or_problem(file: Path) -> bool | str:
    try:
        transcript = read_transcript(file)
        verify(transcript)
    except InputError as error:
        return one_line(str(error))
    return transcript.result is not None


def _scores_of(benches: Sequence[Path], lines: list[str], problems: list[str]) -> dict[str, object]:
    """By folder and name, each score that the replies bear out. Adds to `lines` and `problems`."""
    from arena.benching.folder import verify_bench  # a transcript is verified without these slow imports
    from arena.benching.wording import signed, standing

    scores: dict[str, object] = {}
    for folder in benches:
        try:
            rows, notes = verify_bench(folder)
        except InputError as error:
            problems.append(one_line(str(error)))
            continue
        scores[str(folder)] = {row["name"]: row["score"] for row in rows}
        for row in rows:
            found = standing(row) or f"scores {signed(row['score'])}"
            lines.append(
                f"{folder}: {row['name']} verified: {found}, from {count(row['answers'], 'answer')}."
            )
        lines += [f"{folder}: {note}" for note in notes]
    return scores
