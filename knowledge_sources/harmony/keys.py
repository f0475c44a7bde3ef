"""Finds the key, and where it changes, from the chords."""

from collections.abc import Iterator, Sequence

import numpy as np

from blackboard import Claim, Window, knowledge_source
from knowledge_sources.fitted import load_model
from knowledge_sources.harmony.perceptron import WEIGHTS
from knowledge_sources.harmony.symbols import QUALITIES, Symbol
from knowledge_sources.paths import runs, steadiest_path
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import Chord, Key

MODES = ("major", "minor")
_WEIGHT = 0.25  # Chords repeat, so each second of them is much less than independent evidence.
_CITED = 4


def key_scores(symbols: Sequence[Symbol], seconds: Floats, table: Floats) -> Floats:
    """Each chord's evidence for the 12 major and then the 12 minor keys, in log-likelihood.

    `table` holds a chord's log probability by mode, semitones above the tonic, and quality.
    """
    degrees = (np.array([symbol.root for symbol in symbols])[:, None] - np.arange(12)) % 12
    qualities = np.array([QUALITIES.index(symbol.quality) for symbol in symbols])[:, None]
    scores = np.concatenate([mode[degrees, qualities] for mode in table], axis=1)
    return np.asarray(scores * _WEIGHT * np.minimum(seconds, 4)[:, None])


@knowledge_source(essential=True)
def key(chords: Window[Chord], *, change_cost: float = 8.0) -> Iterator[Claim[Key]]:
    """Finds the keys in which the chords are likeliest."""
    seconds = (chords.end - chords.start) * chords.belief
    symbols = [Symbol.parse(chord.label) for chord in chords]
    scores = key_scores(symbols, seconds, load_model(WEIGHTS)["keys"])
    path = steadiest_path(scores, change_cost)
    for rows in runs(path):
        best, passage, totals = int(path[rows.start]), chords[rows], scores[rows].sum(axis=0)
        # A longer passage repeats its evidence, so certainty grows only as its square root.
        totals /= np.sqrt(max(seconds[rows].sum() / 20, 1))
        others = np.logaddexp.reduce(np.delete(totals, best))
        prior = -np.log(len(totals) - 1)
        telling = np.argsort(scores[rows].mean(axis=1) - scores[rows, best], kind="stable")
        yield Claim(
            Key(float(passage.start[0]), float(passage.end[-1]), best % 12, MODES[best // 12]),
            because=passage[np.sort(telling[:_CITED])],
            terms={"prior": prior, "chords": float(totals[best] - others - prior)},
        )
