"""The multiplicative update rules for `data` ~ `templates` @ `activations`.

Data are (bins, frames), templates (bins, components) and activations (components, frames), all of
one float type, which results keep. The gradient by a factor is the difference of two non-negative
terms, and a step multiplies the factor by their ratio (Févotte and Idier, 2011). The terms are
handed out, so that a prior can be added to either, or several sets of them summed, before the step.
"""

from typing import NamedTuple

import numpy as np

from knowledge_sources.factorisation.divergence import EUCLIDEAN, FLOOR, divergence, gradient_terms
from knowledge_sources.units import Bools, Floats

# A factor never falls below this: zero is for ever, and subnormal products are very slow.
LEAST = 1e-15
# So many cells are worked on at once, which keeps the model in the processor's cache.
_BLOCK = 2**18


class Pull(NamedTuple):
    """What raises a factor and what lowers it. `down` broadcasts against `up`."""

    up: Floats
    down: Floats


class Misfit(NamedTuple):
    """The gradient's two terms in each cell, which serve every factor of the model.

    `down` is None where it is all ones.
    """

    up: Floats
    down: Floats | None

    def on_activations(self, templates: Floats) -> Pull:
        """The pull on the activations of these templates."""
        if self.down is None:
            return Pull(templates.T @ self.up, _sums(templates.T)[:, None])
        return Pull(templates.T @ self.up, templates.T @ self.down)

    def on_templates(self, activations: Floats) -> Pull:
        """The pull on the templates of these activations: the same problem, transposed."""
        turned = Misfit(self.up.T, None if self.down is None else self.down.T)
        up, down = turned.on_activations(activations.T)
        return Pull(up.T, down.T)


def misfit(
    data: Floats, templates: Floats, activations: Floats, beta: float, *, rest: Floats | None = None
) -> Misfit:
    """How the data differ from the model. Under Kullback-Leibler, this is PLCA's E-step.

    `rest` is a further part of the model, which broadcasts against the data.
    """
    model = _model(data, templates, activations)
    if rest is not None:
        model += rest
    return Misfit(*gradient_terms(data, model, beta))


def pull_on_activations(data: Floats, templates: Floats, activations: Floats, beta: float) -> Pull:
    """The two terms of the gradient by the activations."""
    if beta == EUCLIDEAN:
        return Pull(templates.T @ data, (templates.T @ templates) @ activations)
    return misfit(data, templates, activations, beta).on_activations(templates)


def pull_on_templates(data: Floats, templates: Floats, activations: Floats, beta: float) -> Pull:
    """The two terms of the gradient by the templates."""
    if beta == EUCLIDEAN:
        return Pull((activations @ data.T).T, ((activations @ activations.T) @ templates.T).T)
    return misfit(data, templates, activations, beta).on_templates(activations)


def step(factor: Floats, pull: Pull, beta: float) -> Floats:
    """`factor` after one update, which never raises the divergence."""
    change = pull.up / (pull.down + LEAST * FLOOR)
    # From 0 to 2 the whole step is safe. Outside, only a part of it is.
    if not 0 <= beta <= 2:
        change **= 1 / max(2 - float(beta), float(beta) - 1)
    change *= factor
    return np.asarray(np.maximum(change, LEAST, out=change))


def sweep(
    data: Floats, templates: Floats, activations: Floats, beta: float, *, pulling: bool = True
) -> tuple[Floats, Pull]:
    """The activations after a step, and the pull of those on the templates, in one pass.

    Frames are taken a block at a time, which is fastest if `data` is in Fortran order: each
    frame's bins side by side. Without `pulling`, the pull on the templates is left at zero.
    """
    stepped = np.empty_like(activations)
    up, down = np.zeros_like(templates), np.zeros_like(templates)
    for frames in _blocks(data):
        block, before = data[:, frames], activations[:, frames]
        after = step(before, pull_on_activations(block, templates, before, beta), beta)
        stepped[:, frames] = after
        if pulling:
            pull = pull_on_templates(block, templates, after, beta)
            up += pull.up
            down += pull.down
    return stepped, Pull(up, down)


def update(
    data: Floats, templates: Floats, activations: Floats, beta: float, *, free: Bools | bool = True
) -> tuple[Floats, Floats]:
    """(templates, activations) after a step of the activations and then of the `free` templates.

    `free` is one flag for all templates, or one for each.
    """
    learning = bool(np.any(free))
    activations, pull = sweep(data, templates, activations, beta, pulling=learning)
    if learning:
        np.copyto(stepped := step(templates, pull, beta), templates, where=np.logical_not(free))
        templates = stepped
    return templates, activations


def loss(data: Floats, templates: Floats, activations: Floats, beta: float) -> float:
    """The beta-divergence of the factors' product from the data."""
    return sum(
        divergence(
            data[:, frames], _model(data[:, frames], templates, activations[:, frames]), beta
        )
        for frames in _blocks(data)
    )


def _model(data: Floats, templates: Floats, activations: Floats) -> Floats:
    """The product, laid out in memory as the data are: dividing them would otherwise be slow."""
    return np.asarray(np.matmul(templates, activations, out=np.empty_like(data, templates.dtype)))


def _sums(rows: Floats) -> Floats:
    """A product with ones is several times quicker than `sum`."""
    return rows @ np.ones(rows.shape[1], rows.dtype)


def _blocks(data: Floats) -> list[slice]:
    width = max(_BLOCK // len(data), 32)
    return [slice(first, first + width) for first in range(0, data.shape[1], width)]
