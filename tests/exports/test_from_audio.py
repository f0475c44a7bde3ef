"""The exports of real transcriptions, through the command line and Python."""

import shlex
import shutil
from pathlib import Path

import jams
import numpy as np
import pretty_midi
import pytest
import soundfile
from exports.boards import played, result_of
from front_door.sounds import csv_rows
from front_door.test_examples import examples
from signals import heard, tone

import earwitness
from earwitness.demo import PIANO
from knowledge_sources.units import RATE


@pytest.fixture(scope="module")
def piano():
    return earwitness.transcribe(PIANO, jobs=1)


def test_jams_validates_and_holds_every_result(piano, tmp_path):
    piano.save(tmp_path / "a.jams")
    jam = jams.load(str(tmp_path / "a.jams"), validate=True, strict=True)
    notes = sorted((o.time, o.value) for it in jam.search(namespace="note_midi") for o in it.data)
    assert notes == [(round(note.onset, 4), note.pitch) for note in piano.notes]
    assert [o.value for o in jam.annotations["chord", 0].data] == [c.label for c in piano.chords]
    assert [o.time for o in jam.annotations["beat", 0].data] == [b.start for b in piano.beats]
    assert {"key_mode", "tempo"} <= {each.namespace for each in jam.annotations}


def test_tables(piano):
    assert list(piano.to_pandas().itertuples(index=False)) == piano.notes
    assert piano.to_pandas("chords").label.tolist() == [chord.label for chord in piano.chords]
    assert piano.to_pandas("Beat").number.tolist() == [beat.number for beat in piano.beats]
    with pytest.raises(earwitness.CallError, match="did you mean 'chord'"):
        piano.to_pandas("cords")


def test_a_parts_name_is_no_formula_in_a_spreadsheet(tmp_path):
    result_of({("=1+1, too", "flute"): played("C5")}).save(tmp_path / "a.csv")
    assert csv_rows(tmp_path / "a.csv")[0]["part"] == "'=1+1, too"


def test_silence_gives_files_that_open(tmp_path):
    result = heard(np.zeros(RATE))
    for name in ("a.jams", "a.musicxml", "a.wav", "a.mid"):
        result.save(tmp_path / name, quantize=True, pitch_bends=True)
    assert not jams.load(str(tmp_path / "a.jams")).annotations["note_midi", 0].data
    assert not soundfile.read(tmp_path / "a.wav")[0].any()
    assert not pretty_midi.PrettyMIDI(str(tmp_path / "a.mid")).instruments
    assert result.to_pandas().dtypes.pitch.kind == "i"


def test_bends_follow_vibrato_from_memory_and_from_a_saved_board(run):
    soundfile.write("a.wav", np.pad(tone(69, 1.5, vibrato=0.3), RATE // 4), RATE)
    assert run("transcribe", "a.wav").status == 0
    assert not pretty_midi.PrettyMIDI("a.mid").instruments[0].pitch_bends
    assert run("export", "a.board", "--pitch-bends")[::2] == (0, "")
    (track,) = pretty_midi.PrettyMIDI("a.mid").instruments
    times, cents = np.array([(it.time, it.pitch / 8192 * 200) for it in track.pitch_bends]).T
    true = 30 * np.sin(2 * np.pi * 5.5 * (times - 0.25))
    assert np.median(np.abs(cents - true)) < 10
    assert cents[-1] == 0
    earwitness.transcribe("a.wav").save("b.mid", pitch_bends=True)
    assert Path("b.mid").read_bytes() == Path("a.mid").read_bytes()


def test_sonifying_puts_the_recording_on_the_left_and_the_notes_on_the_right(run, piano):
    shutil.copy(PIANO, "a.ogg")
    assert run("transcribe", "a.ogg", "--sonify")[::2] == (0, "")
    sides, rate = soundfile.read("a.sonified.wav")
    assert len(sides) / rate == pytest.approx(piano.seconds, abs=1e-3)
    assert earwitness.evaluate(piano, heard(sides[:, 0])).onset.f_measure > 0.9
    assert earwitness.evaluate(piano, heard(sides[:, 1])).onset.f_measure > 0.7
    assert abs(np.corrcoef(sides.T)[0, 1]) < 0.9
    Path("a.ogg").unlink()
    ran = run("export", "a.board", "--sonify", "-o", "elsewhere")
    assert (ran.status, "is missing" in ran.complaint) == (0, True)
    assert np.array_equal(soundfile.read("elsewhere/a.sonified.wav")[0], sides[:, [1, 1]])


def test_quantised_midi_and_csv_hold_the_same_notes(run, piano):
    piano.save("a.board")
    assert run("export", "a.board", "--format", "midi,csv").status == 0
    loose = csv_rows("a.notes.csv")
    assert run("export", "a.board", "--quantize").status == 0
    assert csv_rows("a.notes.csv") != loose
    same = earwitness.evaluate("a.notes.csv", "a.mid", tolerance=0.002)
    assert same.with_offset.f_measure == 1
    assert "up to date" in run("export", "a.board", "--quantize").out
    assert "is for the formats" in run("export", "a.board", "--format=csv", "--pitch-bends").err


@pytest.mark.parametrize("page", ["exports.md", "evaluate.md"])
def test_the_examples_in_the_docs_run(run, page):
    shutil.copy(PIANO, "piece.ogg")
    shutil.copy(PIANO.with_suffix(".truth.csv"), "truth.csv")
    for command in "".join(examples(page, "sh")).splitlines():
        assert run(*shlex.split(command, comments=True)[1:])[::2] == (0, ""), command
    exec("\n".join(examples(page, "python")), {})
