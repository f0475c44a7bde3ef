"""Sparse coding with Gaussian noise and a prior peaked at zero (Plumbley and others, 2001, 2.5).

The prior on an amount h falls as a power of h + knee: a sharp peak, and a tail so heavy that loud
notes are hardly shrunk. With spectra W of unit length, the most probable code H minimises

    |V - W H|^2 / 2 + weight * sum of log(1 + H / knee).

The logarithm lies under its tangent, so its slope joins the downward pull on H. Read with
|w| h for h, it is also bounded by a quadratic in w, which joins the downward pull on W and makes
rescaling free. No step raises the loss.
"""

from typing import NamedTuple

import numpy as np

from knowledge_sources.factorisation.divergence import EUCLIDEAN, FLOOR, divergence
from knowledge_sources.factorisation.starts import non_negative, unlike_frames
from knowledge_sources.factorisation.updates import (
    Pull,
    pull_on_activations,
    pull_on_templates,
    step,
)
from knowledge_sources.units import Floats


class Prior(NamedTuple):
    """How hard the prior presses, and the amount under which it presses hardest."""

    weight: float
    knee: float

    @classmethod
    def suiting(cls, data: Floats, sparsity: float) -> "Prior":
        """A prior in proportion to the data's frames, so that their level changes nothing."""
        power = float(np.square(data).sum(axis=0).mean()) + FLOOR
        return cls(sparsity * power, 0.1 * power**0.5)

    def slope(self, amounts: Floats) -> Floats:
        """The gradient of minus the log prior."""
        return np.asarray(self.weight / (amounts + self.knee))


class SparseCode(NamedTuple):
    """(bands, components) spectra of unit length, their (components, frames) amounts, the prior."""

    spectra: Floats
    amounts: Floats
    prior: Prior

    def loss(self, data: Floats) -> float:
        """Minus the log posterior, but for a constant and the variance of the noise."""
        surprise = self.prior.weight * float(np.log1p(self.amounts / self.prior.knee).sum())
        return divergence(data, self.spectra @ self.amounts, EUCLIDEAN) + surprise


def sparse_code(
    data: Floats, components: int, *, sparsity: float = 0.003, iterations: int = 200
) -> SparseCode:
    """Learn spectra of which few sound at once in (bands, frames) magnitudes.

    `sparsity` is the prior's weight, as a share of the mean frame's energy.
    """
    data = non_negative(data, "data")
    if components < 1 or not sparsity >= 0:
        raise ValueError("components must be 1 or more, and sparsity 0 or more")
    spectra, prior = unlike_frames(data, components), Prior.suiting(data, sparsity)
    amounts = encode(data, spectra, prior, iterations=1)
    for _ in range(iterations):
        amounts = encode(data, spectra, prior, start=amounts, iterations=3)
        up, down = pull_on_templates(data, spectra, amounts, EUCLIDEAN)
        stiffness = (amounts * prior.slope(amounts)).sum(axis=1)
        spectra = step(spectra, Pull(up, down + spectra * stiffness), EUCLIDEAN)
        lengths = np.linalg.norm(spectra, axis=0)
        spectra, amounts = spectra / lengths, amounts * lengths[:, None]
    return SparseCode(spectra, amounts, prior)


def encode(
    data: Floats,
    spectra: Floats,
    prior: Prior,
    *,
    start: Floats | None = None,
    iterations: int = 50,
) -> Floats:
    """The most probable amounts of known spectra, shaped (components, frames)."""
    amounts = spectra.T @ data / spectra.shape[1] if start is None else start
    for _ in range(iterations):
        up, down = pull_on_activations(data, spectra, amounts, EUCLIDEAN)
        amounts = step(amounts, Pull(up, down + prior.slope(amounts)), EUCLIDEAN)
    return amounts
