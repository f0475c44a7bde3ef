"""Short, aligned lines of text."""

import math
from collections.abc import Iterable, Sequence

from blackboard import Entry, Hypothesis
from blackboard.journal import NO_ROUND
from earwitness.console import printable

_ID_DIGITS = 8


def table(rows: Iterable[Sequence[object]], right: Iterable[int] = ()) -> list[str]:
    """Rows as columns, with those numbered in `right` aligned right, and empty ones left out."""
    cells, right = [[printable(str(cell)) for cell in row] for row in rows], set(right)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            cell.rjust(width) if column in right else cell.ljust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
            if width
        ).rstrip()
        for row in cells
    ]


def indented(lines: Iterable[str]) -> list[str]:
    """Lines that belong under a heading."""
    return [f"  {line}" for line in lines]


def more(count: int, most: int | None, what: str = "more") -> list[str]:
    """A line that owns up to the rows that were left out, if there are any."""
    if most is None or count <= most:
        return []
    return [f"... {count - most} {what}: add `all` to see everything"]


def short_id(item: Hypothesis) -> str:
    """Enough of an id to ask about it."""
    return item.id[: _ID_DIGITS - 16]


def place(start: float, end: float, round: int = NO_ROUND) -> str:
    """An activation's tile and round. Both are empty for the whole board, outside a loop."""
    tile = f"{start:g} to {end:g}" if math.isfinite(start) else ""
    return ", ".join(filter(None, [tile, "" if round == NO_ROUND else f"round {round + 1}"]))


def entry_table(entries: Iterable[Entry]) -> list[str]:
    """A line for each entry: its step, who acted, where, how it was rated and what came of it."""
    rows = [
        (
            entry.step,
            entry.source,
            place(entry.start, entry.end, entry.activation.round),
            "" if entry.rating is None else f"rated {entry.rating:.2f}",
            _outcome(entry),
        )
        for entry in entries
    ]
    return table(rows, right=[0])


def _outcome(entry: Entry) -> str:
    counts = []
    for change in entry.changes:
        signed = [f"+{len(change.added)}", f"-{len(change.removed)}"]
        counts.append(" ".join([*(n for n in signed if int(n)), change.kind.__name__]))
    event = "" if entry.event == "fired" else ": ".join(filter(None, [entry.event, entry.reason]))
    return "; ".join(filter(None, [event, ", ".join(counts)])) or "no change"
