"""Renders groups of players who share a harmony, each on a track of their own."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from knowledge_sources.parts.families import FAMILIES
from knowledge_sources.units import Floats, Ints
from training.rendered import rendered
from training.sounds import library as kinds
from training.sounds.guitar_music import accompaniment
from training.sounds.harmony import Harmony
from training.sounds.library import Kind, Library
from training.sounds.melody import inner_voice, line, rhythm
from training.sounds.piano_music import playable, two_hands
from training.sounds.players import phrase, play_keys, play_plucked, play_sustained
from training.sounds.score import Note, Take, log_uniform, pick, rms
from training.sounds.voice import sing

_SUSTAINED = {
    "strings": (kinds.VIOLIN, kinds.VIOLA, kinds.CELLO, kinds.CONTRABASS),
    "flute": (kinds.FLUTE,),
    "reed": (kinds.OBOE, kinds.CLARINET, kinds.SAXOPHONE, kinds.BASSOON),
    "brass": (kinds.TRUMPET, kinds.HORN, kinds.TROMBONE, kinds.TUBA),
}


class Session(NamedTuple):
    """A track and a family's number for each player, and notes as player, onset, offset, pitch."""

    tracks: Floats
    families: Ints
    notes: Floats


def _tune(rng: Generator, harmony: Harmony, kind: Kind, centre: float) -> list[Note]:
    low, high = max(round(centre) - 8, kind.low), min(round(centre) + 8, kind.high)
    spans = rhythm(rng, harmony, pick(rng, range(4), (2, 4, 3, 1)), rests=0.08)
    return pick(rng, (line, inner_voice))(rng, harmony, spans, low, high)


def _wind_or_string(
    rng: Generator, library: Library, harmony: Harmony, centre: float
) -> tuple[str, Take]:
    able = [(f, k) for f, all in _SUSTAINED.items() for k in all if k.low + 4 < centre < k.high - 4]
    family, kind = pick(rng, able)
    notes = phrase(rng, _tune(rng, harmony, kind, centre), 0.025)
    velocity = pick(rng, (0.65, 0.8))
    notes = [replace(note, velocity=velocity) for note in notes]
    return family, play_sustained(rng, library.sampled(rng, kind), notes, bowed=kind.bowed)


def _band(rng: Generator, library: Library, harmony: Harmony) -> list[tuple[str, Take]]:
    if rng.random() < 0.55:
        players = [("piano", play_keys(rng, library.piano(rng), two_hands(rng, harmony)))]
    else:
        lead = rng.random() < 0.35
        notes = (
            phrase(rng, _tune(rng, harmony, kinds.GUITAR, rng.uniform(52, 72)), 0.015)
            if lead
            else accompaniment(rng, harmony)
        )
        guitar = library.sampled(rng, kinds.GUITAR)
        players = [("guitar", play_plucked(rng, guitar, playable(notes), lead=lead))]
    if rng.random() < 0.5:
        tune = _tune(rng, harmony, kinds.SECTION, rng.uniform(48, 72))
        players += [("voice", sing(rng, library.reading(rng), tune))] if tune else []
    else:
        players.append(_wind_or_string(rng, library, harmony, rng.uniform(52, 84)))
    if rng.random() < 0.4:
        notes = phrase(rng, _tune(rng, harmony, kinds.BASS, 38), 0.008)
        bass = library.sampled(rng, kinds.BASS)
        players.append(("bass", play_plucked(rng, bass, notes, lead=True)))
    return players


def _render(library: Library, number: int) -> dict[str, Any]:
    rng = np.random.default_rng([*b"parts", number])
    harmony = Harmony(rng, log_uniform(rng, 0.38, 1.0))
    if number % 2:
        players = _band(rng, library, harmony)
    else:
        centres = np.linspace(rng.normal(74, 5), rng.normal(48, 6), rng.integers(3, 6))
        players = [_wind_or_string(rng, library, harmony, c) for c in centres.clip(34, 88)]
    notes = [
        (player, note.onset, note.offset, note.pitch)
        for player, (_, take) in enumerate(players)
        for note in take.notes
    ]
    return {
        "tracks": np.array([take.audio / rms(take.audio) for _, take in players], np.float16),
        "families": [FAMILIES.index(family) for family, _ in players],
        "notes": np.reshape(notes, (-1, 4)),
    }


def session(work: Path, library: Library, number: int) -> Session:
    """The session that `number` seeds, rendered unless `work` holds it already."""
    saved = rendered(work / f"session-{number:04}.npz", lambda: _render(library, number))
    return Session(saved["tracks"].astype(np.float32), saved["families"], saved["notes"])
