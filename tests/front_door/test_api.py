from collections.abc import Iterator

import numpy as np
import pytest
from front_door.sounds import PITCHES, RATE, TUNE, csv_pitches, midi_notes, tune
from threadpoolctl import threadpool_info, threadpool_limits

import earwitness
from blackboard import Claim, Window, knowledge_source
from knowledge_sources.vocabulary import Note, Onset, Recording


def test_an_array_and_its_file_give_the_notes_that_were_played(result, wav):
    for notes in (result.notes, earwitness.transcribe(wav).notes):
        assert [note.pitch for note in notes] == PITCHES
        np.testing.assert_allclose([n.onset for n in notes], [n[0] for n in TUNE], atol=0.05)


def test_save_goes_by_extension(result, tmp_path):
    for name in ("a.MID", "a.csv", "a.board"):
        result.save(tmp_path / name)
    assert [note[2] for note in midi_notes((tmp_path / "a.MID").read_bytes())] == PITCHES
    assert csv_pitches(tmp_path / "a.csv") == PITCHES
    assert earwitness.load(tmp_path / "a.board").notes == result.notes
    with pytest.raises(earwitness.CallError, match=r"\.mid, .*\.csv"):
        result.save(tmp_path / "a.doc")
    with pytest.raises(earwitness.OutputError, match="missing"):
        result.save(tmp_path / "missing" / "a.mid")
    assert len(list(tmp_path.iterdir())) == 3


def test_a_file_takes_no_rate(wav):
    with pytest.raises(earwitness.CallError, match="for arrays"):
        earwitness.transcribe(wav, rate=RATE)


def test_damage_is_a_warning():
    samples = tune()
    samples[9] = np.nan
    with pytest.warns(earwitness.DamagedAudioWarning, match="not finite"):
        assert [note.pitch for note in earwitness.transcribe(samples, rate=RATE).notes] == PITCHES


def test_progress_rises_to_one():
    heard = []
    earwitness.transcribe(tune(), rate=RATE, progress=lambda *report: heard.append(report))
    doing, done = zip(*heard, strict=True)
    assert {"reading", "spectrum"} < set(doing)
    assert list(done) == sorted(done)
    assert done[-2] < done[-1] == 1


def test_extra_knowledge_sources_run_with_blas_on_one_thread():
    threads = set()

    @knowledge_source
    def counter(recording: Window[Recording]) -> Iterator[Claim[Onset]]:
        threads.update(pool["num_threads"] for pool in threadpool_info())
        yield from ()

    with threadpool_limits(2):
        earwitness.transcribe(np.zeros(99), rate=RATE, extra=[counter], jobs=2)
    assert threads == {1}


def test_notes_follow_the_board(result, tmp_path):
    result.save(tmp_path / "a.board")
    copy = earwitness.load(tmp_path / "a.board")
    copy.board.reject(copy.board.query(Note).first(), "I never played it")
    assert copy.notes == result.notes[1:]


def test_the_ladder_has_a_bar_for_each_note_and_something_on_every_rung(result):
    panels = result.plot().axes
    assert [axes.get_title("left") for axes in panels] == [
        "Notes",
        "Candidates",
        "Harmonic groups",
        "Partials",
    ]
    assert all(len(axes.collections[-1].get_paths()) for axes in panels)
    shades = panels[0].collections[-1].get_array().tolist()
    assert shades == sorted(note.confidence for note in result.notes)


def test_silence_can_be_drawn(tmp_path):
    earwitness.transcribe(np.zeros(1), rate=RATE).save(tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
