import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import non_negative_factorization

from knowledge_sources.factorisation.divergence import divergence
from knowledge_sources.factorisation.nmf import nmf, plca
from knowledge_sources.factorisation.plca import Factors, improve
from knowledge_sources.factorisation.updates import (
    misfit,
    pull_on_activations,
    pull_on_templates,
    update,
)

seeded = settings(derandomize=True, deadline=None, max_examples=25)
seeds = st.integers(0, 2**32)
betas = st.sampled_from([-1.0, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0])
TEXTBOOK = {"accelerated": False, "tolerance": 0}


def problem(seed, bins=12, rank=3, frames=17):
    random = np.random.default_rng(seed)
    data = random.gamma(1, 1, (bins, rank)) @ random.gamma(0.5, 1, (rank, frames))
    start = random.uniform(0.2, 1, (bins, rank)), random.uniform(0.2, 1, (rank, frames))
    return data * random.gamma(20, 1 / 20, data.shape) + 0.01, *start


def naive(data, w, h, beta):
    power = 1 if 0 <= beta <= 2 else 1 / (2 - beta) if beta < 0 else 1 / (beta - 1)
    h = h * (w.T @ (data * (w @ h) ** (beta - 2)) / (w.T @ (w @ h) ** (beta - 1))) ** power
    w = w * ((data * (w @ h) ** (beta - 2)) @ h.T / ((w @ h) ** (beta - 1) @ h.T)) ** power
    return w, h


@pytest.mark.parametrize(("beta", "expected"), [(2, 0.5), (1, 0.386294), (0, 0.306853)])
def test_the_named_divergences_are_limits_of_the_general_one(beta, expected):
    two, one = np.array([2.0]), np.array([1.0])
    assert divergence(two, one, beta) == pytest.approx(expected, abs=1e-6)
    assert divergence(two, one, beta + 1e-5) == pytest.approx(expected, abs=1e-4)


@seeded
@given(seeds, betas)
def test_the_pulls_are_the_gradient(seed, beta):
    data, w, h = problem(seed)
    random = np.random.default_rng(seed)
    dw, dh = (1e-6 * random.random(factor.shape) for factor in (w, h))
    rest = random.random((len(data), 1))
    cells = misfit(data, w, h, beta, rest=rest)
    plain = pull_on_templates(data, w, h, beta), pull_on_activations(data, w, h, beta)
    for more, (on_w, on_h) in (0, plain), (rest, (cells.on_templates(h), cells.on_activations(w))):
        slope = ((on_w.down - on_w.up) * dw).sum() + ((on_h.down - on_h.up) * dh).sum()
        above, below = (divergence(data, (w + s * dw) @ (h + s * dh) + more, beta) for s in (1, -1))
        assert above - below == pytest.approx(2 * slope, rel=1e-4)


@seeded
@given(seeds, betas)
def test_an_update_equals_the_naive_one_and_never_raises_the_loss(seed, beta):
    data, *factors = problem(seed)
    for _ in range(10):
        before, expected = divergence(data, np.matmul(*factors), beta), naive(data, *factors, beta)
        factors = update(data, *factors, beta)
        for found, wanted in zip(factors, expected, strict=True):
            np.testing.assert_allclose(found, wanted, rtol=1e-7)
        assert divergence(data, np.matmul(*factors), beta) <= before


@pytest.mark.parametrize("beta", [0, 1, 2])
def test_single_precision_in_blocks_equals_the_naive_update(beta):
    exact = problem(0, bins=600, frames=1000)
    found = update(*(each.astype(np.float32) for each in exact), beta)
    for factor, wanted in zip(found, naive(*exact, beta), strict=True):
        assert factor.dtype == np.float32
        np.testing.assert_allclose(factor, wanted, rtol=1e-4)


@seeded
@given(seeds, betas)
def test_the_loss_never_rises_with_momentum(seed, beta):
    data = problem(seed, frames=150)[0]
    found = nmf(data, 3, beta=beta, seed=seed, tolerance=0)
    assert (np.diff(found.losses) <= 0).all()
    assert found.losses[-1] == pytest.approx(divergence(data, found.model, beta), rel=1e-6)
    assert found.losses[-1] < 1.02 * nmf(data, 3, beta=beta, seed=seed, **TEXTBOOK).losses[-1]


def reference(data, w, h, beta, steps):
    """scikit-learn steps its left factor first, so it is given the transposed problem."""
    options = {"init": "custom", "solver": "mu", "beta_loss": beta, "max_iter": steps, "tol": 0}
    left, right, _ = non_negative_factorization(data.T, h.T.copy(), w.T.copy(), **options)
    return right.T, left.T


@pytest.mark.parametrize("beta", [1, 1.5, 2, 3])
def test_textbook_updates_give_scikit_learns_factors(beta):
    data, w, h = problem(1)
    found = nmf(data, beta=beta, templates=w, activations=h, iterations=35, **TEXTBOOK)
    for ours, theirs in zip(found, reference(data, w, h, beta, 35), strict=False):
        np.testing.assert_allclose(ours, theirs, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("beta", [0, 0.5, 1, 2])
def test_fifty_accelerated_updates_agree_with_200_of_scikit_learns(beta):
    data, w, h = problem(2, bins=40, rank=5, frames=300)
    theirs = divergence(data, np.matmul(*reference(data, w, h, beta, 200)), beta)
    ours = nmf(data, beta=beta, templates=w, activations=h).losses[-1]
    assert 0.8 * theirs < ours < 1.03 * theirs


@pytest.mark.parametrize("beta", [0, 1, 2])
def test_fixed_templates_stay_and_give_their_activations(beta):
    _, w, h = problem(3)
    found = nmf(w @ h, beta=beta, templates=w, free=False, iterations=500, tolerance=0)
    np.testing.assert_array_equal(found.templates, w)
    np.testing.assert_allclose(found.activations, h, rtol=0.01)


def test_a_free_template_learns_what_the_fixed_ones_lack():
    _, w, h = problem(4)
    h[:2, :5] = 0
    found = nmf(w @ h, 3, templates=w[:, :2], free=False, iterations=300)
    np.testing.assert_array_equal(found.templates[:, :2], w[:, :2])
    np.testing.assert_allclose(found.model, w @ h, rtol=0.02)


def test_zeros_that_are_given_stay_and_the_arguments_are_untouched():
    data, w, h = problem(5, frames=200)
    w[0, 0] = h[1, :50] = 0
    copies = [each.copy() for each in (data, w, h)]
    found = nmf(data, templates=w, activations=h, iterations=200)
    assert found.templates[0, 0] == 0
    assert not found.activations[1, :50].any()
    assert all(map(np.array_equal, copies, (data, w, h)))


@pytest.mark.parametrize("beta", [0, 1, 2])
@pytest.mark.parametrize("level", [1e-25, 1e25])
def test_the_level_does_not_matter(beta, level):
    data = problem(6)[0].astype(np.float32)
    found = nmf(data * np.float32(level), 3, beta=beta, iterations=10)
    assert found.templates.dtype == found.activations.dtype == np.float32
    expected = nmf(data, 3, beta=beta, iterations=10).model
    np.testing.assert_allclose(found.model / level, expected, rtol=1e-2)


@pytest.mark.parametrize("beta", [0, 0.5, 1, 2])
def test_silence_is_modelled_as_silence(beta):
    data = problem(7)[0].astype(np.float32)
    data[3], data[:, 5] = 0, 0
    model = nmf(data, 3, beta=beta).model
    assert max(model[3].max(), model[:, 5].max()) < 1e-4 < model[0, 0]
    assert nmf(0 * data, 3, beta=beta).model.max() < 1e-4


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"data": [[1, -1]]}, "data must be finite and not negative"),
        ({"data": [[1, np.nan]]}, "data must be finite"),
        ({"data": [[1j]]}, "take magnitudes"),
        ({"data": [1, 2]}, "data must have two axes"),
        ({"rank": 0}, "rank must be"),
        ({"rank": None}, "rank must be"),
        ({"templates": np.ones((4, 2))}, "the data's 3 rows"),
        ({"activations": np.ones((2, 9))}, "activations must be shaped"),
        ({"free": False}, "free must be"),
        ({"iterations": -1}, "iterations must be"),
    ],
)
def test_a_wrong_argument_is_named(options, complaint):
    with pytest.raises(ValueError, match=complaint):
        nmf(**{"data": np.ones((3, 4)), "rank": 2} | options)


def test_plca_gives_distributions_that_em_leaves_in_place():
    data = problem(8)[0]
    spectra, priors, times, likelihoods = plca(data, 3, iterations=500)
    for sums in (spectra.sum(axis=0), priors.sum(), times.sum(axis=1)):
        np.testing.assert_allclose(sums, 1)
    joint = np.einsum("fz,z,zt->fzt", spectra, priors, times)
    assert (np.diff(likelihoods) >= 0).all()
    assert likelihoods[-1] == pytest.approx((data * np.log(joint.sum(axis=1))).sum())
    counts = joint * (data / joint.sum(axis=1))[:, None]
    np.testing.assert_allclose(counts.sum(axis=2) / counts.sum(axis=(0, 2)), spectra, atol=1e-3)
    np.testing.assert_allclose(counts.sum(axis=(0, 2)) / data.sum(), priors, atol=1e-3)


@seeded
@given(seeds)
def test_the_note_plca_with_one_instrument_is_nmf_with_fixed_templates(seed):
    data, w, h = problem(seed, rank=4)
    w /= w.sum(axis=0)
    single = np.ones((3, 1, data.shape[1]))
    start = Factors(h[:3], np.ones((3, 1)), single, single, noise=h[3:])
    found = improve(data, w.T[:3, None, None, None], w.T[3:], start)
    expected = naive(data, w, h, 1)[1]
    np.testing.assert_allclose(np.vstack([found.activation, found.noise]), expected, atol=1e-7)
