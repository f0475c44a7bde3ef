"""Renders clips of speech and of music, in several processes, and keeps them on disk."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from knowledge_sources.units import Floats
from training.sounds.library import Library
from training.sounds.score import rms
from training.speech.music import music
from training.speech.split import readings
from training.speech.talkers import revoiced, spliced

_SHARD = 16  # Clips of music in a file.
_VOCODED = 3  # One clip of speech in so many goes through the vocoder.


class Clips(NamedTuple):
    """Each is (clips, samples), at unit level."""

    speech: Floats
    music: Floats


def _render(folder: Path, library: Library, count: int, source: Path | int) -> Path:
    """`count` clips of a reading, or the shard of music with that number, unless they exist."""
    name = f"{source.stem}-{count}" if isinstance(source, Path) else f"music-{source}"
    if (path := folder / f"{name}.npy").exists():
        return path
    rng = np.random.default_rng(list(name.encode()))
    if isinstance(source, Path):
        clips = [(spliced if (n + 1) % _VOCODED else revoiced)(rng, source) for n in range(count)]
    else:
        clips = [music(rng, library) for _ in range(_SHARD)]
    levelled = np.nan_to_num([clip / rms(clip) for clip in clips]).astype(np.float16)
    np.save(unfinished := path.with_suffix(".part.npy"), levelled)
    return unfinished.replace(path)


def material(folder: Path, library: Library, clips: int, workers: int) -> tuple[Clips, Clips]:
    """About so many `clips` of each kind to learn from, and a few others to check on."""
    folder.mkdir(parents=True, exist_ok=True)
    readers, unheard = readings(library.speech)
    shards = range(-(-clips // _SHARD) + 1)
    groups = readers, shards[1:], unheard, shards[:1]
    render = partial(_render, folder, library, -(-clips // len(readers)))
    with ProcessPoolExecutor(workers) as pool:
        pending = [pool.map(render, group) for group in groups]
        arrays = [np.concatenate([np.load(path) for path in paths]) for paths in pending]
    return Clips(*arrays[:2]), Clips(*arrays[2:])
