"""A bar's repeats raise expectations for its doubtful chords, and those prompt measurements.

A sure chord gets no expectation, so a playing that is clearly harmonised otherwise stays so.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from blackboard import Bulk, Claim, Decline, Previous, Window, knowledge_source
from knowledge_sources.fitted import load_model
from knowledge_sources.harmony.chroma import CHROMA_RATE
from knowledge_sources.harmony.perceptron import WEIGHTS
from knowledge_sources.harmony.sonorities import CHORDS, chord_shares
from knowledge_sources.harmony.symbols import QUALITIES, Symbol
from knowledge_sources.harmony.timeline import joined
from knowledge_sources.repeats.echoes import HARMONY, Places, places
from knowledge_sources.units import Floats, Ints
from knowledge_sources.vocabulary import Chroma, Echo, EchoedHarmony, ExpectedChord, Sonority

_SURE = 0.7  # The network's mean probability for a triad that needs no help.
_SURER = 0.05  # By how much a repeat must be surer. One that is not would only add its own doubt.
_WEIGHT = 2.5  # Of an exact repeat, beside the stretch itself.


def transposed_label(label: str, semitones: int) -> str:
    """The label of a chord so many semitones higher."""
    symbol = Symbol.parse(label)
    return symbol._replace(root=(symbol.root + semitones) % 12).label


def shares_from(shares: Floats, frames: Ints, semitones: Ints) -> Floats:
    """Those `frames` of the chord network's `shares`, each lowered by its `semitones`."""
    columns = (np.arange(len(CHORDS)) + len(QUALITIES) * semitones[:, None]) % len(CHORDS)
    return np.asarray(np.c_[shares[frames[:, None], columns], shares[frames, -1]])


def _sureness(sonorities: Window[Sonority]) -> Floats:
    """The chord network's probability for each one's triad. Doubt about a seventh is no matter."""

    def of(each: Sonority) -> float:
        triads = [set(Symbol.parse(label).pitch_classes[:3]) for label in each.labels]
        return sum(p for p, triad in zip(each.shares, triads, strict=True) if triad == triads[0])

    return np.array([of(each) for each in sonorities])


class _Clearer:
    """Finds where a sonority's frames are repeated in surer ones."""

    def __init__(self, sonorities: Window[Sonority], echoes: Window[Echo]) -> None:
        self._sonorities, self._echoes = sonorities, echoes.where(what=HARMONY)
        self.sureness = _sureness(sonorities)

    def than(self, row: int) -> tuple[Ints, Places, Ints]:
        """The frames of the sonority in that row, their places, and the sonority's row at each."""
        every = self._sonorities
        start, end = every.start[row], every.end[row]
        frames = np.arange(round(start * CHROMA_RATE), round(end * CHROMA_RATE))
        found = places((frames + 0.5) / CHROMA_RATE, self._echoes.during(start, end))
        rows = every.start.searchsorted(found.time, "right") - 1
        kept = (rows >= 0) & (found.time < every.end[rows])
        kept &= self.sureness[rows] > self.sureness[row] + _SURER
        return frames, found.only(kept), rows[kept]


@knowledge_source(rounds=2)
def expected_chords(
    sonorities: Previous[Sonority], echoes: Window[Echo]
) -> Iterator[Claim[ExpectedChord]]:
    """Expects, where the harmony is in doubt, the chord that its clearer repeats mostly have."""
    clearer, labels = _Clearer(sonorities, echoes), [each[0] for each in sonorities.labels]
    for doubted in np.flatnonzero(clearer.sureness < _SURE).tolist():
        _, found, rows = clearer.than(doubted)
        moved = zip(rows.tolist(), found.echo.semitones.tolist(), strict=True)
        votes = Counter(transposed_label(labels[row], -shift) for row, shift in moved)
        for label, count in votes.most_common(1):
            own = sonorities[doubted]
            yield Claim(
                ExpectedChord(own.start, own.end, label),
                because=(*dict.fromkeys(found.echo), *sonorities[np.unique(rows)]),
                prompted_by=own,
                belief=round(count / (len(rows) + 1), 2),
            )


@expected_chords.precondition
def _doubted(sonorities: Previous[Sonority], echoes: Window[Echo]) -> float | Decline:
    if not len(sonorities):
        return Decline("no chords have been read yet")
    if not echoes.where(what=HARMONY):
        return Decline("no bar repeats another's harmony")
    return float(np.mean(_sureness(sonorities) < _SURE))


@knowledge_source(rounds=2)
def echoed_harmony(
    expected: Window[ExpectedChord],
    sonorities: Previous[Sonority],
    echoes: Window[Echo],
    chroma: Window[Chroma],
) -> Iterator[Claim[EchoedHarmony]]:
    """Has the chord network listen, frame by frame, to the clearer repeats of a doubtful chord."""
    learned = joined(chroma.start, chroma.learned, CHROMA_RATE)
    shares, _ = chord_shares(learned, load_model(WEIGHTS))
    clearer = _Clearer(sonorities, echoes)
    for prompt in expected:
        frames, found, _ = clearer.than(int(sonorities.start.searchsorted(prompt.start)))
        there = np.clip((found.time * CHROMA_RATE).astype(int), 0, len(shares) - 1)
        heard = shares_from(shares, there, found.echo.semitones) * _WEIGHT * found.trust[:, None]
        pooled = np.zeros((len(frames), shares.shape[1]), np.float32)
        np.add.at(pooled, found.moment, heard)
        start, end = frames[0] / CHROMA_RATE, (frames[-1] + 1) / CHROMA_RATE
        bars = tuple(np.unique(found.echo.other).tolist())
        label = CHORDS[pooled[:, :-1].sum(axis=0).argmax()].label
        tiles = chroma[np.unique(np.maximum(chroma.start.searchsorted(found.time, "right") - 1, 0))]
        yield Claim(
            EchoedHarmony(start, end, bars, label, Bulk(pooled[: len(shares) - frames[0]])),
            because=(*dict.fromkeys(found.echo), *tiles),
            prompted_by=prompt,
        )


@echoed_harmony.precondition
def _expected(expected: Window[ExpectedChord]) -> float | Decline:
    return 0.05 if len(expected) else Decline("no repeat leads one to expect a chord")
