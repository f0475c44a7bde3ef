"""Shift-invariant PLCA in two dimensions finds the footsteps, and a bird, in a noisy street.

It makes its own audio. It writes street.wav and footsteps.png.
"""

import numpy as np
import soundfile
from matplotlib.figure import Figure

import earwitness
from knowledge_sources.patches import CENTRES, PATCHES, foreground
from knowledge_sources.units import hertz
from knowledge_sources.vocabulary import Occurrence, Patch, Spectrum

RATE, SECONDS = 16_000, 12
random = np.random.default_rng(0)
times = np.arange(round(0.3 * RATE)) / RATE


def knock(at, hz, fading):
    """A burst of noise around a frequency. No two are the same."""
    band = np.exp(-2 * np.log2((np.fft.rfftfreq(len(times), 1 / RATE) + 1) / hz) ** 2)
    noise = np.fft.irfft(band * np.fft.rfft(random.normal(size=len(times))))
    return noise / noise.std() * (times >= at) * np.exp(-np.abs(times - at) / fading)


def footstep():
    """The heel, and then the sole."""
    return random.uniform(0.6, 1) * (knock(0, 250, 0.03) + 0.5 * knock(0.12, 1200, 0.025))


def chirp():
    hz = np.geomspace(4200, 2400, len(times))
    return 0.4 * np.sin(2 * np.pi * hz.cumsum() / RATE) * np.exp(-times / 0.15)


steps = 0.5 + 0.65 * np.arange(17) + random.uniform(-0.05, 0.05, 17)
chirps = np.array([1.5, 3.85, 6.0, 8.7, 10.1])
hum = np.sin(2 * np.pi * 100 * np.arange(SECONDS * RATE) / RATE)
street = 0.1 * hum + 0.04 * random.normal(size=len(hum))
for onsets, sound in ((steps, footstep), (chirps, chirp)):
    for onset in onsets:
        street[round(onset * RATE) :][: len(times)] += sound()
soundfile.write("street.wav", 0.2 * street, RATE)

finders = [PATCHES[0].configured(count=2), PATCHES[1]]
result = earwitness.transcribe("street.wav", profile="fast", extra=finders)
learned = sorted(result.board.query(Patch), key=lambda patch: patch.number)
found = result.board.query(Occurrence)
for patch in learned:
    print(f"{patch}: heard {len(found.where(patch=patch.number))} times")
print(f"\n{result.why(found.first().id)}")

figure = Figure(figsize=(11, 5.5), layout="constrained")
grid = figure.add_gridspec(2, 2, width_ratios=[6, 1])
tops, marks = figure.add_subplot(grid[0, 0]), figure.add_subplot(grid[1, 0])
seen = np.hstack([foreground(each)[:, each.own] for each in result.board.query(Spectrum)])
tops.pcolormesh(np.linspace(0, SECONDS, seen.shape[1]), hertz(CENTRES), seen, cmap="Greys")
tops.set(title="the street, less its steady noise", yscale="log", ylabel="Hz", xlim=(0, SECONDS))
for row, (patch, truth) in enumerate(zip(learned, (steps, chirps), strict=True)):
    axes = figure.add_subplot(grid[row, 1])
    lags = np.linspace(0, patch.seconds, patch.shape.shape[1])
    axes.pcolormesh(lags, hertz(CENTRES), patch.shape, cmap=("Blues", "Oranges")[row])
    axes.set(title=f"patch {patch.number}", yscale="log", ylabel="Hz", xlabel="seconds")
    its = found.where(patch=patch.number)
    marks.vlines(its.start, 0, its.likeness, f"C{row}", label=f"patch {patch.number}")
    name = ("true footsteps", "true chirps")[row]
    marks.plot(truth, np.full(len(truth), 1.05), f"vC{row}", label=name)
marks.set(xlabel="seconds", ylabel="likeness", xlim=(0, SECONDS), ylim=(0, 1.1))
marks.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, frameon=False)
figure.savefig("footsteps.png")
