"""The same tasks on a Dask cluster, whose machines see the same files under the same paths."""

import logging
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from earwitness.collection.job import Input, Job, Outcome
from earwitness.collection.workers import Task, Worker
from earwitness.errors import CallError, EarwitnessError
from earwitness.provenance import digest, method

_PATIENCE = 10  # Seconds for the scheduler to answer.
_this_thread = threading.local()


def on_cluster(job: Job, inputs: Sequence[Input], address: str) -> Generator[Outcome, None, None]:
    """Give every file to the scheduler at `address`, and give each outcome as it comes."""
    tasks = [Task(job, given) for given in inputs]
    with _connected(address) as client:
        from distributed import KilledWorker, as_completed

        futures = client.map(_do, tasks, release=_release(), key="earwitness", pure=False)
        waiting = dict(zip(futures, tasks, strict=True))
        for future in as_completed(futures, loop=client.loop):  # type: ignore[no-untyped-call]
            task = waiting[future]
            try:
                outcome = future.result()
            except KilledWorker:
                outcome = task.failure("each worker that was given it died")
            except (CancelledError, OSError) as error:
                raise EarwitnessError(f"{address}: the scheduler was lost") from error
            except Exception as error:
                outcome = task.failure(f"its worker failed: {type(error).__name__}: {error}")
            future.release()  # Or it would be done again if its worker were lost.
            if outcome.board and not outcome.board.exists():
                outcome = task.failure(f"{outcome.board} was written where this machine cannot see")
            yield outcome


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise CallError("a cluster needs Dask: pip install 'earwitness[cluster]'") from None
    # Dask logs tracebacks for what is reported here in a line.
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        try:
            client = Client(address, timeout=_PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
        except OSError as error:
            raise EarwitnessError(f"{address}: no Dask scheduler answers there") from error
        except (ValueError, TypeError) as error:
            raise CallError(f"{address!r} is not an address such as tcp://HOST:8786") from error
        with client:
            yield client
    finally:
        logger.setLevel(level)


def _do(task: Task, release: str) -> Outcome:
    """Each of a Dask worker's threads has a process, so a file that crashes one spares the rest."""
    if release != _release():
        return task.failure("its worker has another release of Earwitness, or other models")
    if not hasattr(_this_thread, "worker"):
        _this_thread.worker = Worker()
    outcome: Outcome = _this_thread.worker.do(task)
    return outcome


def _release() -> str:
    return digest(method([]))
