"""Places and numbers the beats of a whole recording, and says how far to believe each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from blackboard import Claims, Decline, Links, Window, knowledge_source
from blackboard.belief import log_odds, probability
from knowledge_sources.curves import around, moving_mean
from knowledge_sources.fitted import Model, load_model, saved_weights
from knowledge_sources.harmony.chroma import CHROMA_RATE
from knowledge_sources.harmony.timeline import joined
from knowledge_sources.rhythm.accents import CHANGES, LEVELS, harmonic_change
from knowledge_sources.rhythm.bars import count_beats
from knowledge_sources.rhythm.network import WEIGHTS, beat_log_odds
from knowledge_sources.rhythm.pulse import on_the_click, track_pulse
from knowledge_sources.units import FPS, Bools, Floats, Ints
from knowledge_sources.vocabulary import Accents, Beat, Chroma, Hint

MEASURES = ("accent", "pulse", "unsteadiness")
_WORTHWHILE = 0.25  # A beat pays where its probability is this share of the peaks around it.
_DOUBT = 0.05
_AUDIBLE = 0.1
_REST = 2 * FPS  # The pulse carries on through a silence that is no longer than this.


class Beats(NamedTuple):
    """Times, numbers in the bar, and the `MEASURES` that belief in each beat rests on."""

    times: Floats
    numbers: Ints
    measures: dict[str, Floats]


def network_inputs(accents: Floats, chroma: Floats | None) -> Floats:
    """The accents, with the harmony's changes if there is any chroma."""
    unknown = np.zeros((len(accents), CHANGES), np.float32)
    return np.hstack(
        [accents, unknown if chroma is None else harmonic_change(chroma, len(accents))]
    )


def _sounding(accents: Floats) -> Bools:
    """Whether each frame is audible, is just before sound, or lies in a short rest."""
    # The lowest band is left out because a DC offset reaches it.
    audible = np.flatnonzero(accents[:, LEVELS][:, 1:].max(axis=1) > _AUDIBLE)
    frames, edges = np.arange(len(accents)), np.concatenate([[-np.inf], audible, [np.inf]])
    after = edges.searchsorted(frames)
    before, following = edges[after - 1], edges[after]
    return np.asarray((following - before <= _REST) | (following - frames <= 2))


def _neighbourhood(values: Floats, reach: int = 4) -> Floats:
    sums, counts = moving_mean(np.stack([values, np.ones_like(values)]), reach)
    return np.asarray(sums / counts)


def _worth(chance: Floats) -> Floats:
    """What a beat in each frame is worth. Where all is doubtful, a lower peak will do."""
    peaks = sliding_window_view(np.pad(chance, 20), 41).max(axis=1)
    usual = _neighbourhood(peaks, 3 * FPS) + _DOUBT
    return np.asarray(np.log((chance / usual + _DOUBT) / _WORTHWHILE))


def find_beats(
    accents: Floats, chroma: Floats | None, model: Model, tempo: float | None = None
) -> Beats:
    """The beats in (frames, measures) accents, helped by (frames, registers, 12) chroma."""
    beat, downbeat = beat_log_odds(network_inputs(accents, chroma), model).T
    chance = probability(beat)
    sounding = _sounding(accents)
    frames = track_pulse(_worth(chance) * sounding, tempo=tempo)  # Silence favours no tempo.
    frames = frames[sounding[frames]]
    if len(frames) < 2:
        return Beats(np.zeros(0), np.zeros(0, int), dict.fromkeys(MEASURES, np.zeros(0)))
    near = around(chance[None], np.zeros_like(frames), frames, -1, 2)
    times = np.maximum(frames + (near[:, 2] - near[:, 0]) / (near.sum(axis=1) + _DOUBT), 0) / FPS
    strength = near.max(axis=1)
    swerves = np.abs(np.diff(np.log(np.diff(times))))
    swerves = np.pad(np.minimum(swerves, 0.2), 1, "edge") if len(swerves) else np.full(2, 0.2)
    values = log_odds(strength, limit=0.01), log_odds(_neighbourhood(strength), limit=0.01)
    measures = dict(zip(MEASURES, (*values, _neighbourhood(swerves)), strict=True))
    times = on_the_click(np.round(times, 3), tempo) if tempo else np.round(times, 3)
    return Beats(times, count_beats(np.clip(downbeat[frames], -4, 4)), measures)


@knowledge_source(essential=True)
def beat_tracking(
    accents: Window[Accents], chroma: Window[Chroma], hints: Window[Hint]
) -> Iterator[Claims[Beat]]:
    """Follows the pulse through changes of tempo, and counts its beats into bars."""
    model = load_model(WEIGHTS)
    harmony = joined(chroma.start, chroma.strength, CHROMA_RATE) if len(chroma) else None
    known = list(hints.where(option="tempo"))
    times, numbers, measures = find_beats(
        joined(accents.start, accents.measures, FPS), harmony, model, *(it.value for it in known)
    )
    evidence: list[Hint | Links] = [*known]
    for tiles in (each for each in (accents, chroma) if len(each)):
        holding = np.maximum(tiles.start.searchsorted(times, "right") - 1, 0)
        evidence.append(Links(np.arange(len(times)), tiles[holding]))
    terms = saved_weights(model, MEASURES).terms(measures)
    yield Claims(Beat, start=times, end=times, number=numbers, because=evidence, terms=terms)


@beat_tracking.precondition
def audible(accents: Window[Accents]) -> float | Decline:
    return 0.05 if len(accents) else Decline("no accents were measured")
