"""Songs kept as separate stems, so that every excerpt can be mixed differently."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from knowledge_sources.rhythm.kit import KIT, band_powers
from knowledge_sources.spectrum.stft import MEDIUM, SHORT, magnitudes
from knowledge_sources.units import FPS, Floats
from training.chords import parts
from training.chords.chart import compose
from training.chords.drums import drummer
from training.chords.songs import pitched_band
from training.chords.studio import SAMPLES, Part, perform, recorded
from training.rendered import rendered
from training.sounds.library import Library
from training.sounds.score import Note, pick

SONGS = 170
_KITS = (0, 0, 8, 16, 24, 25, 32)
_LOUD = 4.0  # The highest sample of a drum's stem, where the band's RMS is 1.


class Stems(NamedTuple):
    """Band powers of a band, and of each drum of the `KIT` and then all other percussion.

    `strokes`, shaped (frames, drums), is 1 at a stroke and less in the frames beside it.
    """

    band: Floats
    drums: Floats
    strokes: Floats


def powers(audio: Floats) -> Floats:
    return band_powers(magnitudes(audio, MEDIUM), magnitudes(audio, SHORT))


def _marks(notes: list[Note], frames: int) -> Floats:
    distances = np.abs(np.arange(frames)[:, None] - [FPS * note.onset for note in notes])
    return np.asarray(np.clip(1.5 - distances.min(axis=1, initial=2), 0, 1), np.float32)


def _drum(rng: Generator, library: Library, notes: list[Note]) -> Floats:
    """One drum, from any kit of any font: a kit put together at random is as good as a real one."""
    if not notes:
        return np.zeros(SAMPLES, np.float32)
    audio = recorded(rng, perform([Part(notes, pick(rng, _KITS), 120, 128)], library.font(rng)))
    return np.asarray(audio * (_LOUD / np.abs(audio).max()), np.float32)


def _render(library: Library, number: int) -> dict[str, Floats]:
    rng = np.random.default_rng([1, number])
    players = pitched_band(rng, compose(rng, classical=False))
    notes = players.notes((drummer,), 0.9)
    played = [[note for note in notes if note.pitch in keys] for keys in KIT.values()]
    others = [note for note in notes if not any(note.pitch in keys for keys in KIT.values())]
    band = powers(players.record(library, players.notes((parts.tune,), 0.8), 0).audio)
    drums = np.stack([powers(_drum(rng, library, each)) for each in (*played, others)])
    strokes = np.stack([_marks(each, len(band)) for each in played], axis=1)
    return Stems(band, drums, strokes)._asdict()


def stems(folder: Path, library: Library) -> Iterator[Stems]:
    """Each song, rendered unless it is in `folder`. Its content depends only on its number."""
    for number in range(SONGS):
        path = folder / f"stems-{number:04}.npz"
        yield Stems(**rendered(path, partial(_render, library, number)))
