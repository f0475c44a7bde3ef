"""Renders the songs to disk once, and reads them back with their labels."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from knowledge_sources.harmony.symbols import QUALITIES
from knowledge_sources.spectrum.downmix import channel_weights
from knowledge_sources.units import Floats, Ints
from training.chords import songs
from training.rendered import rendered
from training.sounds.library import Library

_ROUND = (
    *[songs.band] * 8,
    *[songs.arrangement] * 4,
    *[songs.classical] * 5,
    *[songs.guitar] * 3,
    songs.drums_alone,
    songs.no_music,
)
SONGS = 44 * len(_ROUND)


class Example(NamedTuple):
    """A song at the standard level.

    `chords` has a row of root, quality and bass for each of the `changes`, or -1 for no chord.
    `numbers` counts the `beats` in their bars. `key` is -1 where there is none.
    """

    audio: Floats
    changes: Floats
    chords: Ints
    beats: Floats
    numbers: Ints
    key: int


def held_out(number: int) -> bool:
    """Whether a song is kept from the networks, to calibrate beliefs on."""
    return number // len(_ROUND) % 10 == 3


def drumless(number: int) -> bool:
    """Whether a song is of a kind that never has drums."""
    return _ROUND[number % len(_ROUND)] in (songs.classical, songs.guitar, songs.no_music)


def _example(song: songs.Song) -> Example:
    level = channel_weights([song.audio[:, None]])
    audio = (song.audio if level is None else song.audio * level).astype(np.float16)
    if (chart := song.chart) is None:
        none = np.zeros(0, int)
        return Example(audio, np.array([-1.0]), np.full((1, 3), -1), np.zeros(0), none, -1)
    chords = [
        (s.root, QUALITIES.index(s.quality), s.bass) if s else (-1,) * 3 for s in chart.symbols
    ]
    labels = np.array(chart.changes), np.array(chords), chart.times, chart.numbers
    return Example(audio, *labels, chart.key)


def _render(library: Library, number: int) -> dict[str, Any]:
    return _example(_ROUND[number % len(_ROUND)](np.random.default_rng(number), library))._asdict()


def examples(folder: Path, library: Library, count: int = SONGS) -> Iterator[Example]:
    """Each song, rendered unless it is in `folder`. Its content depends only on its number."""
    for number in range(count):
        saved = rendered(folder / f"song-{number:04}.npz", partial(_render, library, number))
        yield Example(**saved)._replace(audio=saved["audio"].astype(np.float32))
