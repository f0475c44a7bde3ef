"""The one runner of every analysis command."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from blackboard import BoardFileError
from earwitness.collection.inputs import find_inputs
from earwitness.collection.job import Input, Item, Job, Outcome, attempt, require_writable
from earwitness.errors import EarwitnessError, InTheWayError
from earwitness.progress import Report
from earwitness.settings import choose_jobs

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
"""One file or folder, or several."""


def run_files(
    job: Job,
    paths: Paths,
    folder: str | os.PathLike[str] = ".",
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: bool | Report = False,
) -> Iterator[Outcome]:
    """Do a job on each file, and on each recording in each folder, as the outcomes are asked for.

    A file that fails has an `error` in its outcome, and costs no other file its result. A file in
    the way raises `OutputError` before any analysis. One file is done here, on `jobs` threads.
    Several are done by that many processes, or by the Dask scheduler at the address `cluster`, and
    their outcomes come as they finish.
    """
    job.check()
    jobs, folder = choose_jobs(jobs), Path(folder)
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    inputs, unlisted = find_inputs(map(Path, listed), folder, job.suffixes)
    settled: list[Outcome] = []
    left: list[Input] = []
    for given in inputs:
        if outcome := _survey(job, given):
            settled.append(outcome)
        else:
            left.append(given)
    yield from (*settled, *unlisted)
    if not left:
        return
    require_writable(folder)
    for given in left:
        yield attempt(job, given, jobs, progress)


def _survey(job: Job, given: Input) -> Outcome | None:
    try:
        return job.survey(Item(given))
    except InTheWayError:
        raise
    except (EarwitnessError, BoardFileError) as error:
        return Outcome(given.path, error=str(error))
