"""Notes, chords, sources and structure of one stereo piece, from one agenda on one board.

It makes its own audio: a tune on the left and a band on the right, in the form A A B A. The last
A has some very soft notes, and one that is varied. It writes one_board.wav, .board, .html and .png.
"""

import numpy as np
import soundfile
from matplotlib.figure import Figure

import earwitness
from blackboard.journal import time_spent
from knowledge_sources.units import hertz
from knowledge_sources.vocabulary import Note, Source, Stream, Testimony

RATE, BEAT, LEAD_IN = 16_000, 0.45, 0.3
A = [  # For each bar: the bass, the chord and the tune.
    (36, (55, 60, 64), (76, 79, 84, 79)),
    (45, (57, 60, 64), (81, 76, 72, 76)),
    (41, (57, 60, 65), (77, 81, 84, 81)),
    (43, (55, 59, 62), (79, 74, 83, 74)),
]
B = [
    (38, (53, 57, 62), (86, 84, 81, 77)),
    (40, (55, 59, 64), (83, 81, 79, 76)),
    (46, (53, 58, 62), (74, 77, 82, 86)),
    (43, (53, 59, 62), (83, 79, 77, 74)),
]
SOFT = {(12, 1): -18, (12, 2): -24, (13, 1): -27, (13, 2): -21, (14, 1): -30, (14, 2): -33}
VARIED = {(15, 2): 81}  # Both by bar and beat, from 0.
random = np.random.default_rng(0)


def play(track, beat, sound):
    track[round((LEAD_IN + beat * BEAT) * RATE) :][: len(sound)] += sound


def pluck(pitch, beats, dullness):
    times = np.arange(round(beats * BEAT * RATE)) / RATE
    numbers = np.arange(1, min(int(7000 / hertz(pitch)), 12))[:, None]
    phases = 2 * np.pi * (hertz(pitch) * numbers * times + random.random(numbers.shape))
    wave = (np.sin(phases) * np.exp(-(1 + numbers) * times) / numbers**dullness).sum(axis=0)
    return wave * np.minimum(times / 0.005, 1) * np.minimum(times[::-1] / 0.03, 1)


def drum(beat):
    times = np.arange(RATE // 5) / RATE
    if beat % 2:
        return 0.8 * random.normal(size=len(times)) * np.exp(-30 * times)
    return 2 * np.sin(2 * np.pi * (50 * times - 2 * np.exp(-40 * times))) * np.exp(-20 * times)


tune, band = np.zeros((2, round((LEAD_IN + 64 * BEAT) * RATE)))
for bar, (bass, chord, melody) in enumerate(A + A + B + A):
    for beat, pitch in enumerate(melody):
        gain = 10 ** (SOFT.get((bar, beat), 0) / 20)
        play(tune, 4 * bar + beat, gain * pluck(VARIED.get((bar, beat), pitch), 0.9, 1.6))
        play(band, 4 * bar + beat, drum(beat))
    for beat in (0, 2):
        play(band, 4 * bar + beat, pluck(bass, 1.8, 1) + 0.6 * sum(pluck(p, 1.8, 1) for p in chord))
soundfile.write("one_board.wav", 0.08 * np.c_[tune + 0.5 * band, 0.4 * tune + band], RATE)

result = earwitness.transcribe("one_board.wav", profile="full")
board, structure = result.board, result.structure
result.save("one_board.board")
result.save("one_board.html")

fired = [entry.source for entry in board.journal if entry.changes]
print(len(fired), "firings by", len(time_spent(board.journal)), "knowledge sources, among them:")
for name in ("peak_tracking", "harmonic_grouping", "chord_mlp", "plca", "panned_ica", "repetition"):
    print(f"  {name}: {fired.count(name)}")
print(result, *board.query(Source), structure, sep="\n")
for part in structure.parts:
    print(f"  {part.name:<24}", *(f"{label or '.':<3}" for label in part.labels))

notes = board.query(Note)
terms = [board.why(note, depth=0).terms for note in notes]
both = notes[np.argmax([min(each.get("streams", 0), each.get("repeats", 0)) for each in terms])]
print(f"\n{result.why(both)}")


def source_of(note):
    """The separated source in which a note is clearest."""
    heard = (board.evidence(each, Stream) for each in board.evidence(note, Testimony))
    return next((stream.witness for streams in heard for stream in streams), "neither")


figure = Figure(figsize=(12, 7), layout="constrained")
roll, rows = figure.subplots(2, sharex=True, height_ratios=(3, 2))
sources = np.array([source_of(note) for note in notes])
for number, name in enumerate(np.unique(sources)):
    own = notes[sources == name]
    roll.hlines(own.pitch, own.start, own.end, f"C{number}", linewidth=4, label=f"notes of {name}")
ring = {"s": 300, "facecolors": "none", "edgecolors": "black"}
roll.scatter((both.start + both.end) / 2, both.pitch, label="from a source and a repeat", **ring)
roll.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, frameon=False, markerscale=0.6)
roll.set(ylabel="MIDI pitch")
cells = [(0, each.start, each.end, each.label) for each in structure.sections]
for row, part in enumerate(structure.parts, 1):
    cells += [(row, *structure.bars[n : n + 2], name) for n, name in enumerate(part.labels) if name]
for row, start, end, label in cells:
    colour = f"C{ord(label.lower()[0]) % 10}"
    rows.barh(row, end - start, left=start, color=colour, alpha=0.35, edgecolor="white")
    rows.text((start + end) / 2, row, label, ha="center", va="center")
names = ["sections", *(part.name for part in structure.parts)]
rows.set(yticks=range(len(names)), yticklabels=names, ylim=(len(names) - 0.4, -0.6))
rows.set(xlabel="seconds", xlim=(0, result.seconds))
figure.savefig("one_board.png", dpi=90)
