"""Rolls: what sounds in each step of each bar, shaped (bars, steps, rows)."""

from collections.abc import Iterable

import numpy as np

from blackboard import Window
from knowledge_sources.units import FPS, Floats
from knowledge_sources.vocabulary import Bar, PitchMap, Strand

STEPS = 16
AUDIBLE = 0.04
"""The least `strength` of a bar that is not silent."""
_EARLY = 0.03  # Seconds by which a step starts before its time, as players may.


def edges_of(bars: Window[Bar]) -> Floats:
    """Every bar's start, and then the last one's end."""
    return np.append(bars.start, bars.end[-1:])


def roll_of(strand: Strand) -> Floats:
    """A strand's roll, in a type that is quick to multiply."""
    return np.asarray(strand.roll.array, np.float32)


def step_times(edges: Floats, steps: int = STEPS) -> Floats:
    """The edges of the even steps that divide each bar."""
    bars = len(edges) - 1
    return np.interp(np.arange(bars * steps + 1) / steps, np.arange(bars + 1), edges)


def laid_out(tiles: Iterable[tuple[float, Floats]], edges: Floats) -> Floats:
    """Tiles, each a start and (frames, rows), as one array up to the last bar. Gaps are zeros."""
    whole = None
    for start, frames in tiles:
        if whole is None:
            whole = np.zeros((round(edges[-1] * FPS) + 2, frames.shape[1]), np.float32)
        room = whole[round(start * FPS) :][: len(frames)]
        room[:] = frames[: len(room)]
    if whole is None:
        raise ValueError("there are no tiles to lay out")
    return whole


def pitch_frames(maps: Window[PitchMap], edges: Floats) -> tuple[Floats, Window[PitchMap]]:
    """One witness's pitch maps, and the same as (frames, keys) up to the last bar."""
    own = maps.where(witness="salience") or maps.where(witness=min(maps.witness))
    return laid_out(((each.start, each.values) for each in own), edges), own


def mean_roll(frames: Floats, edges: Floats) -> Floats:
    """The mean of (frames, rows) over each step."""
    places = np.clip((step_times(edges) - _EARLY) * FPS + 0.5, 0, len(frames) - 1e-3)
    first = places.astype(int)
    wholes = np.add.reduceat(frames, first)[:-1] * (np.diff(first) > 0)[:, None]
    sums = wholes + np.diff(frames[first] * (places - first)[:, None], axis=0)
    means = np.maximum(sums, 0) / np.maximum(np.diff(places), 1e-3)[:, None]
    return np.asarray(means, np.float32).reshape(len(edges) - 1, STEPS, -1)


def peak_roll(frames: Floats, edges: Floats) -> Floats:
    """The peak of (frames, rows) within half a step of each step's start."""
    times = step_times(edges)
    first = np.rint((times - np.gradient(times) / 2) * FPS).astype(int)
    peaks = np.maximum.reduceat(frames, np.clip(first, 0, len(frames) - 1))[:-1]
    return np.asarray(peaks, np.float32).reshape(len(edges) - 1, STEPS, -1)


def note_roll(notes: Floats, edges: Floats, rows: int, steps: int = STEPS) -> Floats:
    """1 where notes sound, given as start, end and row. Each fills at least one step."""
    times = step_times(edges, steps)
    roll = np.zeros((len(times), rows), np.float32)
    heard = notes[(notes[:, 1] >= times[0]) & (notes[:, 2] >= 0) & (notes[:, 2] < rows)]
    places = np.rint(np.interp(heard[:, :2], times, np.arange(len(times)))).astype(int)
    for (first, stop), row in zip(places.tolist(), heard[:, 2].astype(int).tolist(), strict=True):
        roll[first : max(stop, first + 1), row] = 1
    return roll[:-1].reshape(len(edges) - 1, steps, rows)


def strength(roll: Floats) -> Floats:
    """How much sounds in each bar. One sure note that lasts throughout is 1."""
    return np.asarray(np.einsum("bsr,bsr->b", roll, roll) / roll.shape[1])


def likeness(ours: Floats, theirs: Floats) -> Floats:
    """The Dice overlap of each of our bars with each of theirs, from 0 to 1."""
    left, right = ours.reshape(len(ours), -1), theirs.reshape(len(theirs), -1)
    sizes = (strength(ours)[:, None] + strength(theirs)) * ours.shape[1]
    return np.asarray(np.minimum(2 * (left @ right.T) / np.maximum(sizes, 1e-9), 1))


def transposed(roll: Floats, semitones: int) -> Floats:
    """A roll so many rows higher. What leaves its range is lost."""
    rows = roll.shape[-1]
    wide = np.pad(roll, [(0, 0)] * (roll.ndim - 1) + [(max(semitones, 0), max(-semitones, 0))])
    return wide[..., :rows] if semitones >= 0 else wide[..., -rows:]
