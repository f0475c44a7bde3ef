"""Practice scenes, mixed from the user's clips: varied, overlapping and in noise of any colour."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from knowledge_sources.events.background import steady_background
from knowledge_sources.events.erb import BANDS, Grid, band_centres, erb_spectrogram
from knowledge_sources.events.examples import Clip, Mark
from knowledge_sources.units import Floats, Ints

STATES = 3
"""An event's sound states: its beginning, middle and end. State 0 is its absence."""
_EDGE = 24  # The most frames in a beginning or an end: more could not be told from the middle.
_INTRUDED = 0.2
_DECIBEL = np.log(10) / 10
_RIPPLES = np.cos(np.pi * np.arange(1, 7)[:, None] * np.linspace(0, 1, BANDS)).astype(np.float32)


class Scene(NamedTuple):
    """A spectrogram, its background as it might be measured, and its events."""

    power: Floats
    background: Floats
    marks: list[Mark]

    def states(self, classes: int) -> Ints:
        """Each class's true state in each step, shaped (steps, classes)."""
        frames = np.arange(1, len(self.power), 2)
        states = np.zeros((len(frames), classes), np.int8)
        for start, end, kind in self.marks:
            inside = (frames >= start) & (frames < max(end, start + 2))
            edge = min((end - start) / STATES, _EDGE)
            states[inside, kind] = 1 + np.digitize(frames[inside], [start + edge, end - edge])
        return states


class Mixer:
    """Makes scenes from `clips`. With `variety` 0 they are only mixed, and not altered."""

    def __init__(self, clips: Sequence[Clip], grid: Grid, seed: int, variety: float = 1.0) -> None:
        self._clips, self._variety = clips, variety
        self._random = random = np.random.default_rng(seed)
        hiss = erb_spectrogram(random.standard_normal(2048 * grid.hop, np.float32), grid)
        self._flicker = hiss / hiss.mean(axis=0)
        hz = band_centres(grid)
        self._octaves = np.log(np.maximum(hz, 100) / 1000).astype(np.float32)
        self._widths = np.gradient(hz).astype(np.float32)
        self._chances = _chances(clips)
        levels = np.array([self._level(clip) for clip in clips])
        # A clip without events keeps its place under those that have some.
        marked = np.array([bool(clip.marks) for clip in clips])
        self._levels = np.where(marked, levels, np.maximum(levels, np.median(levels[marked])))

    def scene(self, frames: int) -> Scene:
        """A new scene with this many frames, up to 2,048."""
        random = self._random
        first = self._choose()
        # Its own background, at its own level, is the likeliest place for a sound to be heard.
        at_home = self._clips[first].background.any() and random.random() < 0.6
        if at_home:
            noise = self._clips[first].background * self._colour(2.0)
            level = self._levels[first] * np.exp(_DECIBEL * random.normal(0, 5))
        else:
            noise = np.exp(-random.uniform(0, 2.4) * self._octaves) * self._colour(3.0)
            loudness = random.uniform(-8, 12) if random.random() < 0.7 else random.uniform(12, 45)
            level = float(noise @ self._widths) * np.exp(_DECIBEL * loudness)
        power = np.zeros((frames, BANDS), np.float32)
        marks: list[Mark] = []
        crowded = not at_home and random.random() < 0.6
        at, index = -random.integers(frames // 8), first
        while at < frames:
            sound, own = self._varied(self._clips[index])
            if at < 0 and len(sound) > frames // 2:
                at = -random.integers(len(sound) - frames // 4)
            moved = [Mark(start + at, end + at, kind) for start, end, kind in own]
            if not any(_clash(one, other) for one in moved for other in marks):
                gain = level / self._levels[index] * np.exp(_DECIBEL * random.normal(0, 3))
                shown = sound[max(-at, 0) : frames - at]
                power[max(at, 0) :][: len(shown)] += np.float32(gain) * shown
                marks += [mark for mark in moved if mark.end > 0 and mark.start < frames]
            overlap = random.uniform(0, 1.3) if crowded and len(own) == 1 else 1
            at += int(len(sound) * overlap + random.exponential(12 if crowded else 30)) + 1
            index = self._choose()
        power += self._noise(noise.astype(np.float32), frames)
        if random.random() < _INTRUDED:
            power += self._intrusion(noise, frames)
        if random.random() < 0.15:  # In a short or busy recording, events leak into the measure.
            return Scene(power, steady_background(power), marks)
        measured = noise * self._colour(0.3) * np.exp(_DECIBEL * random.normal(0, 0.4))
        return Scene(power, measured.astype(np.float32), marks)

    def _choose(self) -> int:
        return int(np.searchsorted(self._chances, self._random.random() * self._chances[-1]))

    def _level(self, clip: Clip) -> float:
        """The mean power of its events, or of it all if it has none."""
        frames = [clip.during(mark) for mark in clip.marks]
        return float((np.concatenate(frames or [clip.power]) @ self._widths).mean()) + 1e-30

    def _colour(self, decibels: float) -> Floats:
        """A smooth, random gain for each band."""
        depths = self._random.normal(0, decibels * _DECIBEL, len(_RIPPLES)) / np.sqrt(3)
        return np.asarray(np.exp(depths @ _RIPPLES), np.float32)

    def _noise(self, spectrum: Floats, frames: int) -> Floats:
        random = self._random
        noise = (
            self._flicker[random.integers(len(self._flicker) - frames + 1) :][:frames] * spectrum
        )
        if random.random() < 0.4:  # Real backgrounds swell and fade.
            knots = random.normal(0, random.uniform(0, 2) * _DECIBEL, 8)
            swell = np.interp(np.linspace(0, 7, frames), np.arange(8), knots)
            noise *= np.exp(swell, dtype=np.float32)[:, None]
        return np.asarray(noise)

    def _intrusion(self, background: Floats, frames: int) -> Floats:
        """A steady noise that starts or stops, as a fan does, and so is not in the background."""
        random = self._random
        spectrum = background * np.exp(-random.normal(0, 0.7) * self._octaves) * self._colour(3.0)
        excess = (spectrum / (background + 1e-30)).max()
        spectrum *= np.exp(_DECIBEL * random.uniform(0, 20)) / excess
        noise = self._noise(spectrum.astype(np.float32), frames)
        noise[: max(random.integers(-frames // 2, frames // 2), 0)] = 0
        return noise[:: random.choice([-1, 1])]

    def _varied(self, clip: Clip) -> tuple[Floats, Sequence[Mark]]:
        """A clip at another speed and pitch, through another microphone."""
        if not self._variety:
            return clip.power, clip.marks
        speed, shift = self._random.normal(0, self._variety * np.array([0.15, 1.2]))
        length = max(round(len(clip.power) * np.exp(speed)), 1)
        stretch = length / len(clip.power)
        power = clip.power[((np.arange(length) + 0.5) / stretch).astype(int)]
        bands = np.clip(np.arange(BANDS) + shift, 0, BANDS - 1.001)
        lower, part = bands.astype(int), (bands % 1).astype(np.float32)
        colour = self._colour(3.0 * self._variety)
        power = power[:, lower] * ((1 - part) * colour) + power[:, lower + 1] * (part * colour)
        return power, [
            Mark(start * stretch, end * stretch, kind) for start, end, kind in clip.marks
        ]


def _chances(clips: Sequence[Clip]) -> Floats:
    """Cumulative chances that favour rare classes, and give a fifth to clips without events."""
    counts = np.bincount([mark.kind for clip in clips for mark in clip.marks])
    chances = np.array([sum(counts[m.kind] ** -0.5 for m in clip.marks) for clip in clips], float)
    if (empty := chances == 0).any():
        chances[empty] = chances.sum() / 4 / empty.sum()
    return chances.cumsum()


def _clash(one: Mark, other: Mark) -> bool:
    """A class has one chain of states, so its events cannot overlap one another."""
    return one.kind == other.kind and one.start < other.end and other.start < one.end
