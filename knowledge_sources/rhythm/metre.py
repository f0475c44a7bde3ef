"""Sums up the beats as stretches of one metre and tempo."""

from collections.abc import Iterator

import numpy as np

from blackboard import Claim, Window, knowledge_source
from knowledge_sources.paths import runs, steadiest_path
from knowledge_sources.units import Floats, Ints
from knowledge_sources.vocabulary import Beat, Metre

_TEMPOS = np.geomspace(45, 230, 42)
_LENGTHS = np.arange(2, 5)


def find_metres(times: Floats, numbers: Ints) -> Iterator[tuple[slice, int, float]]:
    """Stretches of beats, each with its beats in a bar and its median tempo.

    An odd bar or a passing hesitation does not start a new stretch.
    """
    downbeats = np.flatnonzero(numbers == 1)
    if len(downbeats) < 2:
        return
    tempos = 60 / np.diff(times)
    usual = np.array([np.median(bar) for bar in np.split(tempos, downbeats)[1:-1]])
    astray = np.minimum(np.abs(np.log(usual[:, None] / _TEMPOS)) / 0.1, 1)
    misfit = (np.diff(downbeats)[:, None] != _LENGTHS)[:, :, None] + astray[:, None, :]
    path = steadiest_path(-misfit.reshape(len(usual), -1), 2.0)
    edges = [0, *downbeats[1:-1].tolist(), len(times)]
    for bars in runs(path):
        beats = int(_LENGTHS[path[bars.start] // len(_TEMPOS)])
        yield slice(edges[bars.start], edges[bars.stop]), beats, float(np.median(usual[bars]))


@knowledge_source(essential=True)
def metre(beats: Window[Beat]) -> Iterator[Claim[Metre]]:
    """Finds the number of beats in a bar and the tempo, and where they change."""
    for rows, length, tempo in find_metres(beats.start, beats.number):
        own, end = beats[rows], beats.start[min(rows.stop, len(beats) - 1)]
        first = int(np.argmax(own.number == 1))
        yield Claim(
            Metre(float(own.start[0]), float(end), length, round(tempo, 1)),
            because=own[first : first + length + 1],
            belief=float(own.belief.mean()),
        )
