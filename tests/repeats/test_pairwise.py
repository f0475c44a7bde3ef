"""The ground truth from MIDI files, and the pairwise scores."""

import mido
import numpy as np
import pytest

from benchmarks.pairwise import compare, on_true_bars, score, sharing
from benchmarks.true_repeats import read_truth, repeating

UP, DOWN, ALMOST, REST = (60, 62, 64, 65), (65, 64, 62, 60), (60, 62, 64, 67), (None,) * 4


def _track(name, bars):
    track, wait = mido.MidiTrack([mido.MetaMessage("track_name", name=name)]), 0
    for pitch in (pitch for bar in bars for pitch in bar):
        if pitch is None:
            wait += 480
        else:
            track.append(mido.Message("note_on", note=pitch, time=wait))
            track.append(mido.Message("note_on", note=pitch, velocity=0, time=480))
            wait = 0
    return track


@pytest.fixture
def truth(tmp_path):
    """Two bars at 120 a minute, and then three at 60."""
    tempo = mido.MidiTrack([mido.MetaMessage("set_tempo", tempo=1_000_000, time=8 * 480)])
    tune, bass = [UP, DOWN, UP, ALMOST, REST], [REST, DOWN, REST, DOWN, DOWN]
    tracks = [tempo, _track("tune", tune), _track("bass", bass), _track("bell", [UP])]
    mido.MidiFile(tracks=tracks).save(tmp_path / "song.mid")
    times = [*np.arange(0, 4, 0.5), *range(4, 17)]
    rows = [f"{time};{beat % 4 + 1}" for beat, time in enumerate(times)]
    (tmp_path / "song.beats.csv").write_text("\n".join(["t;beat", *rows]))
    return read_truth(tmp_path / "song.mid")


def test_bars_repeat_across_a_change_of_tempo_and_silence_repeats_nothing(truth):
    assert truth.names == ["tune", "bass", "bell"]
    assert truth.bars.tolist() == [0, 2, 4, 8, 12, 16]
    assert (truth.repeats[0] == sharing(["a", "b", "a", "c", None])).all()
    assert (truth.repeats[1] == sharing([None, "a", None, "a", "a"])).all()


def test_an_overlap_of_nine_tenths_is_a_repeat_and_less_is_not():
    rolls = np.zeros((3, 48, 128), bool)
    rolls[0, :10, 60] = rolls[1, 1:11, 60] = rolls[2, 2:12, 60] = True
    assert repeating(rolls).tolist() == [[1, 1, 0], [1, 1, 1], [0, 1, 1]]


def test_generous_forgives_a_missing_or_spare_part_and_strict_does_not(truth):
    tune, bass = ["x", "y", "x", "z", None], [None, 1, None, 1, 1]
    assert score(truth, truth.bars, [bass, tune]) == (1, 1, [(0, 1, 1), (1, 0, 1)])
    assert score(truth, truth.bars, [bass])[:2] == (1, 0.5)
    assert score(truth, truth.bars, [bass, tune, tune, tune])[:2] == (1, 0.5)
    assert score(truth, truth.bars, [])[:2] == (0, 0)


def test_finding_no_repeats_scores_only_on_the_diagonal():
    true, found = [sharing("aab")], [sharing("abc")]
    assert compare(true, found).generous == 0
    assert compare(true, found, diagonal=True).generous == pytest.approx(2 * 3 / (5 + 3))


def test_a_true_bar_takes_the_label_at_its_middle():
    found, true = np.array([1.9, 4.2, 8.1]), np.arange(0.0, 11, 2)
    assert on_true_bars("ab", found, true) == [None, "a", "b", "b", None]
