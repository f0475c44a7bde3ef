"""Worker processes, each of which has one file at a time, so that a crash has one suspect.

They are new interpreters, on every system. `multiprocessing` would run the caller's script again in
each, and cannot start one from inside a Dask worker.
"""

import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

from blackboard.atomic import discard_scratch
from earwitness.collection.job import Input, Job, Outcome, attempt
from earwitness.collection.messages import as_line, from_line

_ATTEMPTS = 2  # A worker may have been killed for the memory that another one took.
_GRACE = 10.0  # Seconds for a worker to remove what it has half written.


@dataclass(frozen=True)
class Task:
    """A job on one file. Paths are relative to `start`."""

    job: Job
    given: Input
    threads: int = 1
    start: Path = field(default_factory=Path.cwd)

    def __call__(self) -> Outcome:
        try:
            os.chdir(self.start)
            return attempt(self.job, self.given, self.threads)
        except Exception as error:  # Not even a fault of ours may cost the other files.
            return self.failure(f"{type(error).__name__}: {error}")

    def failure(self, cause: str) -> Outcome:
        """The outcome when it could not be done."""
        return Outcome(self.given.path, error=f"{self.given.path}: {cause}")


class Worker:
    """A process that starts with the first task, and again after it has died."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._stopping, self._turn = False, threading.Lock()

    def do(self, task: Task) -> Outcome:
        """Wait for a task's outcome."""
        message = as_line(task)
        for _ in range(_ATTEMPTS):
            with self._turn:
                if self._stopping:
                    return task.failure("interrupted")
                process = self._process = self._process or _start()
            assert process.stdin and process.stdout
            with suppress(OSError, ValueError):
                process.stdin.write(message)
                process.stdin.flush()
                outcome: Outcome = from_line(process.stdout.readline())
                return outcome
            self.end()
            discard_scratch(task.start / task.given.folder, process.pid)
        return task.failure(f"the process that analysed it died, with status {process.returncode}")

    def stop(self) -> None:
        """Have it give up what it is doing, and take nothing more. This does not wait."""
        with self._turn:
            self._stopping = True
            self._hang_up()

    def end(self) -> None:
        """Wait for the process to end, and kill it if it does not."""
        with self._turn:
            self._hang_up()
            process, self._process = self._process, None
        if process and process.stdout:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_GRACE)
            process.kill()
            process.wait()
            process.stdout.close()

    def _hang_up(self) -> None:
        if self._process and self._process.stdin:
            with suppress(OSError):
                self._process.stdin.close()


def _start() -> "subprocess.Popen[bytes]":
    """It finds modules where this process does, and never among the user's recordings."""
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "earwitness.collection.serving"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
    )


def in_workers(job: Job, inputs: Sequence[Input], jobs: int) -> Generator[Outcome, None, None]:
    """Do a job on `jobs` files at a time, and give each outcome as it comes."""
    workers = [Worker() for _ in range(min(jobs, len(inputs)))]
    left = deque(Task(job, given, jobs // len(workers)) for given in inputs)
    with ThreadPoolExecutor(len(workers)) as waiting, ExitStack() as ending:
        for worker in workers:
            ending.callback(worker.end)
        for worker in workers:  # Last in, first out: all are told before any is waited for.
            ending.callback(worker.stop)
        busy: dict[Future[Outcome], Worker] = {
            waiting.submit(worker.do, left.popleft()): worker for worker in workers
        }
        while busy:
            # Windows hears Ctrl-C only between waits.
            for future in wait(busy, timeout=0.5, return_when=FIRST_COMPLETED).done:
                worker = busy.pop(future)
                if left:
                    busy[waiting.submit(worker.do, left.popleft())] = worker
                else:
                    worker.stop()
                yield future.result()
