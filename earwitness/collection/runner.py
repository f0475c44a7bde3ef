"""The one runner of every analysis command."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from blackboard import BoardFileError
from earwitness.collection.inputs import find_inputs
from earwitness.collection.job import Input, Item, Job, Outcome, attempt, require_writable
from earwitness.errors import EarwitnessError, InTheWayError
from earwitness.progress import Report, counting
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
    if len(inputs) == 1 and cluster is None:
        yield attempt(job, left[0], jobs, progress)
        return
    left.sort(key=_size, reverse=True)  # So that no long file is left to the end.
    if cluster is None:
        from earwitness.collection.workers import in_workers

        outcomes = in_workers(job, left, jobs)
    else:
        from earwitness.collection.cluster import on_cluster

        outcomes = on_cluster(job, left, cluster)
    with closing(outcomes):
        for done in range(len(left)):
            with counting(progress, done, len(left)):
                outcome = next(outcomes)
            yield outcome


def _size(given: Input) -> int:
    try:
        return given.path.stat().st_size
    except OSError:
        return 0


def _survey(job: Job, given: Input) -> Outcome | None:
    try:
        return job.survey(Item(given))
    except InTheWayError:
        raise
    except (EarwitnessError, BoardFileError) as error:
        return Outcome(given.path, error=str(error))
