"""Two opinions of which cells are speech: the network's, and the FS-HMM's, which starts from it."""

from collections.abc import Iterator

import numpy as np

from blackboard import Bulk, Claim, Decline, Tile, Window, knowledge_source
from knowledge_sources.factorisation.divergence import ITAKURA_SAITO
from knowledge_sources.factorisation.fshmm import em_mu, nmf_components, wiener_gain
from knowledge_sources.factorisation.nmf import nmf
from knowledge_sources.separation.frames import power, to_spectra
from knowledge_sources.spectrum.recording import mixed
from knowledge_sources.speech.network import CONTEXT, FRAME_RATE, WINDOW, as_mask, speech_odds
from knowledge_sources.speech.speaker import as_component
from knowledge_sources.units import RATE, Floats
from knowledge_sources.vocabulary import TILE, Downmix, Recording, Speaker, SpeechFit, SpeechHint

HUSH = 1e-7
"""Added to every power at the standard level, so that digital silence is only very quiet."""
_PAUSE = 10 * HUSH
_HOP = WINDOW // 2
_REACH = CONTEXT + 2  # Frames: a window hears a little beyond its centre.
_SUREST = 1e-3  # No model gives a sound less of a cell than this.
_MUSIC_ITERATIONS = 20


def spoken_frames(power: Floats, odds: Floats) -> Floats:
    """The frames of `power` that are neither pauses nor mostly something other than speech."""
    speech, whole = (power * as_mask(odds)).mean(axis=0), power.mean(axis=0)
    return np.asarray(power[:, (speech > whole / 2) & (speech > _PAUSE)])


def guided_odds(
    power: Floats, hint: Floats, speaker: Speaker, spectra: int, iterations: int
) -> Floats:
    """The FS-HMM's log-odds of speech: one chain for the voice, and NMF for the music.

    Left alone, the music's free templates soon take the speech too. So they start from what the
    odds in `hint` call music, the voice starts as loud as the rest, and the fit is kept short.
    """
    mask = as_mask(hint)
    spoken, played = (power * part**2 + np.float32(HUSH / 10) for part in (mask, 1 - mask))
    music = nmf(played, spectra, beta=ITAKURA_SAITO, iterations=_MUSIC_ITERATIONS)
    start = [as_component(speaker, spoken), *nmf_components(music.templates, music.activations)]
    found = np.clip(wiener_gain(em_mu(power, start, iterations), slice(1)), _SUREST, 1 - _SUREST)
    return np.asarray(np.log(found / (1 - found)))


def _share(power: Floats, odds: Floats) -> float:
    return round(float((power * as_mask(odds)).sum() / power.sum()), 3)


@knowledge_source(tile=TILE, margin=_REACH / FRAME_RATE)
def speech_network(
    recording: Window[Recording], mix: Window[Downmix], tile: Tile
) -> Iterator[Claim[SpeechHint]]:
    """Tells speech from music with a small network, in each band and at each moment."""
    own = recording[tile.owns(recording.start)].first()
    samples = np.concatenate([mixed(each, mix.first()) for each in recording])
    first = round((own.start - recording.start[0]) * RATE)
    lead, length = min(_REACH, first // _HOP), own.samples.shape[0]
    heard = samples[None, first - lead * _HOP : first + length + _REACH * _HOP]
    spectra = to_spectra(heard, WINDOW)[:, 0]
    frames = slice(lead, lead + -(-length // _HOP) + 1)
    odds = speech_odds(spectra)[:, frames].astype(np.float16)
    cells = power(spectra[:, frames]) + np.float32(HUSH)
    hint = SpeechHint(own.start, own.end, _share(cells, odds), Bulk(cells), Bulk(odds))
    yield Claim(hint, because=(own, mix.first()))


@speech_network.precondition
def _loudest_first(
    recording: Window[Recording], mix: Window[Downmix], tile: Tile
) -> float | Decline:
    own = recording[tile.owns(recording.start)]
    level = float(mixed(own.first(), mix.first()).std()) if len(own) and len(mix) else 0.0
    return level if level**2 > HUSH / 1000 else Decline("it is silent here")


@knowledge_source(tile=TILE)
def fshmm(
    hints: Window[SpeechHint], speakers: Window[Speaker], spectra: int = 24, iterations: int = 3
) -> Iterator[Claim[SpeechFit]]:
    """Fits the voice and a model of this passage's music together, starting from the network."""
    hint, voice = hints.first(), speakers.first()
    odds = guided_odds(hint.power.array, hint.odds.array, voice, spectra, iterations)
    share = _share(hint.power.array, odds)
    fit = SpeechFit(hint.start, hint.end, share, spectra, Bulk(odds.astype(np.float16)))
    yield Claim(fit, because=(hint, voice))


@fshmm.precondition
def _most_mixed_first(hints: Window[SpeechHint], speakers: Window[Speaker]) -> float | Decline:
    share = hints.first().share
    if not len(speakers):
        return Decline("there is no voice to listen for")
    return 4 * share * (1 - share) or Decline("the network hears only one of the two here")
