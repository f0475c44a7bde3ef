"""A board's events as plain rows, and as the files that other programs open."""

import csv
import io
from collections.abc import Iterable
from typing import NamedTuple

from blackboard import Blackboard
from earwitness.aside import looked_for
from earwitness.cells import guarded
from earwitness.errors import EarwitnessError
from knowledge_sources.vocabulary import Event


class FoundEvent(NamedTuple):
    """An event. Times are seconds, and `confidence` is the probability that it is right."""

    id: str
    onset: float
    offset: float
    label: str
    confidence: float


def require_events(board: Blackboard) -> None:
    """Refuse a board on which nobody has looked for events: it would seem that there were none."""
    if not looked_for(board, Event.__name__):
        raise EarwitnessError(
            "nothing has looked for events in this recording: run `events` into the board's "
            "folder first"
        )


def events_on(board: Blackboard) -> list[FoundEvent]:
    """The events that stand, by onset and then by label."""
    require_events(board)
    found = board.query(Event)
    rows = zip(found, found.belief.tolist(), strict=True)
    events = (FoundEvent(it.id, it.start, it.end, it.label, belief) for it, belief in rows)
    return sorted(events, key=lambda event: (event.onset, event.label))


def events_csv(events: Iterable[FoundEvent]) -> bytes:
    """A table that is safe to open in a spreadsheet."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["onset", "offset", "label", "confidence"])
    for _, onset, offset, label, confidence in events:
        safe = guarded(_one_line(label))
        writer.writerow([f"{onset:.4f}", f"{offset:.4f}", safe, f"{confidence:.4f}"])
    return text.getvalue().encode()


def audacity_labels(events: Iterable[FoundEvent]) -> bytes:
    """A label track, for File > Import > Labels."""
    lines = (f"{it.onset:.4f}\t{it.offset:.4f}\t{_one_line(it.label)}\n" for it in events)
    return "".join(lines).encode()


def _one_line(label: str) -> str:
    return " ".join(label.split())
