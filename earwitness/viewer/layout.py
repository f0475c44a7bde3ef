"""Which hypotheses the page shows where, as columns of plain data, a tile at a time."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from blackboard import Blackboard, Entry, Hypothesis, Window
from blackboard.batch import FINAL, STANDS
from blackboard.fields import ARRAY, BULK
from knowledge_sources import vocabulary as sound
from knowledge_sources.units import Ints, midi
from knowledge_sources.vocabulary import TILE, Note

Columns = dict[str, list[Any]]
Kind = type[Hypothesis]

WORKINGS = (sound.Partial, sound.HarmonicGroup, sound.Candidate, sound.Case)
"""The rungs under the notes, which the replay draws on the roll."""
FOLDED = (
    *(sound.Onset, sound.Doubt, sound.Sonority, sound.Expectation, sound.Metre, sound.Key),
    *(sound.Bar, sound.Stroke, sound.Pattern),
)
"""Kinds whose lanes are hidden until they are asked for."""
JUDGED = (Note, sound.Event)
"""Kinds that are shown even when they were rejected."""
_LOWEST_LANES = (sound.Beat, sound.Section, sound.Motif)
_NO_LANE = (sound.Relabelling, sound.Repeat, sound.Rest, sound.Echo, sound.ExpectedChord)
_COLUMNS: dict[Kind, tuple[str, ...]] = {
    Note: ("velocity",),
    sound.Candidate: ("witness",),
    sound.Motif: ("layer",),
    sound.Pattern: ("layer", "number", "first"),
}
_FAR = 1e7  # JSON has no infinity.


class Tiles:
    """The recording's tiles. The first and the last also own whatever begins outside it."""

    def __init__(self, seconds: float) -> None:
        self.count = max(math.ceil(seconds / TILE), 1)

    def of(self, times: Any) -> Ints:
        """The tile that owns each time."""
        return np.asarray(np.clip(np.floor(np.divide(times, TILE)), 0, self.count - 1), int)

    def reaching(self, board: Blackboard, kind: Kind, tile: int) -> Window[Any]:
        """All of a kind that reaches into a tile, rejected or not."""
        start = tile * TILE if tile else -np.inf
        end = (tile + 1) * TILE if tile + 1 < self.count else np.inf
        return board.shelf(kind).resolve(FINAL, start, end)

    def owned(self, board: Blackboard, kind: Kind, tile: int) -> Window[Any]:
        """All of a kind that begins in a tile, rejected or not."""
        found = self.reaching(board, kind, tile)
        return found[np.flatnonzero(self.of(found.start) == tile)]


def shown_kinds(board: Blackboard) -> list[Kind]:
    """Notes, then each kind that has a lane: all with a time, but for the listener's workings."""
    kinds = (shelf.kind for shelf in board.shelves.values() if shelf.batches(FINAL))
    lanes = [kind for kind in kinds if kind.schema.timed and not _is_working(kind)]
    low = {kind: place for place, kind in enumerate(_LOWEST_LANES, 1)}
    return [Note, *sorted(lanes, key=lambda kind: (low.get(kind, 0), kind.__name__))]


def _is_working(kind: Kind) -> bool:
    """Whether a kind is a correction, only evidence for a lane, or about frames or pitches."""
    fields = kind.schema.fields
    detailed = {"pitch", "hz"} & fields.keys() or {ARRAY, BULK} & set(fields.values())
    return kind in _NO_LANE or (kind in sound.TYPES and bool(detailed))


def everything(board: Blackboard, tiles: Tiles) -> dict[str, dict[int, Columns]]:
    """The notes and the lanes' items, by kind and by tile."""
    wanted = {kind: range(tiles.count) for kind in shown_kinds(board)}
    return _by_tile(board, tiles, wanted)


def changed_by(
    entries: Iterable[Entry], board: Blackboard, tiles: Tiles
) -> dict[str, dict[int, Columns]]:
    """The same, for only the tiles that these entries of the journal touched."""
    touched: dict[Kind, set[int]] = defaultdict(set)
    for change in (change for entry in entries for change in entry.changes):
        kind = change.kind
        if kind is Note or (kind.schema.timed and not _is_working(kind)):
            touched[kind].update(tiles.of(change.start).tolist())
            if kind.schema.rivals is not None:  # Its rivals may stand or fall with it.
                near = board.shelf(kind).resolve(FINAL, change.start.min(), change.end.max())
                touched[kind].update(tiles.of(near.start).tolist())
    return _by_tile(board, tiles, touched)


def _by_tile(
    board: Blackboard, tiles: Tiles, wanted: Mapping[Kind, Iterable[int]]
) -> dict[str, dict[int, Columns]]:
    def items(kind: Kind, tile: int) -> Columns:
        found = tiles.owned(board, kind, tile)
        # Other lanes have no room for what was rejected. A chord's evidence names its rivals.
        found = found if kind in JUDGED else found[stands(found)]
        return {"id": list(map(kind.schema.id, found.key.tolist())), **columns(found)}

    return {
        kind.__name__: {tile: items(kind, tile) for tile in numbers}
        for kind, numbers in wanted.items()
    }


def stands(found: Window[Any]) -> Any:
    """Whether each hypothesis is not rejected."""
    return found.column("_verdict") == STANDS


def columns(found: Window[Any], cents: float = 0.0) -> Columns:
    """What it takes to draw some hypotheses, on a roll that is tuned `cents` from A = 440 Hz."""
    kind = found.hypothesis_type
    drawn = {
        "start": np.clip(found.start, -_FAR, _FAR).round(4),
        "end": np.clip(found.end, -_FAR, _FAR).round(4),
        "belief": found.belief.round(4),
        "stands": stands(found).astype(int),
    }
    if kind is not Note and kind not in WORKINGS:
        drawn["label"] = np.array([label(each) for each in found], object)
    elif "hz" in kind.schema.fields:
        drawn["pitch"] = (midi(found.hz) - cents / 100).round(2)
    else:
        drawn["pitch"] = found.pitch
    if kind is sound.Partial:
        drawn["level"] = found.level.round().astype(int)
    for name in _COLUMNS.get(kind, ()):
        drawn[name] = found.column(name)
    return {name: column.tolist() for name, column in drawn.items()}


def label(item: Hypothesis) -> str:
    """A few words for a lane: its `label` or `name`, or else the values that it has."""
    if isinstance(item, sound.Pattern | sound.Bar):
        return " ".join(item.labels) if isinstance(item, sound.Pattern) else str(item.number)
    for name in ("label", "name"):
        if isinstance(text := getattr(item, name, None), str):
            return text
    fields = item.schema.fields
    plain = [n for n in fields if n not in ("start", "end") and fields[n] not in (ARRAY, BULK)]
    values = (getattr(item, name) for name in plain)
    texts = [f"{value:.3g}" if isinstance(value, float) else str(value) for value in values]
    if len(texts) == 1:
        return texts[0]
    return ", ".join(f"{name} {text}" for name, text in zip(plain, texts, strict=True))
