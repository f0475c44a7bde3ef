"""Coughs, keys and phones in a noisy office, learned from ten examples of each.

    python demos/office_sounds.py EXAMPLES SCENE

EXAMPLES has a sub-folder for each class. SCENE is a recording, with its true events beside it in
NAME.events.csv. It writes office.model and office.png.
"""

import argparse
from pathlib import Path

from event_roll import draw_roll

import earwitness
from earwitness.events.labels import read_labels

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("examples", type=Path)
parser.add_argument("scene", type=Path)
given = parser.parse_args()

earwitness.learn_events(given.examples, "office.model", force=True, progress=True)
result = earwitness.find_events(given.scene, "office.model")
for event in result.events:
    print(f"{event.onset:6.2f} to {event.offset:6.2f} s  {event.confidence:.2f}  {event.label}")

print("\nThe most doubtful:", result.why(min(result.events, key=lambda event: event.confidence)))
true = read_labels(given.scene.with_suffix(".events.csv"))
for event in true:
    middle = (event.onset + event.offset) / 2
    if not any(it.label == event.label and it.onset < middle < it.offset for it in result.events):
        print("\nThe first that was missed:", result.why(at=middle, label=event.label))
        break
draw_roll(given.scene, result.events, true, "Overlapping sounds in an office", "office.png")
