"""Counts beats into bars."""

import numpy as np

from knowledge_sources.paths import best_path
from knowledge_sources.units import Floats, Ints

_METRES = {4: 0.0, 3: 0.02, 2: 0.12}  # Beats in a bar, and the cost of each for being unusual.
_STATES = np.array([(number, beats) for beats in _METRES for number in range(1, beats + 1)])


def count_beats(downbeat_log_odds: Floats, *, change_cost: float = 6.0) -> Ints:
    """Each beat's number in its bar, by Viterbi's algorithm over bars of two, three or four.

    A change of metre costs `change_cost`, and so does a single bar that is cut short.
    """
    number, beats = _STATES.T
    same = beats[:, None] == beats
    costs = np.where(number == 1, change_cost * (1 + ~same / 2), np.inf)
    costs[(number == beats)[:, None] & (number == 1)] = change_cost
    costs[same & (number == (number % beats + 1)[:, None])] = 0
    scores = np.outer(downbeat_log_odds, number == 1) - [_METRES[each] for each in beats]

    return np.asarray(number[best_path(scores, costs)])
