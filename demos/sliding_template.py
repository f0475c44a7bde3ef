"""Shift-invariant PLCA learns one template from an oboe's melody, and follows the tune with it.

It starts at random, and is told nothing about harmonics. It writes sliding_template.png.
"""

import numpy as np
import soundfile
import soxr
from matplotlib.figure import Figure

from earwitness.demo import MELODY
from knowledge_sources.factorisation.shift_invariant import shift_invariant_plca
from knowledge_sources.spectrum.log_frequency import PITCHES, STEPS, log_spectrogram
from knowledge_sources.spectrum.stft import LONG, MEDIUM, magnitudes
from knowledge_sources.units import FPS, RATE, note_name

samples, rate = soundfile.read(MELODY, dtype="float32")
samples = soxr.resample(samples, rate, RATE)
bands = PITCHES >= 48
# Square roots: on plain magnitudes the template learns the oboe's loudest formant instead.
seen = np.sqrt(log_spectrogram(magnitudes(samples, LONG), magnitudes(samples, MEDIUM)))[bands]
shifts = np.arange(-15 * STEPS, 15 * STEPS + 1)
fit = shift_invariant_plca(seen, 1, shifts=shifts, sparsity=1.2, iterations=60)

# Shifts are intervals: only the template's lowest peak says where they are counted from.
template, impulses = fit.kernels[0, :, 0], fit.impulses[0]
rising = np.argmax(template > 0.3 * template.max())
fundamental = PITCHES[bands][rising + template[rising : rising + 2 * STEPS].argmax()]
pitches, times = fundamental + shifts / STEPS, np.arange(seen.shape[1]) / FPS
followed = pitches[impulses.argmax(axis=0)]
truth = np.loadtxt(MELODY.with_suffix(".truth.csv"), delimiter=",", skiprows=1)
tune = [round(np.median(followed[(times > on) & (times < off)])) for on, off, _ in truth]
print("followed:", *map(note_name, tune))
print("played:  ", *(note_name(int(pitch)) for pitch in truth[:, 2]))

figure = Figure(figsize=(10, 6.5), layout="constrained")
(top, side), (bottom, spare) = figure.subplots(2, 2, width_ratios=[5, 1], sharey="row")
top.pcolormesh(times, PITCHES[bands], seen, cmap="Greys")
top.set(title="the oboe", ylabel="MIDI pitch")
side.plot(template, PITCHES[bands], linewidth=1)
side.set(title="the one template", xticks=[])
bottom.pcolormesh(times, pitches, np.sqrt(impulses), cmap="Blues")
bottom.hlines(truth[:, 2] - 0.7, truth[:, 0], truth[:, 1], "C1", label="under each true note")
bottom.set(title="where it is shifted to", xlabel="seconds", ylabel="MIDI pitch")
bottom.legend(loc="upper left")
spare.remove()
figure.savefig("sliding_template.png")
