"""Writes a score as MusicXML through music21, which also beams it and places its accidentals."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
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
from earwitness.notation.clefs import Clef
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
_UNWANTED = ("encoding-date", "movement-title", "creator")  # music21 fills them in by itself.
_LOWEST = 12  # MusicXML has no octave under C0.


def musicxml_bytes(score: Score) -> bytes:
    """The score as a partwise document. The same score always gives the same bytes."""
    whole = stream.Score()
    whole.insert(0, metadata.Metadata(title=score.title))
    for number, player in enumerate(score.players):
        kind = stream.PartStaff if len(player.staves) > 1 else stream.Part
        staves = [kind() for _ in player.staves]
        for row, (written, staff) in enumerate(zip(staves, player.staves, strict=True)):
            written.insert(0, _instrument(player, number, abbreviated=len(score.players) > 1))
            written.append(list(_measures(score, staff, 1 + 4 * row)))
            stream.makeNotation.makeAccidentalsInMeasureStream(
                written, cautionaryPitchClass=False, cautionaryNotImmediateRepeat=False
            )
            whole.insert(0, written)
        if len(staves) > 1:
            whole.insert(0, layout.StaffGroup(staves, symbol="brace", barTogether=True))
    every = list(whole.parts)
    if len(every) == len(score.players) > 1:  # A keyboard stands outside any bracket.
        whole.insert(0, layout.StaffGroup(every, symbol="bracket", barTogether=False))
    _mark(score, every[0])  # Last, or chord symbols would be given natural signs.
    exporter = ScoreExporter(whole, makeNotation=False)
    root = exporter.parse()
    for tag in _UNWANTED:
        for parent in root.findall(f".//{tag}/.."):
            parent.remove(parent.find(tag))
    return bytes(exporter.asBytes())


def _instrument(player: Player, number: int, *, abbreviated: bool) -> Any:
    made = instrument.Instrument(printable(player.name))
    made.partId, made.instrumentId = f"P{number + 1}", f"I{number + 1}"
    made.partName, made.midiProgram = made.instrumentName, player.program
    made.partAbbreviation = made.instrumentName if abbreviated else None
    made.midiChannel = CHANNELS[number % len(CHANNELS)]
    return made


def _measures(score: Score, staff: Staff, first_voice: int) -> Iterator[Any]:
    writer = _Writer(score, staff, first_voice)
    pickup = score.metres[0] * STEPS - (score.lines[1] - score.lines[0])
    for row, beats in enumerate(score.metres):
        measure = stream.Measure(number=row + (not pickup))
        signature = f"{3 * beats}/8" if score.compound else f"{beats}/4"
        if pickup and not row:
            measure.paddingLeft = score.quarters(pickup)
            measure.showNumber = stream.enums.ShowNumber.NEVER
        if not row or beats != score.metres[row - 1]:
            measure.timeSignature = meter.TimeSignature(signature)
        if not row or score.keys[row].fifths != score.keys[row - 1].fifths:
            signed = key.KeySignature(score.keys[row].fifths)
            measure.keySignature = signed.asKey(score.keys[row].mode)
        if not row or staff.clefs[row] != staff.clefs[row - 1]:
            measure.clef = _clef(staff.clefs[row])
        writer.fill(measure, row, _beaming(signature))
        if row == len(score.metres) - 1:
            measure.rightBarline = bar.Barline("final")
        yield measure


def _mark(score: Score, staff: Any) -> None:
    """Put the tempos and the chord symbols over a staff."""
    measures, shown = list(staff.getElementsByClass(stream.Measure)), None
    for start, number in score.tempos.items():
        mark = tempo.MetronomeMark(number=number, referent=duration.Duration(score.quarters(STEPS)))
        mark.placement = "above"
        for measure in measures[bisect_left(score.lines, start) :][:1]:
            measure.insert(0, mark)
    for start, symbol in sorted(score.chords.items()):
        if symbol and symbol != shown:
            row, shown = bisect_right(score.lines, start) - 1, symbol
            offset = score.quarters(start - score.lines[row])
            measures[row].insert(offset, _symbol(symbol, score.keys[row]))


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


class _Rest(note.Rest):  # type: ignore[misc]
    """A rest that knows its clef. To shift a plain one, music21 would search the whole part."""

    clef: Any = None

    def getContextByClass(self, className: Any, **keywords: Any) -> Any:  # noqa: N802, N803
        if className is clef.PitchClef:
            return self.clef
        return super().getContextByClass(className, **keywords)


def _clef(chosen: Clef) -> Any:
    return clef.clefFromString(f"{chosen.sign}{chosen.line}", chosen.octaves)


class _Writer:
    """Fills the bars of one staff."""

    def __init__(self, score: Score, staff: Staff, first_voice: int) -> None:
        self._score, self._voices, self._first_voice = score, staff.voices, first_voice
        self._clefs, self._changes = staff.clefs, sorted(score.chords)
        main = staff.voices.main
        self._following = {a.start: b.pitches for a, b in pairwise(main)}

    def fill(self, measure: Any, row: int, beaming: Any) -> None:
        score, side = self._score, self._voices.sides.get(row, 0)
        start, end = score.lines[row : row + 2]
        opening = end - score.metres[row] * STEPS  # Before `start`, in a pickup.
        layers = [(self._voices.main, -side), (self._voices.held, side)][: 1 + abs(side)]
        for number, (stacks, stem) in enumerate(layers, self._first_voice):
            own, voice = _reaching(stacks, start, end), stream.Voice(id=str(number))
            values = values_of(own, opening, start, end, compound=score.compound)
            if own or opening < start:
                written = [self._written(value, stem) for value in values]
            else:
                written = [_Rest(quarterLength=score.quarters(end - start), fullMeasure=True)]
            for rest in (each for each in written if each.isRest and side):
                rest.stepShift, rest.clef = 4 * stem, _clef(self._clefs[row])
                rest.style.hideObjectOnPrint = stacks is self._voices.held or not own
            if any(value.length < STEPS and value.pitches for value in values):
                beams = beaming.getBeams(written, measureStartOffset=measure.paddingLeft)
                for each, beam in zip(written, beams, strict=True):
                    if beam is not None:
                        each.beams = beam
            for value, each in zip(values, written, strict=False):
                voice.append([*self._graces(value), each])
            measure.insert(0, voice)

    def _written(self, value: Value, stem: int) -> Any:
        length = duration.Duration(
            self._score.quarters(value.length + value.triplet * value.length // 2)
        )
        if value.triplet:
            tuplet = duration.Tuplet(3, 2, "eighth")
            opens, closes = value.start % STEPS == 0, (value.start + value.length) % STEPS == 0
            tuplet.type = "start" if opens else "stop" if closes else None
            length.appendTuplet(tuplet)
        if not value.pitches:
            return _Rest(duration=length, fullMeasure=False)
        pitches = self._spelt(value.pitches, value.struck, self._following.get(value.struck, ()))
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

    def _graces(self, value: Value) -> list[Any]:
        leading = self._voices.graces.get(value.start, ()) if value.pitches else ()
        pitches = self._spelt(leading, value.start, value.pitches)
        return [note.Note(each, type="eighth").getGrace() for each in pitches]

    def _spelt(self, pitches: Sequence[int], step: int, following: Sequence[int]) -> list[Any]:
        score = self._score
        tonality = score.keys[bisect_right(score.lines, step) - 1]
        change = bisect_right(self._changes, step) - 1
        sounding = score.chords[self._changes[change]] if change >= 0 else None
        return [_pitch(spelt(each, tonality, sounding, following), each) for each in pitches]


def _symbol(symbol: Symbol, tonality: Key) -> Any:
    tones, bass = chord_tones(symbol, tonality), (symbol.root + symbol.bass) % 12
    named = {"root": _pitch(tones[symbol.root]).name}
    if symbol.bass:
        named["bass"] = _pitch(tones.get(bass, in_key(bass, tonality))).name
    return harmony.ChordSymbol(kind=_KINDS[symbol.quality], **named)
