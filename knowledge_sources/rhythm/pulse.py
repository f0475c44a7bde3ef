"""Chooses the beats that best fit the evidence while changing tempo least."""

import numpy as np

from knowledge_sources.units import FPS, Floats, Ints

PERIODS = np.arange(round(60 / 215 * FPS), round(60 / 50 * FPS) + 1)
"""The frames that may lie between two beats."""
_BREAK = 30.0  # The most that any change of tempo costs.
_LEEWAY = 1.15  # The factor by which players may stray from a known tempo.
_PULL = 5.0  # What each beat then costs, for each unit of that factor's logarithm.
_CLICK = 0.035  # Seconds within which beats are taken to follow a metronome.


def track_pulse(evidence: Floats, *, stiffness: float = 60.0, tempo: float | None = None) -> Ints:
    """The frames of the beats, given what a beat in each frame is worth.

    Dynamic programming over pairs of a beat and the period that led to it. A change of period
    costs `stiffness` times its log ratio. No period is shorter than a block, so a block's frames
    are worked out together. A known `tempo`, in beats a minute, keeps the periods near its own.
    """
    periods, straying = _near(60 / tempo * FPS) if tempo else (PERIODS, 0.0)
    ratios = np.abs(np.log(periods[:, None] / periods))
    # A period between two whole numbers of frames alternates between them, which is no change.
    rounding = 0.7 / np.minimum.outer(periods, periods)
    costs = np.minimum(stiffness * np.maximum(ratios - rounding, 0), _BREAK).astype(np.float32)
    costs += straying
    block, longest, columns = periods[0], periods[-1], np.arange(len(periods))
    # For the latest frames: the best total if a beat there is followed by each period.
    leaving = np.zeros((longest, len(periods)), np.float32)
    earlier = np.empty((len(evidence), len(periods)), np.uint8)
    sources = longest + np.arange(block)[:, None] - periods
    for first in range(0, len(evidence), block):
        worth = evidence[first : first + block, None].astype(np.float32)
        options = (leaving[sources[: len(worth)], columns] + worth)[:, None, :] - costs
        earlier[first : first + block] = best = options.argmax(axis=2)
        reached = np.take_along_axis(options, best[:, :, None], axis=2)[:, :, 0]
        leaving = np.concatenate([leaving[len(worth) :], reached]) - reached.max()

    # The last beat is one whose successor would fall beyond the end.
    final = np.where(np.arange(longest)[:, None] + periods >= longest, leaving, -np.inf)
    row, period = np.unravel_index(final.argmax(), final.shape)
    frame, frames = len(evidence) - longest + row, []
    while frame >= 0:
        frames.append(frame)
        period = earlier[frame, period]
        frame -= periods[period]
    return np.array(frames[::-1], int)


def _near(period: float) -> tuple[Ints, Floats]:
    periods = np.arange(int(period / _LEEWAY), int(period * _LEEWAY) + 2)
    return periods, _PULL * np.maximum(np.abs(np.log(periods / period)) - 0.7 / period, 0)


def on_the_click(times: Floats, tempo: float) -> Floats:
    """Beats at exactly a known tempo if nearly all lie that close to it, and else as they are."""
    period = 60 / tempo
    exact = period * np.cumsum(np.maximum(np.rint(np.diff(times, prepend=times[0]) / period), 1))
    exact += np.median(times - exact)
    steady = np.quantile(np.abs(times - exact), 0.9) < _CLICK
    return np.asarray(np.maximum(exact, 0)) if steady else times
