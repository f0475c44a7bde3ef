"""Reads tables of text as people, spreadsheets and audio editors save them."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, NoReturn

import chardet

from earwitness.errors import NotesError, blaming

_LARGEST = 2**26
DELIMITERS = "\t;,| "
_PREAMBLE = 50  # The most rows above a header.
_UNITS = {"ms": 1e-3, "msec": 1e-3, "millisecond": 1e-3, "milliseconds": 1e-3}
_UNITS |= {"min": 60.0, "minutes": 60.0}
_UNITS |= dict.fromkeys(("sample", "samples", "tick", "ticks", "beat", "beats", "frames"), math.nan)
_FILLERS = {"time", "in", "s", "sec", "secs", "second", "seconds", *_UNITS}
COMMENT = re.compile(r"#(?![A-Z/0]+[!?]$|N/A$)")  # A spreadsheet's error is no comment.
_TIME = re.compile(r"(?:(\d+):)??(?:(\d+):)?([+-]?[\d.,]+(?:e[+-]?\d+)?)\s*(ms|s|sec)?", re.I)


class Table(NamedTuple):
    """The `headings` of the columns that were asked for, by name, and each row's line and cells.

    A table with no header has empty headings. `pointed` says that it writes decimals with points.
    """

    path: Path
    headings: dict[str, str]
    rows: list[tuple[int, dict[str, str]]]
    pointed: bool

    def refuse(self, line: int, cause: object) -> NoReturn:
        """Give up on the table, because of one line."""
        raise NotesError(f"{self.path}, line {line}: {cause}")


def read_text(path: Path) -> str:
    """A file's text, in whatever encoding it was saved."""
    with blaming(path, NotesError), path.open("rb") as file:
        data = file.read(_LARGEST + 1)
    if len(data) > _LARGEST:
        raise NotesError(f"{path}: it is too large for a table: the limit is {_LARGEST >> 20} MB")
    if not (encoding := chardet.detect(data)["encoding"] if data else "ascii"):
        raise NotesError(f"{path}: it is not text: save it as CSV")
    text = unicodedata.normalize("NFC", data.decode(encoding, "replace"))
    return text.lstrip("\ufeff").rstrip("\x1a\0")


def read_table(
    path: Path,
    columns: Mapping[str, Sequence[str]],
    needed: Sequence[Collection[str]],
    *,
    overflowing: Collection[str] = (),
) -> Table:
    """A table that is separated by commas, semicolons, tabs, bars or spaces.

    `columns` gives each name its headings, the likeliest first, in lower case and without units.
    The table must have one column from each group that is `needed`. With no header, it has the
    first of each group, in order. Titles, empty rows, comments and other columns are passed over.
    Only a last column with one of the `overflowing` headings may hold several cells.
    """
    text = read_text(path)
    try:
        opening = {each: list(islice(_rows(text, each), _PREAMBLE)) for each in DELIMITERS}
        for delimiter, rows in opening.items():
            for line, heading in rows:
                places = column_places(heading, columns)
                if all(places.keys() & group for group in needed):
                    below = (row for row in _rows(text, delimiter) if row[0] > line)
                    width = math.inf if _plain(heading[-1]) in overflowing else len(heading)
                    headings = {name: heading[at] for name, at in places.items()}
                    return _table(path, headings, places, below, width, heading)
        places = {next(iter(group)): at for at, group in enumerate(needed)}
        for delimiter, rows in opening.items():
            first = next((cells for _, cells in rows if not COMMENT.match(cells[0])), [])
            if len(first) >= len(needed) and all(map(is_time, first[:2])):
                headings = dict.fromkeys(places, "")
                return _table(path, headings, places, _rows(text, delimiter), len(first), [])
    except csv.Error as error:
        raise NotesError(f"{path}: it is not a table ({error})") from error
    names = ", ".join(next(iter(group)) for group in needed)
    fault = "it needs a header that names" if text.strip() else "it is empty, and should have"
    raise NotesError(f"{path}: {fault} the columns {names}")


def heading_words(heading: str) -> list[str]:
    """The words in a heading such as `OnsetTime (ms)`, in lower case and without accents."""
    plain = unicodedata.normalize("NFKD", heading).encode("ascii", "ignore").decode()
    return re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).lower())


def unit_of(heading: str) -> float:
    """The seconds in the unit that a heading names. It is NaN for one that is not a time."""
    return next(filter(None, map(_UNITS.get, heading_words(heading))), 1.0)


def number_in(cell: str, pointed: bool) -> float:
    """A number with a decimal point or comma. `pointed` says that its file has points."""
    if "," in cell and "." in cell:
        cell = cell.replace("," if cell.rfind(",") < cell.rfind(".") else ".", "")
    elif pointed and re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        raise ValueError(f"{cell!r} could be a decimal or thousands: write it with a point")
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        raise ValueError(f"{cell!r} is not a number") from None


def is_time(cell: str) -> bool:
    """Whether a cell looks like a number or a clock's reading."""
    return bool(_TIME.fullmatch(cell)) and any(map(str.isdigit, cell))


def seconds_in(cell: str, unit: float, pointed: bool) -> float:
    """A number of some `unit`, or a clock's reading, as seconds."""
    if math.isnan(unit):
        raise ValueError("times must be in seconds, not samples, ticks or beats")
    if not (match := _TIME.fullmatch(cell)):
        raise ValueError(f"{cell!r} is not a time, such as 1.25 or 0:01.25")
    hours, minutes, number, suffix = match.groups()
    if not 0 <= (value := number_in(number, pointed)) < math.inf:
        raise ValueError(f"{cell!r} is not a time in the recording")
    if minutes:
        return float(hours or 0) * 3600 + float(minutes) * 60 + value
    return value * (_UNITS.get(suffix.lower(), 1.0) if suffix else unit)


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    for raw in reader:
        if any(cells := [cell.strip() for cell in raw]):
            yield reader.line_num, cells


def _plain(heading: str) -> str:
    words = heading_words(heading)
    return " ".join([word for word in words if word not in _FILLERS] or words[:1])


def column_places(heading: Sequence[str], columns: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Where a header has each of the `columns`, which are as for `read_table`."""
    plain = list(map(_plain, heading))
    found = {name: [each for each in known if each in plain] for name, known in columns.items()}
    return {name: plain.index(known[0]) for name, known in found.items() if known}


def _table(
    path: Path,
    headings: dict[str, str],
    places: Mapping[str, int],
    rows: Iterator[tuple[int, list[str]]],
    width: float,
    header: list[str],
) -> Table:
    table = Table(path, headings, [], False)
    for line, cells in rows:
        if cells != header and not COMMENT.match(cells[0]):
            if len(cells) > width and any(cells[int(width) :]):
                table.refuse(line, "it has more cells than the first row: quote decimal commas")
            own = {name: cells[at] if at < len(cells) else "" for name, at in places.items()}
            table.rows.append((line, own))
    written = (cell for _, own in table.rows for cell in own.values())
    return table._replace(pointed=any("." in cell and "," not in cell for cell in written))
