"""A finished board, seen as bars, parts and sections."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from blackboard import Blackboard
from earwitness.aside import looked_for
from earwitness.console import counted
from earwitness.errors import CallError
from knowledge_sources.structure.motifs import bar_by_bar
from knowledge_sources.structure.rolls import edges_of
from knowledge_sources.vocabulary import Bar, Layer, Motif, Pattern, Section

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_NAMED = 24


class Row(NamedTuple):
    """One part: its label in each bar, or None where it is silent, and its recurring patterns."""

    name: str
    labels: list[str | None]
    patterns: list[Pattern]


@dataclass(frozen=True, repr=False)
class Structure:
    """`bars` holds each bar's start and then the last one's end. If it is empty, `cause` is why."""

    bars: list[float]
    parts: list[Row]
    sections: list[Section]
    cause: str = ""

    @property
    def summary(self) -> str:
        """The answer in a line."""
        if not self.parts:
            return f"no structure ({self.cause})"
        size = f"{counted(len(self.bars) - 1, 'bar')} of {counted(len(self.parts), 'part')}"
        if not any(part.patterns for part in self.parts):
            return f"{size} (no bar repeats)"
        labels = [section.label for section in self.sections]
        form = " ".join(labels) if len(labels) <= _MOST_NAMED else f"{len(labels)} sections"
        return f"{size} ({'one section' if len(labels) == 1 else form})"

    def to_dict(self) -> dict[str, Any]:
        """What `NAME.structure.json` holds."""
        return {
            "bars": [round(time, 4) for time in self.bars],
            "parts": [{"name": part.name, "labels": part.labels} for part in self.parts],
            "sections": [
                {"start": round(each.start, 4), "end": round(each.end, 4), "label": each.label}
                for each in self.sections
            ],
        }

    def plot(self) -> "Figure":
        """A row for each part, and a lettered, coloured cell for each bar."""
        from earwitness.structure.picture import draw_structure  # matplotlib is slow to import.

        return draw_structure(self)

    def _repr_png_(self) -> bytes:
        """What a notebook shows."""
        from earwitness.structure.picture import structure_png

        return structure_png(self)

    def __repr__(self) -> str:
        return f"<Structure: {self.summary}>"


def structure_on(board: Blackboard) -> Structure:
    """The structure that stands on a board."""
    if not looked_for(board, "Section"):
        raise CallError("nobody has looked for this board's structure: run `structure` on it first")
    bars, motifs, patterns = board.query(Bar), board.query(Motif), board.query(Pattern)
    parts = []
    for layer in sorted(board.query(Layer), key=lambda layer: layer.number):
        played = bar_by_bar(motifs.where(layer=layer.name), len(bars))
        labels = [motif.label if motif else None for motif in played]
        if any(labels):
            parts.append(Row(layer.name, labels, list(patterns.where(layer=layer.name))))
    cause = "" if parts else "no notes or drums were heard" if len(bars) else _why_no_bars(board)
    return Structure(edges_of(bars).tolist(), parts, list(board.query(Section)), cause)


def structure_json(structure: Structure) -> bytes:
    """`NAME.structure.json`, with a line for the bars and one for each part and section."""

    def text(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    def lines(rows: list[object]) -> str:
        return "[" + ",".join(f"\n    {text(row)}" for row in rows) + "\n  " * bool(rows) + "]"

    data = structure.to_dict()
    return (
        f'{{\n  "bars": {text(data["bars"])},\n  "parts": {lines(data["parts"])},\n'
        f'  "sections": {lines(data["sections"])}\n}}\n'
    ).encode()


def sections_lab(structure: Structure) -> bytes:
    """`NAME.sections.lab`."""
    return "".join(f"{s.start:.4f}\t{s.end:.4f}\t{s.label}\n" for s in structure.sections).encode()


def _why_no_bars(board: Blackboard) -> str:
    steps = board.why_not(Bar).steps
    declined = [step.detail for step in steps if (step.source, step.cause) == ("bars", "declined")]
    return declined[0].removeprefix("declined: ") if declined else "no beats were heard"
