"""Decides which components are sources of their own, and which only belong together."""

from collections.abc import Iterator

import numpy as np

from blackboard import Claim, Weights, Window, knowledge_source
from knowledge_sources.separation.one_channel.components import strongest_hz
from knowledge_sources.separation.one_channel.sample import HZ
from knowledge_sources.units import Floats, Ints
from knowledge_sources.vocabulary import BlindSource, Component, Decomposition

APART = Weights(prior=5.36, weights={"spectrum": -3.07, "timing": -5.64, "faintness": -0.42})
"""The log-odds that two components are different sounds, from `python -m training.one_channel`."""
_SURE = 0.5  # Log-odds. Groups that only just differ are not worth a stem each.


def powers(templates: Floats, activations: Floats) -> Floats:
    """Each component's energy in each bin."""
    return np.asarray(np.square(templates) * np.square(activations).sum(axis=1))


def pair_measures(templates: Floats, activations: Floats) -> dict[str, Floats]:
    """For each two components: how alike their spectra and timing are, and how faint one is."""
    energies = powers(templates, activations).sum(axis=0)
    fainter = np.minimum(energies, energies[:, None]) / energies.max()
    # Timing is a correlation, since unrelated sounds may well overlap for most of the time.
    swings = np.sqrt(activations) - np.sqrt(activations).mean(axis=1, keepdims=True)
    return {
        "spectrum": _likeness(np.sqrt(templates.T)),
        "timing": _likeness(swings),
        "faintness": -np.log(fainter + 1e-4),
    }


def _likeness(rows: Floats) -> Floats:
    """The cosine of each two rows, from 0, with its upper end stretched."""
    unit = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-30)
    return np.asarray(-np.log(1.02 - np.maximum(unit @ unit.T, 0)))


def between_groups(pairs: Floats, energies: Floats, labels: Ints) -> Floats:
    """A measure of pairs of components as one of pairs of groups: its mean, by their levels."""
    members = (labels[:, None] == np.unique(labels)) * np.sqrt(energies)[:, None]
    members /= members.sum(axis=0)
    return np.asarray(members.T @ pairs @ members)


def group(apart: Floats, spectra: Floats, count: int = 0) -> Ints:
    """A label from 0 for each component, given the log-odds that pairs differ, and their `powers`.

    The likeliest two groups are joined until all are sure to differ. Given a `count`, that stops
    there, or goes on to it by Ward's method, which joins first what is faint or in one register.
    """
    labels = np.arange(len(apart))
    while (left := labels.max() + 1) > max(count, 1):
        never = np.diag(np.full(left, np.inf))
        cost = between_groups(apart, spectra.sum(axis=0), labels)
        if (cost + never).min() > _SURE:
            if not count:
                break
            pooled = spectra @ np.eye(left)[labels]
            sizes = pooled.sum(axis=0)
            # Bounded on both sides, or a faint rumble would outlast two neighbouring notes.
            gaps = 0.2 + np.minimum(_register_gaps(pooled), 0.5) + 0.1 * cost
            cost = gaps / (1 / sizes + 1 / sizes[:, None])
        kept, gone = np.unravel_index((cost + never).argmin(), cost.shape)
        labels = np.unique(np.where(labels == gone, kept, labels), return_inverse=True)[1]
    return labels


def _register_gaps(spectra: Floats) -> Floats:
    """Cramér's distance between each two power spectra, on a logarithmic scale of frequency."""
    below = spectra.cumsum(axis=0) / spectra.sum(axis=0)
    return np.asarray(np.gradient(np.log(HZ + 100)) @ np.square(below.T[..., None] - below))


@knowledge_source
def blind_sources(
    decompositions: Window[Decomposition], components: Window[Component], *, sources: int = 0
) -> Iterator[Claim[BlindSource]]:
    """Groups the components into sources, and weighs each against the nearest louder one."""
    whole, ordered = decompositions.first(), components[np.argsort(components.number)]
    factors = whole.templates.astype(float), whole.activations.array.astype(float)
    spectra, pairs = powers(*factors), APART.terms(pair_measures(*factors))
    prior, energies = float(pairs.pop("prior")), spectra.sum(axis=0)
    labels = group(prior + np.sum([*pairs.values()], axis=0), spectra, sources)

    terms = {name: between_groups(term, energies, labels) for name, term in pairs.items()}
    shares = np.bincount(labels, energies) / energies.sum()
    apart, order = np.sum([*terms.values()], axis=0), np.argsort(-shares, kind="stable")
    for place, label in enumerate(order):
        rows, weighed = np.flatnonzero(labels == label), {"prior": prior}
        if place:
            nearest = order[apart[label, order[:place]].argmin()]
            weighed |= {name: round(term[label, nearest], 2) for name, term in terms.items()}
        share, hz = round(shares[label], 4), strongest_hz(spectra[:, rows].sum(axis=1))
        source = BlindSource(f"sound{place + 1}", share, hz, tuple(rows.tolist()))
        yield Claim(source, terms=weighed, because=(*ordered[rows], whole))
