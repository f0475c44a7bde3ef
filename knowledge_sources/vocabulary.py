"""The hypothesis types that knowledge sources about sound share. Times are in seconds.

Pitches are MIDI numbers on the recording's own tuning.
"""

from typing import Any

import numpy as np

from blackboard import Bulk, Hypothesis, Span, hypothesis
from knowledge_sources.units import FPS, KEYS, LOWEST_KEY, Bools, Floats, Ints, midi, note_name

TILE = 10.0
"""The seconds that one firing covers."""
CONTEXT = 1.0
"""The seconds on each side of its tile that a `Spectrum` also holds."""
ONSET_STEP = 0.2
"""The seconds that one row of an `OnsetMap` covers."""


def _peak(hz: float) -> str:
    return f"strongest at {hz:.0f} Hz (near {note_name(round(float(midi(hz))))})"


def _when(span: Span) -> str:
    return f"{span.start:.2f} to {span.end:.2f} s"


class Framed(Span):
    """A tile whose arrays begin `CONTEXT` before it and end `CONTEXT` after it."""

    @property
    def origin(self) -> float:
        """The time of the arrays' first frame."""
        return self.start - CONTEXT

    def frame(self, times: Floats) -> Ints:
        """The arrays' frame nearest to each time."""
        return np.rint((times - self.origin) * FPS).astype(int)

    def place(self, seconds: Floats) -> tuple[Floats, Bools]:
        """Seconds into the arrays as times, to the millisecond, and whether the tile owns each."""
        times = np.round(seconds + self.origin, 3)
        # A window hears a sound at the very start of the recording a little before it.
        times = np.where((times < 0) & (times > -0.15), 0.0, times)
        return times, (self.start <= times) & (times < self.end)


@hypothesis
class Recording(Span):
    """One tile of the input, resampled. `samples` is float32, shaped (samples, channels)."""

    samples: Bulk

    def __str__(self) -> str:
        return f"the recording, {_when(self)}"


@hypothesis
class Downmix(Hypothesis):
    """The weight of each channel in the one that is analysed, at the standard level."""

    weights: tuple[float, ...]

    def __str__(self) -> str:
        return f"channels mixed with weights {', '.join(f'{w:.3g}' for w in self.weights)}"


@hypothesis
class Tuning(Hypothesis):
    """How far the recording is from A = 440 Hz."""

    cents: float

    def __str__(self) -> str:
        return f"tuned to A = {440 * 2 ** (self.cents / 1200):.1f} Hz"


@hypothesis
class Spectrum(Framed):
    """A tile's magnitudes through three windows, shaped (frames, bins), with context around it."""

    long: Bulk
    medium: Bulk
    short: Bulk

    @property
    def own(self) -> slice:
        """The frames that belong to the tile itself."""
        return slice(round(CONTEXT * FPS), self.long.shape[0] - round(CONTEXT * FPS))

    def __str__(self) -> str:
        return f"spectrum, {_when(self)}"


@hypothesis
class Novelty(Span):
    """How much new sound each frame brings, in low, middle and high bands: (frames, 3)."""

    flux: np.ndarray

    def __str__(self) -> str:
        return f"spectral flux, {_when(self)}"


@hypothesis
class Onset(Span):
    """An instant at which something new begins to sound."""

    strength: float

    def __str__(self) -> str:
        return f"onset at {self.start:.2f} s"


@hypothesis(index=["hz"])
class Partial(Span):
    """A spectral peak followed from birth to death. `level` is decibels from the standard level.

    One that is `carried` was born before `start`, and is followed on from the tile before.
    """

    hz: float
    level: float
    carried: bool = False

    def __str__(self) -> str:
        return f"partial at {self.hz:.1f} Hz, {self.level:z.0f} dB, {_when(self)}"


@hypothesis
class Tracks(Framed):
    """The frame-by-frame path of a tile's partials.

    `points` has a row for each peak: its partial's row in `partials`, frame, hertz and amplitude.
    `partials` holds the partials' keys.
    """

    points: Bulk
    partials: Bulk

    def __str__(self) -> str:
        return f"peak tracks, {_when(self)}"


@hypothesis
class HarmonicGroup(Span):
    """Partials that fit one harmonic series, stretched by a string's `stiffness`."""

    hz: float
    stiffness: float

    def __str__(self) -> str:
        return f"harmonic series on {self.hz:.1f} Hz, {_when(self)}"


@hypothesis
class Hearing(Framed):
    """All that one witness worked out for a tile. Frames are the last axis of `curves`."""

    witness: str
    curves: Bulk

    def __str__(self) -> str:
        return f"what {self.witness} heard, {_when(self)}"


@hypothesis
class Salience(Hearing):
    """The network's onset, sustain and offset probability for each key."""


@hypothesis
class Activations(Hearing):
    """PLCA's strength, attack probability and cents for each key."""


@hypothesis
class Melody(Hearing):
    """The pitch, clarity and level of a single voice."""


@hypothesis
class Forecast(Hearing):
    """Each key's chance of starting, going by the notes before and by the notes after."""

    def __str__(self) -> str:
        return f"what the notes around make likely, {_when(self)}"


@hypothesis
class OwnTemplates(Hypothesis):
    """A spectrum for each key, shaped (keys, bands), learned from this recording's sure notes."""

    notes: int
    spectra: Bulk

    def __str__(self) -> str:
        return f"templates learned from {self.notes} sure notes"


@hypothesis
class SlidingSpectrum(Hypothesis):
    """One `spectrum` for every note, as on middle C. `harmonics` has its first few, in decibels."""

    harmonics: tuple[float, ...]
    spectrum: Bulk

    def __str__(self) -> str:
        levels = ", ".join(f"{level:z.0f}" for level in self.harmonics)
        return f"one spectrum for every note, whose first harmonics are at {levels} dB"


@hypothesis
class CauseSpectra(Hypothesis):
    """The multiple-cause model's (bands, causes) `spectra`, and their (keys, causes) `content`.

    `pitches` are those that lead one or more of them.
    """

    pitches: tuple[int, ...]
    spectra: Bulk
    content: Bulk

    def __str__(self) -> str:
        notes = " ".join(map(note_name, self.pitches))
        return f"{self.spectra.shape[1]} recurring sounds, among them the notes {notes}"


@hypothesis
class SparseSpectra(Hypothesis):
    """What sparse coding learned, as in `CauseSpectra`, with its prior's `weight` and `knee`."""

    pitches: tuple[int, ...]
    spectra: Bulk
    content: Bulk
    weight: float
    knee: float

    def __str__(self) -> str:
        notes = " ".join(map(note_name, self.pitches))
        return f"{self.spectra.shape[1]} spectra that sound few at a time, among them {notes}"


@hypothesis
class ComponentRoll(Framed):
    """How strongly the `components` that a tile was taken into sound each key: (keys, frames)."""

    components: int
    pitches: tuple[int, ...]
    roll: Bulk

    def __str__(self) -> str:
        notes = " ".join(map(note_name, self.pitches))
        return f"{self.components} components, among them {notes}, {_when(self)}"


@hypothesis
class Component(Hypothesis):
    """A `spectrum` that was learned blindly, with a `share` of the magnitudes and a peak at `hz`.

    `number` counts from 1, the largest. A `blend` is only other components sounding together.
    """

    number: int
    share: float
    hz: float
    blend: bool
    spectrum: np.ndarray

    def __str__(self) -> str:
        sound = "only a blend of the others" if self.blend else _peak(self.hz)
        holds = f"{self.share:.1%} of the spectrum, {sound}"
        return f"component {self.number}: {holds if self.share >= 0.0005 else 'left empty'}"


@hypothesis
class Decomposition(Hypothesis):
    """The standing components, in order, as fitted under one `beta` to a sample of the recording.

    `templates` are (bins, components) and `activations` (components, frames).
    """

    beta: float
    explained: float
    templates: np.ndarray
    activations: Bulk

    def __str__(self) -> str:
        count = self.templates.shape[1]
        fit = f"a fit of {count} component{'s' * (count != 1)} to {self.explained:.0%} of the sound"
        names = {2.0: "Euclidean", 1.0: "Kullback-Leibler", 0.0: "Itakura-Saito"}
        return f"{fit}, by {names.get(self.beta, f'beta {self.beta:g}')} NMF"


@hypothesis
class BlindSource(Hypothesis):
    """Some `columns` of the decomposition, heard as one sound with a `share` of the energy."""

    name: str
    share: float
    hz: float
    columns: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.name}: {self.share:.1%} of the energy, {_peak(self.hz)}"


@hypothesis
class Patch(Hypothesis):
    """A short sound that keeps coming back. Its `shape` is (bands, frames), and sums to one.

    `number` counts from 1, the commonest.
    """

    number: int
    seconds: float
    lowest_hz: int
    highest_hz: int
    shape: np.ndarray

    def __str__(self) -> str:
        reach = f"mostly from {self.lowest_hz} to {self.highest_hz} Hz"
        return f"patch {self.number}, a recurring sound of up to {self.seconds:g} s, {reach}"


@hypothesis
class Occurrence(Span):
    """The `patch` with that number sounds here, `semitones` higher. `likeness` is a correlation."""

    patch: int
    semitones: int
    likeness: float

    def __str__(self) -> str:
        moved = f", moved {self.semitones:+} semitones" * bool(self.semitones)
        return f"patch {self.patch}{moved}, {self.likeness:.0%} alike, {_when(self)}"


@hypothesis
class Doubt(Span):
    """How unsure the learned witness is of a tile. A note at even odds adds 1, a sure one 0."""

    amount: float

    def __str__(self) -> str:
        return f"doubt of {self.amount:.1f}, {_when(self)}"


@hypothesis
class PitchMap(Span):
    """How strongly one witness hears each key in each frame: 0 to 255, shaped (frames, keys)."""

    witness: str
    strength: np.ndarray

    @property
    def values(self) -> Floats:
        """`strength`, from 0 to 1."""
        return self.strength.astype(np.float32) / np.float32(255)

    def probe(self, at: float | None, **values: Any) -> str | None:
        pitch = values.get("pitch")
        if at is None or not isinstance(pitch, int) or not 0 <= pitch - LOWEST_KEY < KEYS:
            return None
        frame = min(round((at - self.start) * FPS), len(self.strength) - 1)
        heard = self.values[frame, pitch - LOWEST_KEY]
        return f"{self.witness} hears {note_name(pitch)} here at {heard:.2f} of 1"

    def __str__(self) -> str:
        return f"{self.witness}'s pitch map, {_when(self)}"


@hypothesis
class OnsetMap(Span):
    """Each key's highest onset probability in each `ONSET_STEP`, shaped (steps, keys)."""

    hundredths: np.ndarray

    def __str__(self) -> str:
        return f"salience's onset map, {_when(self)}"


@hypothesis(index=["pitch"])
class Candidate(Span):
    """A note that one witness proposes."""

    pitch: int
    witness: str = ""

    def __str__(self) -> str:
        return f"candidate {note_name(self.pitch)}, {_when(self)}"


@hypothesis
class Held(Span):
    """A pitch that a witness hears sounding on from before the start of a tile."""

    pitch: int
    witness: str

    def __str__(self) -> str:
        return f"{note_name(self.pitch)} still sounding, {_when(self)}"


@hypothesis
class Tie(Span):
    """A pitch held from the start of one tile to its true end, however many tiles later."""

    pitch: int
    witness: str

    def __str__(self) -> str:
        return f"{note_name(self.pitch)} held over, {_when(self)}"


@hypothesis(index=["pitch"])
class Case(Span):
    """One possible note, merged from candidates, for witnesses to testify about.

    `witness` names the one whose times it takes.
    """

    pitch: int
    witness: str

    def __str__(self) -> str:
        return f"the case for {note_name(self.pitch)}, {_when(self)}"


@hypothesis
class Testimony(Span):
    """What a witness measured about the case with the same times and pitch.

    `measures` names the `values`, separated by spaces. The judge has a fitted weight for each
    measure that it knows, and takes one named `log_odds` at its word.
    """

    pitch: int
    witness: str
    measures: str
    values: np.ndarray

    def __str__(self) -> str:
        named = zip(self.measures.split(), self.values.tolist(), strict=True)
        return f"{self.witness} measured " + ", ".join(f"{n} {value:.2f}" for n, value in named)


@hypothesis(index=["pitch"])
class Note(Span):
    """A note. `cents` is its distance from `pitch` at A = 440 Hz; `velocity` is 1 to 127."""

    pitch: int
    velocity: int
    cents: float

    def __str__(self) -> str:
        return f"note {note_name(self.pitch)}, {_when(self)}"


@hypothesis
class Ruling(Span):
    """A person's word that a note was `played` or was not. The highest `number` decides."""

    pitch: int
    played: bool
    number: int

    def __str__(self) -> str:
        verdict = "was played" if self.played else "was not played"
        return f"correction {self.number}: {note_name(self.pitch)} {verdict}, {_when(self)}"


@hypothesis
class Option(Hypothesis):
    """The `value` that a person gave for an `option`."""

    option: str
    value: float

    @property
    def typed(self) -> str:
        """As it is given on the command line."""
        pitched = self.option in ("lowest", "highest")
        return f"--{self.option} {note_name(int(self.value)) if pitched else f'{self.value:.10g}'}"

    def __str__(self) -> str:
        return f"your option {self.typed}"


@hypothesis
class Hint(Option):
    """An option that changes what is heard: `start`, `end`, `tempo` or `tuning`."""


@hypothesis
class Wish(Option):
    """An option that only changes what is kept: `sensitivity`, or one of the limits in `bars`."""

    def bars(self, start: Any, end: Any, pitch: Any) -> Bools:
        """Whether each note is past this limit. A note is in the time range that it starts in."""
        past = {
            "start": start < self.value,
            "end": start >= self.value,
            "lowest": pitch < self.value,
            "highest": pitch > self.value,
            "shortest": end - start < self.value - 1e-9,
        }
        return np.asarray(past.get(self.option, np.zeros_like(start, bool)))

    def probe(self, at: float | None, **values: Any) -> str | None:
        barred = at is not None and self.bars(at, np.inf, values.get("pitch", np.nan))
        return f"{self} rules it out in any case" if barred else None


@hypothesis
class LeftOut(Span):
    """A stretch outside the time range that is asked for `by` an option."""

    by: str

    def __str__(self) -> str:
        return f"left out by {self.by}"


@hypothesis
class Lesson(Hypothesis):
    """What corrections taught the judge: the corrected cases, and a weight for likeness to each.

    `scales` has each of the `measures`' mean and spread. `review` says what was checked.
    """

    measures: str
    scales: np.ndarray
    examples: np.ndarray
    pitches: np.ndarray
    weights: np.ndarray
    review: tuple[float, ...]

    def __str__(self) -> str:
        return f"what {len(self.weights)} corrected notes taught the judge"


@hypothesis
class Relabelling(Span):
    """A person's word on which chord sounds. The highest `number` decides."""

    label: str
    number: int

    def __str__(self) -> str:
        return f"correction {self.number}: the chord is {self.label}, {_when(self)}"


@hypothesis
class Timbres(Span):
    """What was heard of the sound of each note that starts in a tile.

    `notes` has rows of start, end and pitch, with times from the tile's start. `sounds` has rows
    of position, timbre, and the probabilities of each family and each learned instrument.
    """

    notes: np.ndarray
    sounds: np.ndarray

    def __str__(self) -> str:
        return f"the timbres of {len(self.notes)} notes, {_when(self)}"


@hypothesis
class Instrument(Hypothesis):
    """An instrument learned from a user's recordings.

    `levels` has a row for each of the `pitches`: its harmonics, in nepers from the strongest.
    """

    name: str
    family: str
    pitches: np.ndarray
    levels: np.ndarray

    def __str__(self) -> str:
        return f"{self.name}, as learned on {len(self.pitches)} pitches"


@hypothesis
class Part(Hypothesis):
    """One player. `name` is unique in the recording, and `number` counts from 0, the highest.

    `program` is General MIDI's, from 0. A `line` sounds one note at a time. It has a `share` of the
    notes, whose pitches have a mean `register` and a `spread`, and whose mean `sound` is as in
    `Timbres`. `instrument` names the learned one that it is, if any.
    """

    name: str
    number: int
    family: str
    program: int
    instrument: str
    line: bool
    share: float
    register: float
    spread: float
    sound: np.ndarray

    def __str__(self) -> str:
        plays = "a single line" if self.line else "playing freely"
        return f"part {self.name}, {plays} around {note_name(round(self.register))}"


@hypothesis
class Membership(Span):
    """The note with these times and this pitch belongs to a `part`, rather than to its `rival`."""

    pitch: int
    part: str
    rival: str

    def __str__(self) -> str:
        return f"{note_name(self.pitch)} is in {self.part}, {_when(self)}"


@hypothesis
class Placing(Span):
    """A person's word on which `part` a note is in. The highest `number` decides."""

    pitch: int
    part: str
    number: int

    def __str__(self) -> str:
        return f"correction {self.number}: {note_name(self.pitch)} is in {self.part}, {_when(self)}"


@hypothesis
class Pedal(Span):
    """A stretch in which a `part`'s sustain pedal is down."""

    part: str

    def __str__(self) -> str:
        return f"{self.part}'s sustain pedal down, {_when(self)}"


@hypothesis
class Bend(Span):
    """A note's `cents` from its `pitch` in each frame, as far as one tile holds the note."""

    pitch: int
    cents: np.ndarray

    def __str__(self) -> str:
        reach = f"{self.cents.min():+d} to {self.cents.max():+d} cents"
        return f"{note_name(self.pitch)} bending from {reach}, {_when(self)}"


@hypothesis
class Chroma(Span):
    """A tile's pitch classes, where 0 is C, as arrays shaped (frames, rows, 12).

    `strength` has a row for each register, and `learned` one for each channel of a network.
    """

    strength: Bulk
    learned: Bulk

    def __str__(self) -> str:
        return f"pitch classes by register, {_when(self)}"


@hypothesis
class Sonority(Span):
    """A stretch of one harmony, as the chord network hears it.

    `heard` names its strongest pitch classes. `labels` are its likeliest chords, best first, and
    `shares` their probabilities.
    """

    heard: str
    labels: tuple[str, ...]
    shares: tuple[float, ...]

    def __str__(self) -> str:
        readings = zip(self.labels, self.shares, strict=True)
        named = ", ".join(f"{label} {share:.2f}" for label, share in readings)
        return f"mostly {self.heard}, {_when(self)}, read as {named}"


@hypothesis(rivals=[])
class Chord(Span):
    """A chord, with a label in Harte's syntax such as `Eb:min7/b3`. No chord is a gap."""

    label: str

    def __str__(self) -> str:
        return f"chord {self.label}, {_when(self)}"


@hypothesis
class Key(Span):
    """A key. `tonic` is a pitch class, where 0 is C, and `mode` is "major" or "minor"."""

    tonic: int
    mode: str

    @property
    def label(self) -> str:
        """The key as musicians and mir_eval write it: `F# minor`."""
        return f"{note_name(60 + self.tonic)[:-1]} {self.mode}"

    @property
    def fifths(self) -> int:
        """The sharps in its signature, or less than 0 for flats."""
        minor = self.mode == "minor"
        return (7 * (self.tonic + 3 * minor) + 5 + minor) % 12 - 5 - minor

    def __str__(self) -> str:
        return f"key of {self.label}, {_when(self)}"


@hypothesis
class Expectation(Span):
    """A pitch class, where 0 is C, that should sound here in some octave but was not heard."""

    pitch_class: int

    def __str__(self) -> str:
        return f"{note_name(60 + self.pitch_class)[:-1]} expected, {_when(self)}"


@hypothesis
class Accents(Span):
    """A tile's attacks and loudness in bands, shaped (frames, measures)."""

    measures: Bulk

    def __str__(self) -> str:
        return f"attacks and loudness by band, {_when(self)}"


@hypothesis
class Beat(Span):
    """An instant on the pulse. `number` counts from 1, the downbeat, within its bar."""

    number: int

    def __str__(self) -> str:
        return f"beat {self.number} at {self.start:.2f} s"


@hypothesis
class Metre(Span):
    """A stretch with one number of `beats` in a bar. `tempo` is its median, in beats a minute."""

    beats: int
    tempo: float

    def __str__(self) -> str:
        return f"{self.beats} beats in a bar at {self.tempo:.0f} a minute, {_when(self)}"


@hypothesis
class Kit(Hearing):
    """The log-odds that the kick, the snare and the hi-hat are struck."""

    def __str__(self) -> str:
        return f"what the drum network heard, {_when(self)}"


@hypothesis
class Stroke(Span):
    """An instant at which a `drum` is struck: "kick", "snare" or "hi-hat"."""

    drum: str

    def __str__(self) -> str:
        return f"{self.drum} at {self.start:.2f} s"


@hypothesis
class Unmixing(Hypothesis):
    """Weights, shaped (bins, sources, channels), that take the first channel apart.

    A panned mix has one bin for all frequencies. `spread` is how far the channels are out of phase.
    """

    spread: float
    filters: np.ndarray

    def __str__(self) -> str:
        bins, sources, channels = self.filters.shape
        how = "a panned mix" if bins == 1 else f"a room, in {bins} bands"
        return f"{channels} channels as {sources} sources in {how} (phase spread {self.spread:.2f})"


@hypothesis
class Source(Hypothesis):
    """One `output` of the `unmixing` with that id. `level` is in dBFS, at the first channel."""

    name: str
    unmixing: str
    output: int
    level: float

    def __str__(self) -> str:
        return f"{self.name}, at {self.level:z.0f} dB in the first channel"


@hypothesis
class Stream(Hearing):
    """The network's curves for one separated source, whose name is the `witness`."""

    def __str__(self) -> str:
        return f"{self.witness} heard by itself, {_when(self)}"


@hypothesis
class Bar(Span):
    """One bar of so many `beats`. `number` counts from 1, and bars leave no gaps."""

    number: int
    beats: int

    def __str__(self) -> str:
        return f"bar {self.number}, {_when(self)}"


@hypothesis
class Strand(Span):
    """One stream of the music, bar by bar. `roll` is shaped (bars, steps, rows), and 0 is silent.

    `heard` says in words what it is, and `role` is the name that it offers its layer. The rows of
    a `pitched` one are semitones. An `exact` one was read from a score, and a `solo` plays one
    note at a time. `tolerance` is how far its repeats may differ, as a share of how far its bars
    usually do. Under the share `leak` of its full strength, it is only other players leaking in.
    """

    name: str
    role: str
    heard: str
    pitched: bool
    exact: bool
    roll: Bulk
    solo: bool = False
    tolerance: float = 0.35
    leak: float = 0.1

    def __str__(self) -> str:
        return self.heard


@hypothesis
class Side(Hearing):
    """Each semitone's amplitude in what is `left`, `centre` or `right`, or in the `whole` mix."""

    def __str__(self) -> str:
        return f"the {self.witness} of the stereo field, {_when(self)}"


@hypothesis
class Track(Span):
    """One track of a MIDI file. `notes` has rows of start, end and pitch."""

    name: str
    number: int
    drums: bool
    notes: np.ndarray

    def __str__(self) -> str:
        return f"the file's {self.name} track, of {len(self.notes)} notes"


@hypothesis
class WrittenBars(Span):
    """The bars that a MIDI file's tempos and time signatures imply: `edges`, and their `beats`."""

    edges: np.ndarray
    beats: np.ndarray

    def __str__(self) -> str:
        return "the file's tempos and time signatures"


@hypothesis
class Layer(Hypothesis):
    """One row of the structure: the `strands`, by name, that are one instrument or group.

    `name` is unique in the recording, and `number` counts from 0, the top row.
    """

    name: str
    number: int
    strands: tuple[str, ...]

    def __str__(self) -> str:
        return f"the {self.name} layer"


@hypothesis
class Resemblance(Hypothesis):
    """How a `layer`'s bars compare, in hundredths, shaped (bars, bars).

    Above the diagonal is their likeness. Below is their distance, which counts the whole band too.
    Bars repeat if that is within `tolerance`.
    """

    layer: str
    tolerance: float
    hundredths: np.ndarray

    def __str__(self) -> str:
        return f"the comparison of every two bars of {self.layer}"


@hypothesis
class Repeat(Span):
    """In this `bar`, a `layer` plays what it plays in the bar numbered `model`, `semitones` higher.

    `likeness`, from 0 to 1, is how much of the two bars coincides. `shared` names the main notes
    or drums that they have in common, in order.
    """

    layer: str
    bar: int
    model: int
    semitones: int
    likeness: float
    shared: str = ""

    def __str__(self) -> str:
        size = abs(self.semitones)
        moved = f", {size} semitone{'s' * (size != 1)} {'up' if self.semitones > 0 else 'down'}"
        return (
            f"{self.layer}: bar {self.bar} repeats bar {self.model}{moved * bool(size)}"
            f" ({self.likeness:.0%} alike{self.shared and ': '}{self.shared})"
        )


@hypothesis
class Motif(Span):
    """What a `layer` plays in one `bar`: the motif with that `letter`, `semitones` higher."""

    layer: str
    bar: int
    letter: str
    semitones: int

    @property
    def label(self) -> str:
        """`c`, or `c+2` if it is transposed. Bars that sound the same have the same label."""
        return f"{self.letter}{self.semitones:+}" if self.semitones else self.letter

    def __str__(self) -> str:
        return f"{self.layer} plays {self.label} in bar {self.bar}, {_when(self)}"


@hypothesis
class Rest(Span):
    """A `layer` is silent from bar `first` to bar `last`."""

    layer: str
    first: int
    last: int

    def __str__(self) -> str:
        bars = f"bars {self.first} to {self.last}" if self.last > self.first else f"bar {self.last}"
        return f"{self.layer} is silent in {bars}, {_when(self)}"


@hypothesis
class Pattern(Span):
    """One playing of bars whose `labels` always follow one another, from bar `first` on.

    `number` counts a layer's recurring patterns from 0, and all playings of one share it.
    """

    layer: str
    number: int
    first: int
    labels: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.layer} plays {' '.join(self.labels)} from bar {self.first}, {_when(self)}"


@hypothesis
class Section(Span):
    """A section of the whole piece. Those with one `label` are the same music.

    If it has come before, its layers agree by `likeness` with the section from the bar `model`.
    """

    label: str
    model: int = 0
    likeness: float = 0.0

    def __str__(self) -> str:
        like = f", {self.likeness:.0%} like the one from bar {self.model}" * bool(self.model)
        return f"section {self.label}, {_when(self)}{like}"


@hypothesis
class Speaker(Hypothesis):
    """A voice as a scaled HMM: `templates` of power, (bins, states), and their `transitions`."""

    name: str
    templates: np.ndarray
    transitions: np.ndarray

    def __str__(self) -> str:
        return f"the voice of {self.name}, as {len(self.transitions)} spectra"


@hypothesis
class SpeechHint(Span):
    """The network's log-odds of speech against music in each cell of a tile's `power`.

    Both are shaped (bins, frames). `share` is how much of the whole that makes speech.
    """

    share: float
    power: Bulk
    odds: Bulk

    def __str__(self) -> str:
        return f"the network hears {self.share:.0%} speech, {_when(self)}"


@hypothesis
class SpeechFit(Span):
    """The same odds, from a `Speaker` and music of so many `spectra`, fitted together."""

    share: float
    spectra: int
    odds: Bulk

    def __str__(self) -> str:
        models = f"a voice and {self.spectra} spectra of music"
        return f"{models}, fitted together, find {self.share:.0%} speech, {_when(self)}"


@hypothesis
class Speech(Span):
    """Someone talks in a tile, and makes this `share` of its power."""

    share: float

    def __str__(self) -> str:
        return f"speech, {_when(self)}, as {self.share:.0%} of the sound"


@hypothesis
class Music(Span):
    """Music plays in a tile, and makes this `share` of its power."""

    share: float

    def __str__(self) -> str:
        return f"music, {_when(self)}, as {self.share:.0%} of the sound"


@hypothesis
class SpeechMask(Span):
    """How much of each cell goes to speech, (bins, frames). The rest goes to music."""

    mask: Bulk

    def __str__(self) -> str:
        return f"the division into speech and music, {_when(self)}"


@hypothesis
class SpeechStem(Hypothesis):
    """All of a recording's speech, or its music, which is in so many `seconds` of its tiles."""

    sound: str
    seconds: float

    def __str__(self) -> str:
        heard = f", heard in passages of {self.seconds:.1f} s in all" if self.seconds else ""
        return f"the {self.sound}{heard}"


@hypothesis
class WideRecording(Span):
    """One tile of the input at twice a `Recording`'s rate, shaped (samples, channels)."""

    samples: Bulk

    def __str__(self) -> str:
        return f"the recording up to 16 kHz, {_when(self)}"


@hypothesis
class SoundClass(Hypothesis):
    """A kind of sound event, learned from `examples` that typically last `seconds`."""

    label: str
    examples: int
    seconds: float

    def __str__(self) -> str:
        count = f"{self.examples} example{'s' * (self.examples != 1)}"
        return f"{self.label}, as learned from {count} of about {self.seconds:.2f} s"


@hypothesis
class ErbSpectrogram(Span):
    """A tile's power in auditory bands, shaped (frames, bands)."""

    power: Bulk

    def __str__(self) -> str:
        return f"ERB spectrogram, {_when(self)}"


@hypothesis
class Background(Span):
    """The steady power in each band of a tile's `ErbSpectrogram`."""

    power: Bulk

    def __str__(self) -> str:
        return f"the steady background, {_when(self)}"


@hypothesis
class TemplateFit(Span):
    """Each class's strength, and its exemplars' and states' shares. Steps are the last axis."""

    strength: Bulk
    exemplars: Bulk
    states: Bulk

    def __str__(self) -> str:
        return f"how the event templates explain the sound, {_when(self)}"


@hypothesis
class SoundStates(Span):
    """The event network's chance of each state, shaped (classes, states, steps)."""

    chances: Bulk

    def __str__(self) -> str:
        return f"the event network's sound states, {_when(self)}"


@hypothesis
class EventRoll(Span):
    """Each of the `labels`' highest probability in each `step` of seconds: (labels, steps)."""

    labels: tuple[str, ...]
    step: float
    hundredths: np.ndarray

    def __str__(self) -> str:
        return f"each sound's probability, {_when(self)}"


@hypothesis
class EventCandidate(Span):
    """The part of a possible event that is in one tile. One that is `carried` began earlier.

    `exemplar` names the example that it is most like, and `values` are what was measured.
    """

    label: str
    carried: bool
    exemplar: str
    values: np.ndarray

    def __str__(self) -> str:
        return f"candidate {self.label}, {_when(self)}, most like {self.exemplar}"


@hypothesis
class Event(Span):
    """A sound of a learned class."""

    label: str

    def __str__(self) -> str:
        return f"event {self.label}, {_when(self)}"


@hypothesis
class ChannelChroma(Span):
    """A tile's pitch classes in six blindly separated channels, shaped (frames, 6, 12)."""

    strength: Bulk

    def __str__(self) -> str:
        return f"pitch classes at the left, centre and right, {_when(self)}"


@hypothesis
class Echo(Span):
    """This `bar` was measured to repeat an `other`, in `what`: a register's notes, or the harmony.

    The other lasts from `other_start` to `other_end`, and sounds `semitones` higher.
    """

    what: str
    bar: int
    other: int
    other_start: float
    other_end: float
    semitones: int
    likeness: float

    def __str__(self) -> str:
        moved = f", transposed by {-self.semitones:+}" * bool(self.semitones)
        return (
            f"bar {self.bar} repeats the {self.what} of bar {self.other},"
            f" at {self.other_start:.2f} s{moved} ({self.likeness:.0%} alike)"
        )


@hypothesis
class ExpectedNote(Span):
    """A note that is in doubt or missing, and was `heard` in so many of its bar's `repeats`."""

    pitch: int
    heard: int
    repeats: int

    def __str__(self) -> str:
        found = f"it is in {self.heard} of its bar's {self.repeats} repeats"
        return f"{note_name(self.pitch)} expected, {_when(self)}: {found}"


@hypothesis
class ExpectedChord(Span):
    """The harmony is in doubt, and its bars' repeats mostly have the chord with this `label`."""

    label: str

    def __str__(self) -> str:
        return f"{self.label} expected from the repeats, {_when(self)}"


@hypothesis
class EchoedHarmony(Span):
    """What the chord network hears in the `bars` that repeat a stretch, where `label` leads.

    `shares` is (frames, chords). Each row sums to how much the repeats count beside the frame.
    """

    bars: tuple[int, ...]
    label: str
    shares: Bulk

    def __str__(self) -> str:
        where = f"bar{'s' * (len(self.bars) > 1)} {', '.join(map(str, self.bars))}"
        return f"mostly {self.label} where {_when(self)} is repeated, in {where}"


TYPES: tuple[type[Hypothesis], ...] = tuple(
    kind
    for kind in list(globals().values())
    if isinstance(kind, type)
    and issubclass(kind, Hypothesis)
    and kind.__module__ == __name__
    and kind is not Framed
)
"""Every type above, for `Blackboard.load`."""
