"""Ranges, the shortest note, sensitivity, and a known tempo or tuning."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
from front_door.sounds import PITCHES, RATE, csv_pitches, tune, write_tune
from front_door.test_examples import examples
from hypothesis import given, settings
from hypothesis import strategies as st

import earwitness
from earwitness import folder
from earwitness.demo import PIANO
from knowledge_sources.rhythm.pulse import on_the_click, track_pulse
from knowledge_sources.units import FPS
from knowledge_sources.vocabulary import Note, Spectrum

FAST = "--profile fast --format csv"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("options") / "piano.board"
    earwitness.transcribe(PIANO).save(path)
    return path


@pytest.fixture
def piano(saved):
    return earwitness.load(saved)


@pytest.mark.parametrize(
    ("option", "value", "typed", "keeps"),
    [
        ("lowest", "C4", "--lowest C4", lambda note: note.pitch >= 60),
        ("highest", 72, "--highest C5", lambda note: note.pitch <= 72),
        ("start", "0:02", "--start 2", lambda note: note.onset >= 2),
        ("end", 4, "--end 4", lambda note: note.onset < 4),
        ("shortest", "400ms", "--shortest 0.4", lambda note: note.offset - note.onset > 0.3999),
    ],
)
def test_a_limit_only_removes_notes_and_is_named_as_the_reason(piano, option, value, typed, keeps):
    before = piano.notes
    changes = piano.adjust(**{option: value})
    assert [note[:7] for note in piano.notes] == [note[:7] for note in filter(keeps, before)]
    assert 0 < len(changes.removed) == len(before) - len(piano.notes) < len(before)
    for note in changes.removed:
        assert f"rejected: lost to your option {typed}\n" in str(piano.why(note))
    assert all(map(keeps, piano.doubtful()))
    piano.adjust(reset=True)
    assert (piano.notes, piano.options) == (before, {})


def test_sensitivity_moves_the_threshold_and_no_belief(piano):
    more, fewer = (piano.adjust(sensitivity=value) for value in (5, -5))
    assert not more.removed + more.shifted + fewer.added + fewer.shifted
    assert len(fewer.removed) > len(more.added) > 0
    usual = set(fewer.removed) - set(more.added)
    assert any("lost to your option --sensitivity -5" in str(piano.why(note)) for note in usual)
    piano.adjust(sensitivity=5)
    assert all("your option --sensitivity 5" in str(piano.why(note)) for note in more.added)


def test_a_time_range_crops_beats_and_chords(piano):
    beats, chords = piano.beats, piano.chords
    piano.adjust(start=2, end=4)
    assert piano.beats == [beat for beat in beats if 2 <= beat.start < 4] != []
    assert piano.chords == [chord for chord in chords if chord.end > 2 and chord.start < 4]
    assert "left out by your option --end 4" in str(piano.why(beats[-1]))
    piano.adjust(start=0)
    assert (piano.options, piano.beats[0]) == ({"end": 4}, beats[0])


def test_the_route_does_not_matter_and_corrections_come_first(piano):
    options = {"lowest": "E4", "shortest": 0.3, "sensitivity": 2}
    direct = earwitness.transcribe(PIANO, **options)
    piano.adjust(highest="C3")
    piano.add(1.0, 1.1, "C2")
    piano.adjust(reset=True, **options)
    assert (1.0, 1.1, 36) in [note[1:4] for note in piano.notes]
    piano.undo()
    assert piano.notes == direct.notes


def test_a_time_range_is_all_that_is_heard(run):
    soundfile.write("a.wav", np.tile(tune(), 15), RATE)
    assert run(f"transcribe a.wav {FAST} --start 26 --end 0:28")[0] == 0
    result = earwitness.load("a.board")
    assert [(round(note.onset), note.pitch) for note in result.notes][::2] == [(26, 60), (27, 67)]
    assert result.board.query(Spectrum).start.tolist() == [20]
    assert "your option --start 26 leaves this out" in str(result.why(at=0.3, pitch="C4"))
    assert "your option --start 26" in str(result.why(at=0.3, kind="chord"))
    status, _, complaint = run("export a.board --start 20")
    assert (status, "made with --start 26 --end 28" in complaint) == (2, True)
    for line in ("correct a.board --add 27 27.5 C7", "correct a.board --relearn"):
        assert run(line)[0] == 0
    relearned = earwitness.load("a.board")
    assert (relearned.options, len(relearned.board.query(Spectrum))) == (result.options, 1)
    assert sorted(relearned.board.query(Note).pitch) == [*PITCHES, 96]
    assert run(f"transcribe a.wav {FAST} --start 24 --end 28")[0] == 0
    assert len(csv_pitches("a.notes.csv")) == 7


def test_commands_apply_decisions_without_analysis(run, monkeypatch):
    write_tune(Path("a.wav"))
    run(f"transcribe a.wav {FAST}")
    run("correct a.board --add 0 0.1 C7")
    monkeypatch.delattr(folder, "analyse")
    for line, written, pitches in (
        (f"transcribe a.wav {FAST} --lowest D4", "a", [96, 64, 67]),
        ("export a.board --format csv -o low --highest F4", "low/a", [96, 64]),
        ("export a.board --format csv -o low", "low/a", [96, 64, 67]),
        ("adjust a.board --reset --end 1", "a", [96, 64, 67]),
        ("export a.board --format csv", "a", [96, 60, 64]),
        (f"transcribe a.wav {FAST}", "a", [96, *PITCHES]),
        (f"transcribe a.wav {FAST} --highest C4", "a", [96, 60]),
    ):
        assert run(line)[::2] == (0, "")
        assert csv_pitches(f"{written}.notes.csv") == pitches, line
        assert line.startswith("adjust") or "up to date" in run(line)[1]
    assert "your option --highest C4" in run("why a.board --at 0.8 --pitch E4")[1]


def test_stems_follow_the_options(run):
    write_tune(Path("a.wav"))
    run(f"transcribe a.wav {FAST} --lowest D4")
    assert run("separate a.wav --method parts")[0] == 0
    assert earwitness.load("a.board").options == {"lowest": 62}
    run("adjust a.board --reset")
    assert "up to date" not in run("separate a.wav --method parts")[1]


def test_a_known_tuning_names_the_notes():
    result = earwitness.transcribe(tune(-1), rate=RATE, tuning=415.3, profile="fast")
    assert [note.pitch for note in result.notes] == PITCHES
    assert [note.cents for note in result.notes] == pytest.approx([-100] * 3, abs=3)
    assert "your option --tuning 415.3" in str(result.why(kind="tuning"))


def test_a_known_tempo_chooses_the_pulse(piano):
    found = 60 / np.median(np.diff([beat.start for beat in piano.beats]))
    result = earwitness.transcribe(PIANO, tempo=round(found / 2), profile="fast")
    told = 60 / np.median(np.diff([beat.start for beat in result.beats]))
    assert told == pytest.approx(found / 2, rel=0.03)
    assert "your option --tempo" in str(result.why(result.beats[0]))


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.floats(30, 300), st.integers(0, 2**32 - 1))
def test_any_known_tempo_is_followed_and_a_click_is_exact(tempo, seed):
    true = 0.1 + np.arange(24) * 60 / tempo
    evidence = np.full(round(true[-1] * FPS) + 3, -3.0)
    evidence[np.rint(true * FPS).astype(int)] = 1
    times = track_pulse(evidence, tempo=tempo) / FPS
    np.testing.assert_allclose(times, true, atol=0.011)
    played = times + np.random.default_rng(seed).uniform(-0.01, 0.01, len(times))
    np.testing.assert_allclose(np.diff(on_the_click(played, tempo)), 60 / tempo)
    np.testing.assert_array_equal(on_the_click(played * 1.05, tempo), played * 1.05)


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [
        ("--start 2 --end 1", 2, "end must be after start"),
        ("--start soon", 2, "'soon' is not a time"),
        ("--shortest -1", 2, "shortest"),
        ("--lowest C5 --highest C4", 2, "lowest must not be above highest"),
        ("--lowest H2", 2, "'H2' is not a pitch"),
        ("--sensitivity nan", 2, "from -5 to 5"),
        ("--tempo 0", 2, "from 30 to 300"),
        ("--tuning 44", 2, "from 390 to 495 Hz"),
        ("--start 3", 1, "a.wav: the recording ends at 2.00 seconds"),
    ],
)
def test_a_bad_option_is_one_line_and_writes_nothing(run, options, status, said):
    write_tune(Path("a.wav"))
    ran = run(f"transcribe a.wav {FAST} {options}")
    assert (ran[0], ran[2].count("\n"), said in ran[2]) == (status, 1, True)
    assert [path.name for path in Path().iterdir()] == ["a.wav"]


def test_a_saved_board_takes_no_hint(piano):
    with pytest.raises(earwitness.CallError, match="'tempo' is not a keyword"):
        piano.adjust(tempo=100)


def test_the_guide_runs(run):
    shutil.copy(PIANO, "piece.ogg")
    for line in "".join(examples("options.md", "sh")).splitlines():
        assert run(line.removeprefix("earwitness ").partition("#")[0])[::2] == (0, ""), line
    exec("".join(examples("options.md", "python")), {})
