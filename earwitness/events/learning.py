"""Learning a user's own sound events from a folder."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from earwitness.analysis import working_on
from earwitness.audio.file import AudioFile
from earwitness.collection.job import require_writable
from earwitness.errors import AudioError, CallError, LabelError, OutputError
from earwitness.events.folders import Labels, folder_contents, warn
from earwitness.events.wide import wide_samples
from earwitness.learning import require_free, writing_model
from earwitness.progress import Report
from knowledge_sources.events.erb import WIDE_RATE
from knowledge_sources.events.learning import PRACTICE, Example, Labelled, learn_model
from knowledge_sources.events.model import EventModel

MOST_CLASSES = 100
_FEW = 3
_SHORTEST = 0.005
_OVERRUN = 0.1  # The seconds by which a label may begin after its recording ends.


def learn_events(
    folder: str | os.PathLike[str],
    model: str | os.PathLike[str],
    *,
    practice: int = PRACTICE,
    force: bool = False,
    progress: bool | Report = False,
) -> EventModel:
    """Learn the sounds in `folder`, and write them to `model`.

    It holds a sub-folder of examples for each class, or recordings with label files, or both. What
    cannot be used is left out with a `DamagedAudioWarning`, but a label file that cannot be
    understood raises `LabelError`. `practice` is how long the networks learn: with 0 there are
    none, and the templates work alone. `force` replaces `model`.
    """
    folder, model = Path(folder), Path(model)
    if not isinstance(practice, int) or practice < 0:
        raise CallError(f"practice must be a whole number, 0 or more, not {practice!r}")
    require_free(model, force=force)
    contents = folder_contents(folder)
    for path, events in contents.items():
        for used in {path, *(() if isinstance(events, str) else (table for table, _ in events))}:
            if model.exists() and used.exists() and model.samefile(used):
                raise OutputError(f"{model} is one of the examples: choose another name")
    examples = [each for it in contents.items() for each in _example(folder, *it)]
    labels = {
        label
        for _, _, events in examples
        for label in ([events] if isinstance(events, str) else (each.label for each in events))
    }
    if not labels:
        raise AudioError(f"{folder}: it holds no examples of any event")
    if len(labels) > MOST_CLASSES:
        raise LabelError(f"{folder}: it has {len(labels)} classes, and the limit is {MOST_CLASSES}")
    require_writable(model.parent)
    with working_on(str(folder), progress) as report:
        learned = learn_model(examples, practice=practice, report=partial(report, "learning"))
        report("done", 1.0)
    if few := [each.label for each in learned.classes if each.examples < _FEW]:
        warn(f"fewer than {_FEW} examples, so confidence will be too high, for: {', '.join(few)}")
    with writing_model(model) as scratch:
        scratch.write_bytes(learned.to_bytes())
    return learned


def _example(folder: Path, path: Path, events: str | Labels) -> Iterator[Example]:
    """A recording's example, if it can be read. Only one recording is in memory at a time."""
    try:
        audio = AudioFile(path)
        seconds = len(wide_samples(audio)) / WIDE_RATE
        if seconds < _SHORTEST:
            audio.refuse("it is too short")
    except AudioError as error:
        warn(f"left out {error}")
        return
    if audio.damage:
        warn(f"{path}: {'; '.join(sorted(audio.damage))}")
    name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
    usable = events if isinstance(events, str) else _within(events, path, seconds)
    if usable or not events:  # With every label left out, its events would pass for background.
        yield Example(name, partial(wide_samples, audio), usable)


def _within(events: Labels, path: Path, seconds: float) -> list[Labelled]:
    usable, unusable = set(), []
    for table, (onset, offset, label, _, line) in events:
        if onset > seconds + _OVERRUN:
            raise LabelError(
                f"{table}: line {line}: it begins at {onset:g} s, but {path.name} lasts only "
                f"{seconds:.2f} s: times must be in seconds"
            )
        if label and min(offset, seconds) - onset >= _SHORTEST:
            # One file may be saved in two forms, which round differently.
            usable.add(Labelled(round(onset, 3), round(min(offset, seconds), 3), label))
        else:
            unusable.append(f"{table}: line {line}")
    if unusable:
        others = f" and {len(unusable) - 1} more" * (len(unusable) > 1)
        warn(f"left out {unusable[0]}{others}: an event needs a label and a length")
    return sorted(usable)
