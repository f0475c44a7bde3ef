"""Reads tables of text as people, spreadsheets and audio editors save them."""

import codecs
import csv
import io
import math
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

from earwitness.errors import TableError, blaming

ONSET = ("onset", "start", "starttime", "onsettime", "begin", "begintime", "time")
OFFSET = ("offset", "end", "endtime", "offsettime", "stop")
"""The headings that people give to the two times of a row, for `read_table`."""
_SEPARATORS = "\t;,| "
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_UNIT = re.compile(r"[\W_]+(in[\W_]+)?(s|secs?|seconds)\W*$")
_PREAMBLE = 50  # The most lines above a header.


class Row(NamedTuple):
    """One line's `cells`, by the names of the columns that were asked for."""

    path: Path
    line: int
    cells: dict[str, str]

    def number(self, column: str) -> float:
        """A cell as a finite number, with a point or a comma before its decimals."""
        text = self.cells[column].replace("\N{MINUS SIGN}", "-")
        if not _NUMBER.fullmatch(text) or not math.isfinite(value := float(text.replace(",", "."))):
            self.refuse(f"its {column} must be a number, not {text!r}")
        return value

    def span(self) -> tuple[float, float]:
        """The `onset`, and the `offset` or the end of the `duration`, in seconds."""
        if "offset" not in self.cells and "duration" not in self.cells:
            self.refuse("there is no column for the offset")
        onset = self.number("onset")
        end = self.number("offset") if "offset" in self.cells else onset + self.number("duration")
        if not 0 <= onset <= end:
            self.refuse(f"it must start at 0 or later, and then end: not {onset:g} to {end:g}")
        return onset, end

    def refuse(self, cause: str) -> NoReturn:
        """Give up on the table, because of this line."""
        raise TableError(f"{self.path}, line {self.line}: {cause}")


def decoded(data: bytes, errors: str = "strict") -> str:
    """A file's text. Windows' editors and shells often save it as UTF-16."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8-sig", errors)


def read_table(
    path: Path,
    columns: Mapping[str, Sequence[str]],
    optional: Collection[str] = (),
    *,
    errors: str = "strict",
) -> list[Row]:
    """The rows of a table that is separated by commas, semicolons, tabs, bars or spaces.

    `columns` gives each name its headings, the likeliest first, in lower case and with only their
    letters and digits. A table may lack those that are `optional`. Titles above the header, empty
    rows, comments after `#` and other columns are passed over. A table with no header has its
    columns in the order of `columns`, and the first is a number. `errors` is as for `bytes.decode`.
    """
    try:
        with blaming(path, TableError):
            text = decoded(path.read_bytes(), errors)
    except UnicodeDecodeError:
        raise TableError(f"{path}: it is not UTF-8 text: save it as CSV in UTF-8") from None
    needed = [name for name in columns if name not in optional]
    opening = "".join(io.StringIO(text, newline="").readlines()[:_PREAMBLE])
    try:
        for separator in _SEPARATORS:
            for line, cells in _rows(opening, separator):
                if (places := _header(cells, columns)).keys() >= set(needed):
                    below = [row for row in _rows(text, separator) if row[0] > line]
                    return _named(path, [r for r in below if r[1] != cells], places, len(cells))
        for separator in _SEPARATORS:
            first = next(iter(_rows(opening, separator)), (0, [""]))[1]
            if len(first) >= len(needed) and _NUMBER.fullmatch(first[0]):
                places = dict(zip(columns, range(len(first)), strict=False))
                if places.keys() >= set(needed):
                    return _named(path, _rows(text, separator), places, len(first))
    except csv.Error as error:
        raise TableError(f"{path}: it is not a table ({error})") from error
    raise TableError(f"{path}: it needs a header that names the columns {', '.join(columns)}")


def _rows(text: str, separator: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text.rstrip("\x1a"), newline=""), delimiter=separator, skipinitialspace=True
    )
    rows = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return [(line, cells) for line, cells in rows if any(cells)]


def _header(cells: Sequence[str], columns: Mapping[str, Sequence[str]]) -> dict[str, int]:
    plain = [re.sub(r"[\W_]", "", _UNIT.sub("", cell.casefold())) for cell in cells]
    found = {name: [each for each in known if each in plain] for name, known in columns.items()}
    return {name: plain.index(headings[0]) for name, headings in found.items() if headings}


def _named(
    path: Path, rows: Sequence[tuple[int, list[str]]], places: Mapping[str, int], width: int
) -> list[Row]:
    named = []
    for line, cells in rows:
        if not cells[0].startswith("#"):
            padded = cells + [""] * width
            named.append(Row(path, line, {name: padded[at] for name, at in places.items()}))
            if any(cells[width:]):  # As when a decimal comma is not quoted.
                named[-1].refuse(f"it has {len(cells)} cells, and the first row has {width}")
    return named
