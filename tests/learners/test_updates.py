"""Each learner's fast steps against its formulae written as loops, and what the steps promise."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge_sources.factorisation.divergence import KULLBACK_LEIBLER, divergence
from knowledge_sources.factorisation.multiple_cause import group_by_shifts, measure, multiple_cause
from knowledge_sources.factorisation.shift_invariant import shift_invariant_plca
from knowledge_sources.factorisation.sparse_coding import sparse_code

seeded = settings(max_examples=15, deadline=None, derandomize=True)
seeds = st.integers(0, 1000)
some_shifts = st.lists(st.integers(-5, 5), min_size=1, max_size=4, unique=True)
LEARNERS = {
    "shifted": lambda data: shift_invariant_plca(
        data, 2, shifts=[-1, 0, 2], length=2, sparsity=1.1, iterations=5
    ).model(),
    "sum": lambda data: multiple_cause(data, 3, iterations=5).model(),
    "or": lambda data: multiple_cause(data, 3, mixing="or", iterations=5).model(),
    "sparse": lambda data: np.matmul(*sparse_code(data, 3, iterations=5)[:2]),
}


def data_from(seed, shape=(6, 9)):
    return np.random.default_rng(seed).random(shape) ** 2


def assert_falls(losses):
    assert (np.diff(losses) <= 1e-9 * losses[0]).all()
    assert losses[-1] < losses[0]


def shared_out(data, kernels, impulses, shifts):
    """PLCA's E-step: each cell's count goes to its causes, in proportion to what each predicts."""
    bands, frames = data.shape
    terms = [
        ((z, band, lag), (z, row, frame), (band + shifts[row], frame + lag))
        for (z, band, lag), row, frame in product(
            np.ndindex(kernels.shape), range(len(shifts)), range(frames)
        )
        if 0 <= band + shifts[row] < bands and frame + lag < frames
    ]
    model = np.zeros_like(data)
    for k, i, cell in terms:
        model[cell] += kernels[k] * impulses[i]
    return model, [(k, i, data[c] * kernels[k] * impulses[i] / model[c]) for k, i, c in terms]


@seeded
@given(seeds, some_shifts, st.integers(1, 3))
def test_shift_invariant_plca_is_em_written_out(seed, shifts, length):
    data = data_from(seed)
    options = {"shifts": shifts, "length": length, "seed": seed}
    before, after = (shift_invariant_plca(data, 2, iterations=n, **options) for n in (1, 2))
    kernels, impulses = before.kernels, before.impulses

    counts, exposure = np.zeros((2, *impulses.shape))
    for k, i, count in shared_out(data, kernels, impulses, shifts)[1]:
        counts[i] += count
        exposure[i] += kernels[k]
    impulses = counts / (exposure + 1e-300)
    counts, exposure = np.zeros((2, *kernels.shape))
    for k, i, count in shared_out(data, kernels, impulses, shifts)[1]:
        counts[k] += count
        exposure[k] += impulses[i]
    kernels = counts / (exposure + 1e-300)

    np.testing.assert_allclose(
        after.kernels, kernels / kernels.sum((1, 2), keepdims=True), 1e-5, 1e-9
    )
    model = shared_out(data, kernels, impulses, shifts)[0]
    np.testing.assert_allclose(after.model(), model, 1e-5, 1e-9)


@seeded
@given(seeds, some_shifts, st.integers(1, 12))
def test_shift_invariant_plca_never_loses_likelihood(seed, shifts, length):
    data, shifts = data_from(seed), sorted({0, *shifts})
    fits = (
        shift_invariant_plca(data, shifts=shifts, length=length, iterations=n) for n in range(8)
    )
    assert_falls([divergence(data, fit.model(), KULLBACK_LEIBLER) for fit in fits])


def test_a_kernel_that_is_held_still_is_found_where_it_was_put():
    kernel, data = np.zeros((1, 12, 3)), np.zeros((12, 20))
    kernel[0, 2:5] = np.eye(3) / 3
    data[5:8, 4:7], data[1:4, 13:16] = 2 * np.eye(3), np.eye(3)
    fit = shift_invariant_plca(data, kernel, shifts=range(-2, 5), free=False, iterations=50)
    expected = np.zeros((1, 7, 20))
    expected[0, 5, 4], expected[0, 1, 13] = 6, 3
    np.testing.assert_allclose(fit.impulses, expected, atol=1e-3)
    np.testing.assert_allclose(fit.kernels, kernel)


@seeded
@given(seeds)
def test_causes_that_add_follow_their_formulae(seed):
    data = data_from(seed)
    before, after = (multiple_cause(data, 3, iterations=n, seed=seed) for n in (30, 31))
    patterns, measured = before.patterns.copy(), before.measurements.copy()
    model = patterns @ measured
    for k, t in np.ndindex(measured.shape):
        change = (patterns[:, k] @ data[:, t]) / (patterns[:, k] @ model[:, t])
        measured[k, t] = min(measured[k, t] * change, 1)
    model, lengths = patterns @ measured, np.linalg.norm(patterns, axis=0)
    for j, k in np.ndindex(patterns.shape):
        cost = before.price * patterns[j, k] / lengths[k]
        patterns[j, k] *= (data[j] @ measured[k]) / (model[j] @ measured[k] + cost)
    np.testing.assert_allclose(after.measurements, measured, 1e-6, 1e-12)
    np.testing.assert_allclose(after.patterns, patterns, 1e-6, 1e-12)


@seeded
@given(seeds)
def test_causes_that_overlap_follow_their_formulae(seed):
    data = (data_from(seed) > 0.3).astype(float)
    before, after = (multiple_cause(data, 3, mixing="or", iterations=n, seed=seed) for n in (2, 3))
    rates, measured = -np.log(1 - before.patterns), before.measurements.copy()

    def chance_on():
        off = [[np.prod(np.exp(-row) ** column) for column in measured.T] for row in rates]
        return 1 - np.array(off)

    np.testing.assert_allclose(before.model(), chance_on(), atol=1e-9)
    misfit = data / (chance_on() + 1e-12)
    for k, t in np.ndindex(measured.shape):
        measured[k, t] = min(measured[k, t] * np.average(misfit[:, t], weights=rates[:, k]), 1)
    misfit = data / (chance_on() + 1e-12)
    for j, k in np.ndindex(rates.shape):
        rates[j, k] = min(rates[j, k] * np.average(misfit[j], weights=measured[k]), 7)
    np.testing.assert_allclose(after.measurements, measured, 1e-5, 1e-9)
    np.testing.assert_allclose(after.patterns, 1 - np.exp(-rates), 1e-5, 1e-9)


@seeded
@given(seeds, st.sampled_from(["sum", "or"]), st.floats(0, 0.5))
def test_the_multiple_cause_loss_never_rises(seed, mixing, thrift):
    data = data_from(seed)
    fits = [multiple_cause(data, 3, mixing=mixing, thrift=thrift, iterations=n) for n in range(20)]
    assert_falls([fit.loss(data) for fit in fits])
    assert max(fit.measurements.max() for fit in fits) <= 1


def test_known_patterns_are_measured_up_to_their_ceiling():
    patterns = np.array([[1.0, 0], [1, 1], [0, 1]])
    measured = measure(patterns @ [[0.3, 0.0], [0.8, 2.0]], patterns, iterations=200)
    np.testing.assert_allclose(measured, [[0.3, 0.5], [0.8, 1]], atol=1e-3)


@seeded
@given(seeds, st.lists(st.integers(0, 9), min_size=3, max_size=3, unique=True))
def test_shifted_copies_are_grouped_whatever_their_level(seed, shifts):
    one, other = np.pad([1, 0, 0, 0.5, 0.2], (0, 10)), np.pad([1.0, 1, 0, 0, 1], (0, 10))
    patterns = np.column_stack([other, *(np.roll(one, by) for by in shifts), np.roll(other, 2)])
    groups = group_by_shifts(patterns * (0.1 + data_from(seed, 5)))
    assert groups == [{0: 0, 4: 2}, {1 + n: by - min(shifts) for n, by in enumerate(shifts)}]


@seeded
@given(seeds)
def test_sparse_coding_follows_its_formulae(seed):
    data = data_from(seed)
    before, after = (sparse_code(data, 4, sparsity=0.02, iterations=n) for n in (1, 2))
    spectra, amounts, (weight, knee) = before.spectra.copy(), before.amounts.copy(), before.prior
    for _ in range(3):
        model = spectra @ amounts
        for k, t in np.ndindex(amounts.shape):
            slope = weight / (amounts[k, t] + knee)
            amounts[k, t] *= (spectra[:, k] @ data[:, t]) / (spectra[:, k] @ model[:, t] + slope)
    model = spectra @ amounts
    for j, k in np.ndindex(spectra.shape):
        cost = spectra[j, k] * sum(weight * h / (h + knee) for h in amounts[k])
        spectra[j, k] *= (data[j] @ amounts[k]) / (model[j] @ amounts[k] + cost)
    np.testing.assert_allclose(after.spectra, spectra / np.linalg.norm(spectra, axis=0), 1e-6, 1e-9)
    np.testing.assert_allclose(after.spectra @ after.amounts, spectra @ amounts, 1e-6, 1e-9)


@seeded
@given(seeds, st.floats(0, 0.1))
def test_the_sparse_loss_never_rises(seed, sparsity):
    data = data_from(seed)
    codes = (sparse_code(data, 8, sparsity=sparsity, iterations=n) for n in range(12))
    assert_falls([code.loss(data) for code in codes])


def test_the_prior_turns_amounts_off():
    data = data_from(0, (20, 100))
    plain, sparse = (sparse_code(data, 30, sparsity=each).amounts > 0.01 for each in (0, 0.01))
    assert sparse.mean() < 0.4 * plain.mean()


@pytest.mark.parametrize("name", ["shifted", "sum", "sparse"])
def test_the_level_of_the_data_changes_nothing(name):
    data = data_from(0)
    np.testing.assert_allclose(LEARNERS[name](100 * data), 100 * LEARNERS[name](data), 1e-5)


@pytest.mark.parametrize("name", LEARNERS)
def test_precision_is_kept_and_silence_stays_silent(name):
    assert LEARNERS[name](data_from(0).astype(np.float32)).dtype == np.float32
    for kind in (np.float32, int):
        assert np.abs(LEARNERS[name](np.zeros((6, 9), kind))).max() < 1e-9


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize("value", [-1, np.nan, np.inf, 1j])
def test_what_is_not_a_magnitude_is_refused(name, value):
    with pytest.raises(ValueError, match="must be"):
        LEARNERS[name](np.full((6, 9), value))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda data: shift_invariant_plca(data, shifts=[6]), "shifts"),
        (lambda data: shift_invariant_plca(data, np.ones((1, 5, 2))), "kernels"),
        (lambda data: shift_invariant_plca(data, 0), "kernels"),
        (lambda data: multiple_cause(data, 2, mixing="and"), "mixing"),
        (lambda data: multiple_cause(9 * data, 2, mixing="or"), "from 0 to 1"),
        (lambda data: sparse_code(data, 0), "components"),
        (lambda data: sparse_code(data[0], 2), "two axes"),
    ],
)
def test_a_wrong_argument_is_named(call, words):
    with pytest.raises(ValueError, match=words):
        call(data_from(0))
