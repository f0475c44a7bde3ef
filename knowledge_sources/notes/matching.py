"""Finds the same note in two lists, whatever types they hold."""

from typing import Any

import numpy as np

from knowledge_sources.units import Floats, Ints


def same_notes(ours: tuple[Floats, Any], theirs: tuple[Floats, Any]) -> Ints:
    """For each of our notes, given as start and pitch, the row of the same among theirs, or -1."""
    wanted, held = (np.rint(start * 1e4) * 128 + pitch for start, pitch in (ours, theirs))
    order = np.append(np.argsort(held, kind="stable"), -1)
    rows = order[held[order[:-1]].searchsorted(wanted)]
    return np.where(np.append(held, np.nan)[rows] == wanted, rows, -1)
