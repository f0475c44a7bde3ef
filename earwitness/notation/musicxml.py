"""Writes a score as MusicXML through music21, which also beams it and places its accidentals."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from music21 import (
    bar,
    chord,
    clef,
    duration,
    harmony,
    instrument,
    key,
    layout,
    metadata,
    meter,
    note,
    pitch,
    stream,
    tempo,
    tie,
)
from music21.musicxml.m21ToXml import ScoreExporter

from earwitness.console import printable
from earwitness.exports.channels import CHANNELS
from earwitness.exports.quantising import STEPS
from earwitness.notation.score import Player, Score, Staff
from earwitness.notation.spelling import chord_tones, in_key, name_of, spelt
from earwitness.notation.values import Value, values_of
from earwitness.notation.voices import Stack
from knowledge_sources.harmony.symbols import Symbol
from knowledge_sources.vocabulary import Key

_KINDS = {
    "maj": "major",
    "7": "dominant-seventh",
    "maj7": "major-seventh",
    "min": "minor",
    "min7": "minor-seventh",
    "dim": "diminished",
    "dim7": "diminished-seventh",
    "hdim7": "half-diminished-seventh",
    "sus2": "suspended-second",
    "sus4": "suspended-fourth",
    "aug": "augmented",
}
_TIES = {(False, True): "start", (True, True): "continue", (True, False): "stop"}
_DATE = re.compile(rb"\s*<encoding-date>[^<]*</encoding-date>")
_LOWEST = 12  # MusicXML has no octave under C0.


def musicxml_bytes(score: Score) -> bytes:
    """The score as a partwise document. The same score always gives the same bytes."""
    whole = stream.Score()
    whole.insert(0, metadata.Metadata(title=score.title, composer=""))
    for number, player in enumerate(score.players):
        kind = stream.PartStaff if len(player.staves) > 1 else stream.Part
        staves = [kind() for _ in player.staves]
        for row, (written, staff) in enumerate(zip(staves, player.staves, strict=True)):
            written.insert(0, _instrument(player, number))
            written.append(list(_measures(score, staff, top=not (number or row))))
            stream.makeNotation.makeAccidentalsInMeasureStream(
                written, cautionaryPitchClass=False, cautionaryNotImmediateRepeat=False
            )
            whole.insert(0, written)
        if len(staves) > 1:
            whole.insert(0, layout.StaffGroup(staves, symbol="brace", barTogether=True))
    exporter = ScoreExporter(whole, makeNotation=False)
    exporter.parse()
    return _DATE.sub(b"", exporter.asBytes())


def _instrument(player: Player, number: int) -> Any:
    made = instrument.Instrument(printable(player.name))
    made.partId, made.instrumentId = f"P{number + 1}", f"I{number + 1}"
    made.partName, made.midiProgram = made.instrumentName, player.program
    made.midiChannel = CHANNELS[number % len(CHANNELS)]
    return made


def _measures(score: Score, staff: Staff, *, top: bool) -> Iterator[Any]:
    """A staff's bars. The `top` one carries the chord symbols and tempos."""
    writer = _Writer(score, staff)
    pickup = score.metres[0] * STEPS - (score.lines[1] - score.lines[0])
    for row, beats in enumerate(score.metres):
        measure = stream.Measure(number=row + (not pickup))
        signature = f"{3 * beats}/8" if score.compound else f"{beats}/4"
        if pickup and not row:
            measure.paddingLeft = writer.quarters(pickup)
            measure.showNumber = stream.enums.ShowNumber.NEVER
        if not row or beats != score.metres[row - 1]:
            measure.timeSignature = meter.TimeSignature(signature)
        if not row or score.keys[row].fifths != score.keys[row - 1].fifths:
            signed = key.KeySignature(score.keys[row].fifths)
            measure.keySignature = signed.asKey(score.keys[row].mode)
        if not row or staff.clefs[row] != staff.clefs[row - 1]:
            sign, line, octaves, _ = staff.clefs[row]
            measure.clef = clef.clefFromString(f"{sign}{line}", octaves)
        writer.fill(measure, row, _beaming(signature))
        if top:
            writer.mark(measure, row)
        if row == len(score.metres) - 1:
            measure.rightBarline = bar.Barline("final")
        yield measure


@cache
def _beaming(signature: str) -> Any:
    """A time signature that beams each beat by itself."""
    beamed = meter.TimeSignature(signature)
    if beamed.denominator == 4:
        beamed.beamSequence.partition(beamed.numerator)
    return beamed


def _reaching(stacks: Sequence[Stack], start: int, end: int) -> Sequence[Stack]:
    first = bisect_right(stacks, start, key=lambda stack: stack.end)
    return stacks[first : bisect_left(stacks, end, key=lambda stack: stack.start)]


def _pitch(place: int, number: int = 60) -> Any:
    letter, sharps = name_of(place)
    octave = (max(number - sharps, _LOWEST + (number - sharps) % 12)) // 12 - 1
    return pitch.Pitch(step=letter, octave=octave, accidental=sharps or None)


class _Writer:
    """Fills the bars of one staff."""

    def __init__(self, score: Score, staff: Staff) -> None:
        self._score, self._voices = score, staff.voices
        self._changes = sorted(score.chords)
        main = staff.voices.main
        self._following = {a.start: b.pitches for a, b in zip(main, main[1:], strict=False)}
        self._shown: Symbol | None = None

    def quarters(self, steps: int) -> Fraction:
        return Fraction(steps * (3 if self._score.compound else 2), 2 * STEPS)

    def fill(self, measure: Any, row: int, beaming: Any) -> None:
        score, side = self._score, self._voices.sides.get(row, 0)
        start, end = score.lines[row : row + 2]
        opening = end - score.metres[row] * STEPS  # Before `start`, in a pickup.
        layers = [(self._voices.main, -side), (self._voices.held, side)][: 1 + abs(side)]
        for number, (stacks, stem) in enumerate(sorted(layers, key=lambda it: -it[1]), 1):
            own = _reaching(stacks, start, end)
            values = values_of(own, opening, start, end, compound=score.compound)
            if not own and opening == start:
                rest = note.Rest(quarterLength=self.quarters(end - start), fullMeasure=True)
                measure.append(rest) if not side else None
                continue
            written = [self._written(value, stem) for value in values]
            if stacks is self._voices.held:
                for each in (each for each in written if each.isRest):
                    each.style.hideObjectOnPrint = True
            holder = stream.Voice(id=str(number)) if side else measure
            holder.append(written)
            if any(value.length < STEPS and value.pitches for value in values):
                beams = beaming.getBeams(written, measureStartOffset=measure.paddingLeft)
                for each, beam in zip(written, beams, strict=True):
                    if beam is not None:
                        each.beams = beam
            if side:
                measure.insert(0, holder)

    def mark(self, measure: Any, row: int) -> None:
        score = self._score
        start, end = score.lines[row : row + 2]
        if start in score.tempos:
            beat = duration.Duration(self.quarters(STEPS))
            mark = tempo.MetronomeMark(number=score.tempos[start], referent=beat)
            mark.placement = "above"
            measure.insert(0, mark)
        for at in range(start, end, STEPS):
            if (symbol := score.chords.get(at)) and symbol != self._shown:
                measure.insert(self.quarters(at - start), _symbol(symbol, score.keys[row]))
                self._shown = symbol

    def _written(self, value: Value, stem: int) -> Any:
        length = duration.Duration(self.quarters(value.length) * Fraction(2 + value.triplet, 2))
        if value.triplet:
            tuplet = duration.Tuplet(3, 2, "eighth")
            opens, closes = value.start % STEPS == 0, (value.start + value.length) % STEPS == 0
            tuplet.type = "start" if opens else "stop" if closes else None
            length.appendTuplet(tuplet)
        if not value.pitches:
            return note.Rest(duration=length, fullMeasure=False)
        score = self._score
        tonality = score.keys[bisect_right(score.lines, value.struck) - 1]
        change = bisect_right(self._changes, value.struck) - 1
        sounding = score.chords[self._changes[change]] if change >= 0 else None
        following = self._following.get(value.struck, ())
        pitches = [_pitch(spelt(p, tonality, sounding, following), p) for p in value.pitches]
        single = len(pitches) == 1
        made = (
            note.Note(pitches[0], duration=length)
            if single
            else chord.Chord(pitches, duration=length)
        )
        if kind := _TIES.get((value.start > value.struck, value.tied)):
            made.tie = tie.Tie(kind)
        if stem:
            made.stemDirection = "up" if stem > 0 else "down"
        return made


def _symbol(symbol: Symbol, tonality: Key) -> Any:
    tones, bass = chord_tones(symbol, tonality), (symbol.root + symbol.bass) % 12
    named = {"root": _pitch(tones[symbol.root]).name}
    if symbol.bass:
        named["bass"] = _pitch(tones.get(bass, in_key(bass, tonality))).name
    return harmony.ChordSymbol(kind=_KINDS[symbol.quality], **named)
