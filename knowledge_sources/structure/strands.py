"""The streams in which repeats are looked for: one knowledge source for each kind of evidence."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from blackboard import Bulk, Claim, Window, knowledge_source
from blackboard.belief import probability
from blackboard.claims import Cited
from knowledge_sources.harmony.symbols import Symbol
from knowledge_sources.parts.roster import same_notes
from knowledge_sources.structure.rolls import (
    edges_of,
    laid_out,
    mean_roll,
    note_roll,
    peak_roll,
    strength,
)
from knowledge_sources.structure.sides import SIDES
from knowledge_sources.units import FPS, KEYS, LOWEST_KEY, Floats
from knowledge_sources.vocabulary import (
    CONTEXT,
    Bar,
    Chord,
    Hearing,
    Kit,
    Membership,
    Note,
    Part,
    PitchMap,
    Side,
    Strand,
    Stream,
    Stroke,
)

WHOLE = "whole"
"""The name of the strand that is all the others' context, and is in no layer."""
AUDIBLE = 0.04
"""The least `strength` of a bar that is not silent."""
_PITCHES = LOWEST_KEY + np.arange(KEYS)


def register(roll: Floats, lowest: int, highest: int = 127) -> Floats:
    """A roll with only those pitches."""
    return np.asarray(roll * np.isin(_PITCHES, range(lowest, highest + 1)))


def skyline(roll: Floats) -> Floats:
    """A roll with only the highest note of each step."""
    above = np.maximum.accumulate(roll[..., :0:-1], axis=-1)[..., ::-1]
    return np.asarray(roll * (1 - np.pad(above, [(0, 0), (0, 0), (0, 1)])))


def _strand(
    bars: Window[Bar], name: str, heard: str, roll: Floats, because: Cited, **traits: Any
) -> Iterator[Claim[Strand]]:
    """A claim for a strand, unless it is silent throughout."""
    if strength(roll).max() >= 3 * AUDIBLE:
        traits = {"role": name, "pitched": True, "exact": False} | traits
        span, compact = (bars.start[0], bars.end[-1]), Bulk(roll.astype(np.float16))
        yield Claim(Strand(*span, name, heard=heard, roll=compact, **traits), because=because)


def _own_frames(hearing: Hearing, curves: Floats) -> tuple[float, Floats]:
    """A tile's start, and its (rows, frames) curves as (frames, rows) without their context."""
    context = round(CONTEXT * FPS)
    return hearing.start, curves[:, context:-context].T


def _in_bars(bars: Window[Bar]) -> float | None:
    return 0.05 if len(bars) else None


@knowledge_source(essential=True)
def register_strands(bars: Window[Bar], maps: Window[PitchMap]) -> Iterator[Claim[Strand]]:
    """Draws the melody, the bass and the voices between and above from the pitch map."""
    if not len(maps):
        return
    maps = maps.where(witness="salience") or maps.where(witness=min(maps.witness))
    edges = edges_of(bars)
    roll = mean_roll(laid_out(((each.start, each.values) for each in maps), edges), edges)
    yield from _strand(bars, WHOLE, "all the pitches that sound", roll, maps)
    melody = skyline(register(roll, 60, 99))
    yield from _strand(bars, "melody", "the top line", melody, maps, tolerance=0.22)
    upper = register(roll, 72)
    yield from _strand(bars, "upper voices", "the pitches from C5 up", upper, maps, leak=0.4)
    inner = register(roll, 48, 71)
    yield from _strand(bars, "inner voices", "the pitches from C3 to B4", inner, maps)
    yield from _strand(bars, "bass", "the pitches under C3", register(roll, 0, 47), maps)


@knowledge_source(essential=True)
def side_strands(bars: Window[Bar], sides: Window[Side]) -> Iterator[Claim[Strand]]:
    """Follows what is played above the bass at the left, the centre and the right."""
    edges = edges_of(bars)
    for side in SIDES:
        if own := sides.where(witness=side):
            frames = laid_out((_own_frames(each, each.curves.array) for each in own), edges)
            roll, heard = register(mean_roll(frames, edges), 48), f"what is panned {side}"
            tolerance = 0.35 if side == "centre" else 0.45
            traits = {"role": f"{side} backing", "tolerance": tolerance, "leak": 0.4}
            yield from _strand(bars, side, heard, roll, own, **traits)


@knowledge_source(essential=True)
def source_strands(bars: Window[Bar], streams: Window[Stream]) -> Iterator[Claim[Strand]]:
    """Follows what each separated source plays."""
    edges = edges_of(bars)
    for name in sorted(set(streams.witness)):
        own = streams.where(witness=name)
        frames = laid_out((_own_frames(each, each.curves.array[1]) for each in own), edges)
        roll, heard = mean_roll(frames, edges), f"{name}, separated and heard by itself"
        yield from _strand(bars, f"source:{name}", heard, roll, own, role=name, solo=True)


@knowledge_source(essential=True)
def part_strands(
    bars: Window[Bar], notes: Window[Note], members: Window[Membership], parts: Window[Part]
) -> Iterator[Claim[Strand]]:
    """Lays each part's notes out bar by bar."""
    rows = same_notes((notes.start, notes.pitch), (members.start, members.pitch))
    owner = np.append(members.part, "")[rows]
    placed = np.column_stack([notes.start, notes.end, notes.pitch - LOWEST_KEY])
    for part in parts:
        roll = note_roll(placed[owner == part.name], edges_of(bars), KEYS)
        name, heard = f"part:{part.name}", f"the notes of the {part.name} part"
        yield from _strand(bars, name, heard, roll, part, role=part.name, solo=part.line)


@knowledge_source(essential=True)
def chord_strand(bars: Window[Bar], chords: Window[Chord]) -> Iterator[Claim[Strand]]:
    """Lays the chords out bar by bar."""
    tones = [
        (chord.start, chord.end, key)
        for chord in chords
        for key in np.flatnonzero(np.isin(_PITCHES % 12, Symbol.parse(chord.label).pitch_classes))
    ]
    roll = note_roll(np.reshape(tones, (-1, 3)), edges_of(bars), KEYS)
    yield from _strand(bars, "chords", "the chords", roll, chords)


@knowledge_source(essential=True)
def drum_strand(
    bars: Window[Bar], strokes: Window[Stroke], kits: Window[Kit]
) -> Iterator[Claim[Strand]]:
    """Lays the kick drum, the snare and the hi-hat out bar by bar."""
    if not len(strokes):
        return
    edges = edges_of(bars)
    odds = (_own_frames(each, probability(each.curves.array + 1)) for each in kits)
    struck = np.histogram(strokes.start[strokes.belief > 0.5], edges - 0.05)[0] > 1
    roll = np.sqrt(peak_roll(laid_out(odds, edges), edges)) * struck[:, None, None]
    heard = "the kick drum, the snare and the hi-hat"
    yield from _strand(bars, "drums", heard, roll, kits, pitched=False, tolerance=0.5)


STRANDS = (register_strands, side_strands, source_strands, part_strands, chord_strand, drum_strand)
for _each in STRANDS:
    _each.precondition(_in_bars)
