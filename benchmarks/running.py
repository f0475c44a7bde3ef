"""The command line of a benchmark that has several parts."""

import argparse
from collections.abc import Callable
from pathlib import Path

from threadpoolctl import threadpool_limits


def run_parts(description: str | None, *parts: Callable[[Path], None]) -> None:
    """Read `SHARED [PART...]`, and call the parts with those names, or all, on one thread."""
    named = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("shared", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(named))
    options = parser.parse_args()
    if unknown := set(options.parts) - set(named):
        parser.error(f"there is no part called {unknown.pop()}")
    with threadpool_limits(1):
        for name in options.parts:
            named[name](options.shared)
            print()
