"""The blind learners on the board. Their cases are given, so no network or judge has a say."""

import re

import numpy as np
import pytest
from signals import CHORDS, TUNE, heard, play

import earwitness
from blackboard import Blackboard, BlackboardError
from earwitness.account import account_of
from knowledge_sources import vocabulary
from knowledge_sources.catalogue import PROFILES
from knowledge_sources.notes.blind.sample import sampled_frames, sampled_tiles
from knowledge_sources.patches import PATCHES
from knowledge_sources.spectrum.recording import recording_tiles
from knowledge_sources.units import RATE
from knowledge_sources.vocabulary import Case, Occurrence, Patch, Spectrum, Tuning
from scheduler import Scheduler

WITNESSES = {
    "shift_invariant": "one spectrum for every note",
    "multiple_cause": "40 recurring sounds, among them the notes .*C4",
    "sparse_coding": "55 spectra that sound few at a time, among them .*C4",
}
SCORE = [*TUNE, *((onset + 8.2, length, pitch) for onset, length, pitch in CHORDS)]
NAMES = {"downmix", "tuning", "spectrum", *WITNESSES, *(f"{w}_testimony" for w in WITNESSES)}
LEARNING = [source for source in PROFILES["full"] if source.name in NAMES]


def board_of(audio, sources, premises=()):
    board = Blackboard()
    board.post([*recording_tiles([audio.astype(np.float32)[:, None]]), *premises])
    Scheduler(board, sources).run()
    return board


def patches_in(audio, finders=PATCHES):
    return board_of(audio, [*LEARNING[:3], *finders])


@pytest.fixture(scope="module")
def board():
    """Each note has a case, and false ones on the key above and half way through it."""
    cases = [
        Case(round(onset + late, 3), onset + length, pitch + up, "given")
        for onset, length, pitch in SCORE
        for late, up in ((0, 0), (0, 1), (length / 2, 0))
    ]
    return board_of(play(SCORE), LEARNING, cases)


@pytest.mark.parametrize("witness", WITNESSES)
def test_true_notes_measure_higher_than_false_ones(board, witness):
    said = board.query(vocabulary.Testimony).where(witness=witness)
    assert len(said) == 3 * len(SCORE)
    true = np.array([(s.start, s.pitch) in {(round(a, 3), p) for a, _, p in SCORE} for s in said])
    dip = np.array([each.values[0] for each in said])
    assert (dip[true, None] > dip[~true]).mean() > 0.95


@pytest.mark.parametrize(("witness", "words"), WITNESSES.items())
def test_why_says_what_was_learned_even_from_a_saved_board(board, tmp_path, witness, words):
    board.save(tmp_path / "a.board")
    saved = Blackboard.load(tmp_path / "a.board", vocabulary.TYPES)
    said = saved.query(vocabulary.Testimony).where(witness=witness).first()
    assert re.search(words, account_of(saved, said).text)


def test_the_learned_harmonics_fade_as_the_played_ones_do(board):
    learned = board.query(vocabulary.SlidingSpectrum).first().harmonics
    assert learned[0] == 0
    assert learned[5] < learned[1] < -2


def test_the_sample_of_a_long_recording_is_capped():
    board = board_of(np.tile(play(TUNE, 5), 27), LEARNING[:3])
    tiles = sampled_tiles(board.query(Spectrum))
    assert (len(tiles), tiles.start[0], tiles.start[-1]) == (12, 0, 130)
    assert 800 < sampled_frames(tiles, Tuning(0)).shape[1] <= 1012


def test_too_short_a_recording_is_declined_with_the_reason():
    board = board_of(play(TUNE[:2]), LEARNING, [Case(0.3, 0.7, 60, "given")])
    assert not board.query(vocabulary.Testimony)
    assert "it needs 2 s of sound" in str(board.why_not(vocabulary.SparseSpectra))


def test_the_full_profile_hears_them_and_can_do_without():
    board = heard(play(TUNE), profile="full", without="sparse_coding").board
    witnesses = set(board.query(vocabulary.Testimony, replaced=True).witness)
    assert witnesses & set(WITNESSES) == {"shift_invariant", "multiple_cause"}


def test_a_patch_on_a_seam_is_found_once_and_a_transposed_one_says_so():
    score = [(onset, 0.15, 72) for onset in (1, 3.3, 6, 9.99, 12)] + [(8, 0.15, 74)]
    board = patches_in(play(score, 13, decay=10))
    found = board.query(Occurrence)
    np.testing.assert_allclose(found.start, sorted(onset for onset, _, _ in score), atol=0.05)
    assert (found.semitones - found.semitones[0]).tolist() == [0, 0, 0, 2, 0, 0]
    assert "patch 1, a recurring sound" in account_of(board, found.first()).text


@pytest.mark.parametrize(
    "audio",
    [
        np.zeros(3 * RATE),
        np.random.default_rng(0).normal(0, 0.1, 12 * RATE),
        play([(1, 0.2, 60)], 5),
        play([(0, 5, 69)], 5),
    ],
    ids=["silence", "noise", "once", "steady"],
)
def test_what_does_not_recur_is_no_patch(audio):
    board = patches_in(audio)
    assert not board.query(Patch)
    assert not board.query(Occurrence)


def test_the_patch_finder_is_listed_and_refuses_wrong_settings():
    assert {"patches", "occurrences"} <= {each.name for each in earwitness.knowledge()}
    with pytest.raises(BlackboardError, match="count must be 1 to 8"):
        patches_in(play(TUNE), [PATCHES[0].configured(count=0)])
