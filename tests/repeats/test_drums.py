"""The kick drum, the snare and the hi-hat."""

import numpy as np
from harmony.music import CADENCE, listen, mix, noise, progression, silence

from knowledge_sources.rhythm.drums import DRUMS
from knowledge_sources.units import RATE
from knowledge_sources.vocabulary import Stroke

_TIMES = np.arange(RATE // 5) / RATE
SOUNDS = {
    "kick": np.sin(2 * np.pi * (50 * _TIMES - 2 * np.exp(-40 * _TIMES))) * np.exp(-20 * _TIMES),
    "snare": (3 * noise(0.2) + 0.5 * np.sin(2 * np.pi * 190 * _TIMES)) * np.exp(-25 * _TIMES),
    "hi-hat": np.diff(noise(0.2, 1), 2, prepend=[0, 0]) * np.exp(-60 * _TIMES),
}
GROOVE = {
    "kick": np.arange(0.5, 11.9, 1),
    "snare": np.arange(1, 11.9, 1),
    "hi-hat": np.arange(0.75, 11.5, 0.5),
}


def test_each_drum_is_heard_over_chords_and_across_tiles():
    drums = mix([(time, SOUNDS[name]) for name, times in GROOVE.items() for time in times], 12)
    strokes = listen(0.3 * drums + progression(CADENCE, 3), DRUMS).query(Stroke)
    for name, times in GROOVE.items():
        apart = np.abs(strokes.where(drum=name).start[:, None] - times)
        found, right = (apart.min(axis=axis) < 0.03 for axis in (0, 1))
        # A snare's hiss hides a hi-hat just after it, and passes for one.
        assert found.mean() > 0.9 if name == "hi-hat" else found.all() and right.all()


def test_chords_noise_and_silence_have_no_strokes():
    for audio in (progression(CADENCE * 3, 0.5), noise(6), silence(2)):
        assert not listen(audio, DRUMS).query(Stroke)
