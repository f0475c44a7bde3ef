from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge_sources.factorisation.fshmm import (
    Component,
    em,
    em_mu,
    nmf_components,
    random_component,
    wiener_gain,
)
from knowledge_sources.factorisation.hmm import expectations
from knowledge_sources.factorisation.nmf import nmf

BOTH = pytest.mark.parametrize("fit", [em, em_mu])


def problem(sizes, seed=0, bins=12, frames=30):
    rng = np.random.default_rng(seed)
    power = (rng.gamma(1, 1, (bins, 3)) @ rng.gamma(1, 1, (3, frames))) * rng.exponential(
        size=(bins, frames)
    )
    return power, [random_component(power / len(sizes), size, rng) for size in sizes]


def factors(components):
    return np.hstack([c.templates for c in components]), np.vstack([c.gains for c in components])


def density(power, variance):
    return np.exp(-power / variance).prod(axis=0) / (np.pi * variance).prod(axis=0)


@BOTH
@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 3), min_size=1, max_size=3), st.integers(0, 99), st.booleans())
def test_the_likelihood_never_falls(fit, sizes, seed, free):
    power, start = problem(sizes, seed)
    start[0] = start[0]._replace(free=free)
    likelihoods = fit(power, start, 12).likelihoods
    assert np.diff(likelihoods).min() > -1e-6
    assert likelihoods[-1] > likelihoods[0] + 1


def test_the_likelihood_is_the_sum_over_every_path():
    power, start = problem([2, 1, 3], bins=4, frames=3)
    a, steady, b = em_mu(power, start, 2).components
    total = 0.0
    for one, two in product(product(range(2), repeat=3), product(range(3), repeat=3)):
        variance = steady.templates @ steady.gains
        moves = 1 / 6
        for each, path in ((a, one), (b, two)):
            variance = variance + each.templates[:, path] * each.gains[path, range(3)]
            moves *= each.transitions[path[:-1], path[1:]].prod()
        total += moves * density(power, variance).prod()
    assert em(power, [a, steady, b], 0).likelihoods == pytest.approx([np.log(total)])


def test_expected_moves_agree_with_counting_every_path():
    rng = np.random.default_rng(1)
    evidence, transitions = rng.normal(size=(3, 4)), rng.dirichlet(np.ones(3), 3)
    moves, states = np.zeros((3, 3)), np.zeros((3, 4))
    for path in product(range(3), repeat=4):
        chance = np.exp(evidence[path, range(4)].sum()) * transitions[path[:-1], path[1:]].prod()
        np.add.at(moves, (path[:-1], path[1:]), chance)
        states[path, range(4)] += chance
    posteriors, found, _ = expectations(evidence, transitions)
    assert np.allclose(posteriors, states / states[:, 0].sum())
    assert np.allclose(found, moves / states[:, 0].sum())


def test_one_state_each_is_itakura_saito_nmf():
    power, start = problem([1, 1, 1])
    templates, gains = factors(start)
    plain = nmf(
        power,
        beta=0,
        templates=templates,
        activations=gains,
        iterations=8,
        accelerated=False,
        tolerance=0,
    )
    found = factors(em_mu(power, nmf_components(templates, gains), 8).components)
    assert np.allclose(found[0] @ found[1], plain.templates @ plain.activations, rtol=1e-4)


def test_em_sets_each_gain_from_its_components_posterior_power():
    power, start = problem([1, 1])
    templates, gains = factors(start)
    parts = templates.T[:, :, None] * gains[:, None]
    wiener = parts / parts.sum(axis=0)
    posterior = wiener**2 * power + (1 - wiener) * parts
    wanted = (posterior / templates.T[:, :, None]).mean(axis=1)
    assert np.allclose(factors(em(power, start, 1).components)[1], wanted)


@BOTH
def test_one_component_with_no_memory_is_the_gaussian_scaled_mixture(fit):
    power, (start,) = problem([3])
    found = fit(power, [start._replace(free=False)], 1)
    gains = np.array([(power / each[:, None]).mean(axis=0) for each in start.templates.T])
    pairs = zip(start.templates.T, gains, strict=True)
    terms = np.array([density(power, np.outer(*pair)) / 3 for pair in pairs])
    assert np.allclose(found.components[0].gains, gains)
    assert np.allclose(found.posteriors, terms / terms.sum(axis=0))
    assert found.likelihoods[-1] == pytest.approx(np.log(terms.sum(axis=0)).sum())


def test_multiplicative_updates_converge_sooner():
    power, start = problem([3, 1, 1, 1], bins=24)
    assert em_mu(power, start, 15).likelihoods[-1] > em(power, start, 15).likelihoods[-1] + 5


def test_hidden_states_and_their_source_are_recovered_from_a_mixture():
    rng = np.random.default_rng(2)
    templates = (rng.gamma(0.3, 1, (60, 4)) + 0.01).astype(np.float32)
    path = np.repeat(rng.integers(3, size=20), 6)
    variances = np.array([templates[:, path], np.outer(templates[:, 3], np.ones(120))])
    sources = np.sqrt(variances / 2) * (rng.normal(size=(2, 60, 120, 2)) @ [1, 1j])
    power = np.abs(sources.sum(axis=0)).astype(np.float32) ** 2
    sticky = np.full((3, 3), 0.1) + 0.7 * np.eye(3)
    known = Component(templates[:, :3], np.ones((3, 120), np.float32), sticky, free=False)
    found = em_mu(power, [known, random_component(power, 1, rng)], 30)
    mask = wiener_gain(found, slice(1))
    assert (found.posteriors.argmax(axis=0) == path).mean() > 0.97
    assert np.array_equal(found.components[0].templates, known.templates)
    assert np.abs(mask - variances[0] / variances.sum(axis=0)).mean() < 0.06
    assert np.allclose(mask + wiener_gain(found, slice(1, None)), 1, atol=1e-4)
    assert mask.dtype == np.float32
