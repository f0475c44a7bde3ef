from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge_sources.factorisation.divergence import divergence
from knowledge_sources.factorisation.minimum_volume import EMPTY, minimum_volume_nmf, shrink, volume
from knowledge_sources.factorisation.nmf import nmf
from knowledge_sources.factorisation.updates import pull_on_templates
from knowledge_sources.separation.frames import to_spectra
from knowledge_sources.units import RATE

RECORDINGS = Path(__file__).parents[2] / "demos" / "recordings"


def piece(name, window):
    """Magnitudes; each key's fading level in each frame; and the frames in which notes begin."""
    samples, rate = soundfile.read(RECORDINGS / f"{name}.ogg", dtype="float32")
    heard = np.abs(to_spectra(soxr.resample(samples, rate, RATE)[None], window))[:, 0]
    notes = np.loadtxt(RECORDINGS / f"{name}.truth.csv", delimiter=",", skiprows=1)
    times, keys = np.arange(heard.shape[1]) * window / 2 / RATE, np.unique(notes[:, 2])
    roll = np.zeros((len(keys), len(times)))
    for onset, offset, key in notes:
        roll[keys == key] += ((times >= onset) & (times < offset + 0.1)) * np.exp(
            2 * (onset - times)
        )
    return heard, roll, times.searchsorted(notes[:, 0])


def followers(found, roll):
    """For each key, how many components rise and fall with it."""
    used = found.activations[found.shares > EMPTY]
    likeness = np.corrcoef(used, roll)[: len(used), len(used) :]
    return np.bincount(likeness.argmax(axis=1)[likeness.max(axis=1) > 0.6], minlength=len(roll))


@pytest.mark.parametrize("seed", range(3))
def test_mary_has_three_notes_and_a_hammer_where_plain_nmf_splits_them(seed):
    heard, roll, onsets = piece("mary", 512)
    found = minimum_volume_nmf(heard, 7, seed=seed)
    assert followers(found, roll).tolist() == [1, 1, 1]
    *empty, hammer, _, _, _ = np.argsort(found.shares)
    assert found.shares[empty].max() < EMPTY
    attacks = found.activations[hammer, onsets[:, None] + np.arange(5)]
    assert attacks.mean() > 3 * found.activations[hammer].mean()

    plain = nmf(heard, 7, seed=seed, iterations=200)
    assert plain.shares.min() > 10 * EMPTY
    assert followers(plain, roll).sum() >= 5


def test_each_key_of_the_prelude_has_one_component():
    heard, roll, _ = piece("prelude", 1024)
    assert followers(minimum_volume_nmf(heard, 16), roll).tolist() == [1] * 10


def known_factors(seed):
    """No template has a zero, so plain NMF can fit the data exactly with ones that are too wide."""
    random = np.random.default_rng(seed)
    templates = random.uniform(0.2, 1, (30, 4))
    return templates / templates.sum(axis=0), random.dirichlet([0.2] * 4, 300).T


def error(found, truth):
    templates = found.templates / found.templates.sum(axis=0)
    return np.abs(templates[:, :, None] - truth[:, None]).sum(axis=0).min(axis=0).max()


@pytest.mark.parametrize("beta", [0, 1, 2])
def test_known_factors_are_recovered(beta):
    templates, activations = known_factors(0)
    data, options = templates @ activations, {"beta": beta, "iterations": 600, "tolerance": 0}
    assert error(minimum_volume_nmf(data, 4, weight=0.01, **options), templates) < 0.01
    assert error(nmf(data, 4, **options), templates) > 0.05


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 2**32), st.sampled_from([1, 2]), st.floats(-2, 3), st.floats(-3, 0))
def test_a_step_keeps_the_sums_and_never_raises_the_loss(seed, beta, log_penalty, log_delta):
    random, penalty, delta = np.random.default_rng(seed), 10**log_penalty, 10**log_delta
    data, activations = random.gamma(1, 1, (9, 14)), random.gamma(1, 3, (3, 14))
    templates, losses = random.dirichlet([1] * 9, 3).T, []
    for _ in range(8):
        fit = divergence(data, templates @ activations, beta)
        losses.append(fit + penalty * volume(templates, delta))
        pull = pull_on_templates(data, templates, activations, beta)
        templates = shrink(templates, pull, beta, penalty, delta)
        np.testing.assert_allclose(templates.sum(axis=0), 1)
    assert (np.diff(losses) < 1e-9).all()


@pytest.mark.parametrize("beta", [0, 0.5, 1, 1.5, 2])
def test_the_result_is_a_minimum_of_the_papers_objective(beta):
    data = np.random.default_rng(1).gamma(2, 1, (8, 20))
    data /= data.mean()
    found = minimum_volume_nmf(data, 2, beta=beta, weight=0.5, iterations=500, tolerance=0)

    def objective(w):
        spanned = np.log(np.linalg.det(w.T @ w + np.eye(2)))
        return divergence(data, w @ found.activations, beta) + 0.5 * data.size / 2 * spanned

    assert found.losses[-1] == pytest.approx(objective(found.templates))
    for nudge in np.random.default_rng(2).normal(1, 0.003, (20, 8, 2)):
        moved = found.templates * nudge
        assert objective(moved / moved.sum(axis=0)) > found.losses[-1]


@pytest.mark.parametrize("data", [np.zeros((5, 6)), np.eye(5, 6), np.ones((1, 1))])
def test_degenerate_data_are_fitted(data):
    found = minimum_volume_nmf(data.astype(np.float32), 7)
    assert found.model.sum() == pytest.approx(data.sum(), abs=0.01)


@pytest.mark.parametrize("options", [{"beta": 3}, {"weight": 0}, {"delta": -1}])
def test_a_wrong_setting_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        minimum_volume_nmf(np.ones((3, 3)), 2, **options)
