"""Decides whether speech and music are in each tile, and divides the tile between them."""

from collections.abc import Iterator

import numpy as np

from blackboard import Bulk, Claim, Weights, Window, knowledge_source, probability
from knowledge_sources.speech.network import FRAME_RATE
from knowledge_sources.speech.witnesses import as_mask
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import (
    TILE,
    Presence,
    Recording,
    SpeechFit,
    SpeechHint,
    SpeechMask,
    SpeechStem,
)

SOUNDS = ("speech", "music")
_SIGNS = (1, -1)  # Odds are of speech against music.
_CREDIBLE = 0.5
_WEIGHTS = Weights(prior=-8.0, weights={"network": 10.0, "models": 3.0})
_MOMENT = FRAME_RATE // 4  # Frames, of about a syllable.
_BACKGROUND = 10**-2.5  # Beside a tile's loudest moment, so that a pause is not taken for music.
_RANGE = 40.0  # Decibels.


def prominence(power: Floats, odds: Floats) -> float:
    """From 0 to 1: the most that a sound makes of any moment, in decibels over `_RANGE`."""
    part, whole = (
        np.convolve(cells.sum(axis=0), np.ones(_MOMENT))
        for cells in (power * as_mask(odds) ** 2, power)
    )
    most = (part / (whole + _BACKGROUND * whole.max())).max()
    return max(1 + 10 * float(np.log10(most + 1e-12)) / _RANGE, 0.0)


@knowledge_source(tile=TILE, essential=True)
def speech_judge(
    hints: Window[SpeechHint], fits: Window[SpeechFit], trust: float = 0.15
) -> Iterator[Claim[Presence] | Claim[SpeechMask]]:
    """Weighs whether speech and music are there, and divides the sound between those that are."""
    hint, heard = hints.first(), [*hints, *fits]
    power, network = hint.power.array, hint.odds.array.astype(np.float32)
    # The models are not fitted where the network leaves no doubt, so its word stands for theirs.
    models = fits.first().odds.array if len(fits) else network
    odds, present = (1 - trust) * network + trust * models, []
    for sound, sign in zip(SOUNDS, _SIGNS, strict=True):
        opinions = {"network": network, "models": models}
        measures = {name: prominence(power, sign * each) for name, each in opinions.items()}
        terms = {name: round(float(term), 2) for name, term in _WEIGHTS.terms(measures).items()}
        level = 10 * np.log10((power * as_mask(sign * odds) ** 2).sum() / power.sum() + 1e-12)
        presence = Presence(hint.start, hint.end, sound, round(float(level), 1))
        yield Claim(presence, terms=terms, threshold=_CREDIBLE, because=heard)
        present.append(probability(sum(terms.values())) >= _CREDIBLE)
    mask = as_mask(odds) if all(present) else np.full(odds.shape, present[0])
    yield Claim(SpeechMask(hint.start, hint.end, Bulk(mask.astype(np.float16))), because=heard)


@knowledge_source(essential=True)
def speech_stems(
    recording: Window[Recording], presences: Window[Presence], hints: Window[SpeechHint]
) -> Iterator[Claim[SpeechStem]]:
    """Gathers the passages of speech into one stem, and those of music into another."""
    for sound in SOUNDS:
        own = presences.where(sound=sound)
        yield Claim(
            SpeechStem(sound, round(float((own.end - own.start).sum()), 2)),
            belief=float(own.belief.max(initial=0.0)),
            threshold=_CREDIBLE,
            because=list(own or hints or recording),
        )
