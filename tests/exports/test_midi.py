import numpy as np
import pytest
from exports.boards import PERIOD, counted, messages, played, result_of
from front_door.sounds import midi_notes
from hypothesis import given, settings
from hypothesis import strategies as st

from earwitness import TranscribedNote
from earwitness.exports.grid import grid_of
from earwitness.exports.performance import midi_of, notes_of
from earwitness.midi import midi_bytes
from knowledge_sources.parts.pedal import sustain_pedal
from knowledge_sources.vocabulary import Key, Pedal
from scheduler import Scheduler

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=60)
WAITS = st.lists(st.floats(0.27, 1.3) | st.floats(1.3, 30), max_size=25)


def note(number, onset, offset, pitch):
    return TranscribedNote(str(number), onset, offset, pitch, number % 127 + 1, 0.0, 1.0)


@SEEDED
@given(st.floats(0, 8), WAITS, st.integers(2, 4), st.lists(st.floats(0, 100), max_size=12))
def test_no_beats_move_a_note_by_two_milliseconds(first, waits, metre, onsets):
    times = np.cumsum([first, *waits]).round(3).tolist()
    grid = grid_of(times, [n % metre + 1 for n in range(len(times))])
    notes = [note(n, at, at + 0.1, 40 + n) for n, at in enumerate(onsets)]
    data = midi_bytes(notes, grid=grid)
    back = sorted(midi_notes(data), key=lambda each: each[2])
    assert back == [pytest.approx(each[1:5], abs=0.002, rel=0) for each in notes]
    assert all(m.denominator <= 16 for _, m in messages(data) if m.type == "time_signature")


def test_after_an_hour_of_rubato_notes_and_bar_lines_are_in_place():
    rng = np.random.default_rng(0)
    times = (0.21 + np.cumsum(0.5 + 0.1 * np.sin(np.arange(7200) / 9))).round(3)
    onsets = np.sort(rng.uniform(0, times[-1], 300)).round(3).tolist()
    notes = [(at, at + 0.2, 40 + n % 50) for n, at in enumerate(onsets)]
    beats = [(time, n % 3 + 1) for n, time in enumerate(times.tolist())]
    midi = result_of({"piano": notes}, beats).to_pretty_midi()
    back = sorted((each.start, each.end, each.pitch) for each in midi.instruments[0].notes)
    np.testing.assert_allclose(back, notes, atol=0.002, rtol=0)
    lines = midi.get_downbeats()
    np.testing.assert_allclose(lines[1:], times[::3][: len(lines) - 1], atol=0.016, rtol=0)
    assert lines[-1] > 3500


@pytest.mark.parametrize("start", [0.0, 0.02, 0.1, 0.3, 0.44, 0.5, 1.0, 7.3])
@pytest.mark.parametrize("first", [1, 3])
def test_bars_line_up_wherever_the_music_starts(start, first):
    beats = counted(17, 4, start, first)
    midi = result_of({"flute": played("C5 " * 17, start)}, beats).to_pretty_midi()
    for time in (time for time, number in beats if number == 1):
        assert np.abs(midi.get_downbeats() - time).min() < 0.021
    assert midi.get_tempo_changes()[1][-1] == pytest.approx(60 / PERIOD, abs=0.3)
    assert len(midi.get_tempo_changes()[1]) <= 2


def test_metres_keys_names_programs_and_velocities():
    beats = counted(12) + counted(12, 3, 1 + 12 * PERIOD)
    keys = Key(0.0, 8.0, 3, "major"), Key(8.0, 16.0, 6, "minor")
    parts = {("flûte", "flute"): played("G5:24"), "bass": played("E2:24")}
    result = result_of(parts, beats, *keys)
    midi = result.to_pretty_midi()
    assert [(it.name, it.program) for it in midi.instruments] == [("flûte", 73), ("bass", 33)]
    assert [it.notes[0].velocity for it in midi.instruments] == [69, 50]
    assert [it.numerator for it in midi.time_signature_changes][-2:] == [4, 3]
    signed = [(round(at, 1), m.key) for at, m in messages(midi_of(result)) if hasattr(m, "key")]
    assert signed == [(0, "Eb"), (8.2, "F#m")]


def test_a_tune_with_no_chords_takes_its_key_signature_from_its_notes():
    data = midi_of(result_of({"voice": played("D4 E4 F#4 G4 A4 B4 C#5 D5")}))
    assert [m.key for _, m in messages(data) if m.type == "key_signature"] == ["D"]


@SEEDED
@given(st.lists(st.tuples(*(st.integers(0, n) for n in (30, 12, 3, 5))), max_size=40))
def test_a_bend_returns_to_centre_and_touches_no_other_note(drawn):
    notes = [note(n, a / 10, (a + b + 1) / 10, 60 + n) for n, (a, b, _, _) in enumerate(drawn)]
    curves = {
        str(n): 30.0 * size + np.arange(steps + 1) for n, (*_, size, steps) in enumerate(drawn)
    }
    bend, sounding, bent = [0] * 16, [set() for _ in range(16)], set()
    for _, message in messages(midi_bytes(notes, bends=curves)):
        if message.type == "pitchwheel":
            bend[message.channel] = message.pitch
        elif message.type == "note_on":
            sounding[message.channel].add(str(message.note - 60))
        elif message.type == "note_off":
            sounding[message.channel].remove(str(message.note - 60))
        for channel in (channel for channel in range(16) if bend[channel] and sounding[channel]):
            (alone,) = sounding[channel]
            assert np.abs(curves[alone] - bend[channel] / 8192 * 200).min() < 0.1
            bent.add(alone)
    assert not any(bend)
    if len(notes) < 15:
        assert bent == {key for key, curve in curves.items() if curve.max() >= 10}


def pedalling(data):
    return [(round(at, 1), m.value) for at, m in messages(data) if m.is_cc(64)]


def arpeggios():
    return [
        (
            round(1 + 4 * PERIOD * bar + PERIOD * n / 2, 3),
            round(1.02 + 4 * PERIOD * (bar + 1), 3),
            p,
        )
        for bar in range(2)
        for n, p in enumerate(range(36 + bar, 85, 8))
    ]


def test_the_pedal_is_heard_under_ringing_arpeggios_and_not_under_a_scale():
    for notes, ups in (arpeggios(), [3.4, 5.8]), (played("C4 D4 E4 F4 G4 A4 B4 C5"), []):
        result = result_of({"piano": notes}, counted(9))
        Scheduler(result.board, [sustain_pedal]).run()
        for quantize in (False, True):
            moves = pedalling(midi_of(result, quantize))
            assert [at for at, value in moves if not value] == ups
            assert [value for _, value in moves] == [127, 0] * len(ups)
        for each in result.board.query(Pedal):
            assert "ringing on" in str(result.why(each))


def test_the_pedal_never_lengthens_a_note():
    notes = [(1.0, 1.3, 72), (1.0, 3.0, 48), (1.5, 3.0, 60)]
    data = midi_of(result_of({"piano": notes}, (), Pedal(1.0, 3.5, "piano")))
    assert pedalling(data) == [(1.3, 127), (3.0, 0)]


@pytest.mark.parametrize("seed", range(3))
def test_quantising_finds_eighths_sixteenths_and_triplets_in_loose_playing(seed):
    text = "C5 D5:.5 E5:.5 F5:t G5:t A5:t B5:t A5:t G5:t "
    text += "F5:.25 E5:.25 D5:.25 C5:.25 D5:.75 E5:.25 C5:2"
    written, rng = played(text), np.random.default_rng(seed)
    loose = [(a + rng.uniform(-0.02, 0.02), b - rng.uniform(0, 0.02), p) for a, b, p in written]
    result = result_of({"flute": loose}, counted(9))
    snapped = notes_of(result, quantize=True)
    np.testing.assert_allclose([n.onset for n in snapped], [a for a, *_ in written], atol=1e-3)
    midi = result.to_pretty_midi(quantize=True)
    assert not any(midi.time_to_tick(n.start) % 80 for n in midi.instruments[0].notes)
    assert [n.id for n in snapped] == [n.id for n in result.notes]
