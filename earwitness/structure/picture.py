"""A picture of the structure: a row for each part, and a lettered, coloured cell for each bar."""

import io
import math
import warnings
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.colors import hsv_to_rgb
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from knowledge_sources.units import Floats

if TYPE_CHECKING:
    from earwitness.structure.listing import Row, Structure

_CELL = 0.22  # Inches. All other lengths are in cells.
_LINE = 64  # The bars on a line. A long piece has longer lines, to keep the picture square.
_LARGEST = 5000  # Pixels along a side, unless the letters would be too small to read.
_ABOVE = 3.2  # The room over each line's parts, for its bar numbers and sections.
_ONCE = np.full(3, 0.92)
_KEY = (
    "Bars with one letter repeat; c+2 is c, two semitones higher."
    " Letters that always follow one another share a colour.\n"
    "A grey bar is heard only once, and in a gap the part is silent."
)


class _Cell(NamedTuple):
    """From bar `first` until bar `stop`, counting from 0, in a `row`. The sections' is -1."""

    first: int
    stop: int
    row: float
    colour: Floats
    label: str = ""


def draw_structure(structure: "Structure") -> Figure:
    """The piece in lines, as in a score. The figure needs no display."""
    if not structure.parts:
        figure = Figure(figsize=(9, 1.2), dpi=110)
        figure.text(0.5, 0.5, structure.summary.capitalize(), ha="center", va="center", wrap=True)
        return figure
    count, depth = len(structure.bars) - 1, len(structure.parts) + _ABOVE
    length = min(count, max(_LINE, 16 * math.ceil(math.sqrt(count * depth) / 16)))
    lines = math.ceil(count / length)
    margin = 1.5 + 0.33 * max(len(part.name) for part in structure.parts)
    width, height = max(margin + length + 1, 42), lines * depth + 3
    dpi = max(min(110, _LARGEST / _CELL / max(width, height)), 60)
    figure = Figure(figsize=(width * _CELL, height * _CELL), dpi=dpi)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-margin, width - margin), ylim=(height, 0))
    axes.set_axis_off()

    boxes, colours, letters = [], [], []
    for cell in _cells(structure):
        for line in range(cell.first // length, (cell.stop - 1) // length + 1):
            left, right = np.clip([cell.first, cell.stop], line * length, (line + 1) * length)
            left, right = left - line * length, right - line * length
            top = line * depth + _ABOVE + cell.row
            boxes.append([(left, top), (right, top), (right, top + 1), (left, top + 1)])
            colours.append(cell.colour)
            if cell.label:
                letters.append(_lettering(cell.label, (left + right) / 2, top))
    axes.add_collection(PolyCollection(boxes, facecolors=colours, edgecolors="w", linewidths=0.8))
    for row, part in enumerate(structure.parts):
        letters += [
            _lettering(label, bar % length + 0.5, bar // length * depth + _ABOVE + row)
            for bar, label in enumerate(part.labels)
            if label
        ]
    axes.add_collection(PathCollection(letters, facecolors="0.1", linewidths=0))
    for line in range(lines):
        bars = range(line * length, min((line + 1) * length, count))
        _name_line(axes, structure, bars, line * depth + _ABOVE)
    axes.text(1 - margin, height - 1.3, _KEY, size=8, color="0.35", va="center")
    return figure


def structure_png(structure: "Structure") -> bytes:
    """`NAME.structure.png`."""
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # A track's name is in any script.
        draw_structure(structure).savefig(file, format="png")
    return file.getvalue()


def _colour(number: int, saturation: float = 0.42) -> Floats:
    """Hues a golden angle apart, at three depths, so that neighbours in number never match."""
    hue, depth = (0.57 + 0.382 * number) % 1, (0, 0.13, -0.12)[number % 3]
    gloom = 0.4 * math.exp(-(((hue - 0.7) / 0.1) ** 2))  # Blue is dark, and would hide a letter.
    return np.asarray(hsv_to_rgb([hue, (saturation + depth) * (1 - gloom), 0.96]))


def _cells(structure: "Structure") -> Iterator[_Cell]:
    names = list(dict.fromkeys(section.label for section in structure.sections))
    for section in structure.sections:
        first, stop = np.searchsorted(structure.bars, [section.start, section.end]).tolist()
        yield _Cell(first, stop, -1.3, _colour(names.index(section.label), 0.3), section.label)
    for row, part in enumerate(structure.parts):
        yield from _row_cells(part, row)


def _row_cells(part: "Row", row: int) -> Iterator[_Cell]:
    numbers = {p.first - 1 + at: p.number for p in part.patterns for at in range(len(p.labels))}
    for bar, label in enumerate(part.labels):
        if label:
            colour = _colour(numbers[bar] + 2 * row) if bar in numbers else _ONCE
            yield _Cell(bar, bar + 1, row, colour)


@cache
def _outline(label: str) -> Path:
    """A label as a shape that fits a cell. Thousands of shapes draw far faster than as text."""
    text = TextPath((0, 0), label, size=0.56)
    left, right = text.vertices[:, 0].min(), text.vertices[:, 0].max()
    scale = min(1, 0.88 / (right - left))
    return Path(
        (text.vertices - [(left + right) / 2, 0.17]) * [scale, -math.sqrt(scale)], text.codes
    )


def _lettering(label: str, middle: float, top: float) -> Path:
    shape = _outline(label)
    return Path(shape.vertices + np.array([middle, top + 0.5]), shape.codes)


def _name_line(axes: Axes, structure: "Structure", bars: range, top: float) -> None:
    names = [(-1.3, "sections"), *enumerate(part.name for part in structure.parts)]
    for row, name in names:
        axes.text(-0.4, top + row + 0.5, name, ha="right", va="center", size=8.5, parse_math=False)
    for bar in bars[::8]:
        minutes, seconds = divmod(int(structure.bars[bar]), 60)
        place = f"{bar + 1}  ({minutes}:{seconds:02})"
        axes.text(bar - bars.start + 0.1, top - 1.5, place, size=7.5, color="0.35")
