"""Minimum-volume NMF finds how many notes there are, where plain NMF splits them.

The experiments of Leplat, Gillis and Ang (2020), on a sampled piano: "Mary had a little lamb" at
rank 7, and four bars of Bach's prelude in C at rank 16. It writes minimum-volume.png.
"""

from pathlib import Path

import numpy as np
import soundfile
import soxr
from matplotlib.figure import Figure

from knowledge_sources.factorisation.minimum_volume import EMPTY, minimum_volume_nmf
from knowledge_sources.factorisation.nmf import nmf
from knowledge_sources.separation.frames import to_spectra
from knowledge_sources.units import RATE, note_name

RECORDINGS = Path(__file__).with_name("recordings")
PIECES = [("mary", "Mary had a little lamb", 7, 512), ("prelude", "Prelude in C", 16, 1024)]


def label(activation, share, notes, times):
    """The note that a component rises and fades with. The score is used for this alone."""
    if share < EMPTY:
        return "empty"
    played = {}
    for onset, offset, key in notes:
        fading = np.exp(2 * (onset - times)) * (times >= onset) * (times < offset + 0.1)
        played[int(key)] = played.get(key, 0) + fading
    likeness, key = max((np.corrcoef(activation, each)[0, 1], key) for key, each in played.items())
    return note_name(key) if likeness > 0.6 else "other"


def draw(axes, found, notes, times):
    """Each component's activation on its own scale, unless it is empty. It gives their labels."""
    order, names = np.argsort(-found.shares), []
    for row, (curve, share) in enumerate(
        zip(found.activations[order], found.shares[order], strict=True)
    ):
        names.append(label(curve, share, notes, times))
        height = 0.9 * curve / (curve if share >= EMPTY else found.activations).max()
        colour = "0.55" if names[-1].islower() else "C3" if names[-1] in names[:-1] else "C0"
        axes.fill_between(times, -row, height - row, color=colour, linewidth=0.6)
    ticks = [f"{name}  {share:.0%}" for name, share in zip(names, found.shares[order], strict=True)]
    axes.set_yticks(0.3 - np.arange(len(order)), ticks)
    axes.set(xlim=(0, times[-1]), xlabel="seconds")
    return names


figure = Figure(figsize=(11, 8), layout="constrained")
figure.suptitle("Components and their shares. Red: a second component for one note")
grid = figure.subplots(2, 2, height_ratios=[1, 2])
for (name, title, rank, window), row in zip(PIECES, grid, strict=True):
    samples, rate = soundfile.read(RECORDINGS / f"{name}.ogg", dtype="float32")
    notes = np.loadtxt(RECORDINGS / f"{name}.truth.csv", delimiter=",", skiprows=1)
    heard = np.abs(to_spectra(soxr.resample(samples, rate, RATE)[None], window))[:, 0]
    times = np.arange(heard.shape[1]) * window / 2 / RATE
    fits = {"plain NMF": nmf(heard, rank), "minimum volume": minimum_volume_nmf(heard, rank)}
    for axes, (method, found) in zip(row, fits.items(), strict=True):
        print(f"{title}, {method}:", *draw(axes, found, notes, times))
        axes.set_title(f"{title}: {method}", loc="left")
figure.savefig("minimum-volume.png")
