"""The functions that read what was played."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from arena.api.calling import PathLike, Seating, as_list, as_path, as_paths, blocking, finished
from arena.record.benches import find_benches
from arena.record.read import find_transcripts, read_transcript
from arena.record.transcript import Transcript

if TYPE_CHECKING:
    from arena.analysis.grades.results import Graded
    from arena.analysis.redaction.write import Redacted
    from arena.analysis.standings import Scores
    from arena.judging.findings import JudgeReport


def load(path: PathLike) -> Transcript:
    """Read a transcript."""
    return read_transcript(as_path(path))


def verify(transcript: Transcript | PathLike) -> None:
    """Check a transcript's play and calls, or a bench's scores. Raises `InputError` for the first fault."""
    from arena.benching.folder import verify_bench
    from arena.match.verify import verify

    if isinstance(transcript, Transcript):
        verify(transcript)
    elif (path := as_path(transcript)) in find_benches([path]):
        verify_bench(path)
    else:
        verify(load(path))


def score(
    *paths: PathLike,
    metrics: bool = False,
    forks: bool = False,
    anchor: str | None = None,
    split_versions: bool = False,
    merge_names: bool = False,
) -> "Scores":
    """What `arena score --json` prints for these transcripts and folders."""
    from arena.analysis.analyse import analyse
    from arena.analysis.pooling import Pooling

    pooling = Pooling(anchor, split_versions, merge_names)
    return analyse(as_paths(paths), metrics, forks, parallel=True, pooling=pooling).as_json()


def redact(*paths: PathLike, out: PathLike, names: Sequence[str] = ()) -> "Redacted":
    """Copy transcripts and benches to `out` without people's names, any further `names`, or addresses."""
    from arena.analysis.redaction.write import redact
    from arena.benching.redacting import players_in, redact_bench

    given = as_paths(paths)
    return redact(given, as_path(out), as_list(names), players_in(given), redact_bench)


def grade(*paths: PathLike, effort: int | None = None) -> "Graded":
    """Write grades beside these transcripts, and return what `arena grade --json` prints."""
    from arena.analysis.grades.graded import graded
    from arena.grading.run import grade_files

    return graded(*grade_files(find_transcripts(as_paths(paths)), effort))


async def judge_async(
    *paths: PathLike,
    model: str | Mapping[str, Any],
    ask: PathLike | Sequence[PathLike] = (),
    check: PathLike | None = None,
    budget: float | None = None,
    dry_run: bool = False,
) -> "JudgeReport":
    """Have a model read the speech of these transcripts. Returns what `arena judge --json` prints.

    `model` is a spec or a mapping of settings. The same call again goes on where it stopped.
    """
    from arena.judging.run import JudgeRun

    settings, files = Seating().settings(model), list(map(as_path, as_list(ask)))
    run = JudgeRun(as_paths(paths), settings, files, as_path(check) if check else None, budget)
    return run.estimate() if dry_run else await finished(run.runner, run.run())


judge = blocking(judge_async)
