"""Smooths the chord network's frames into stretches of one harmony."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from blackboard import Claim, Decline, Window, knowledge_source
from knowledge_sources.fitted import Model, load_model
from knowledge_sources.harmony.chroma import CHROMA_RATE
from knowledge_sources.harmony.perceptron import WEIGHTS, recognise
from knowledge_sources.harmony.symbols import INTERVALS, QUALITIES, Symbol
from knowledge_sources.harmony.timeline import joined
from knowledge_sources.paths import runs, steadiest_path
from knowledge_sources.units import Floats, Ints, class_name
from knowledge_sources.vocabulary import Beat, Chroma, EchoedHarmony, Sonority

CHANGE_COST = 4.0
"""The log-likelihood that a new chord must gain."""

CHORDS = [Symbol(root, quality) for root in range(12) for quality in QUALITIES]
"""The chord in each of the network's columns. One more column is for no chord."""
_NO_CHORD = len(CHORDS)
# The triad under each of the network's columns, as a set of notes, so that the three names of an
# augmented triad pool their evidence. No chord is a triad of its own.
_NOTE_SETS = [sum(1 << note for note in chord.pitch_classes[:3]) for chord in CHORDS]
_TRIAD = np.unique([*_NOTE_SETS, 0], return_inverse=True)[1]
_MEMBERS = np.eye(_TRIAD.max() + 1, dtype=np.float32)[_TRIAD]
# Training shows the unusual triads more often than music has them, so that they are learned.
_COMMON = [chord.quality[:3] in ("maj", "min", "7") for chord in CHORDS]
_PRIOR = np.where([*_COMMON, True], 1, 0.3).astype(np.float32)
_OFF_BEAT, _ON_BEAT, _ON_DOWNBEAT = 0.7, -0.2, -0.7  # How a sure beat alters the cost of a change.
_DOUBT = 0.03  # No one frame is sure enough to pay for a change of chord.


class Stretch(NamedTuple):
    """Frames of one harmony, with the chord chosen, its best rival and their probabilities."""

    frames: slice
    readings: tuple[Symbol, Symbol]
    shares: tuple[float, float]


def _frames_of(times: Floats) -> Ints:
    return np.rint(times * CHROMA_RATE).astype(int)


def change_costs(frames: int, beats: Floats, numbers: Ints, beliefs: Floats, cost: float) -> Floats:
    """The cost of a new chord at each frame: about `cost`, but least on a believed downbeat."""
    if not len(beats):
        return np.full(frames, cost)
    sureness = np.interp(np.arange(frames), beats * CHROMA_RATE, beliefs)
    place = np.full(frames + 1, _OFF_BEAT)
    place[np.minimum(_frames_of(beats), frames)] = np.where(numbers == 1, _ON_DOWNBEAT, _ON_BEAT)
    return np.asarray(cost * (1 + sureness * place[:frames]))


def smooth(chords: Floats, costs: Floats) -> Ints:
    """The column of `chords` for each frame.

    The triad is settled first, so that doubt about a seventh does not count against it.
    """
    triads = steadiest_path(np.log(chords @ _MEMBERS + _DOUBT), costs)
    allowed = np.equal.outer(triads, _TRIAD)
    return steadiest_path(np.where(allowed, np.log(chords + _DOUBT), -1e3), 1.5 * costs)


def _with_bass(chord: Symbol, basses: Floats) -> Symbol:
    notes = list(INTERVALS[chord.quality])
    return chord._replace(bass=notes[basses[:, chord.root, notes].mean(axis=0).argmax()])


def chord_shares(chroma: Floats, model: Model) -> tuple[Floats, Floats]:
    """`recognise`, with unusual chords made as rare as they are, and no chord in silence."""
    chords, basses = recognise(chroma, model)
    chords *= _PRIOR / (chords @ _PRIOR)[:, None]
    chords[~chroma.any(axis=(1, 2))] = np.arange(_NO_CHORD + 1) == _NO_CHORD
    return chords, basses


def find_chords(
    chroma: Floats, model: Model, costs: Floats, echoed: Iterable[tuple[int, Floats]] = ()
) -> Iterator[Stretch]:
    """The chords in learned chroma. Frames with no chord are left out.

    `echoed` gives a first frame, and weighted shares from elsewhere to pool with those from there.
    """
    chords, basses = chord_shares(chroma, model)
    for at, shares in echoed:
        pooled = chords[at : at + len(shares)] + shares
        chords[at : at + len(shares)] = pooled / pooled.sum(axis=1, keepdims=True)
    path = smooth(chords, costs)
    for frames in runs(path):
        if (best := path[frames.start]) != _NO_CHORD:
            shares = chords[frames, :_NO_CHORD].mean(axis=0)
            rival = np.where(np.arange(_NO_CHORD) == best, -1, shares).argmax()
            first, second = (_with_bass(CHORDS[each], basses[frames]) for each in (best, rival))
            yield Stretch(frames, (first, second), (float(shares[best]), float(shares[rival])))


def _strongest(chroma: Floats) -> str:
    strength = chroma.sum(axis=(0, 1))
    order = np.argsort(-strength, kind="stable")[:5]
    return " ".join(class_name(each) for each in order if strength[each] >= 0.4 * strength.max())


@knowledge_source(essential=True)
def chord_mlp(
    chroma: Window[Chroma],
    beats: Window[Beat],
    repeats: Window[EchoedHarmony],
    *,
    change_cost: float = CHANGE_COST,
) -> Iterator[Claim[Sonority]]:
    """Reads the harmony with a feed-forward network, preferring to change chord on a beat."""
    strength = joined(chroma.start, chroma.strength, CHROMA_RATE)
    learned = joined(chroma.start, chroma.learned, CHROMA_RATE)
    costs = change_costs(len(strength), beats.start, beats.number, beats.belief, change_cost)
    # A change in a beat's frame is placed on the beat itself.
    edges = np.arange(len(strength) + 1) / CHROMA_RATE
    edges[np.minimum(_frames_of(beats.start), len(strength))] = beats.start
    edges[0], edges[-1] = 0, chroma.end[-1]
    echoed = ((round(each.start * CHROMA_RATE), each.shares.array) for each in repeats)
    for frames, readings, shares in find_chords(learned, load_model(WEIGHTS), costs, echoed):
        start, end = float(edges[frames.start]), float(edges[frames.stop])
        if start < end:
            labels, rounded = (each.label for each in readings), (round(s, 3) for s in shares)
            found = Sonority(start, end, _strongest(strength[frames]), (*labels,), (*rounded,))
            pooled = repeats.during(frames.start / CHROMA_RATE, frames.stop / CHROMA_RATE)
            yield Claim(found, because=(*pooled, *chroma.during(start, end)))


@chord_mlp.precondition
def after_the_tiles(chroma: Window[Chroma]) -> float | Decline:
    return 0.05 if len(chroma) else Decline("no pitch classes were measured")
