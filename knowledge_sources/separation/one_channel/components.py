"""Learns a recording's components, and then fits them to it exactly."""

from collections.abc import Iterator

import numpy as np

from blackboard import Bulk, Claim, Decline, Window, knowledge_source
from knowledge_sources.curves import vertex
from knowledge_sources.factorisation.divergence import KULLBACK_LEIBLER, divergences
from knowledge_sources.factorisation.minimum_volume import EMPTY, WEIGHT, minimum_volume_nmf
from knowledge_sources.factorisation.nmf import nmf
from knowledge_sources.separation.one_channel.sample import HZ, sampled_magnitudes
from knowledge_sources.units import SILENCE, Bools, Floats
from knowledge_sources.vocabulary import Component, Decomposition, Recording

_NOVEL = 0.1  # The divergence from the best blend of the others that a template must exceed.


def strongest_hz(spectrum: Floats) -> float:
    """The frequency of a template's highest peak."""
    levels = np.log(spectrum[None] + 1e-30)
    place = vertex(levels, np.array([0]), levels.argmax(axis=1))
    return round(float(np.interp(place[0], np.arange(len(HZ)), HZ)), 1)


def blends(templates: Floats, fewest: int) -> Bools:
    """Which templates, each summing to one, the others make up between them. `fewest` are left.

    Sounds that often overlap earn a component for their sum, which has less volume than either.
    """
    kept = np.arange(templates.shape[1])
    while len(kept) > max(fewest, 1):
        left, others = templates[:, kept], 1 - np.eye(len(kept))
        made = nmf(left, templates=left, activations=others / len(kept), free=False).model
        novelty = divergences(left, made, KULLBACK_LEIBLER).sum(axis=0)
        if novelty.min() > _NOVEL:
            break
        kept = np.delete(kept, novelty.argmin())
    return ~np.isin(np.arange(templates.shape[1]), kept)


@knowledge_source
def blind_components(
    recording: Window[Recording], *, rank: int = 16, weight: float = WEIGHT, fewest: int = 1
) -> Iterator[Claim[Component]]:
    """Learns the spectra that a recording is made of by minimum-volume NMF, and how many."""
    heard = sampled_magnitudes(recording)
    if np.square(heard, dtype=float).mean(axis=0).max() < SILENCE**2:
        return
    found = minimum_volume_nmf(heard, rank, weight=weight, iterations=100)
    order = np.argsort(-found.shares, kind="stable")
    used = order[: max((found.shares >= EMPTY).sum(), fewest)]
    blended = used[blends(found.templates[:, used], fewest)]
    for number, row in enumerate(order, 1):
        share, spectrum = float(found.shares[row]), found.templates[:, row]
        yield Claim(
            Component(number, round(share, 4), strongest_hz(spectrum), row in blended, spectrum),
            belief=0.0 if row in blended else round(share / (share + EMPTY), 3),
            threshold=0.0 if row in used and row not in blended else 0.51,
            because=recording.first(),
        )


@knowledge_source
def beta_nmf(
    components: Window[Component],
    recording: Window[Recording],
    *,
    beta: float = KULLBACK_LEIBLER,
    free: bool = True,
) -> Iterator[Claim[Decomposition]]:
    """Finds when each component sounds by beta-NMF, and fits its spectrum more closely."""
    heard, ordered = sampled_magnitudes(recording), components[np.argsort(components.number)]
    templates = np.stack(ordered.spectrum.tolist(), axis=1)
    found = nmf(heard, beta=beta, templates=templates, free=False, iterations=20)
    if free:
        found = nmf(heard, beta=beta, templates=templates, activations=found.activations)
    missed = np.square(heard - found.model, dtype=float).sum() / np.square(heard, dtype=float).sum()
    explained = round(float(1 - missed), 3)
    yield Claim(
        Decomposition(beta, explained, found.templates, Bulk(found.activations)),
        belief=1.0,
        because=tuple(ordered),
    )


@beta_nmf.precondition
def _learned(components: Window[Component]) -> float | Decline:
    return 1.0 if len(components) else Decline("the recording is silent, at least under 7 kHz")
