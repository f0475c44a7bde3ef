"""Sound events, with default settings: `python -m benchmarks.events SHARED [PART...]`.

The parts are office, finch and hour. Times are CPU seconds. The hour needs a Unix.
"""

import math
import shutil
import sys
import tempfile
import time
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from mir_eval.util import match_events

import earwitness
from benchmarks.running import run_parts
from benchmarks.speed import measure
from blackboard import calibration_error
from earwitness.events.labels import Row, read_labels
from earwitness.events.listing import FoundEvent
from knowledge_sources.events.calibration import matched

Events = Sequence[FoundEvent] | Sequence[Row]
Pairs = list[tuple[Events, Events]]
"""What was found in each recording, and the truth."""
ONSET_WITHIN = 0.05
_SCRATCH = tempfile.TemporaryDirectory()  # The parts share their models.


def segment_f(pairs: Pairs) -> float:
    """The F-measure over (class, one-second segment) cells, pooled over recordings."""
    found, true = (
        {
            (number, event.label, second)
            for number, events in enumerate(side)
            for event in events
            for second in range(math.floor(event.onset), math.ceil(event.offset))
        }
        for side in zip(*pairs, strict=True)
    )
    return 2 * len(found & true) / (len(found) + len(true))


def onset_f(pairs: Pairs) -> float:
    """The F-measure of events with the right label and onset, matched one to one, and pooled."""
    right = 0
    for found, true in pairs:
        for label in {each.label for each in true}:
            onsets = (np.array([e.onset for e in it if e.label == label]) for it in (true, found))
            right += len(match_events(*onsets, ONSET_WITHIN))
    return 2 * right / sum(len(found) + len(true) for found, true in pairs)


def _confidence(pairs: Iterable[tuple[Any, Events]]) -> str:
    stated, right = [], []
    for found, true in pairs:
        labels = sorted({each.label for each in (*found, *true)})
        rows = ([(e.onset, e.offset, labels.index(e.label)) for e in it] for it in (found, true))
        stated += [each.confidence for each in found]
        right += matched(*(np.reshape(each, (-1, 3)) for each in rows)).tolist()
    error = calibration_error(stated, right)
    return f"confidence {np.mean(stated):.2f}, right {np.mean(right):.2f}, calibration {error:.3f}"


def _labels(audio: Path) -> Path:
    return audio.with_suffix(".events.csv")


class Trial:
    """Learns and finds, and keeps the CPU time of each."""

    def __init__(self, model: Path) -> None:
        self.model, self.learning, self.finding, self.seconds = model, 0.0, 0.0, 0.0

    def run(self, examples: Path, recordings: Iterable[Path], **options: Any) -> Pairs:
        """Learn from `examples`, and give each recording's events with its labels."""
        began = time.process_time()
        earwitness.learn_events(examples, self.model, force=True, **options)
        self.learning, pairs = time.process_time() - began, Pairs()
        for path in recordings:
            began = time.process_time()
            result = earwitness.find_events(path, self.model, jobs=1)
            self.finding += time.process_time() - began
            self.seconds += result.seconds
            pairs.append((result.events, read_labels(_labels(path))))
        return pairs

    def __str__(self) -> str:
        return f"learning {self.learning:.0f} s, {self.finding / self.seconds:.4f} s a second"


def office(shared: Path) -> None:
    """Ten examples of each class, and scenes that were mixed from others."""
    events, scratch = shared / "recordings/events", Path(_SCRATCH.name)
    scenes = sorted(events.glob("office/scenes/*.flac"))
    for name, options in (("templates alone", {"practice": 0}), ("office", {})):
        trial = Trial(scratch / f"{name}.model")
        pairs = trial.run(events / "office/train", scenes, **options)
        print(f"{name}: segment F {segment_f(pairs):.3f}; {_confidence(pairs)}; {trial}")
    for level in sorted({path.stem.rpartition("-")[0] for path in scenes}):
        some = [pair for pair, it in zip(pairs, scenes, strict=True) if it.stem.startswith(level)]
        print(f"  at {level}: {segment_f(some):.3f}")


def finch(shared: Path) -> None:
    """Each song is labelled by a model of the others."""
    events, scratch = shared / "recordings/events", Path(_SCRATCH.name)
    songs, pairs = sorted(events.glob("finch/*.flac")), Pairs()
    trial = Trial(scratch / "finch.model")
    for song in songs:
        (others := scratch / song.stem).mkdir()
        for path in (each for it in songs if it != song for each in (it, _labels(it))):
            shutil.copy(path, others)
        pairs += trial.run(others, [song])
    print(f"finch: syllable F {onset_f(pairs):.3f}; {_confidence(pairs)}; {trial}")


def hour(shared: Path) -> None:
    """The whole command on an hour of each kind, made by repeating its recordings."""
    events, scratch = shared / "recordings/events", Path(_SCRATCH.name)
    for name, examples, heard in (
        ("office", "office/train", "office/scenes"),
        ("finch", "finch", "finch"),
    ):
        if not (model := scratch / f"{name}.model").exists():
            earwitness.learn_events(events / examples, model)
        read = [soundfile.read(it, dtype="int16") for it in sorted(events.glob(f"{heard}/*.flac"))]
        samples, rate = np.concatenate([each for each, _ in read]), read[0][1]
        soundfile.write(audio := scratch / "hour.wav", np.resize(samples, 3600 * rate), rate)
        command = ["events", str(audio), "--model", str(model), "--jobs", "1", "-o", "{}"]
        _, megabytes, seconds = measure([sys.executable, "-m", "earwitness", *command])
        print(f"an hour of {name}: {seconds / 3600:.4f} s a second, {megabytes:.0f} MB")


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "fewer than")  # One syllable is sung only twice.
    run_parts(__doc__, office, finch, hour)
