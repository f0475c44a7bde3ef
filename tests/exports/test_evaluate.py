import json
from contextlib import suppress
from pathlib import Path

import mido
import mir_eval
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from signals import TUNE, heard, play

from earwitness import CallError, NotesError, evaluate
from earwitness.evaluation.reading import note_rows
from knowledge_sources.units import hertz

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=80)
TRUTH = [(0.5, 1.0, 60), (1.25, 2.0, 66)]


@pytest.mark.parametrize("seed", range(3))
def test_scores_are_mir_evals_though_the_notes_are_taken_in_groups(seed):
    rng = np.random.default_rng(seed)
    onsets = rng.uniform(0, (5, 20, 100)[seed], 700).round(2)
    truth = np.column_stack(
        [onsets, onsets + 0.4, rng.integers(55, 70, 700) + rng.normal(0, 0.1, 700)]
    )
    notes = np.abs(truth + rng.normal(0, (0.04, 0.05, 0.3), truth.shape)).round(2)[50:]
    found = evaluate(truth, notes)
    for ours, ratio in (found.onset, None), (found.with_offset, 0.2):
        theirs = mir_eval.transcription.precision_recall_f1_overlap(
            truth[:, :2], hertz(truth[:, 2]), notes[:, :2], hertz(notes[:, 2]), offset_ratio=ratio
        )
        assert ours[:3] == pytest.approx(theirs[:3])
    sides = [each.error for each in found.errors]
    assert (sides.count("missed"), sides.count("extra")) == (
        700 - found.onset.right,
        650 - found.onset.right,
    )


@pytest.mark.parametrize(
    ("truth", "notes", "kinds", "cause"),
    [
        ([(1, 2, 60)], [(0.9, 2, 60)], ["early", "mistimed"], "100 ms before the reference's C4"),
        ([(1, 2, 60)], [(1.1, 2, 60)], ["mistimed", "late"], "starts 100 ms later"),
        ([(1, 2, 60)], [(1, 2, 61)], ["mispitched", "semitone"], "100 cents higher"),
        ([(1, 2, 60)], [(1, 1.9, 60), (1.9, 2, 60)], ["split"], "C4 from 1.00 s"),
        ([(1, 2, 60), (2, 2.1, 60)], [(1, 2.1, 60)], ["merged"], "C4 from 1.00 s"),
        ([(1, 2, 60), (1, 2, 60)], [(1, 2, 60)], ["merged"], "in unison"),
        ([(1, 2, 60)], [(1, 2, 60), (1, 2, 72)], ["octave ghost"], "reference's C4"),
        ([(1, 2, 60), (1, 2, 79)], [(1, 2, 60)], ["octave above"], "estimate's C4"),
        ([(1, 2, p) for p in (60, 64, 67)], [(1, 2, 60), (1, 2, 67)], ["inner voice"], "G4"),
        ([(1, 2, 60)], [(1, 1.5, 60)], ["too short"], "500 ms before"),
        ([(1, 2, 60)], [(1, 4, 60)], ["too long"], "2.00 s after"),
        ([(1, 2, 60)], [], ["other missed"], "nothing like it"),
        ([], [(1, 2, 60)], ["other extra"], "nothing like it"),
    ],
)
def test_each_kind_of_error(truth, notes, kinds, cause):
    errors = evaluate(truth, notes).errors
    assert [each.kind for each in errors] == kinds
    assert cause in errors[0].cause


def test_a_delay_or_a_transposition_of_the_whole_is_pointed_out():
    truth = np.array([(a, a + b, pitch) for a, b, pitch in TUNE])
    assert (
        "0.300 s sooner, its onset F would be 1.000"
        in evaluate(truth, np.add(truth, [0.3, 0.3, 0])).advice
    )
    assert "were 12 semitones lower," in evaluate(truth, np.add(truth, [0, 0, 12])).advice
    assert not evaluate(truth, truth[:3]).advice


@pytest.mark.parametrize(
    "data",
    [
        b"onset,offset,pitch\n1.25,2,66\n0.5,1,60\n",
        b"0.5\t1\t60\r\n1.25\t2\t66\r\n",
        b"0.5 1  261.626\n1.25 2 369.994\n",
        "Étude\n\nDébut;Fin;Hauteur\n0,5;1;60\n;;\n1,25;2;66\n".encode("cp1252"),
        "OnsetTime\tOffsetTime\tMidiPitch\n0.5\t1\t60\n1.25\t2\t66".encode("utf-16"),
        b'\xef\xbb\xbf"Note","Start (ms)","Duration (ms)"\nC4,500,500\nGb4,1250,750\n',
        b"TIME,VALUE,DURATION,LEVEL,LABEL\n0.5,60,0.5,0.8,\n1.25,66,0.75,0.8,\n",
        b"start,end,frequency\n0:00.5,0:01,261.626\n# the second\n0:01.25,0:02,369.994\n",
        b"start_time_s,end_time_s,pitch_midi,velocity,pitch_bend\n.5,1,60,9,1,1\n1.25,2,66,9,0,1,1",
    ],
)
def test_tables_as_people_save_them(tmp_path, data):
    (tmp_path / "a.csv").write_bytes(data)
    np.testing.assert_allclose(note_rows(tmp_path / "a.csv"), TRUTH, atol=1e-4)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", b"", "it is empty"),
        ("a.csv", b"a,b,c\n1,2,60\n", "columns onset, offset, pitch"),
        ("a.csv", b"onset,offset,pitch\n1,2,60\n3,x,60\n", "line 3: 'x' is not a time"),
        ("a.csv", b"onset,offset,pitch\n#DIV/0!,2,60\n", "'#DIV/0!' is not a time"),
        ("a.csv", b"onset,offset,pitch\n1,2,\n", "line 2: it has no pitch"),
        ("a.csv", b"onset,offset,pitch\n1,2,H4\n", "'H4' is not a pitch"),
        ("a.csv", b"onset,offset,pitch\n2,1,60\n", "ends before it begins"),
        ("a.csv", b"onset,offset,pitch\n0,5,1,0,60\n", "more cells"),
        ("a.csv", b"onset_beats,offset_beats,pitch\n0,1,60\n", "not samples, ticks or beats"),
        ("a.csv", b"start_time,end_time,note\n9182,90078,53\n", "give seconds"),
        ("a.csv", b"0.5,261.6,0.5\n", "add a header"),
        ("a.xlsx", b"PK\x03\x04" + bytes(range(256)), "it is not text"),
        ("a.mid", b"onset,offset,pitch\n", "not a MIDI file"),
        ("a.mid", b"MThd\0\0\0\6\0\1\0\1\0\x60MTrk\0\0\0\x10\0\x90", "damaged MIDI"),
        ("a.board", b"onset", "board"),
    ],
)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(run, name, data, cause):
    Path(name).write_bytes(data)
    ran = run("evaluate", name, name)
    assert (ran.status, ran.out) == (1, "")
    assert name in ran.complaint
    assert cause in ran.complaint


def other_programs_midi(path, ticks=100):
    def on(note, time, velocity=80, channel=0):
        return mido.Message("note_on", note=note, velocity=velocity, time=time, channel=channel)

    def pedal(value, time):
        return mido.Message("control_change", control=64, value=value, time=time)

    piano = [on(60, 100), on(60, 50, 0), on(60, 50), on(60, 10, 0), on(64, 190), on(64, 100, 0)]
    others = [pedal(100, 120), pedal(0, 180), mido.MetaMessage("set_tempo", tempo=1_000_000)]
    drums = [on(36, 0, channel=9), on(36, 9, 0, channel=9)]
    mido.MidiFile(ticks_per_beat=ticks, tracks=[drums, piano, others]).save(path)
    return path


def test_midi_has_its_tempos_and_pedal_applied_and_its_drums_left_out(tmp_path):
    path = other_programs_midi(tmp_path / "a.mid")
    held = [(0.5, 1, 60), (1, 1.5, 60), (2.5, 3.5, 64)]
    np.testing.assert_allclose(note_rows(path), held)
    np.testing.assert_allclose(note_rows(path, pedal=False)[:, 1], [0.75, 1.05, 3.5])
    (wrapped := tmp_path / "a").write_bytes(b"RIFF\0\0\0\0RMIDdata\0\0\0\0" + path.read_bytes())
    np.testing.assert_allclose(note_rows(wrapped), held)
    film = other_programs_midi(tmp_path / "film.mid", -25 * 256 + 40)  # A tick is a millisecond.
    np.testing.assert_allclose(note_rows(film)[:, 0], [0.1, 0.2, 0.4])


@SEEDED
@given(st.text('0123456789.,;\t\n"#: -eC', max_size=40), st.integers(0, 90), st.binary(max_size=3))
def test_no_damage_gets_past_the_readers_as_another_error(tmp_path_factory, text, at, junk):
    folder = tmp_path_factory.getbasetemp()
    data = other_programs_midi(folder / "fuzz.mid").read_bytes()
    (folder / "fuzz.mid").write_bytes(data[:at] + junk + data[at + len(junk) :])
    (folder / "fuzz.csv").write_text("onset,offset,pitch\n" * (at % 2) + "1,2,60" + text)
    for name in ("fuzz.mid", "fuzz.csv"):
        with suppress(NotesError):
            rows = note_rows(folder / name)
            assert np.isfinite(rows).all()
            assert (rows[:, 0] <= rows[:, 1]).all()


def test_the_board_beside_the_estimate_explains_its_errors(run):
    result = heard(play(TUNE))
    first, second, *rest = result.notes
    result.reject(second)
    for name in ("a.board", "a.mid", "a.notes.csv", "alone.mid"):
        result.save(name)
    rows = [second[1:4], *(note[1:4] for note in rest), (1.0, 1.5, 42)]
    np.savetxt("truth.csv", rows, delimiter=",")
    for estimate in (["a.mid"], ["a.notes.csv"], ["a.board"], ["alone.mid", "--board", "a.board"]):
        found = json.loads(run("evaluate", "truth.csv", *estimate, "--json").out)
        extra, rejected, unheard = found["errors"]
        assert (extra["id"], "accepted with belief" in extra["evidence"]) == (first.id, True)
        assert rejected["evidence"] == "a correction settled it"
        assert "under the threshold" in unheard["evidence"]
    text = run("evaluate", "truth.csv", "alone.mid").out
    assert "1 extra" in text
    assert "belief" not in text
    heard(play([(0.2, 0.5, 50)])).save("alone.board")
    assert run("evaluate", "truth.csv", "alone.mid").out == text
    assert "is not the estimate's" in run("evaluate", "a.mid", "a.mid", "--board=alone.board").err


def test_bad_calls():
    with pytest.raises(CallError, match="rows of onset"):
        evaluate(TRUTH, [1, 2, 3])
    with pytest.raises(CallError, match="in seconds"):
        evaluate(TRUTH, TRUTH, tolerance=50)
    with pytest.raises(NotesError, match="later offset"):
        evaluate(TRUTH, [(2, 1, 60)])


@pytest.mark.parametrize("odd", [(0.5, 0.5, 62), (-0.02, 0.4, 62)], ids=["no length", "before 0"])
def test_a_true_note_that_mir_eval_would_refuse_is_scored(odd):
    truth = [odd, (1.0, 2.0, 60)]
    found = evaluate(truth, [(odd[0] + 0.03, odd[1] + 0.03, 62), (1.0, 1.5, 60)])
    assert (found.onset.right, found.with_offset.right) == (2, 1)
