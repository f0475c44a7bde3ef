"""Three kinds of made-up sound, no two alike, and scenes of them."""

import numpy as np
import soundfile

RATE = 32_000
SCRIPT = [(0.5, "whistle"), (2.0, "hum"), (3.5, "hiss"), (5.0, "hum"), (5.1, "whistle")]


def sound(label, random, seconds=0.4):
    time = np.arange(round(seconds * random.uniform(0.85, 1.15) * RATE)) / RATE
    tune = random.uniform(0.96, 1.04)
    if label == "whistle":  # All of it lies over the 8 kHz that notes are heard with.
        samples = np.sin(2 * np.pi * tune * (9500 * time + 900 * time**2 / time[-1]))
    elif label == "hum":
        samples = sum(np.sin(2 * np.pi * tune * 180 * k * time) / k for k in range(1, 7))
    else:
        spectrum = np.fft.rfft(random.normal(size=len(time)))
        hz = np.fft.rfftfreq(len(time), 1 / RATE)
        samples = np.fft.irfft(spectrum * (np.abs(hz - 4000 * tune) < 1500), len(time))
    edges = np.minimum(np.minimum(time, time[::-1]) / 0.01, 1)
    return 0.05 * edges * samples / samples.std()


def scene(script=SCRIPT, seconds=7.0, seed=1):
    """The samples, and each event's onset, offset and label."""
    random = np.random.default_rng(seed)
    samples, truth = random.normal(0, 0.005, round(seconds * RATE)), []
    for onset, label, *length in script:
        event = sound(label, random, *length)
        samples[round(onset * RATE) :][: len(event)] += event
        truth.append((onset, onset + len(event) / RATE, label))
    return samples, truth


def write_scene(path, *arguments, **keywords):
    samples, truth = scene(*arguments, **keywords)
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, RATE)
    rows = (f"{onset:.3f},{offset:.3f},{label}\n" for onset, offset, label in truth)
    path.with_suffix(".events.csv").write_text("onset,offset,label\n" + "".join(rows))
    return path


def write_examples(folder, labels=("hiss", "hum", "whistle"), count=6):
    random = np.random.default_rng(0)
    for label in labels:
        (folder / label).mkdir(parents=True)
        for number in range(count):
            soundfile.write(folder / label / f"{number}.wav", sound(label, random), RATE)
    return folder


def agree(found, truth, within=0.09):
    """Whether the events are the true ones, no more and no fewer."""
    pairs = zip(
        *(sorted(it, key=lambda e: (e[2], e[0])) for it in (truth, [e[1:4] for e in found])),
        strict=False,
    )
    return len(found) == len(truth) and all(
        a[2] == b[2] and np.allclose(a[:2], b[:2], atol=within) for a, b in pairs
    )
