"""What repeats do for chords, and how they are found."""

import numpy as np
import pytest
from harmony.music import listen, mix, struck
from hypothesis import given, settings
from hypothesis import strategies as st

from blackboard import Claim
from knowledge_sources.harmony import HARMONY
from knowledge_sources.harmony.sonorities import CHORDS
from knowledge_sources.repeats.chords import shares_from, transposed_label
from knowledge_sources.repeats.feedback import FEEDBACK
from knowledge_sources.repeats.likeness import bar_likeness
from knowledge_sources.spectrum.downmix import downmix
from knowledge_sources.spectrum.spectra import spectrum
from knowledge_sources.spectrum.tuning import tuning
from knowledge_sources.vocabulary import Bar, Chord, EchoedHarmony, ExpectedChord, Sonority
from scheduler import Scheduler

VERSE = ["C2 C4 E4 G4", "D2 D4 F#4 A4", "F2 C4 F4 A4", "G2 B3 D4 G4"]


def second_chord_of_the_last_verse(voicing, stray=0.0):
    """Its label without the feedback and with it, and the board. A `stray` F4 may cloud it."""
    bars = [*VERSE * 3, VERSE[0], voicing, *VERSE[2:]]
    audio = mix([(2 * bar, struck(names, 2)) for bar, names in enumerate(bars)], 32)
    board = listen(audio + mix([(26, stray * struck("F4", 2))], 32), HARMONY)
    before = board.query(Chord, 27, 27).first()
    board.post([Claim(Bar(2.0 * n, 2.0 * n + 2, n + 1, 4)) for n in range(16)])
    Scheduler(board, [downmix, tuning, spectrum, *HARMONY, *FEEDBACK]).run()
    return before.label, board.query(Chord, 27, 27).first().label, board


def test_a_doubtful_chord_is_heard_with_its_repeats():
    before, after, board = second_chord_of_the_last_verse(VERSE[1], stray=0.06)
    assert (before, after) == ("D:min", "D:maj")
    (echoed,) = board.evidence(board.query(Sonority, 27, 27).first(), EchoedHarmony)
    assert ({2, 6, 10} <= set(echoed.bars), echoed.label) == (True, "D:maj")
    cited = board.why(echoed).evidence
    assert [role for role, each in cited if isinstance(each.hypothesis, ExpectedChord)] == [
        "prompted_by"
    ]


def test_a_chord_that_is_truly_another_stays():
    assert second_chord_of_the_last_verse("D2 D4 F4 A4")[:2] == ("D:min", "D:min")


@settings(derandomize=True, deadline=None)
@given(st.integers(0, len(CHORDS) - 1), st.integers(-3, 3))
def test_a_transposed_repeat_speaks_for_the_chord_in_our_key(column, semitones):
    shares = np.eye(len(CHORDS) + 1)
    (moved,) = shares_from(shares, np.array([column]), np.array([semitones]))
    assert CHORDS[moved.argmax()].label == transposed_label(CHORDS[column].label, -semitones)


def test_likeness_finds_transposed_repeats_and_is_the_same_in_blocks():
    tune = (np.random.default_rng(0).random((4, 16, 30)) < 0.1).astype(np.float32)
    roll, edges = np.vstack([tune, tune, np.roll(tune, 2, axis=-1)]), np.arange(13.0)
    alike, shifts = bar_likeness(roll, edges)
    assert np.flatnonzero(alike[1] > 0.5).tolist() == [5, 9]
    assert (shifts[1, 5], shifts[1, 9], shifts[9, 1]) == (0, 2, -2)
    assert bar_likeness(roll, edges, np.s_[5:7])[0] == pytest.approx(alike[5:7], abs=1e-6)
    edges[6:] += 1
    assert bar_likeness(roll, edges)[0][1, 5] == 0
