"""The forward-backward algorithm: for many small chains at once, and exactly for one."""

import numpy as np

from knowledge_sources.units import Floats


def posteriors(likelihood: Floats, transitions: Floats) -> Floats:
    """Each state's probability in each frame, by the forward-backward algorithm.

    `likelihood` is (chains, states, frames), and so is the result. `transitions[i, j]` is the
    chance of going from state i to j; all must be above zero. Any state is as likely to start.
    """
    seen = np.ascontiguousarray(likelihood.transpose(2, 1, 0))
    seen = seen / np.maximum(seen.max(axis=1, keepdims=True), 1e-30) + np.float32(1e-12)
    # Both directions advance in one loop, as the cost is in the number of steps.
    both = np.stack([seen, seen[::-1]], axis=1)
    steps = np.stack([transitions.T, transitions]).astype(seen.dtype)
    arriving = np.ones_like(both)
    for frame in range(len(seen) - 1):
        message = np.matmul(steps, arriving[frame] * both[frame], out=arriving[frame + 1])
        message /= message[:, :1]
    joint = arriving[:, 0] * seen * arriving[::-1, 1]
    return np.asarray((joint / joint.sum(axis=1, keepdims=True)).transpose(2, 1, 0))


def expectations(evidence: Floats, transitions: Floats) -> tuple[Floats, Floats, float]:
    """All that EM needs of one chain, exactly, from (states, frames) log-likelihoods.

    The posteriors, the expected number of moves between each two states, and the log-likelihood
    of the whole. `transitions` and the start are as for `posteriors`.
    """
    best = evidence.max(axis=0)
    seen = np.exp(np.maximum(evidence - best, -300).T)
    forward, onward, scales = np.empty_like(seen), np.empty_like(seen), np.empty(len(seen))
    arriving, leaving = np.full(len(evidence), 1 / len(evidence)), np.ones(len(evidence))
    for frame, likelihood in enumerate(seen):
        scales[frame] = arriving @ likelihood
        forward[frame] = arriving * likelihood / scales[frame]
        arriving = forward[frame] @ transitions
    for frame in reversed(range(len(seen))):
        onward[frame] = leaving * seen[frame] / scales[frame]
        leaving = transitions @ onward[frame]
    moves = transitions * (forward[:-1].T @ onward[1:])
    chances = forward * onward * scales[:, None] / seen
    return chances.T, moves, float(np.log(scales).sum() + best.sum())
