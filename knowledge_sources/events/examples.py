"""A user's examples as clips: short spectrograms, free of their background, with their labels."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knowledge_sources.events.background import steady_background
from knowledge_sources.events.erb import STEPS, WIDE_RATE, Grid, band_centres
from knowledge_sources.units import Floats

_PASSAGE = 200  # The frames after which a labelled recording is cut at the next pause.
_MARGIN = 24  # The frames that a passage keeps on each side of its events, at most.
_MOST_UNMARKED = 100
_CUT = 4  # The frames over which the cut at a file's end is heard.
SURVEY = Grid(0.01, WIDE_RATE / 2)
"""The grid for a first look at the examples, before their own is known."""


class Mark(NamedTuple):
    """An event of class number `kind`, from one frame to another."""

    start: float
    end: float
    kind: int


@dataclass(frozen=True)
class Clip:
    """`power` is what sounded over the `background`, which is zero if it is not known.

    A clip without `marks` holds only sounds that are not to be reported.
    It was cut from the recording called `name`, from frame `first` on, if not by trimming alone.
    """

    name: str
    first: int | None
    power: Floats
    background: Floats
    marks: tuple[Mark, ...]

    def during(self, mark: Mark) -> Floats:
        """One event's frames."""
        first = int(np.clip(mark.start, 0, len(self.power) - 1))
        return self.power[first : max(int(np.ceil(mark.end)), first + 1)]

    def place(self, mark: Mark, grid: Grid) -> str:
        """Where a user can find one of its events."""
        if self.first is None:
            return self.name
        return f"{self.name} at {(self.first + mark.start) * grid.step / 2:.2f} s"


def choose_step(lengths: Mapping[str, Sequence[float]]) -> float:
    """The longest step that gives a typical event ten, and those of the briefest class six."""
    medians = [float(np.median(each)) for each in lengths.values()]
    wanted = min(min(medians) / 6, float(np.median(medians)) / 10)
    return max((step for step in STEPS if step <= wanted), default=STEPS[0])


def highest_hz(power: Floats) -> float:
    """Where a spectrogram on the `SURVEY` grid ends, as it does early if it was resampled."""
    level = power.mean(axis=0)
    heard = band_centres(SURVEY)[level >= level.max() * 1e-7]
    return float(np.clip(heard.max(), 2000, SURVEY.top_hz))


def sounding(power: Floats) -> slice:
    """The frames of a recording of one event, without any silence or steady noise around it."""
    level = np.convolve(power.mean(axis=1), np.ones(3) / 3)[1:-1]
    audible = level >= level.max() * 1e-5
    floor = steady_background(power) + power.max() * 1e-7 + 1e-30
    excess = np.convolve((power / floor).mean(axis=1), np.ones(3) / 3)[1:-1]
    # A tight cut has no steady noise: its quietest moments are the event's own. If the event is
    # steady too, only the clicks of the cut stand out.
    if (excess < 1.5).mean() > 0.3 and excess[_CUT:-_CUT].max(initial=0) > 5:
        audible &= excess > max(2.5, excess.max() * 1e-4)
    frames = np.flatnonzero(audible)
    return slice(int(frames[0]), int(frames[-1]) + 1) if len(frames) else slice(0, len(power))


def lone_clip(name: str, power: Floats, kind: int) -> Clip:
    """A recording of one event, trimmed."""
    inside = sounding(power)
    around = np.delete(power, inside, axis=0)
    background = steady_background(around) if len(around) >= 8 else np.zeros_like(power[0])
    kept = _without(power[inside], background)
    return Clip(name, None, kept, background, (Mark(0, len(kept), kind),))


def passages(name: str, power: Floats, marks: Sequence[Mark]) -> Iterator[Clip]:
    """A labelled recording, cut in its pauses. Some of what lies between the events is kept too."""
    free = np.ones(len(power), bool)
    for mark in marks:
        free[int(mark.start) : int(np.ceil(mark.end))] = False
    background = steady_background(power[free] if free.sum() >= 16 else power)

    def cut(start: int, end: int, inside: Sequence[Mark] = ()) -> Clip:
        moved = tuple(Mark(each.start - start, each.end - start, each.kind) for each in inside)
        return Clip(name, start, _without(power[start:end], background), background, moved)

    groups = list(_groups(sorted(marks)))
    reached, between = 0, []
    for number, group in enumerate(groups, 1):
        start = max(int(group[0].start) - _MARGIN, reached)
        last = max(mark.end for mark in group)
        following = groups[number][0].start if number < len(groups) else np.inf
        between.append((reached, start))
        reached = int(min(np.ceil(last) + _MARGIN, np.ceil((last + following) / 2), len(power)))
        if reached > start:
            yield cut(start, reached, group)
    unmarked = [
        (at, min(at + _PASSAGE, end))
        for start, end in (*between, (reached, len(power)))
        for at in range(start, end - _MARGIN, _PASSAGE)
    ]
    # The loudest are the likeliest to be mistaken for events.
    unmarked.sort(key=lambda span: -power[slice(*span)].max())
    yield from (cut(*span) for span in unmarked[:_MOST_UNMARKED])


def _groups(marks: Sequence[Mark]) -> Iterator[list[Mark]]:
    group: list[Mark] = []
    for mark in marks:
        pause = mark.start - max((each.end for each in group), default=np.inf)
        full = bool(group) and mark.start - group[0].start > _PASSAGE
        if pause > 2 * _MARGIN or (pause >= 0 and full):
            yield group
            group = []
        group.append(mark)
    if group:
        yield group


def _without(power: Floats, background: Floats) -> Floats:
    """Twice the background is taken off, which leaves little of its flicker."""
    return np.asarray(np.maximum(power - 2 * background, 0), np.float32)
