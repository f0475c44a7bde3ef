"""Which syllable a finch sings, and when; then which of two species is singing.

    python demos/bird_song.py FINCH_FOLDER ROBIN

FINCH_FOLDER holds songs as FLAC, each with its syllables in NAME.events.csv. ROBIN is a recording
of a robin. The last song and the robin's second half are never learned from. It writes
syllables.png, species.wav and species.png.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np
import soundfile
import soxr
from event_roll import draw_roll

import earwitness
from earwitness.events.labels import Row, read_labels

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("finch", type=Path)
parser.add_argument("robin", type=Path)
given = parser.parse_args()
*known, unmet = sorted(given.finch.glob("*.flac"))
song, rate = soundfile.read(unmet)


def syllables(path):
    return read_labels(path.with_suffix(".events.csv"))


def learned_and_heard(examples, audio):
    earwitness.learn_events(examples, examples / "birds.model", progress=True)
    return earwitness.find_events(audio, examples / "birds.model").events


with tempfile.TemporaryDirectory() as folder:
    for path in known:
        shutil.copy(path, folder)
        shutil.copy(path.with_suffix(".events.csv"), folder)
    found = learned_and_heard(Path(folder), unmet)
print("sung: ", *(each.label for each in syllables(unmet)))
print("heard:", *(each.label for each in found))
draw_roll(unmet, found, syllables(unmet), "A Bengalese finch's syllables", "syllables.png")

robin, its_rate = soundfile.read(given.robin, always_2d=True)
early, late = np.array_split(soxr.resample(robin.mean(axis=1), its_rate, rate), 2)
# The robin sings alone, and then over the finch, whose room has a rumble of its own.
late, first, last = late * song.std() / late.std(), syllables(unmet)[0], syllables(unmet)[-1]
lead, over = len(late), len(late) + round(first.onset * rate)
scene = np.concatenate([late, song])
scene[over : over + len(late)] += late
scene += np.random.default_rng(0).normal(0, song.std() / 20, len(scene))
soundfile.write("species.wav", scene, rate)
true = [Row(at / rate, (at + len(late)) / rate, "robin", "", 0) for at in (0, over)]
true.append(Row(lead / rate + first.onset, lead / rate + last.offset, "finch", "", 0))

with tempfile.TemporaryDirectory() as folder:
    # One species is taught by label files, and the other by a folder of ten cuts.
    for path in known:
        rows = (f"{each.onset}\t{each.offset}\tfinch\n" for each in syllables(path))
        Path(shutil.copy(path, folder)).with_suffix(".txt").write_text("".join(rows))
    Path(folder, "robin").mkdir()
    for number, example in enumerate(np.array_split(early, 10)):
        soundfile.write(Path(folder, "robin", f"{number}.wav"), example, rate)
    found = learned_and_heard(Path(folder), "species.wav")
for species in ("finch", "robin"):
    own = [each for each in found if each.label == species]
    spans = [each for each in true if each.label == species]
    right = sum(any(s.onset < (e.onset + e.offset) / 2 < s.offset for s in spans) for e in own)
    print(f"{species}: {len(own)} sounds, {right} of them while it sang")
draw_roll("species.wav", found, true, "Which species", "species.png")
