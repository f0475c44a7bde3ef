"""The plain functions: bar lines, rolls, classes, patterns and sections."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge_sources.structure.bars import bar_lines
from knowledge_sources.structure.classes import classes_of, transpositions
from knowledge_sources.structure.distances import distances_in, in_context, playing_bars
from knowledge_sources.structure.motifs import chains, letter
from knowledge_sources.structure.rolls import likeness, mean_roll, note_roll, transposed
from knowledge_sources.structure.sections import find_sections
from knowledge_sources.units import FPS

seeded = settings(derandomize=True, max_examples=40, deadline=None)
seeds = st.integers(0, 2**32)


def tunes(count, seed=0):
    """Rolls of unrelated bars, each of eight notes."""
    keys = np.random.default_rng(seed).integers(30, 55, (count, 8)).repeat(2, axis=1)
    return np.eye(88, dtype=np.float32)[keys]


def beats(bars, seconds=0.5):
    return seconds * np.arange(4 * bars), np.arange(4 * bars) % 4 + 1, np.full(4 * bars, 0.9)


def test_steady_beats_give_their_own_bars():
    edges, counts = bar_lines(*beats(12))
    np.testing.assert_allclose(edges, np.arange(0, 25, 2))
    assert set(counts) == {4}


def test_bars_stay_even_where_the_tracker_slips_by_half_a_beat():
    times, numbers, belief = beats(24)
    times[40:56] += 0.25
    np.testing.assert_allclose(bar_lines(times, numbers, belief)[0], np.arange(0, 49, 2))


def test_a_true_short_bar_is_kept():
    times, numbers, belief = beats(24)
    numbers[50:] = np.arange(len(numbers) - 50) % 4 + 1
    edges, counts = bar_lines(times, numbers, belief)
    assert {24, 25, 27, 45} <= set(edges)
    assert counts[12] == 2


@seeded
@given(seeds, st.integers(3, 60), st.floats(0, 0.4))
def test_any_beats_give_rising_bars(seed, count, unsteadiness):
    random = np.random.default_rng(seed)
    times = np.cumsum(0.5 * np.exp(unsteadiness * random.normal(size=count))).round(3)
    numbers = np.where(random.random(count) < 0.3, 1, 2)
    numbers[[0, -1]] = 1
    edges, counts = bar_lines(times, numbers, random.random(count))
    assert len(edges) == len(counts) + 1 >= 2
    assert (np.diff(edges) > 0).all()
    assert edges[0] == times[0]


@seeded
@given(seeds, st.floats(1.0, 4.0))
def test_a_mean_roll_equals_the_mean_of_finely_divided_frames(seed, length):
    frames, edges = np.random.default_rng(seed).random((14 * FPS, 3)), 1 + length * np.arange(4)
    times = edges[0] - 0.03 + (np.arange(48 * 400) + 0.5) * length / 16 / 400
    naive = frames[np.rint(times * FPS).astype(int)].reshape(3, 16, 400, 3).mean(axis=2)
    np.testing.assert_allclose(mean_roll(frames, edges), naive, atol=0.01)


def test_a_note_fills_its_steps_and_the_shortest_fills_one():
    roll = note_roll(np.array([[0.5, 1.0, 3], [2.0, 2.001, 1]]), np.array([0.0, 2, 4]), 5)
    assert np.argwhere(roll).tolist() == [[0, 4, 3], [0, 5, 3], [0, 6, 3], [0, 7, 3], [1, 0, 1]]


@seeded
@given(seeds)
def test_likeness_is_the_dice_overlap(seed):
    roll = np.random.default_rng(seed).random((2, 16, 10)) < 0.3
    dice = 2 * (roll[0] & roll[1]).sum() / roll.sum()
    assert likeness(*[roll.astype("f4")] * 2) == pytest.approx(np.array([[1, dice], [dice, 1]]))


@seeded
@given(st.lists(st.integers(-1, 5), min_size=1, max_size=30), seeds)
def test_noisy_repeats_fall_into_their_classes(played, seed):
    played = np.array(played)
    roll = tunes(6)[played] * np.random.default_rng(seed).uniform(0.6, 1, (len(played), 16, 88))
    found = classes_of(distances_in(roll), played >= 0, 0.35)
    assert ((found < 0) == (played < 0)).all()
    assert ((found[:, None] == found) == (played[:, None] == played)).all()


def test_context_neither_hides_a_clear_repeat_nor_a_clear_variation():
    ostinato, band = distances_in(tunes(1)[[0] * 8]), distances_in(tunes(8))
    assert set(classes_of(in_context(ostinato, band), np.ones(8, bool), 0.38)) == {0}
    varied, band = (distances_in(tunes(5)[[0, 1, 2, 3, 0, n, 2, 3]]) for n in (4, 1))
    found = classes_of(in_context(varied, band), np.ones(8, bool), 0.38)
    assert found.tolist() == [0, 1, 2, 3, 0, 4, 2, 3]


def test_what_only_leaks_in_is_silence():
    strengths = np.array([1, 0.9, 0.2, 0.15, 0.2, 0.1, 1, 0.2, 0.1, 0, 0.8, 1])
    assert (playing_bars(strengths, 0.45, 1 - np.eye(12)) == (strengths > 0.5)).all()


@pytest.mark.parametrize("up", [-12, -1, 2, 7])
def test_a_transposition_is_found_with_its_interval(up):
    models = tunes(3)
    assert transpositions(np.vstack([models, transposed(models[1:2], up)]), 0.85) == {3: (1, up)}


def test_letters_never_run_out():
    assert [letter(n) for n in (0, 25, 26, 27, 701, 702)] == ["a", "z", "aa", "ab", "zz", "aaa"]


@pytest.mark.parametrize(
    ("letters", "patterns"),
    [
        ("abcabc", "abc abc"),
        ("abcabd", "ab ab"),
        ("abab.b", "a b a b b"),
        ("aaa", "a a a"),
        ("abc", ""),
    ],
)
def test_letters_that_always_follow_one_another_are_a_pattern(letters, patterns):
    found = chains([None if each == "." else each for each in letters], [0] * len(letters))
    assert " ".join(letters[run] for run in found) == patterns


def test_a_pattern_is_transposed_only_as_a_whole():
    assert len(chains(list("abab"), [0, 0, 2, 2])) == 2
    assert len(chains(list("abab"), [0, 0, 2, 0])) == 4


def form_of(form, length, up=None):
    """The sections of a tune in a form, over a bass of half its length and unchanging drums."""
    kinds = np.repeat([ord(each) for each in form], length)
    bars = np.arange(len(kinds))
    letters = np.array([16 * kinds + bars % length, 16 * kinds + bars % (length // 2), 0 * bars])
    heights = np.zeros_like(letters)
    if up:
        heights[:2, -length:] = up
    cuts, classes, _ = find_sections(letters, heights)
    return "".join(letter(each).upper() for each in classes), {b - a for a, b in pairwise(cuts)}


@pytest.mark.parametrize("length", [4, 8, 12])
@pytest.mark.parametrize("form", ["ABA", "AABA", "ABACA", "ABCABC"])
def test_a_form_is_found(form, length):
    if form == "ABCABC":  # Nothing tells where a block that only returns whole is to be cut.
        assert len(found := form_of(form, length)[0]) > 1
        assert found == 2 * found[: len(found) // 2]
    else:
        assert form_of(form, length) == (form, {length})


def test_a_section_keeps_its_label_in_another_key():
    assert form_of("ABACB", 8, up=2) == ("ABACB", {8})


def test_music_that_never_changes_or_never_repeats_is_one_section():
    for row in (np.zeros(32, int), np.arange(32) % 2, np.arange(32)):
        assert find_sections(row[None], 0 * row[None]).cuts == [0, 32]
