"""The best path through a sequence of choices, by Viterbi's algorithm, and its runs."""

from itertools import pairwise

import numpy as np

from knowledge_sources.units import Floats, Ints


def best_path(scores: Floats, costs: Floats) -> Ints:
    """The best state at each step of (steps, states) `scores`, given (from, to) `costs`."""
    total = np.zeros(len(costs))
    earlier = np.empty(scores.shape, np.min_scalar_type(len(costs)))
    for step, score in enumerate(scores):
        options = total[:, None] - costs
        earlier[step], total = options.argmax(axis=0), options.max(axis=0) + score
    path, state = np.empty(len(scores), int), total.argmax()
    for step in reversed(range(len(scores))):
        path[step], state = state, earlier[step, state]
    return path


def steadiest_path(scores: Floats, cost: Floats | float) -> Ints:
    """The best state at each step of (steps, states) `scores`, when changing state has a `cost`.

    All changes into one step cost the same, so unlike `best_path` it is linear in the states.
    """
    stayed, leader = np.empty(scores.shape, bool), np.empty(len(scores), int)
    total = np.zeros(scores.shape[1])
    for step, price in enumerate(np.broadcast_to(cost, len(scores)).tolist()):
        leader[step] = best = total.argmax()
        entering = total[best] - price
        np.greater_equal(total, entering, out=stayed[step])
        np.maximum(total, entering, out=total)
        total += scores[step]
    path, state = np.empty(len(scores), int), total.argmax()
    for step in reversed(range(len(scores))):
        path[step] = state
        state = state if stayed[step, state] else leader[step]
    return path


def runs(path: Ints) -> list[slice]:
    """The stretches over which a path keeps one value."""
    edges = [0, *(np.flatnonzero(np.diff(path)) + 1).tolist(), len(path)]
    return [slice(first, stop) for first, stop in pairwise(edges) if stop > first]
