"""The factorial scaled hidden Markov model (Ozerov, Févotte and Charbit, 2009).

A spectrum is a sum of complex Gaussian components. In each frame a component is in one state of
its own Markov chain, and its variance is that state's template times a free gain. With one state
each this is Itakura-Saito NMF; one component with no memory is the Gaussian scaled mixture.

`power` is squared magnitudes, shaped (bins, frames). Inference is exact, so its cost grows with
the product of the components' numbers of states.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple, cast

import numpy as np

from knowledge_sources.factorisation.divergence import FLOOR, ITAKURA_SAITO, gradient_terms
from knowledge_sources.factorisation.hmm import expectations
from knowledge_sources.factorisation.updates import LEAST, Pull, step
from knowledge_sources.units import Floats, Ints

# Added to posteriors, so that a state which is out of favour still has its gain fitted.
_UNLIKELY = 1e-9


class Component(NamedTuple):
    """`templates` (bins, states), `gains` (states, frames) and `transitions` (from, to).

    Unless it is `free`, fitting changes only its gains.
    """

    templates: Floats
    gains: Floats
    transitions: Floats
    free: bool = True


class Fit(NamedTuple):
    """The fitted components, and the log-likelihood at the start and after each iteration.

    `posteriors` are of the joint states, shaped (states of each component ..., frames), leaving
    out the components that have only one.
    """

    components: list[Component]
    posteriors: Floats
    likelihoods: list[float]


def nmf_components(templates: Floats, activations: Floats, *, free: bool = True) -> list[Component]:
    """The factors of an NMF as components of one state each."""
    return [
        Component(template[:, None], gains[None], np.ones((1, 1)), free)
        for template, gains in zip(templates.T, activations, strict=True)
    ]


def random_component(power: Floats, states: int, rng: np.random.Generator) -> Component:
    """A component to start from, near the mean spectrum and as loud as each frame."""
    mean = power.mean(axis=1, keepdims=True) + FLOOR
    templates = mean * rng.uniform(0.2, 1.8, (len(power), states)).astype(power.dtype)
    gains = best_gains(power, templates) * rng.uniform(0.5, 1.5, (states, power.shape[1]))
    return Component(templates, gains.astype(power.dtype), np.full((states, states), 1 / states))


def best_gains(power: Floats, templates: Floats) -> Floats:
    """The likeliest gain of each template in each frame, if it alone made the `power`."""
    return np.asarray((1 / templates).T @ power / len(power) + LEAST)


def em(power: Floats, components: Sequence[Component], iterations: int = 50) -> Fit:
    """Fit by EM, with the states and the components' own spectra as the hidden data."""
    return _fit(power, components, iterations, _expected)


def em_mu(power: Floats, components: Sequence[Component], iterations: int = 50) -> Fit:
    """Fit by EM with only the states hidden, and multiplicative updates. It is much faster."""
    return _fit(power, components, iterations, _multiplied)


def wiener_gain(fit: Fit, chosen: slice) -> Floats:
    """The (bins, frames) mask that gives the least-squares estimate of `chosen` components."""
    model = _Model(fit.components)
    inside = np.zeros(len(model.gains), model.gains.dtype)
    inside[np.concatenate(model.rows[chosen])] = 1
    parts = zip(model.variances(model.gains * inside[:, None]), model.variances(), strict=True)
    chances = fit.posteriors.reshape(len(model.joint), -1)
    return np.asarray(
        sum(p * part / whole for p, (part, whole) in zip(chances, parts, strict=True))
    )


class _Model:
    """All the components' states side by side, each with its row of gains."""

    def __init__(self, components: Sequence[Component]) -> None:
        self.given = components
        self.templates = np.hstack([each.templates for each in components])
        self.gains = np.vstack([each.gains for each in components])
        self.transitions = [each.transitions for each in components]
        self.sizes = [len(each) for each in self.transitions]
        self.rows = np.split(np.arange(len(self.gains)), np.cumsum(self.sizes)[:-1])
        self.free = np.repeat([each.free for each in components], self.sizes)
        self.steady = np.flatnonzero(np.repeat(self.sizes, self.sizes) == 1)
        self.chains = [number for number, size in enumerate(self.sizes) if size > 1]
        self.joint: Ints = np.array(list(product(*(self.rows[n] for n in self.chains))), int)

    def variances(self, gains: Floats | None = None) -> Iterator[Floats]:
        """For each joint state, the variance of every cell."""
        gains = self.gains if gains is None else gains
        steady = self.templates[:, self.steady] @ gains[self.steady] + FLOOR
        for rows in self.joint:
            yield sum((self.templates[:, row, None] * gains[row] for row in rows), steady)

    def evidence(self, power: Floats) -> Floats:
        """The log-likelihood of each joint state in each frame."""
        misfits = [(np.log(each) + power / each).sum(axis=0) for each in self.variances()]
        return np.asarray(-np.array(misfits, np.float64) - len(power) * np.log(np.pi))

    def pull(self, power: Floats, chances: Floats, *, on_gains: bool) -> Pull:
        """The gradient's terms for the gains or the templates, averaged over the joint states."""
        pull = Pull(
            *np.zeros((2, *(self.gains if on_gains else self.templates).shape), power.dtype)
        )
        for rows, chance, variance in zip(self.joint, chances, self.variances(), strict=True):
            active = np.concatenate([rows, self.steady])
            terms = cast(tuple[Floats, Floats], gradient_terms(power, variance, ITAKURA_SAITO))
            for total, cells in zip(pull, terms, strict=True):
                if on_gains:
                    total[active] += self.templates[:, active].T @ cells * chance
                else:
                    total[:, active] += cells @ (self.gains[active] * chance).T
        return pull

    def occupancy(self, chances: Floats) -> Floats:
        """The chance of each component's each state, in each frame."""
        total = np.zeros_like(self.gains)
        total[self.steady] = chances.sum(axis=0)
        np.add.at(total, self.joint, chances[:, None])
        return total

    def learn_transitions(self, moves: Floats) -> None:
        """From the expected number of `moves` between each two joint states."""
        count = len(self.chains)
        moves = moves.reshape([self.sizes[number] for number in self.chains] * 2)
        for axis, number in enumerate(self.chains):
            if self.given[number].free:
                own = (
                    moves.sum(axis=tuple(n for n in range(2 * count) if n % count != axis))
                    + _UNLIKELY
                )
                self.transitions[number] = own / own.sum(axis=1, keepdims=True)

    def components(self) -> list[Component]:
        return [
            Component(self.templates[:, rows], self.gains[rows], transitions, each.free)
            for rows, transitions, each in zip(self.rows, self.transitions, self.given, strict=True)
        ]


def _multiplied(factor: Floats, pull: Pull, _: Floats) -> Floats:
    return step(factor, pull, ITAKURA_SAITO)


def _expected(factor: Floats, pull: Pull, cells: Floats) -> Floats:
    """The mean, over a factor's `cells`, of its component's posterior power over the other factor.

    With Wiener gain g, that power is g² * power + (1 - g) * variance, whose mean comes to this.
    """
    return np.asarray(np.maximum(factor * (1 + factor * (pull.up - pull.down) / cells), LEAST))


def _fit(
    power: Floats,
    components: Sequence[Component],
    iterations: int,
    improve: Callable[[Floats, Pull, Floats], Floats],
) -> Fit:
    model, likelihoods = _Model(components), []
    while True:
        transitions: Floats = np.ones((1, 1))
        for number in model.chains:
            transitions = np.kron(transitions, model.transitions[number])
        posteriors, moves, likelihood = expectations(model.evidence(power), transitions)
        likelihoods.append(likelihood)
        if len(likelihoods) > iterations:
            shape = [model.sizes[number] for number in model.chains]
            chances = posteriors.astype(power.dtype).reshape(*shape, -1)
            return Fit(model.components(), chances, likelihoods)
        chances = (posteriors + _UNLIKELY).astype(power.dtype)
        occupancy = model.occupancy(chances)
        pull = model.pull(power, chances, on_gains=True)
        model.gains = improve(model.gains, pull, len(power) * occupancy)
        if model.free.any():
            pull = model.pull(power, chances, on_gains=False)
            improved = improve(model.templates, pull, occupancy.sum(axis=1))
            model.templates = np.where(model.free, improved, model.templates)
            model.learn_transitions(moves)
