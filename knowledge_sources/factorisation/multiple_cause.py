"""The multiple-cause model (Plumbley and others, 2001, 2.4).

Each column of the data has several causes at once. A cause has a pattern, and a measurement from
0 to 1 in each column. Both are adjusted in turn to rebuild the data, under one of two rules.

`sum`, for spectra: the patterns add, and the loss is the squared error. That is Euclidean NMF with
a ceiling. Its bound on the loss is a parabola in each unknown, so clipping a step keeps it safe.
As the paper says, that is underdetermined: a trumpet less some of a clarinet on the same note fits
as well as a trumpet. So a pattern's length has a price. Under the ceiling the clarinet's would have
to grow by what the trumpet's lost, and by the triangle inequality the true pair is the cheapest.

`or`, for images: a pixel is on unless every cause leaves it off, and the loss is minus the
log-likelihood. With W = -log(1 - pattern) the chance that it is on is R = 1 - exp(-W M): that of
a Poisson count with mean W M being above zero. Given the pixel x, the count's mean is x W M / R,
and EM is the update of KL-NMF on those counts.
"""

from typing import Literal, NamedTuple

import numpy as np

from knowledge_sources.factorisation.divergence import (
    EUCLIDEAN,
    FLOOR,
    KULLBACK_LEIBLER,
    divergence,
)
from knowledge_sources.factorisation.starts import non_negative, random_factor
from knowledge_sources.factorisation.updates import (
    Pull,
    pull_on_activations,
    pull_on_templates,
    step,
)
from knowledge_sources.units import Floats

Mixing = Literal["sum", "or"]
_SUREST = 7.0  # A pattern turns a pixel on at most 999 times in 1,000, so its log is finite.


class Causes(NamedTuple):
    """(inputs, causes) patterns, and their (causes, columns) measurements from 0 to 1."""

    patterns: Floats
    measurements: Floats
    mixing: Mixing
    price: float = 0.0  # What a unit of a pattern's length adds to the loss.

    def model(self) -> Floats:
        """The data as these causes would make them."""
        if self.mixing == "sum":
            return self.patterns @ self.measurements
        return np.asarray(-np.expm1(np.log1p(-self.patterns) @ self.measurements))

    def loss(self, data: Floats) -> float:
        """Half the squared error and the patterns' price, or for `or` minus the log-likelihood."""
        model = self.model()
        if self.mixing == "sum":
            length = float(np.linalg.norm(self.patterns, axis=0).sum())
            return divergence(data, model, EUCLIDEAN) + self.price * length
        return -float((data * np.log(model + FLOOR) + (1 - data) * np.log(1 - model + FLOOR)).sum())


def multiple_cause(
    data: Floats,
    causes: int,
    *,
    mixing: Mixing = "sum",
    thrift: float = 0.03,
    iterations: int = 200,
    seed: int = 0,
) -> Causes:
    """Learn the patterns that, several at a time, make the columns of (inputs, columns) data.

    `thrift` sets the price of a pattern's length under `sum`, in proportion to the data.
    """
    data = non_negative(data, "data")
    if causes < 1 or mixing not in ("sum", "or") or not thrift >= 0:
        raise ValueError("causes must be 1 or more, mixing 'sum' or 'or', and thrift 0 or more")
    # Measurements start well under their ceiling, or they are clipped before they mean anything.
    patterns = random_factor((len(data), causes), data, seed) * (float(data.mean()) + FLOOR)
    measured: Floats = random_factor((causes, data.shape[1]), data, seed + 1) / causes
    if mixing == "or":
        return _fit_or(data, patterns, measured, iterations)
    price = thrift * float(np.linalg.norm(data, axis=0).sum()) / causes
    for _ in range(iterations):
        measured = _remeasured(data, patterns, measured, EUCLIDEAN)
        up, down = pull_on_templates(data, patterns, measured, EUCLIDEAN)
        shrinking = price * patterns / np.linalg.norm(patterns, axis=0)
        patterns = step(patterns, Pull(up, down + shrinking), EUCLIDEAN)
    return Causes(patterns, measured, "sum", price)


def _fit_or(data: Floats, rates: Floats, measured: Floats, iterations: int) -> Causes:
    if data.max() > 1:
        raise ValueError("data must be from 0 to 1 when mixing is 'or'")

    def counts() -> Floats:
        mean = rates @ measured + FLOOR
        return np.asarray(data * mean / -np.expm1(-mean))

    for _ in range(iterations):
        measured = _remeasured(counts(), rates, measured, KULLBACK_LEIBLER)
        pull = pull_on_templates(counts(), rates, measured, KULLBACK_LEIBLER)
        rates = np.minimum(step(rates, pull, KULLBACK_LEIBLER), _SUREST)
    return Causes(-np.expm1(-rates), measured, "or")


def measure(data: Floats, patterns: Floats, *, iterations: int = 50) -> Floats:
    """The (causes, columns) measurements of known patterns that add."""
    measured = np.full((patterns.shape[1], data.shape[1]), 0.1, patterns.dtype)
    for _ in range(iterations):
        measured = _remeasured(data, patterns, measured, EUCLIDEAN)
    return measured


def _remeasured(target: Floats, patterns: Floats, measured: Floats, beta: float) -> Floats:
    pull = pull_on_activations(target, patterns, measured, beta)
    return np.asarray(np.minimum(step(measured, pull, beta), 1))


def group_by_shifts(patterns: Floats, *, likeness: float = 0.95) -> list[dict[int, int]]:
    """Group (bands, causes) patterns that are shifts of one another, as one instrument's notes are.

    Each group maps its causes, lowest first, to their shifts in bands above its lowest. A pattern
    joins the group whose first member it best matches, if their cosine reaches `likeness`.
    """
    shapes = (patterns / (np.linalg.norm(patterns, axis=0) + FLOOR)).T
    groups: list[dict[int, int]] = []
    for cause, shape in enumerate(shapes):
        fits = np.array([np.correlate(shape, shapes[next(iter(g))], "full") for g in groups])
        if fits.size and fits.max() >= likeness:
            best, lag = np.unravel_index(fits.argmax(), fits.shape)
            groups[best][cause] = int(lag) - (len(shape) - 1)
        else:
            groups.append({cause: 0})
    return [
        {cause: g[cause] - min(g.values()) for cause in sorted(g, key=g.__getitem__)}
        for g in groups
    ]
