"""How far an analysis has come, and a bar that shows it."""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath

from blackboard import Entry, KnowledgeSource
from earwitness.console import printable
from scheduler import Observer

Report = Callable[[str, float], object]
"""Hears what is being done, and the fraction of the whole that is done."""

READING = 0.1
"""The share of the whole that reading the audio is taken to be."""
_STEPS = 200


@contextmanager
def reporting(progress: bool | Report, name: str) -> Iterator[Report]:
    """`progress` itself if it is a function; a bar if it is true and stderr is a terminal."""
    if callable(progress):
        yield progress
    elif progress and sys.stderr.isatty():
        import click

        label = printable(PurePath(name).name)[:24]
        with click.progressbar(
            [""] * _STEPS, label=label, width=20, file=sys.stderr, item_show_func=lambda text: text
        ) as bar:
            yield lambda doing, done: bar.update(round(done * _STEPS) - bar.pos, doing)
    else:
        yield lambda doing, done: None


@contextmanager
def counting(progress: bool | Report, done: int, files: int) -> Iterator[None]:
    """Show how many files are done while the next is awaited, and leave the line clear for it."""
    text = f"{done} of {files} files done" if progress is True and sys.stderr.isatty() else ""
    if text:
        print(text, end="\r", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        if text:
            print(" " * len(text), end="\r", file=sys.stderr, flush=True)
    if callable(progress):
        progress(f"{done + 1} of {files} files", (done + 1) / files)


def firing_observer(report: Report, sources: Sequence[KnowledgeSource], seconds: float) -> Observer:
    """Reports the share of the expected activations that have been dealt with."""
    expected = sum(math.ceil(seconds / each.tile) if each.tile else 1 for each in sources)
    seen: set[tuple[str, int]] = set()

    def observe(entry: Entry) -> None:
        seen.add(entry.activation[:2])
        report(entry.source, READING + (1 - READING) * len(seen) / max(expected, len(seen) + 1))

    return observe
