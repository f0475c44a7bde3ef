"""The picture that the demos of sound events draw: what was found, against what is true."""

import soundfile
from matplotlib.figure import Figure


def draw_roll(audio, found, true, title, picture):
    """A spectrogram over a row for each class. Events have an `onset`, `offset` and `label`."""
    samples, rate = soundfile.read(audio, always_2d=True)
    labels = sorted({event.label for event in (*found, *true)}, reverse=True)
    figure = Figure(figsize=(11, 3.4 + 0.3 * len(labels)), layout="constrained")
    above, roll = figure.subplots(2, sharex=True, height_ratios=[8, len(labels) + 1])
    *_, image = above.specgram(samples[:, 0] + 1e-9, NFFT=512, Fs=rate, cmap="magma")
    image.set_clim(image.get_clim()[1] - 65)
    above.set(title=title, ylabel="Hz")
    for events, name, colour, lift in (
        (true, "true", "#999", 0.2),
        (found, "found", "#0072b2", -0.2),
    ):
        rows = [labels.index(event.label) + lift for event in events]
        lengths = [event.offset - event.onset for event in events]
        onsets = [event.onset for event in events]
        roll.barh(rows, lengths, 0.38, onsets, color=colour, edgecolor="white", label=name)
    roll.set(yticks=range(len(labels)), yticklabels=labels, xlabel="seconds")
    roll.set_xlim(0, len(samples) / rate)
    figure.legend(loc="outside lower right", ncols=2, frameon=False)
    figure.savefig(picture, dpi=110)
