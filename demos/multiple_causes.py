"""The multiple-cause model finds the bars in images, and three instruments' notes in chords.

It makes its own data. It writes multiple_causes.png.
"""

import numpy as np
from matplotlib.figure import Figure

from knowledge_sources.factorisation.multiple_cause import group_by_shifts, multiple_cause
from knowledge_sources.units import hertz, midi, note_name

random = np.random.default_rng(0)

# Any of 8 rows and 8 columns may be black, and a crossing is no blacker than a bar.
bars = np.hstack([np.repeat(np.eye(8), 8, axis=0), np.tile(np.eye(8), (8, 1))])
images = np.minimum(bars @ (random.random((16, 500)) < 1 / 8), 1)
# With just 16 causes, one often takes two bars. Spare ones prevent that, and are then little used.
seen = multiple_cause(images, 20, mixing="or")
used = np.argsort(-seen.measurements.sum(axis=1) * seen.patterns.sum(axis=0))
whole = ((seen.patterns[:, None] > 0.5) == bars[:, :, None]).all(axis=0).any(axis=1)
print(f"{whole.sum()} of 16 bars found")

RATE, WINDOW, LOWEST, BANDS = 22_050, 8192, 55, 56
INSTRUMENTS = {  # The strengths of the harmonics, and the notes, at the paper's intervals.
    "clarinet": ([1, 0.04, 0.75, 0.06, 0.5, 0.08, 0.2, 0.03], [60, 62, 64]),
    "oboe": ([0.3, 0.6, 1, 0.25, 0.3, 0.2, 0.05, 0.03], [64, 65, 69]),
    "trumpet": ([0.6, 1, 0.8, 0.85, 0.6, 0.5, 0.35, 0.25], [60, 62, 63]),
}


def spectrum(harmonics, pitch):
    """The magnitudes of a synthesised note, in bands a semitone apart."""
    phase = 2 * np.pi * hertz(pitch) * np.arange(WINDOW) / RATE
    sound = sum(level * np.sin(number * phase) for number, level in enumerate(harmonics, 1))
    power = np.abs(np.fft.rfft(sound * np.hanning(WINDOW)))[1:] ** 2
    pitches = midi(np.fft.rfftfreq(WINDOW, 1 / RATE)[1:])
    return np.histogram(pitches, LOWEST - 0.5 + np.arange(BANDS + 1), weights=power)[0] ** 0.5


names = [f"{who} {note_name(p)}" for who, (_, notes) in INSTRUMENTS.items() for p in notes]
spectra = np.array([spectrum(h, p) for h, notes in INSTRUMENTS.values() for p in notes]).T
chords = spectra @ (random.random((9, 700)) < 0.4)
# Some starts end with one cause for two instruments on the same note, which the loss shows.
tries = [multiple_cause(chords, 9, iterations=1000, seed=seed) for seed in range(4)]
heard = min(tries, key=lambda causes: causes.loss(chords))
groups = group_by_shifts(heard.patterns)
# The true spectra only put names to what was learned.
likeness = np.corrcoef(heard.patterns.T, spectra.T)[:9, 9:]
for number, group in enumerate(groups, 1):
    notes = ", ".join(names[likeness[cause].argmax()] for cause in group)
    print(f"instrument {number}: shifts {tuple(group.values())}, which are {notes}")

figure = Figure(figsize=(11, 8), layout="constrained")
given, learned, grouped = figure.subfigures(3, height_ratios=[1.1, 2, 4.5])
for part, title, rows, shown in (
    (given, "10 of the 500 images", 1, images[:, :10]),
    (learned, "the 20 causes, most used first", 2, seen.patterns[:, used]),
):
    part.suptitle(title)
    for axes, image in zip(part.subplots(rows, 10).flat, shown.T, strict=True):
        axes.imshow(image.reshape(8, 8), cmap="Greys", vmin=0, vmax=1)
        axes.set(xticks=[], yticks=[])
grouped.suptitle("the 9 causes of 700 chords, grouped by their shifts")
grouped.supxlabel("MIDI pitch", fontsize="medium")
table = grouped.subplots(3, len(groups), sharex=True, sharey=True)
for number, (column, group) in enumerate(zip(table.T, groups, strict=True)):
    for axes, (cause, shift) in zip(column, group.items(), strict=True):
        axes.bar(LOWEST + np.arange(BANDS), heard.patterns[:, cause], color=f"C{number}")
        axes.set(title=f"{shift:+} semitones: {names[likeness[cause].argmax()]}", yticks=[])
figure.savefig("multiple_causes.png")
