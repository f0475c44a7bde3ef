import pytest
from front_door.sounds import midi_notes
from hypothesis import example, given, settings
from hypothesis import strategies as st

from earwitness import TranscribedNote
from earwitness.midi import midi_bytes

MILLISECONDS = st.integers(0, 40) | st.integers(0, 12 * 3600 * 1000)
NOTE = st.tuples(MILLISECONDS, st.integers(0, 40), st.sampled_from([0, 60, 127]))


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(NOTE, max_size=15))
@example([(0, 10, 60), (10, 10, 60)])
@example([(0, 30, 60), (10, 10, 60)])
@example([(0, 30, 60)] * 15)
@example([(8388599, 0, 0)])
def test_midi_holds_every_note_within_a_tick_or_two(drawn):
    notes = [
        TranscribedNote("", onset / 1000, (onset + length) / 1000, pitch, velocity, 0.0, 1.0)
        for velocity, (onset, length, pitch) in enumerate(drawn, 1)
    ]
    back = sorted(midi_notes(midi_bytes(notes)), key=lambda note: note[3])
    # Past 78 minutes a tick is twice as long, and a note with no length is given one.
    within = 0.001 if all(note.offset < 4680 for note in notes) else 0.002
    assert back == [pytest.approx(note[1:5], abs=within, rel=0) for note in notes]
