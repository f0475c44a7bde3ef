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

_SURE = 0.7  # The network's mean probability for a chord that needs no help.
_WEIGHT = 2.5  # Of an exact repeat, beside the stretch itself. Few come near to being exact.


def transposed_label(label: str, semitones: int) -> str:
    """The label of a chord so many semitones higher."""
    symbol = Symbol.parse(label)
    return symbol._replace(root=(symbol.root + semitones) % 12).label


def shares_from(shares: Floats, frames: Ints, semitones: Ints) -> Floats:
    """Those `frames` of the chord network's `shares`, each lowered by its `semitones`."""
    columns = (np.arange(len(CHORDS)) + len(QUALITIES) * semitones[:, None]) % len(CHORDS)
    return np.asarray(np.c_[shares[frames[:, None], columns], shares[frames, -1]])


def _frame_places(start: float, end: float, echoes: Window[Echo]) -> tuple[Ints, Places]:
    frames = np.arange(round(start * CHROMA_RATE), round(end * CHROMA_RATE))
    near = echoes.during(start, end).where(what=HARMONY)
    return frames, places((frames + 0.5) / CHROMA_RATE, near)


@knowledge_source(rounds=2)
def expected_chords(
    sonorities: Previous[Sonority], echoes: Window[Echo]
) -> Iterator[Claim[ExpectedChord]]:
    """Expects, where the harmony is in doubt, the chord that the repeats mostly have."""
    labels = [each[0] for each in sonorities.labels]
    for doubted in (each for each in sonorities if each.shares[0] < _SURE):
        _, found = _frame_places(doubted.start, doubted.end, echoes)
        rows = sonorities.start.searchsorted(found.time, "right") - 1
        sounding = (rows >= 0) & (found.time < sonorities.end[rows])
        votes: Counter[str] = Counter()
        for (row, shift), count in Counter(
            zip(rows[sounding].tolist(), found.echo.semitones[sounding].tolist(), strict=True)
        ).items():
            votes[transposed_label(labels[row], -shift)] += count
        for label, count in votes.most_common(1):
            yield Claim(
                ExpectedChord(doubted.start, doubted.end, label),
                because=(*dict.fromkeys(found.echo), *sonorities[np.unique(rows[sounding])]),
                prompted_by=doubted,
                belief=round(count / (len(rows) + 1), 2),
            )


@expected_chords.precondition
def _doubted(sonorities: Previous[Sonority], echoes: Window[Echo]) -> float | Decline:
    if not len(sonorities):
        return Decline("no chords have been read yet")
    if not echoes.where(what=HARMONY):
        return Decline("no bar repeats another's harmony")
    return float(np.mean([shares[0] < _SURE for shares in sonorities.shares]))


@knowledge_source
def echoed_harmony(
    expected: Window[ExpectedChord], echoes: Window[Echo], chroma: Window[Chroma]
) -> Iterator[Claim[EchoedHarmony]]:
    """Has the chord network listen, frame by frame, to the repeats of each doubtful chord."""
    learned = joined(chroma.start, chroma.learned, CHROMA_RATE)
    shares, _ = chord_shares(learned, load_model(WEIGHTS))
    for prompt in expected:
        frames, found = _frame_places(prompt.start, prompt.end, echoes)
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
