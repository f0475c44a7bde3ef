"""Jobs for worker processes to import, which misbehave as their files' names ask."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from blackboard.atomic import replacing
from earwitness.collection.job import Job, Outcome


@dataclass(frozen=True, kw_only=True)
class Copying(Job):
    """Copies each file. A `slow` one leaves a mark half-way, and waits there the first time."""

    def check(self):
        pass

    def survey(self, item):
        return None

    def run(self, item, threads, progress):
        print("a stray line")
        item.folder.mkdir(exist_ok=True)
        with replacing(copy := item.folder / item.path.name) as scratch:
            scratch.write_bytes(item.path.read_bytes())
            if item.name == "crash":
                os._exit(9)
            if item.name == "fault":
                raise ZeroDivisionError("by zero")
            if item.name == "slow" and not Path("mark").exists():
                with replacing("mark") as mark:
                    mark.write_text(f"{os.getpid()} {os.getppid()}")
                wait_for(lambda: False)
        return Outcome(item.path, written=(copy,), found="a copy")


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def lay_out(*names):
    for name in names:
        path = Path("in", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)


def tree(folder="out"):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in files)
