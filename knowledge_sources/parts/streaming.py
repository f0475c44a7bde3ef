"""Gives each note to a part, tile by tile."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from blackboard import Claims, Decline, Links, Tile, Window, knowledge_source
from knowledge_sources.notes.judge.rulings import CERTAIN, governing
from knowledge_sources.notes.matching import same_notes
from knowledge_sources.parts.heard import Heard
from knowledge_sources.parts.profiles import Profiles, fits, total
from knowledge_sources.parts.voice_leading import propagate, received, tie
from knowledge_sources.units import Floats, Ints
from knowledge_sources.vocabulary import TILE, Membership, Note, Part, Placing, Timbres

_MARGIN = 1.5
_STEPS = 6
_OVERRULING = 200.0  # More than any evidence can come to.


class Streams(NamedTuple):
    """Each note's `part`, the `rival` that came second, and the terms of its log-odds."""

    part: Ints
    rival: Ints
    terms: dict[str, Floats]


def stream(heard: Heard, parts: Profiles, placed: Ints | None = None) -> Streams:
    """Divide notes among parts. `placed` is the part that a person chose for each note, or -1.

    A term is its evidence for the part less that for the rival, and NaN where it says nothing.
    """
    count = len(heard.start)
    placed = np.full(count, -1) if placed is None else placed
    if len(parts.line) == 1:
        only = np.zeros(count, int)
        return Streams(only, only, {"only part": np.full(count, CERTAIN)})
    evidence = fits(heard, parts)
    scores = total(evidence)
    ruled = np.float32(_OVERRULING) * (np.arange(len(scores))[:, None] == placed)
    ties = tie(heard.start, heard.end, heard.pitch)
    messages = propagate(scores + ruled, ties, parts.line, parts.register, _STEPS)
    evidence["other notes"] = received(messages * ties.together, ties, count)
    evidence["voice leading"] = received(messages * ~ties.together, ties, count)
    scores += evidence["other notes"] + evidence["voice leading"]

    (part, rival, *_), notes = np.argsort(-scores - ruled, axis=0, kind="stable"), np.arange(count)
    terms = {name: each[part, notes] - each[rival, notes] for name, each in evidence.items()}
    scores[part, notes] = -np.inf
    terms["other parts"] = scores[rival, notes] - np.logaddexp.reduce(scores, axis=0)
    rounded = np.round(np.array(list(terms.values()), float) * 16) / 16
    rounded = np.vstack([rounded, (CERTAIN - rounded.sum(axis=0)) * (placed >= 0)])
    named = zip([*terms, "correction"], np.where(rounded == 0, np.nan, rounded), strict=True)
    return Streams(part, rival, dict(named))


def as_measured(notes: Window[Note], timbres: Window[Timbres], width: int) -> Heard:
    """The notes that stand, with their sounds. A note that a person added has none."""
    sounds = np.full((len(notes), width), np.nan, np.float32)
    if len(timbres):
        measured = Heard.of(timbres)
        rows = same_notes((notes.start, notes.pitch), (measured.start, measured.pitch))
        sounds[rows >= 0] = measured.sounds[rows[rows >= 0]]
    return Heard(notes.start, notes.end, notes.pitch.astype(float), sounds)


@knowledge_source(tile=TILE, margin=_MARGIN, essential=True)
def streaming(
    notes: Window[Note],
    timbres: Window[Timbres],
    parts: Window[Part],
    placings: Window[Placing],
    tile: Tile,
) -> Iterator[Claims[Membership]]:
    """Gives each note to a part, by timbre, position, register and voice leading."""
    parts = parts[np.argsort(parts.number)]
    sounds = np.array(list(parts.sound), np.float32)
    profiles = Profiles(parts.line, parts.share + 1e-4, parts.register, parts.spread, sounds)
    numbers = {name: number for number, name in enumerate(parts.name.tolist())}
    chosen = np.array([numbers.get(name, -1) for name in placings.part.tolist()], int)
    placings, chosen = placings[chosen >= 0], chosen[chosen >= 0]
    placing = governing(
        (notes.start, notes.pitch), (placings.start, placings.pitch, placings.number)
    )
    heard = as_measured(notes, timbres, sounds.shape[1])
    found = stream(heard, profiles, np.append(chosen, -1)[placing])

    owned = tile.owns(notes.start)
    own, part, placing = notes[owned], found.part[owned], placing[owned]
    ruled = Links(np.flatnonzero(placing >= 0), placings[placing[placing >= 0]])
    yield Claims(
        Membership,
        start=own.start,
        end=own.end,
        pitch=own.pitch,
        part=parts.name[part],
        rival=parts.name[found.rival[owned]] if len(parts) > 1 else "",
        terms={name: term[owned] for name, term in found.terms.items()},
        because=(own, parts[part], ruled),
    )


@streaming.precondition
def _has_parts(notes: Window[Note], parts: Window[Part], tile: Tile) -> float | Decline:
    if not len(parts):
        return Decline("no parts were found")
    return 0.1 if tile.owns(notes.start).any() else Decline("no note starts here")
