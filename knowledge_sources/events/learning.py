"""Learning an event model from examples, with nothing but those examples to go by.

The clips are dealt into three folds. Templates and a network are learned without each fold, and
tried on scenes mixed from it. Those trials fit the weights and the threshold. Each network then
finishes on every clip, and the three are heard together.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from knowledge_sources.events import examples as cutting
from knowledge_sources.events.calibration import calibrate
from knowledge_sources.events.erb import WIDE_RATE, Grid, erb_spectrogram
from knowledge_sources.events.examples import SURVEY, Clip, Mark
from knowledge_sources.events.mixtures import Mixer, Scene
from knowledge_sources.events.model import EventClass, EventModel
from knowledge_sources.events.network import Layers, features, hear_states, untrained
from knowledge_sources.events.practice import practise
from knowledge_sources.events.templates import decompose, state_templates
from knowledge_sources.events.tracking import Heard
from knowledge_sources.units import Floats

PRACTICE = 900
"""The batches of scenes on which each network learns."""
_FOLDS = 3
_MOST_EXEMPLARS = 10
_TRIAL_FRAMES = 1024
_SURVEYED = 60 * WIDE_RATE
_LEAST_SPREAD = 0.3


class Labelled(NamedTuple):
    """An event from `onset` to `offset`, in seconds."""

    onset: float
    offset: float
    label: str


class Example(NamedTuple):
    """A recording to learn from. `read` gives its mono samples at `WIDE_RATE`, on demand.

    `events` is the label of the one event that it holds, or else all of its events, if any.
    """

    name: str
    read: Callable[[], Floats]
    events: str | Sequence[Labelled]


def learn_model(
    examples: Sequence[Example],
    *,
    practice: int = PRACTICE,
    report: Callable[[float], object] = lambda done: None,
) -> EventModel:
    """Learn the classes in `examples`. With no `practice` there is no network, only templates."""
    grid, classes = _survey(examples)
    labels = [each.label for each in classes]
    clips = [clip for each in examples for clip in _clips(each, labels, grid)]
    networks, trials = [], []
    for fold, (known, unmet) in enumerate(_folds(clips)):
        report(fold / _FOLDS)
        layers = untrained(len(labels), np.random.default_rng(fold))
        practise(layers, Mixer(known, grid, fold), len(labels), practice * 2 // 3, 0.03)
        templates, _ = _dictionary(known, len(labels), grid)
        mixer = Mixer(unmet, grid, _FOLDS + fold, variety=0.3)
        for _ in range(max(practice // 30, 10)):
            scene = mixer.scene(_TRIAL_FRAMES)
            trials.append((scene, _heard(scene, templates, [layers] if practice else [])))
        report((fold + 0.7) / _FOLDS)
        practise(layers, Mixer(clips, grid, 2 * _FOLDS + fold), len(labels), practice // 3, 0.02)
        networks.append(layers)
    templates, names = _dictionary(clips, len(labels), grid)
    named = tuple(
        EventClass(each.label, each.examples, each.seconds, each.spread, exemplars)
        for each, exemplars in zip(classes, names, strict=True)
    )
    fitted = calibrate(trials, named, grid.step)
    kept = tuple(networks) if practice else ()
    return EventModel(grid, templates=templates, networks=kept, **fitted._asdict())


def _survey(examples: Sequence[Example]) -> tuple[Grid, list[EventClass]]:
    """The grid that suits the examples, and how long each class's events are."""
    lengths, tops = defaultdict(list), defaultdict(list)
    for example in examples:
        if not example.events:
            continue
        lone = isinstance(example.events, str)
        power = erb_spectrogram(example.read()[: None if lone else _SURVEYED], SURVEY)
        top = cutting.highest_hz(power)
        if isinstance(example.events, str):
            tops[example.events].append(top)
            lengths[example.events].append(len(power[cutting.sounding(power)]) * SURVEY.step / 2)
        else:
            for onset, offset, label in example.events:
                tops[label].append(top)
                lengths[label].append(offset - onset)
    if not lengths:
        raise ValueError("there are no events to learn from")
    classes = [
        EventClass(label, len(each), float(np.median(each)), _spread(each), ())
        for label, each in sorted(lengths.items())
    ]
    top_hz = round(max(float(np.median(each)) for each in tops.values()))
    return Grid(cutting.choose_step(lengths), top_hz), classes


def _spread(lengths: Sequence[float]) -> float:
    return max(float(np.log(lengths).std()), _LEAST_SPREAD)


def _clips(example: Example, labels: Sequence[str], grid: Grid) -> Iterator[Clip]:
    power, frames = erb_spectrogram(example.read(), grid), 2 / grid.step
    if isinstance(example.events, str):
        yield cutting.lone_clip(example.name, power, labels.index(example.events))
    else:
        marks = [Mark(a * frames, b * frames, labels.index(it)) for a, b, it in example.events]
        yield from cutting.passages(example.name, power, marks)


def _folds(clips: Sequence[Clip]) -> Iterator[tuple[list[Clip], list[Clip]]]:
    """The clips to learn from and those to try on. No class is ever left with nothing to learn."""
    counts = Counter(mark.kind for clip in clips for mark in clip.marks)
    rarest = [min(((counts[m.kind], m.kind) for m in it.marks), default=(0, 0)) for it in clips]
    dealt = sorted(range(len(clips)), key=rarest.__getitem__)
    for fold in range(_FOLDS):
        left, unmet = counts.copy(), set()
        for index in dealt[fold::_FOLDS]:
            own = Counter(mark.kind for mark in clips[index].marks)
            if all(left[kind] > count for kind, count in own.items()):
                left -= own
                unmet.add(index)
        held = [clips[index] for index in sorted(unmet)]
        known = [clip for index, clip in enumerate(clips) if index not in unmet]
        yield known, held if any(clip.marks for clip in held) else list(clips)


def _dictionary(
    clips: Sequence[Clip], classes: int, grid: Grid
) -> tuple[Floats, list[tuple[str, ...]]]:
    """Templates for each class's exemplars, repeated if it has fewer than another, and names."""
    chosen = []
    for kind in range(classes):
        own = [(clip, mark) for clip in clips for mark in clip.marks if mark.kind == kind]
        spaced = np.linspace(0, len(own) - 1, min(len(own), _MOST_EXEMPLARS)).round().astype(int)
        chosen.append([own[index] for index in spaced])
    most = max(map(len, chosen))
    templates = [
        np.array([state_templates(clip.during(mark)) for clip, mark in own])[
            np.arange(most) % len(own)
        ]
        for own in chosen
    ]
    names = [tuple(clip.place(mark, grid) for clip, mark in own) for own in chosen]
    return np.array(templates, np.float32), names


def _heard(scene: Scene, templates: Floats, networks: Sequence[Layers]) -> Heard:
    power, background, _ = scene
    states = hear_states(networks, features(power, background)) if networks else None
    return Heard(decompose(power, background, templates), states)
