"""Sure notes teach templates of this recording's own instruments."""

from collections.abc import Iterator

import numpy as np

from blackboard import Bulk, Claim, Decline, Previous, Window, knowledge_source
from knowledge_sources.factorisation.plca import Factors, improve, relearn
from knowledge_sources.notes.plca.templates import general_templates, heard, noise_templates, unit
from knowledge_sources.spectrum.log_frequency import STEPS
from knowledge_sources.units import KEYS, LOWEST_KEY, Bools, Floats
from knowledge_sources.vocabulary import Note, OwnTemplates, Spectrum, Tuning

SURE = 0.8
ROUNDS = 2
_TILES = 6  # The sample is capped, so that an hour costs no more than a minute.
_STRIDE = 3


def adapt(seen: Floats, playing: Bools) -> Floats:
    """(keys, bands) templates for a compressed spectrogram, given (keys, frames) that sound.

    A key that never sounds borrows the nearest one's template, shifted, if that is within a fifth.
    """
    general = general_templates()
    noise, played = unit(noise_templates()), np.flatnonzero(playing.any(axis=1))
    own = general[played]
    factors = Factors.plain(playing[played] * seen.sum(axis=0), len(noise))
    for step in range(8):
        factors = improve(seen, own[:, None, None, None], noise, factors)
        if step >= 2:
            own = unit(relearn(seen, own, noise, factors) + 20 * general[played])

    nearest = np.abs(np.arange(KEYS)[:, None] - played).argmin(axis=1)
    steps = np.arange(KEYS) - played[nearest]
    source = np.clip(np.arange(seen.shape[0]) - STEPS * steps[:, None], 0, seen.shape[0] - 1)
    return np.where(np.abs(steps[:, None]) <= 7, unit(own[nearest[:, None], source]), general)


@knowledge_source(rounds=ROUNDS)
def own_templates(
    notes: Previous[Note], spectra: Window[Spectrum], tuning: Window[Tuning]
) -> Iterator[Claim[OwnTemplates]]:
    """Learns what this recording's instruments sound like from its sure notes."""
    sure = notes[notes.belief >= SURE]
    counts = np.diff(sure.start.searchsorted([*spectra.start, np.inf]))
    seen, playing = [], []
    sample = spectra[np.sort(np.argsort(-counts, kind="stable")[:_TILES])]
    for spectrum in sample:
        frames = slice(spectrum.own.start, spectrum.own.stop, _STRIDE)
        seen.append(heard(spectrum, tuning.first(), frames))
        roll = np.zeros((KEYS, spectrum.long.shape[0]), bool)
        here = sure.during(spectrum.start, spectrum.end)
        first, stop = np.maximum(spectrum.frame(here.start), 0), spectrum.frame(here.end + 0.1)
        for key, begin, end in zip(here.pitch - LOWEST_KEY, first, stop, strict=True):
            roll[key, begin:end] = True
        playing.append(roll[:, frames])
    if (roll := np.hstack(playing)).any():
        learned = OwnTemplates(len(sure), Bulk(adapt(np.hstack(seen), roll)))
        yield Claim(learned, because=sample, prompted_by=sure.best())


@own_templates.precondition
def _enough_to_learn_from(notes: Previous[Note]) -> float | Decline:
    sure = int((notes.belief >= SURE).sum())
    return (
        sure / (sure + 20) if sure >= 5 else Decline("there are too few sure notes to learn from")
    )
