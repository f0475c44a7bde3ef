"""Decides whether speech and music are in each tile, and divides the tile between them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from blackboard import Bulk, Claim, Window, knowledge_source, probability
from knowledge_sources.speech.network import as_mask
from knowledge_sources.speech.presence import CREDIBLE, SOUNDS, measures, weights
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import (
    TILE,
    Music,
    Recording,
    Speech,
    SpeechFit,
    SpeechHint,
    SpeechMask,
    SpeechStem,
)

_CAUTION = 2  # How hard doubt that a sound is there at all counts against it in each cell.


def divided(odds: Floats, speech: float, music: float) -> Floats:
    """Speech's part of each cell, given the belief that each sound is there at all.

    Unless both are credible, the likelier has everything, and so comes through untouched.
    """
    if min(speech, music) < CREDIBLE:
        return np.full(odds.shape, speech > music, np.float32)
    return as_mask(odds + _CAUTION * np.log(speech / music))


def _terms(sound: str, measured: dict[str, float]) -> dict[str, float]:
    terms = weights(sound).terms(measured)
    return {name: round(float(term), 2) for name, term in terms.items() if not np.isnan(term)}


@knowledge_source(tile=TILE, essential=True)
def speech_judge(
    hints: Window[SpeechHint], fits: Window[SpeechFit], trust: float = 0.15
) -> Iterator[Claim[Speech] | Claim[Music] | Claim[SpeechMask]]:
    """Weighs whether speech and music are there, and divides the sound between those that are."""
    hint, heard = hints.first(), [*hints, *fits]
    power, network = hint.power.array, hint.odds.array.astype(np.float32)
    models = fits.first().odds.array if len(fits) else None
    measured = measures(power, network, models)
    spoken, played = (_terms(sound, measured[sound]) for sound in SOUNDS)
    speech = Speech(hint.start, hint.end, hint.share)
    music = Music(hint.start, hint.end, round(1 - hint.share, 3))
    yield Claim(speech, terms=spoken, threshold=CREDIBLE, because=heard)
    yield Claim(music, terms=played, threshold=CREDIBLE, because=heard)
    beliefs = (float(probability(sum(terms.values()))) for terms in (spoken, played))
    odds = network if models is None else (1 - trust) * network + trust * models
    mask = divided(odds, *beliefs).astype(np.float16)
    yield Claim(SpeechMask(hint.start, hint.end, Bulk(mask)), because=heard)


@knowledge_source(essential=True)
def speech_stems(
    recording: Window[Recording],
    speech: Window[Speech],
    music: Window[Music],
    hints: Window[SpeechHint],
) -> Iterator[Claim[SpeechStem]]:
    """Gathers the passages of speech into one stem, and those of music into another."""
    heard: tuple[Window[Any], ...] = speech, music
    for sound, own in zip(SOUNDS, heard, strict=True):
        yield Claim(
            SpeechStem(sound, round(float((own.end - own.start).sum()), 2)),
            belief=float(own.belief.max(initial=0.0)),
            threshold=CREDIBLE,
            because=list(own or hints or recording),
        )
