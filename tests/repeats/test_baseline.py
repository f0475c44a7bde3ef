"""Smith and Goto's method, step by step and whole."""

import numpy as np
import pytest
from harmony.music import mix, struck
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import median_filter

from benchmarks.pairwise import sharing
from blackboard import Blackboard
from earwitness.structure.listing import structure_on
from knowledge_sources.repeats import channels
from knowledge_sources.repeats.baseline import smith_goto
from knowledge_sources.repeats.paper import SMITH_GOTO
from knowledge_sources.repeats.transitivity import best_classes, lexical_order, transitive
from knowledge_sources.spectrum.recording import recording_tiles
from knowledge_sources.vocabulary import Beat, Motif
from scheduler import Scheduler

LEFT, RIGHT = "ababcc-ababa", "xxyyxxyyzzxx"
_NOTES = {"a": "C5 E5", "b": "D5 A5", "c": "F#5 B5", "x": "G3 C#4", "y": "Eb4 Bb3", "z": "F4 G#3"}
BARS = np.arange(13.0)


@pytest.fixture(scope="module")
def stereo():
    def side(letters):
        played = [(bar, _NOTES[each].split()) for bar, each in enumerate(letters) if each != "-"]
        return mix([(b + n / 2, struck(two[n], 0.4)) for b, two in played for n in (0, 1)], 12)

    return np.stack([side(LEFT), side(RIGHT)], axis=1).astype(np.float32)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 5), min_size=1, max_size=30))
def test_sorting_makes_blocks_of_true_classes_without_strain(labels):
    links = sharing(labels)
    ordered = np.array(labels)[lexical_order(links)]
    assert np.count_nonzero(np.diff(ordered)) == len(set(labels)) - 1
    found = transitive(links)
    assert (sharing(found.labels.tolist()) == links).all()
    assert (found.coverage, found.strain) == ((links.sum() - len(labels)) // 2, 0)


def test_a_stray_link_and_a_gap_are_mended_and_counted():
    links = sharing(labels := [0, 1] * 5)
    links[[0, 3], [3, 0]], links[[4, 8], [8, 4]] = True, False
    found = transitive(links)
    assert (found.labels.tolist(), found.coverage, found.strain) == (labels, 19, 2)


def test_the_threshold_with_most_coverage_and_least_strain_is_chosen():
    similarity = np.where(sharing(labels := [0, 1, 2] * 4), 0.91, 0.0)
    similarity[[0, 1, 4, 8], [1, 0, 8, 4]] = 0.86
    found = best_classes(similarity, smoothings=[0])
    assert (found.labels.tolist(), found.threshold, found.strain) == (labels, 0.9, 0)


def test_the_channels_part_what_is_panned_and_what_is_steady():
    sound = np.array([[1 + 1j, 1, 0], [1 + 1j, 0, 2j]], np.complex64)
    assert channels.left_centre_right(*sound) == pytest.approx(
        np.array([[0, 1, 0], [2**0.5, 0, 0], [0, 0, 2]]), abs=1e-6
    )
    spectra = np.random.default_rng(0).random((30, 40))
    steady, even = (median_filter(spectra, size) ** 2 for size in ((9, 1), (1, 9)))
    harmonic, percussive = channels.harmonic_percussive(spectra)
    assert harmonic == pytest.approx(spectra * steady / (steady + even))
    assert harmonic + percussive == pytest.approx(spectra)


def test_each_side_gets_its_own_repeats_and_rests(stereo):
    found = {each.name: each.labels for each in smith_goto(stereo, BARS)}
    for name, letters in (("left harmonic", LEFT), ("right harmonic", RIGHT)):
        true = [None if each == "-" else each for each in letters]
        assert (sharing(found[name]) == sharing(true)).all()
    (mixture,) = smith_goto(stereo, BARS, separate=False)
    assert mixture.labels[0] == mixture.labels[11] != mixture.labels[2]


def test_mono_is_all_centre_and_silence_is_nothing(stereo):
    assert {each.name.split()[0] for each in smith_goto(stereo[:, :1], BARS)} == {"centre"}
    assert smith_goto(0 * stereo, BARS) == smith_goto(stereo, BARS[:1]) == []


def test_the_board_gives_the_same_tile_by_tile_and_says_why(stereo):
    board = Blackboard()
    board.post([*recording_tiles([stereo]), *(Beat(n / 4, n / 4, n % 4 + 1) for n in range(48))])
    Scheduler(board, SMITH_GOTO).run()
    direct, parts = smith_goto(stereo, BARS), structure_on(board).parts
    assert [each.name for each in parts] == [each.name for each in direct]
    for part, channel in zip(parts, direct, strict=True):
        assert (sharing(part.labels) == sharing(channel.labels)).all()
    third = board.query(Motif).where(layer="left harmonic", bar=3).first()
    assert "bar 3 repeats bar 1" in str(board.why(third))
