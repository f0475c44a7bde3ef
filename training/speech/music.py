"""The music that people talk over: the transcriber's scenes, and fuller ones of any instruments."""

from numpy.random import Generator

from knowledge_sources.units import Floats
from training.sounds import scenes
from training.sounds.effects import record, reverberate
from training.sounds.harmony import Harmony
from training.sounds.library import BASS, Kind, Library
from training.sounds.melody import inner_voice, line, rhythm
from training.sounds.noises import drums
from training.sounds.piano_music import block_chords, two_hands
from training.sounds.players import phrase, play_keys, play_plucked, play_sustained
from training.sounds.score import gain, log_uniform, pick, rms

_ANY = Kind(36, 88, tuple(range(112)))
_ORCHESTRAL = Kind(36, 88, (40, 42, 44, 45, 48, 48, 48, 49, 49, 50, 52, 60, 61, 68, 71, 73))
_SCENES = {"piano": 4, "guitar": 4, "solo": 3, "ensemble": 4, "band": 6, "tones": 1}


def _voice(rng: Generator, library: Library, harmony: Harmony, kind: Kind, low: int) -> Floats:
    spans = rhythm(rng, harmony, pick(rng, range(4)))
    notes = phrase(rng, pick(rng, (line, inner_voice))(rng, harmony, spans, low, low + 16), 0.02)
    return play_sustained(rng, library.sampled(rng, kind), notes, bowed=rng.random() < 0.5).audio


def _groove(rng: Generator, library: Library, harmony: Harmony) -> list[Floats]:
    bass = phrase(rng, inner_voice(rng, harmony, rhythm(rng, harmony, 2), 28, 50), 0.008)
    parts = [
        drums(rng, harmony, library.font(rng)),
        play_plucked(rng, library.plucked(rng, BASS), bass, lead=True).audio,
    ]
    if rng.random() < 0.7:
        chords = pick(rng, (two_hands, block_chords))(rng, harmony)
        parts.append(play_keys(rng, library.sampled(rng, _ANY), chords).audio)
    if rng.random() < 0.6:
        parts.append(_voice(rng, library, harmony, _ANY, int(rng.integers(48, 72))))
    return parts


def _orchestra(rng: Generator, library: Library, harmony: Harmony) -> list[Floats]:
    return [_voice(rng, library, harmony, _ORCHESTRAL, low) for low in (36, 46, 53, 60, 68)]


def music(rng: Generator, library: Library) -> Floats:
    """One scene. A singer counts as music."""
    if rng.random() < 0.55:
        scene = getattr(scenes, pick(rng, list(_SCENES), list(_SCENES.values())))
        return scene(rng, scenes.Studio(library, flawed=True)).audio
    players, reach = pick(rng, ((_groove, 0.6), (_orchestra, 1.0)), (2, 1))
    parts = players(rng, library, Harmony(rng, log_uniform(rng, 0.3, 0.9)))
    audio = sum(part * (gain(rng.normal(0, 4)) / rms(part)) for part in parts)
    return record(rng, reverberate(rng, audio, reach * rng.random() ** 0.5))
