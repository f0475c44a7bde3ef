"""Repeats a multiplicative update with momentum, and keeps only what lowers the loss."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from knowledge_sources.factorisation.updates import LEAST
from knowledge_sources.units import Floats

_ROUND = 10  # Updates between looks at the loss, which costs as much as one of them.
_MOMENTUM = 0.98  # Approached gradually: the first updates are leaps, and not yet a direction.

Factors = tuple[Floats, Floats]


class Factorisation(NamedTuple):
    """(bins, components) `templates` and (components, frames) `activations`.

    `losses` has the loss at the start, and after every ten updates and the last.
    """

    templates: Floats
    activations: Floats
    losses: Floats

    @property
    def model(self) -> Floats:
        """What the factors make of the data."""
        return self.templates @ self.activations

    @property
    def shares(self) -> Floats:
        """Each component's part of the model's sum."""
        sizes = self.templates.sum(axis=0) * self.activations.sum(axis=1)
        return np.asarray(sizes / (sizes.sum() or 1))


def descend(
    update: Callable[[Floats, Floats], Factors],
    loss: Callable[[Floats, Floats], float],
    start: Factors,
    *,
    iterations: int,
    tolerance: float,
    accelerated: bool = True,
) -> Factorisation:
    """Apply `update` so many times, or until ten of them gain under `tolerance` of the loss.

    If `accelerated`, each starts beyond the last, by most of the factor that it changed by. If ten
    of them raise the loss they are done again without that, so the loss never rises.
    """
    if iterations < 0:
        raise ValueError(f"iterations must be 0 or more, not {iterations}")
    before = best = start
    losses = [loss(*start)]
    for first in range(0, iterations, _ROUND):
        for momentum in (_MOMENTUM, 0.0) if accelerated else (0.0,):
            last, now = before, best
            for number in range(first, min(first + _ROUND, iterations)):
                power = momentum * max(number - 1, 0) / (number + 1)
                last, now = (
                    now,
                    update(*(_ahead(*two, power) for two in zip(last, now, strict=True))),
                )
            if (reached := loss(*now)) <= losses[-1]:
                break
        else:
            break  # Only rounding is left.
        before, best = last, now
        losses.append(reached)
        if losses[-2] - reached < tolerance * abs(reached):
            break
    return Factorisation(*best, np.array(losses))


def _ahead(last: Floats, now: Floats, power: float) -> Floats:
    if not power or last is now:
        return now
    ahead = np.clip((now + LEAST) / (last + LEAST), 0.5, 2) ** float(power)
    ahead *= now
    return np.asarray(ahead)
