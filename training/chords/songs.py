"""The kinds of song: who plays in each."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from knowledge_sources.units import RATE, Floats
from training.chords import parts, pop909
from training.chords.chart import SECONDS, Chart, compose
from training.chords.drums import drummer
from training.chords.parts import Player
from training.chords.studio import SAMPLES, Part, perform, recorded, vocals
from training.sounds.library import Library
from training.sounds.noises import clatter, hiss
from training.sounds.score import Note, gain, pick, rms
from training.sounds.voice import speak

_PIANOS, _KEYS = (0, 0, 1, 3), (0, 0, 0, 1, 2, 4, 4, 5, 7, 11, 16, 17, 18, 21, 61, 62, 81, 90)
_GUITARS, _BASSES = (24, 25, 25, 26, 27, 27, 28), (32, 33, 33, 34, 35, 36, 38, 39)
_PADS = (16, 18, 19, 48, 48, 49, 50, 51, 52, 53, 88, 89, 90, 91, 95)
_LEADS = (11, 22, 26, 29, 30, 40, 53, 54, 56, 64, 65, 66, 68, 71, 72, 73, 75, 79, 80, 81, 82, 85)
_PLUCKED = (*_GUITARS, 0, 4, 5, 8, 10, 12, 45, 46, 81, 98)
_KITS = (0, 0, 0, 8, 16, 24, 25, 32, 40)


class Song(NamedTuple):
    """Audio and its chart, which is None where there is neither pulse nor harmony."""

    audio: Floats
    chart: Chart | None


def _volume(rng: Generator, usual: int) -> int:
    return int(np.clip(rng.normal(usual, 13), 45, 127))


class Band:
    """Players who change their figures, and come and go, from one section to the next."""

    def __init__(self, rng: Generator, chart: Chart, looseness: float) -> None:
        self._rng, self._chart, self._looseness = rng, chart, looseness
        bars = np.flatnonzero(chart.numbers == 1)[:: pick(rng, (4, 4, 8))]
        self._sections = [range(*ends) for ends in pairwise([*bars, chart.beats - 1])]
        self.parts: list[Part] = []

    def notes(self, players: tuple[Player, ...], presence: float = 1) -> list[Note]:
        rng, chart, notes = self._rng, self._chart, []
        for section in self._sections:
            if rng.random() < presence:
                notes += pick(rng, players)(rng, chart, section)
        accent, downbeats = rng.uniform(0, 0.12), chart.times[chart.numbers == 1]
        for note in notes:
            stressed = np.abs(downbeats - note.onset).min() < 0.04
            note.velocity += accent * stressed + rng.normal(0, 0.05)
            note.onset += rng.normal(0, self._looseness)
        return notes

    def join(self, notes: list[Note], programs: tuple[int, ...], volume: int = 95) -> None:
        self.parts.append(Part(notes, pick(self._rng, programs), _volume(self._rng, volume)))

    def drums(self, presence: float) -> None:
        notes, kit = self.notes((drummer,), presence), pick(self._rng, _KITS)
        if self._rng.random() < 0.25:  # The drums drown the rest.
            self.parts = [part._replace(volume=int(part.volume * 0.6)) for part in self.parts]
        self.parts.append(Part(notes, kit, _volume(self._rng, 112), 128))

    def backing(self) -> None:
        for players, programs, chance in (
            ((parts.pad,), _PADS, 0.55),
            ((parts.strum,), _GUITARS, 0.4),
            ((parts.arpeggio,), _PLUCKED, 0.3),
            ((parts.power_chords,), (28, 29, 30), 0.25),
            ((partial(parts.tune, low=66),), (*_LEADS, 48, 61), 0.35),
        ):
            if self._rng.random() < chance:
                self.join(self.notes(players, 0.75), programs, 80)

    def record(self, library: Library, melody: list[Note], sung: float, antique: float = 0) -> Song:
        rng, singing = self._rng, self._rng.random() < sung
        if not singing:
            self.join(melody, _LEADS, 105)
        audio = perform(self.parts, library.font(rng))
        if singing:
            lower = pick(rng, (0, 12))
            melody = [Note(n.onset, n.offset, n.pitch - lower, n.velocity) for n in melody]
            voice = vocals(rng, library.reading(rng), melody)
            audio = audio + voice * (gain(rng.normal(2, 4)) * rms(audio) / rms(voice))
        return Song(recorded(rng, audio, antique=rng.random() < antique), self._chart)


def pitched_band(rng: Generator, chart: Chart) -> Band:
    """A band without its drummer or its tune."""
    players = Band(rng, chart, pick(rng, (0, 0.004, 0.009)))
    if rng.random() < 0.12:  # Only the tune and the key say whether these are major or minor.
        players.join(players.notes((parts.power_chords,)), (29, 30), 100)
    else:
        figures = (parts.comp, parts.comp, parts.pad, parts.arpeggio, parts.strum)
        players.join(players.notes(figures), _KEYS + _GUITARS, 85)
    players.join(players.notes((parts.bass_line,), 0.9), _BASSES, 105)
    players.backing()
    return players


def band(rng: Generator, library: Library) -> Song:
    players = pitched_band(rng, compose(rng, classical=False))
    players.drums(0.75)
    return players.record(library, players.notes((parts.tune,), 0.8), 0.3)


def guitar(rng: Generator, library: Library) -> Song:
    players = Band(rng, compose(rng, classical=False), rng.uniform(0.004, 0.02))
    if rng.random() < 0.6:
        notes = players.notes((parts.strum, parts.strum, parts.arpeggio))
    else:
        notes = players.notes((parts.comp,)) + players.notes((partial(parts.bass_line, lowest=40),))
    players.join(notes, _GUITARS)
    return players.record(library, players.notes((parts.tune,), pick(rng, (0, 0.8))), 0.7)


def classical(rng: Generator, library: Library) -> Song:
    """A piano, or sometimes strings, winds or an organ, often under a singer."""
    players = Band(rng, compose(rng, classical=True), rng.uniform(0.004, 0.016))
    if rng.random() < 0.1:
        notes = players.notes((parts.unison, parts.unison, parts.comp))
    else:
        notes = players.notes((parts.left_hand, parts.left_hand, parts.arpeggio))
        notes += players.notes((parts.comp, parts.comp, parts.pad, parts.arpeggio), 0.92)
        notes += players.notes((partial(parts.tune, low=64),), 0.4)
    players.join(notes, pick(rng, (_PIANOS, (6, 19, 45, 46, 48, 48, 49, 60, 71)), (3, 1)), 105)
    melody = players.notes((parts.tune,), pick(rng, (0, 0.85), (1, 3)))
    return players.record(library, melody, 0.8, antique=0.4)


def arrangement(rng: Generator, library: Library) -> Song:
    """A passage of POP909, on the piano alone or with a band."""
    song = pick(rng, pop909.songs(library.scores, held_out=False))
    chart, (melody, *accompaniment) = pop909.excerpt(rng, song)
    players, notes = Band(rng, chart, 0.004), [note for each in accompaniment for note in each]
    if rng.random() < 0.5:
        players.join(notes, _PIANOS + _PLUCKED, 105)
        players.join(players.notes((parts.bass_line,), 0.9), _BASSES, 100)
        players.backing()
        players.drums(0.7)
    elif rng.random() < 0.5:
        players.join(notes + melody, _PIANOS)
        melody = []
    else:
        players.join(notes, (*_PIANOS, 4, 24, 25, 46), 110)
    return players.record(library, melody, 0.4, antique=0.1)


def drums_alone(rng: Generator, library: Library) -> Song:
    chart = compose(rng, classical=False)
    chart.symbols = [None] * len(chart.symbols)
    players = Band(rng, chart, 0.005)
    players.drums(1)
    return players.record(library, [], 0)


def no_music(rng: Generator, library: Library) -> Song:
    """Speech, knocks and noise."""
    sources: tuple[Callable[[], Floats], ...] = (
        lambda: speak(rng, library.reading(rng)),
        lambda: clatter(rng),
        lambda: hiss(rng, round(SECONDS * RATE / 4), tilt=rng.uniform(-7, 2)),
    )
    source = pick(rng, sources, (2, 1, 2))
    pieces = [piece / rms(piece) for piece in (source() for _ in range(5))]
    return Song(recorded(rng, np.concatenate(pieces)[:SAMPLES]), None)
