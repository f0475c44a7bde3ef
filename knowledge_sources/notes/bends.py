"""Follows each note's pitch from frame to frame: its scoops, slides and vibrato."""

from collections.abc import Iterator

import numpy as np

from blackboard import Claim, Window, knowledge_source
from knowledge_sources.spectrum.peaks import Peaks, find_peaks
from knowledge_sources.units import FPS, Floats, Ints, midi
from knowledge_sources.vocabulary import TILE, Bend, Note, Spectrum

_HARMONICS = 12 * np.log2(np.arange(1, 7))  # Semitones above the note.
_REACH = 1.3  # Semitones. The sixth harmonic is still nearer than the seventh.
_SHARED = 0.6  # Semitones within which a peak could be another note's harmonic.


def follow_bend(peaks: Peaks, frames: Ints, pitch: float, others: Floats) -> Floats:
    """A note's cents from `pitch` in each of some consecutive frames.

    `others` has rows of first frame, last frame and pitch for the notes that sound with it. Each
    frame takes the weighted median of the harmonics, in which a peak counts for little if it could
    be another note's. A frame with no peak takes its neighbours' value.
    """
    rows = slice(*peaks.frame.searchsorted([frames[0], frames[-1] + 1]))
    frame, heard, level = peaks.frame[rows], midi(peaks.hz[rows]), peaks.amplitude[rows]
    astray = heard[:, None] - pitch - _HARMONICS
    near, harmonic = np.nonzero(np.abs(astray) < _REACH)
    frame, heard, off = frame[near], heard[near], astray[near, harmonic]
    first, last, rival = others.T[:, :, None]
    ratio = 2 ** ((heard - rival) / 12)
    from_rival = 12 * np.abs(np.log2(ratio / np.clip(np.rint(ratio), 1, 12)))
    from_rival = np.where((first <= frame) & (frame <= last), from_rival, np.inf)
    from_rival = from_rival.min(axis=0, initial=np.inf)
    ours = from_rival > np.abs(off) - 0.2
    if not ours.any():
        return np.zeros(len(frames))
    weight = np.sqrt(level[near]) * np.where(from_rival < _SHARED, 0.2, 1)
    order = np.flatnonzero(ours)[np.lexsort((off[ours], frame[ours]))]
    total = np.cumsum(weight[order], dtype=float)
    measured, firsts = np.unique(frame[order], return_index=True)
    edges = np.append(np.append(0, total)[firsts], total[-1])
    middle = off[order][total.searchsorted((edges[:-1] + edges[1:]) / 2)]
    curve = np.pad(np.interp(frames, measured, 100 * middle), 1, "edge")
    return np.asarray(np.median([curve[:-2], curve[1:-1], curve[2:]], axis=0))


@knowledge_source(tile=TILE)
def pitch_bends(spectra: Window[Spectrum], notes: Window[Note]) -> Iterator[Claim[Bend]]:
    """Follows the pitch of each note through its scoops, slides and vibrato."""
    spectrum = spectra.first()
    peaks = find_peaks(spectrum.medium.array, 40, 5000, prominence=2)
    start, end = np.maximum(notes.start, spectrum.start), np.minimum(notes.end, spectrum.end)
    heard = np.column_stack(
        [spectrum.frame(start), spectrum.frame(end), notes.pitch + notes.cents / 100]
    )
    for row, note in enumerate(notes):
        if len(frames := np.arange(*heard[row, :2].astype(int))):
            beside = (start < end[row]) & (end > start[row]) & (np.arange(len(notes)) != row)
            cents = note.cents + follow_bend(peaks, frames, heard[row, 2], heard[beside])
            times = np.round(spectrum.origin + np.array([frames[0], frames[-1] + 1]) / FPS, 3)
            first, last = times.tolist()
            bend = Bend(first, last, note.pitch, np.rint(cents).astype(np.int16))
            yield Claim(bend, because=note)


@pitch_bends.precondition
def _has_notes(spectra: Window[Spectrum], notes: Window[Note]) -> float | None:
    return 0.05 if len(spectra) and len(notes) else None
