"""Decides which components are sources of their own, and which only belong to another."""

from collections.abc import Iterator

import numpy as np

from blackboard import Claim, Weights, Window, knowledge_source
from knowledge_sources.separation.one_channel.components import strongest_hz
from knowledge_sources.separation.one_channel.sample import HZ
from knowledge_sources.units import Floats, Ints
from knowledge_sources.vocabulary import BlindSource, Component, Decomposition

_WEIGHTS = Weights(prior=5.3, weights={"likeness": -3.5, "faintness": -0.33})
_UNLIKE, _SAME = 0.7, 0.92  # Overlaps of two spectra.
_SURE = 2.0  # Log-odds. When there is a count to keep to, less than this does not compete for it.


def overlaps(rows: Floats) -> Floats:
    """How alike each two rows are as distributions, from 0 to 1: Bhattacharyya's coefficient."""
    roots = np.sqrt(rows / rows.sum(axis=1, keepdims=True))
    return np.asarray(roots @ roots.T)


def own_right(likeness: Floats, energies: Floats) -> dict[str, Floats]:
    """Log-odds that each component is a source: one that is faint, or like a louder one, is not."""
    alike = (likeness * (energies > energies[:, None])).max(axis=1)
    # A noise is spread over many components, each of them faint.
    pooled = (likeness > _SAME) @ energies
    return _WEIGHTS.terms(
        {
            "likeness": np.log((1 - _UNLIKE) / (1 - np.clip(alike, _UNLIKE, 0.999))),
            "faintness": 10 * np.log10(pooled.max() / pooled),
        }
    )


def join_by_register(powers: Floats, count: int) -> Ints:
    """A number for each (bins, groups) power spectrum, such that only `count` are used.

    Ward's method joins first what is faint, or lies in the same octaves.
    """
    powers, joined = powers.copy(), np.arange(powers.shape[1])
    while len(left := np.unique(joined)) > count:
        sizes = powers[:, left].sum(axis=0)
        below = powers[:, left].cumsum(axis=0) / sizes
        apart = np.gradient(np.log(HZ + 100)) @ np.square(below.T[..., None] - below)
        cost = apart / (1 / sizes + 1 / sizes[:, None]) + np.diag(np.full(len(left), np.inf))
        kept, gone = left[list(np.unravel_index(cost.argmin(), cost.shape))]
        powers[:, kept] += powers[:, gone]
        joined[joined == gone] = kept
    return joined


def group(templates: Floats, activations: Floats, log_odds: Floats, count: int) -> Ints:
    """A label for each component. There are `count` labels, or if that is 0, as many as it finds.

    Each likely source gathers the other components that overlap it most in time and frequency.
    """
    likely = int((log_odds > (_SURE if count else 0)).sum())
    leaders = np.argsort(-log_odds, kind="stable")[: max(likely, count, 1)]
    labels: Ints = (overlaps(templates.T) * overlaps(activations))[:, leaders].argmax(axis=1)
    labels[leaders] = np.arange(len(leaders))
    powers = _powers(templates, activations) @ np.eye(len(leaders))[labels]
    return np.asarray(join_by_register(powers, count or len(leaders))[labels])


def _powers(templates: Floats, activations: Floats) -> Floats:
    return np.asarray(np.square(templates) * np.square(activations).sum(axis=1))


@knowledge_source
def blind_sources(
    decompositions: Window[Decomposition], components: Window[Component], *, sources: int = 0
) -> Iterator[Claim[BlindSource]]:
    """Groups the components into sources, and weighs whether each is a sound of its own."""
    whole, ordered = decompositions.first(), components[np.argsort(components.number)]
    templates, activations = whole.templates.astype(float), whole.activations.array.astype(float)
    powers = _powers(templates, activations)
    energies = powers.sum(axis=0)
    # A close fit tells even the components of noise apart, so the volume's verdict counts too.
    likeness = np.maximum(overlaps(templates.T), overlaps(np.stack(ordered.spectrum.tolist())))
    terms = own_right(likeness, energies)
    log_odds = np.sum(np.broadcast_arrays(*terms.values()), axis=0)
    labels = group(templates, activations, log_odds, sources)
    shares = np.bincount(labels, energies) / energies.sum()
    for number, label in enumerate(sorted(set(labels), key=lambda each: -shares[each]), 1):
        rows = np.flatnonzero(labels == label)
        leader, hz = rows[log_odds[rows].argmax()], strongest_hz(powers[:, rows].sum(axis=1))
        yield Claim(
            BlindSource(f"sound{number}", round(shares[label], 4), hz, tuple(rows.tolist())),
            terms={
                name: round(float(np.broadcast_to(term, labels.shape)[leader]), 2)
                for name, term in terms.items()
            },
            because=(*ordered[rows], whole),
        )
