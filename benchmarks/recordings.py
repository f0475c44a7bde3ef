"""The labelled recordings, and how notes are scored against them."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import earwitness
from blackboard import Blackboard
from earwitness.evaluation.matching import matched
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import Note

FAMILIES = ("ensemble", "piano", "solo", "voice", "guitar", "grand")


@dataclass(frozen=True)
class Clip:
    """One labelled recording."""

    family: str
    audio: Path

    @property
    def name(self) -> str:
        return self.audio.stem

    @property
    def piece(self) -> str:
        """What the clip is of. An ensemble shares it with its players, as do a tune's takes."""
        if self.family in ("ensemble", "solo", "guitar"):
            return "-".join(self.name.split("-")[:2])
        return self.name

    @property
    def truth(self) -> Floats:
        return read_notes(self.audio.with_suffix(".notes.csv"))


def clips(shared: Path) -> Iterator[Clip]:
    """Every clip under `shared`, family by family."""
    for family in FAMILIES:
        if not (found := sorted((shared / "recordings" / "notes" / family).glob("*.flac"))):
            raise SystemExit(f"{shared} has no recordings/notes/{family}")
        yield from (Clip(family, path) for path in found)


def read_notes(path: Path) -> Floats:
    """Rows of onset, offset and pitch."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = [(row["onset"], row["offset"], row["pitch"]) for row in csv.DictReader(file)]
    return np.array(rows, float).reshape(-1, 3)


def note_rows(board: Blackboard) -> Floats:
    """A board's notes as rows of onset, offset, pitch and confidence."""
    notes = board.query(Note)
    return np.column_stack([notes.start, notes.end, notes.pitch, notes.belief])


def transcribed(clip: Clip, **options: Any) -> Floats:
    """`note_rows` of a clip, by `earwitness.transcribe`."""
    return note_rows(earwitness.transcribe(clip.audio, jobs=1, **options).board)


def f_measures(truth: Floats, notes: Floats) -> tuple[float, float]:
    """Note F by onset, and with the offset too."""
    onset, both = (matched(truth, notes, offsets=each).sum() for each in (False, True))
    return 2 * onset / (len(truth) + len(notes)), 2 * both / (len(truth) + len(notes))


def by_family(scores: dict[Clip, tuple[float, float]]) -> dict[str, Floats]:
    """The mean of clips' scores in each family."""
    return {
        family: np.mean([score for clip, score in scores.items() if clip.family == family], axis=0)
        for family in FAMILIES
    }


def table_row(label: str, scores: dict[Clip, tuple[float, float]]) -> str:
    """A Markdown row of onset F / with offset, by family, and then the mean onset F."""
    means = by_family(scores).values()
    cells = [f"{onset:.3f} / {both:.3f}" for onset, both in means]
    return f"| {label} | {' | '.join(cells)} | {np.mean([each[0] for each in means]):.3f} |"
