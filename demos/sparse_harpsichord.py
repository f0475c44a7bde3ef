"""Sparse coding learns note spectra and a piano roll from Bach on a harpsichord, with no labels.

The music is in two parts and then in three. The true notes only score the result. It writes
sparse_harpsichord.png.
"""

from pathlib import Path

import numpy as np
import soundfile
import soxr
from matplotlib.figure import Figure

from knowledge_sources.factorisation.sparse_coding import sparse_code
from knowledge_sources.notes.blind.measures import pitch_content
from knowledge_sources.spectrum.log_frequency import PITCHES, log_spectrogram
from knowledge_sources.spectrum.stft import LONG, MEDIUM, magnitudes
from knowledge_sources.units import FPS, KEYS, LOWEST_KEY, RATE

BACH = Path(__file__).parent / "recordings" / "harpsichord.ogg"
STEP = 2

samples, rate = soundfile.read(BACH, dtype="float32")
samples = soxr.resample(samples, rate, RATE)
seen = np.sqrt(log_spectrogram(*(magnitudes(samples, size, step=STEP) for size in (LONG, MEDIUM))))
code = sparse_code(seen, 55, sparsity=0.002, iterations=100)

# Only now is anything known about pitch: a spectrum is a note if one key leads it clearly.
content = pitch_content(code.spectra)
keys, is_note = content.argmax(axis=0), content.max(axis=0) > 0.4 * content.sum(axis=0)
roll = np.zeros((KEYS, seen.shape[1]))
np.add.at(roll, keys[is_note], code.amounts[is_note])
on = roll > 2 * code.prior.knee

times = np.arange(seen.shape[1]) * STEP / FPS
truth = np.loadtxt(BACH.with_suffix(".truth.csv"), delimiter=",", skiprows=1)
played = np.zeros_like(on)
for onset, offset, pitch in truth:
    # The strings ring on for a moment after a key is let go.
    played[int(pitch) - LOWEST_KEY] |= (times >= onset) & (times < offset + 0.06)
pitches_found = int(played.any(axis=1)[np.unique(keys[is_note])].sum())
active = (code.amounts > code.prior.knee / 10).sum(axis=0).mean()
frame_f = 2 * (on & played).sum() / (on.sum() + played.sum())
print(f"{is_note.sum()} of 55 spectra are notes; {active:.1f} of the 55 are on in the mean frame")
print(f"they hold {pitches_found} of the {played.any(axis=1).sum()} pitches that are played")
print(f"the piano roll has a frame F-measure of {frame_f:.2f}")

figure = Figure(figsize=(12, 9), layout="constrained")
top, *rows = figure.subplots(3)
order = np.lexsort((keys, ~is_note))
shapes = code.spectra[:, order] / code.spectra[:, order].max(axis=0)
top.pcolormesh(np.arange(1, 56), PITCHES, shapes, cmap="Greys")
top.axvline(is_note.sum() + 0.5, color="C1")
top.set(title="the spectra: notes by pitch, then the rest", ylabel="MIDI pitch", ylim=(36, 111))
for axes, title, span in zip(
    rows, ("Invention in C", "Fugue in C minor"), ((0, 16), (62, 78)), strict=True
):
    axes.pcolormesh(times, LOWEST_KEY + np.arange(KEYS), roll, cmap="Blues", vmax=0.6 * roll.max())
    axes.plot(truth[:, 0], truth[:, 2], "|", color="C1", markersize=5, label="true onsets")
    axes.set(title=f"the amounts, as a piano roll: {title}", ylabel="MIDI pitch")
    axes.set(xlim=span, ylim=(39, 84))
rows[0].legend(loc="lower left")
rows[1].set(xlabel="seconds")
figure.savefig("sparse_harpsichord.png")
