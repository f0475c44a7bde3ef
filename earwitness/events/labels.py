"""Reading label files: tables from spreadsheets, Audacity's labels and Raven's selection tables.

They are all rows of cells. A header says which column is which; without one, the first two times
in a row are its onset and offset, and the next cell is its label.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from earwitness.cells import unguarded
from earwitness.errors import LabelError, NotesError
from earwitness.tables import (
    COMMENT,
    DELIMITERS,
    column_places,
    is_time,
    read_text,
    seconds_in,
    unit_of,
)

UNNAMED = "event"
"""The label of every event in a file that gives times alone."""
_HEADINGS = {
    "onset": "onset|start|begin|beginning|from|tmin|t0|anfang|beginn|von|debut|inicio|inizio",
    "offset": "offset|end|stop|finish|to|tmax|t1|ende|bis|fin|final|fine",
    "duration": "duration|dur|length|delta|dauer|duree|duracion|durata",
    "label": "label|event label|class|common name|species|syllable|annotation|call type|category|"
    "sound|event|tag|type|name|text|description|klasse|art|etiquette|etiqueta|classe|clase",
    "file": "begin file|begin path|filename|file name|file|audio file|sound files|recording|"
    "audio path|path|datei|fichier|archivo",
    "file offset": "file offset",
}
"""The headings that each column may have, the most telling first."""
_COLUMNS = {role: choices.split("|") for role, choices in _HEADINGS.items()}
_NOT_LABELS = re.compile(r"selection|view|channel|id|confidence|score|notes?|comments?|.*\)|")


class NoLabelsError(LabelError):
    """A file is text of some other kind."""


class Row(NamedTuple):
    """One event. `file` names its recording, if the table does. `line` counts from 1."""

    onset: float
    offset: float
    label: str
    file: str
    line: int


class _Table(NamedTuple):
    heading: list[str]
    rows: list[tuple[int, list[str]]]


def read_labels(path: Path) -> list[Row]:
    """Each event in a label file once, in order. A label is empty where others have one."""
    try:
        return parse_labels(read_text(path))
    except NotesError as error:
        raise NoLabelsError(str(error)) from error
    except LabelError as error:
        raise type(error)(f"{path}: {error}") from error


def parse_labels(text: str) -> list[Row]:
    """`read_labels`, for a file's text."""
    tables = [_table(text, delimiter) for delimiter in DELIMITERS]
    heading, lines = max(tables, key=_plausibility)
    if not (columns := _columns(heading)) and not any(_first_time(it) >= 0 for _, it in lines):
        if lines or heading:
            raise NoLabelsError("no row has an onset and an offset in seconds")
        return []
    pointed = any(
        "." in cell and "," not in cell for _, it in lines for cell in it if is_time(cell)
    )
    rows = []
    for line, cells in lines:
        try:
            onset, offset, label, file = _event(cells, heading, columns, pointed)
        except ValueError as error:
            raise LabelError(f"line {line}: {error}") from error
        rows.append(Row(onset, offset, label, file, line))
    return _each_once(rows)


def _table(text: str, delimiter: str) -> _Table:
    """The header, if any, and the rows from there on, without titles, comments or empty rows."""
    heading: list[str] = []
    rows: list[tuple[int, list[str]]] = []
    above = 0
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    if delimiter == "\t" and not re.search(r'"(\t|$)', text, re.M):  # Audacity quotes nothing.
        reader = csv.reader(io.StringIO(text, newline=None), delimiter="\t", quoting=csv.QUOTE_NONE)
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            begun = bool(rows or _columns(heading))
            if not any(cells) or cells[0] == "\\" or cells == heading:
                continue  # Audacity gives a label's frequencies in a row after a backslash.
            if not begun and (_columns(cells) or _first_time(cells) < 0):
                above, heading = reader.line_num, cells
            elif not COMMENT.match(cells[0]):
                rows.append((reader.line_num, cells))
    except csv.Error:
        return _Table([], [])
    if delimiter == " " and not _columns(heading):  # The rest of the line is the label.
        rows = [(line, [*cells[:2], " ".join(cells[2:]).strip()]) for line, cells in rows]
    elif rows and any(map(is_time, heading[:2])) and not COMMENT.match(heading[0]):
        rows.insert(0, (above, heading))  # It was no title, but an event with one bad time.
    return _Table(heading, rows)


def _plausibility(table: _Table) -> tuple[bool, int, bool]:
    timed = sum(_first_time(cells) >= 0 for _, cells in table.rows)
    return bool(_columns(table.heading)), timed, bool(table.heading)


def _columns(heading: Sequence[str]) -> dict[str, int]:
    """Which column is which, if this is a header that names the times."""
    found = column_places(heading, _COLUMNS)
    if "onset" not in found or not found.keys() & {"offset", "duration"}:
        return {}
    if "label" not in found:  # Raven lets its users name the column.
        spare = [
            at
            for at, name in enumerate(heading)
            if at not in found.values() and not _NOT_LABELS.fullmatch(name.lower())
        ]
        found |= {"label": spare[-1]} if spare else {}
    return found


def _first_time(cells: Sequence[str]) -> int:
    """Where the first two times in a row are, or -1."""
    pairs = (at for at in range(len(cells) - 1) if is_time(cells[at]) and is_time(cells[at + 1]))
    return next(pairs, -1)


def _event(
    cells: list[str], heading: list[str], columns: dict[str, int], pointed: bool
) -> tuple[float, float, str, str]:
    if columns and any(cells[len(heading) :]):
        raise ValueError("it has more cells than the header: put quotes around any with a comma")
    at = columns or _by_position(cells)
    values = {role: "".join(cells[column : column + 1]) for role, column in at.items()}

    def seconds(role: str) -> float:
        return seconds_in(values[role], unit_of(heading[at[role]]) if columns else 1.0, pointed)

    onset = seconds("onset")
    offset = seconds("offset") if "offset" in at else onset + seconds("duration")
    if offset < onset:
        raise ValueError(f"it ends at {offset:g} s, before it begins at {onset:g} s")
    if "file offset" in at:  # Raven counts time through all the files that it has open.
        onset, offset = seconds("file offset"), seconds("file offset") + offset - onset
    label = unguarded(" ".join(values.get("label", "").split()))
    return onset, offset, label, PureWindowsPath(values.get("file", "")).name


def _by_position(cells: Sequence[str]) -> dict[str, int]:
    if (first := _first_time(cells)) < 0:
        raise ValueError("it does not have an onset and an offset in seconds")
    if len(cells) > first + 3 and all(map(is_time, cells[first : first + 3])):
        raise ValueError("it is not clear which numbers are the times: add the header row "
                         "onset, offset, label, and keep decimal commas in quotes")  # fmt: skip
    after = len(cells) > first + 2 and cells[first + 2]
    named = {"file": 0} if after else {"label": first - 1}
    return {"onset": first, "offset": first + 1, "label": first + 2} | (named if first else {})


def _each_once(rows: Sequence[Row]) -> list[Row]:
    """Raven repeats a selection for each view and channel, and may label only one of them."""
    labelled = {(row.file, *row[:2]) for row in rows if row.label}

    def kept() -> Iterator[Row]:
        for row in reversed(rows):
            if not labelled:
                yield row._replace(label=UNNAMED)
            elif row.label or (row.file, *row[:2]) not in labelled:
                yield row

    return sorted({row[:4]: row for row in kept()}.values())
