"""The streams in which repeats are looked for: one knowledge source for each kind of evidence."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from blackboard import Bulk, Claim, Window, knowledge_source
from blackboard.belief import probability
from blackboard.claims import Cited
from knowledge_sources.harmony.symbols import Symbol
from knowledge_sources.notes.matching import same_notes
from knowledge_sources.structure.rolls import (
    AUDIBLE,
    edges_of,
    laid_out,
    mean_roll,
    note_roll,
    peak_roll,
    pitch_frames,
    strength,
)
from knowledge_sources.structure.sides import MIX, SIDES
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
# Each strand's `tolerance`, and its `leak` in a band. Both were chosen on pop songs.
_LIMITS = {
    "melody": (0.32, 0.45),
    "upper voices": (0.38, 0.45),
    "inner voices": (0.29, 0.25),
    "bass": (0.34, 0.25),
    "chords": (0.42, 0.1),
    "drums": (0.42, 0.1),
    "left": (0.52, 0.5),
    "centre": (0.5, 0.6),
    "right": (0.52, 0.5),
    "top end": (0.36, 0.45),
    "player": (0.4, 0.25),
}
_CLEAN_LEAK = 0.1
_NARROW = 0.1  # A side with under this share of the mix's level holds no player of its own.
_PITCHES = LOWEST_KEY + np.arange(KEYS)
# Each strand of the spectrum: its side, its lowest and highest pitch, its role and its description.
_SPECTRA = {
    "left": ("left", 48, 118, "left backing", "what is panned left"),
    "centre": ("centre", 60, 93, "centre", "what is in the centre, from C4 to A6"),
    "right": ("right", 48, 118, "right backing", "what is panned right"),
    "low end": (MIX, 28, 47, "bass", "the spectrum under C3"),
    "top end": (MIX, 106, 118, "top end", "the spectrum above 3.7 kHz"),
}


def register(roll: Floats, lowest: int, highest: int = 127) -> Floats:
    """A roll with only those pitches."""
    return np.asarray(
        roll * np.isin(LOWEST_KEY + np.arange(roll.shape[2]), range(lowest, highest + 1))
    )


def skyline(roll: Floats) -> Floats:
    """A roll with only the highest note of each step."""
    above = np.maximum.accumulate(roll[..., :0:-1], axis=-1)[..., ::-1]
    return np.asarray(roll * (1 - np.pad(above, [(0, 0), (0, 0), (0, 1)])))


def standing_out(amplitudes: Floats) -> Floats:
    """Amplitudes, compressed and cut off at their mean, with a loud bar as strong as 1."""
    roots = np.sqrt(amplitudes)
    peaks = np.maximum(roots - roots.mean(), 0)
    return np.asarray(peaks / np.float32(np.sqrt(np.quantile(strength(peaks), 0.9)) + 1e-6))


def top_line(roll: Floats) -> Floats:
    """The skyline, down to a seventh under its usual pitch. Lower, the accompaniment shows."""
    heights = np.square(skyline(roll)).sum(axis=(0, 1)).cumsum()
    usual = LOWEST_KEY + int(heights.searchsorted(heights[-1] / 2))
    return skyline(register(roll, max(usual - 10, 52), 99))


def _strand(
    bars: Window[Bar],
    name: str,
    heard: str,
    roll: Floats,
    because: Cited,
    *,
    band: bool = True,
    **traits: Any,
) -> Iterator[Claim[Strand]]:
    """A claim for a strand, unless it is always silent. Others leak into it most in a `band`."""
    if strength(roll).max() >= 3 * AUDIBLE:
        tolerance, leak = _LIMITS.get(name, _LIMITS["player"])
        traits |= {"exact": False, "tolerance": tolerance, "leak": leak if band else _CLEAN_LEAK}
        traits = {"role": name, "pitched": True, **traits}
        span, compact = (bars.start[0], bars.end[-1]), Bulk(roll.astype(np.float16))
        yield Claim(Strand(*span, name, heard=heard, roll=compact, **traits), because=because)


def _frames(tiles: Iterable[tuple[Hearing, Floats]], bars: Window[Bar]) -> Floats:
    """Tiles' (rows, frames) curves as one array of (frames, rows), without their context."""
    context = round(CONTEXT * FPS)
    own = ((each.start, curves[:, context:-context].T) for each, curves in tiles)
    return laid_out(own, edges_of(bars))


def _drumming(strokes: Window[Stroke], bars: Window[Bar]) -> Floats:
    """1 in the bars where a drummer plays, and 0 in the rest."""
    counts = np.histogram(strokes.start[strokes.belief > 0.5], edges_of(bars) - 0.05)[0]
    return np.asarray(counts > 1, np.float32)


def _has_drummer(strokes: Window[Stroke], bars: Window[Bar]) -> bool:
    return bool(_drumming(strokes, bars).mean() >= 0.15)


def _in_bars(bars: Window[Bar]) -> float | None:
    return 0.05 if len(bars) else None


@knowledge_source(essential=True)
def register_strands(
    bars: Window[Bar], maps: Window[PitchMap], strokes: Window[Stroke], parts: Window[Part]
) -> Iterator[Claim[Strand]]:
    """Draws the melody, the bass and the voices between and above from the pitch map."""
    if not len(maps):
        return
    edges, band = edges_of(bars), _has_drummer(strokes, bars) or len(parts) > 1
    frames, maps = pitch_frames(maps, edges)
    roll = mean_roll(frames, edges)
    melody = top_line(roll)
    for name, heard, own in (
        (WHOLE, "all the pitches that sound", roll),
        ("melody", "the top line", melody),
        (
            "upper voices",
            "the pitches from G4 up, but for the top line",
            register(roll - melody, 67),
        ),
        ("inner voices", "the pitches from C3 to B4", register(roll, 48, 71)),
        ("bass", "the pitches under C3", register(roll, 0, 47)),
    ):
        yield from _strand(bars, name, heard, own, maps, band=band)


@knowledge_source(essential=True)
def spectrum_strands(bars: Window[Bar], sides: Window[Side]) -> Iterator[Claim[Strand]]:
    """Follows what notes miss: each side of the mix, and the two ends of the spectrum."""
    rolls = {
        side: mean_roll(_frames(((it, it.curves.array) for it in own), bars), edges_of(bars))
        for side in (MIX, *SIDES)
        if (own := sides.where(witness=side))
    }
    levels = {side: register(roll, 48).mean() for side, roll in rolls.items()}
    wide = {side for side in levels if levels[side] >= _NARROW * levels[MIX]}
    stereo = not wide.isdisjoint({"left", "right"})
    for name, (side, lowest, highest, role, heard) in _SPECTRA.items():
        if side in wide and (stereo or side == MIX):
            bands = slice(lowest - LOWEST_KEY, highest + 1 - LOWEST_KEY)
            roll = np.zeros_like(rolls[side])
            roll[..., bands] = standing_out(rolls[side][..., bands])
            own = sides.where(witness=side)
            yield from _strand(bars, name, heard, roll, own, role=role, pitched=False)


@knowledge_source(essential=True)
def source_strands(bars: Window[Bar], streams: Window[Stream]) -> Iterator[Claim[Strand]]:
    """Follows what each separated source plays."""
    for name in sorted(set(streams.witness)):
        own = streams.where(witness=name)
        roll = mean_roll(_frames(((it, it.curves.array[1]) for it in own), bars), edges_of(bars))
        heard = f"{name}, separated and heard by itself"
        yield from _strand(bars, f"source:{name}", heard, roll, own, role=name)


@knowledge_source(essential=True)
def part_strands(
    bars: Window[Bar],
    notes: Window[Note],
    members: Window[Membership],
    parts: Window[Part],
    strokes: Window[Stroke],
) -> Iterator[Claim[Strand]]:
    """Lays each part's notes out bar by bar."""
    rows = same_notes((notes.start, notes.pitch), (members.start, members.pitch))
    owner, band = np.append(members.part, "")[rows], _has_drummer(strokes, bars)
    placed = np.column_stack([notes.start, notes.end, notes.pitch - LOWEST_KEY])
    for part in parts:
        # Finer steps, then their mean: a note near the edge of a step does not flip it.
        fine = note_roll(placed[owner == part.name], edges_of(bars), KEYS, 48)
        roll = fine.reshape(len(bars), -1, 3, KEYS).mean(axis=2)
        solo = part.line or fine.sum() < 1.2 * fine.any(axis=2).sum()
        name, heard = f"part:{part.name}", f"the notes of the {part.name} part"
        yield from _strand(
            bars, name, heard, roll, part, band=band, role=part.name, solo=bool(solo)
        )


@knowledge_source(essential=True)
def chord_strand(bars: Window[Bar], chords: Window[Chord]) -> Iterator[Claim[Strand]]:
    """Lays the chords out bar by bar."""
    tones = [
        (chord.start, chord.end, key)
        for chord in chords
        for key in np.flatnonzero(np.isin(_PITCHES % 12, Symbol.parse(chord.label).pitch_classes))
    ]
    roll = note_roll(np.array(tones, float).reshape(-1, 3), edges_of(bars), KEYS)
    yield from _strand(bars, "chords", "the chords", roll, chords)


@knowledge_source(essential=True)
def drum_strand(
    bars: Window[Bar], strokes: Window[Stroke], kits: Window[Kit]
) -> Iterator[Claim[Strand]]:
    """Lays the kick drum, the snare and the hi-hat out bar by bar."""
    if _has_drummer(strokes, bars):
        odds = _frames(((each, probability(each.curves.array + 1)) for each in kits), bars)
        roll = np.sqrt(peak_roll(odds, edges_of(bars))) * _drumming(strokes, bars)[:, None, None]
        heard = "the kick drum, the snare and the hi-hat"
        yield from _strand(bars, "drums", heard, roll, kits, pitched=False)


STRANDS = (
    register_strands,
    spectrum_strands,
    source_strands,
    part_strands,
    chord_strand,
    drum_strand,
)
for _each in STRANDS:
    _each.precondition(_in_bars)
