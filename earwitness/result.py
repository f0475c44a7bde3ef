"""A finished board, seen as notes."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Unpack

from blackboard import Blackboard, Hypothesis, KnowledgeSource
from blackboard.atomic import replacing
from earwitness.account import Account, account_at, account_of, account_of_kind
from earwitness.aside import events_alone, require_looked_for, require_transcribed
from earwitness.console import counted
from earwitness.corrections import making, review
from earwitness.corrections.naming import Listed
from earwitness.corrections.pending import latest_corrections, read_pending, save_board
from earwitness.corrections.record import Correction, corrections_on
from earwitness.corrections.report import Changes, Snapshot
from earwitness.errors import CallError, OutputError, blaming
from earwitness.formats import BOARD_SUFFIX, export_options, format_of
from earwitness.steering import Wishes, adjusted, grant, steering_of
from knowledge_sources.parts.roster import part_names, parts_on
from knowledge_sources.vocabulary import TYPES, Bar, Beat, Chord, Key, Note, Option, Part, Recording

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame
    from pretty_midi import PrettyMIDI

    from earwitness.corrections.offers import Offer
    from earwitness.events.listing import FoundEvent
    from earwitness.progress import Report
    from earwitness.structure.listing import Structure


class TranscribedNote(NamedTuple):
    """A note. Times are seconds, `pitch` is a MIDI number and `cents` the distance from it.

    `confidence` is the probability that the note was played. `part` is the name of its part.
    """

    id: str
    onset: float
    offset: float
    pitch: int
    velocity: int
    cents: float
    confidence: float
    part: str = ""


class Transcription:
    """The notes of a recording, and the `board` on which they were reasoned out."""

    def __init__(self, board: Blackboard, sources: Sequence[KnowledgeSource] | None = None) -> None:
        self.board: Blackboard = board
        self._sources = sources

    @property
    def sources(self) -> Sequence[KnowledgeSource]:
        """The knowledge sources of the analysis. Of a saved board's, only the shipped ones."""
        if self._sources is None:
            from earwitness.settings import recorded_sources  # `why` should not wait for them.

            self._sources = recorded_sources(self.board)
        return self._sources

    @property
    def notes(self) -> list[TranscribedNote]:
        """The notes that stand on the board now, by onset and then by pitch."""
        require_transcribed(self.board.meta)
        found = self.board.query(Note)
        parts = part_names(self.board, found)
        notes = (
            TranscribedNote(n.id, n.start, n.end, n.pitch, n.velocity, n.cents, belief, part)
            for n, belief, part in zip(found, found.belief.tolist(), parts, strict=True)
        )
        return sorted(notes, key=lambda note: (note.onset, note.pitch))

    @property
    def parts(self) -> list[Part]:
        """The parts, highest first, each with its `name`, `family` and MIDI `program`."""
        return parts_on(self.board)

    @property
    def chords(self) -> list[Chord]:
        """The chords, in order. Where there is none, there is a gap."""
        return list(self.board.query(Chord))

    @property
    def keys(self) -> list[Key]:
        """The keys, in order."""
        return list(self.board.query(Key))

    @property
    def beats(self) -> list[Beat]:
        """The beats, in order, each with its number in the bar."""
        return list(self.board.query(Beat))

    @property
    def events(self) -> "list[FoundEvent]":
        """The sound events that `find_events` found, by onset and then by label."""
        from earwitness.events.listing import events_on

        return events_on(self.board)

    @property
    def structure(self) -> "Structure":
        """The bars, each part's labels and the sections, from `find_structure` or `full`."""
        from earwitness.structure.listing import structure_on

        return structure_on(self.board)

    @property
    def seconds(self) -> float:
        """The length of the recording."""
        tiles, bars = self.board.query(Recording), self.board.query(Bar)
        return float((tiles or bars).end.max(initial=0.0))

    @property
    def damage(self) -> str:
        """What was wrong with the audio, or nothing."""
        return str(self.board.meta.get("audio", {}).get("damage", ""))

    def why(
        self,
        item: "TranscribedNote | FoundEvent | review.Decision | Hypothesis | str | None" = None,
        *,
        at: float | None = None,
        pitch: int | str | None = None,
        kind: str | None = None,
        label: str | None = None,
        part: str | None = None,
        bars: Sequence[int] | None = None,
    ) -> Account:
        """The evidence for a note, a hypothesis or an id; or for or against a `pitch` `at` a time.

        In place of a pitch, `kind` names a type such as `chord`, or `label` a class of sound event.
        A `part` of the structure and two `bars` ask why those share a label, or do not.
        This is the short account, and `board.why` gives the whole tree.
        """
        if part is not None or bars is not None:
            from earwitness.structure.comparing import account_of_bars

            if (item, at, pitch, kind, label) != (None,) * 5:
                raise CallError("ask about bars with only a part and the bars")
            return account_of_bars(self.board, part, bars)
        if item is not None and (at, pitch, kind, label) == (None,) * 4:
            return account_of(self.board, item if isinstance(item, Hypothesis | str) else item.id)
        if at is not None and not 0 <= at <= self.seconds:
            raise CallError(f"the recording lasts from 0 to {self.seconds:.2f} seconds: {at}")
        if label is not None or str(kind).lower() == "event":
            from earwitness.events.missing import account_of_event

            if at is None or (item, pitch) != (None, None):
                raise CallError("ask about an event with a time, and neither an id nor a pitch")
            return account_of_event(self.board, at, label)
        if item is None and kind is None and at is not None and pitch is not None:
            require_transcribed(self.board.meta)
            return account_at(self.board, at, pitch)
        if item is None and kind is not None and pitch is None:
            return account_of_kind(self.board, kind, at)
        raise CallError(
            "ask why with either an id, or both a time and a pitch, or a time and a kind or a label"
        )

    def doubtful(self, count: int | None = None) -> list[review.Decision]:
        """The accepted and rejected notes to check first: the likeliest to be wrong come first."""
        require_transcribed(self.board.meta)
        return review.doubtful(self.board, count)

    @property
    def corrections(self) -> list[Correction]:
        """The corrections in force, oldest first."""
        return corrections_on(self.board)

    def add(self, onset: float, offset: float, pitch: int | str) -> Changes:
        """Say that a note was played. Like every correction, this reasons again at once."""
        return making.add(self, onset, offset, pitch)

    def reject(self, note: Listed | Note | str) -> Changes:
        """Say that a note, given as itself, by its id or like `E4@1.25`, was not played."""
        return making.reject(self, note)

    def change(
        self,
        note: Listed | Note | str,
        *,
        onset: float | None = None,
        offset: float | None = None,
        pitch: int | str | None = None,
    ) -> Changes:
        """Move, resize or re-pitch a note. What is not given stays as it is."""
        return making.change(self, note, onset, offset, pitch)

    def assign(self, note: Listed | Note | str, part: str) -> Changes:
        """Move a note to another part, given by its name."""
        return making.assign(self, note, part)

    def relabel(self, chord: Chord | str | float, label: str) -> Changes:
        """Give a chord, or the one at a time, another label, such as `Am` or `Eb:min7/b3`."""
        return making.relabel(self, chord, label)

    @property
    def offers(self) -> "list[Offer]":
        """The corrections, offered for the bars that repeat theirs. None is made until accepted."""
        from earwitness.corrections.offering import offers_on  # `why` should not wait for it.

        return offers_on(self.board)

    def accept(self, offer: "Offer | str | int" = "all") -> list[Changes]:
        """Take up an offer, by itself or its id; all that one correction's number gave; or all."""
        from earwitness.corrections.offers import accept

        return accept(self, offer)

    def undo(self) -> Changes:
        """Take back the latest correction."""
        return making.undo(self)

    @property
    def options(self) -> dict[str, float]:
        """The ranges and other options in force, as numbers."""
        return steering_of(self.board.meta)

    def adjust(self, *, reset: bool = False, **wishes: Unpack[Wishes]) -> Changes:
        """Change which notes are kept, at once. Other options stay, unless `reset` lifts them."""
        chosen, before = adjusted(self.board.meta, wishes, reset=reset), Snapshot(self.board)
        grant(self, chosen)
        said = " ".join(Option(*each).typed for each in self.options.items()) or "no options"
        return before.changes(self.board, f"{len(self.board.query(Note))} notes, with {said}")

    def relearn(
        self, audio: str | os.PathLike[str] | None = None, *, progress: "bool | Report" = False
    ) -> Changes:
        """Adapt the templates and the judge to the corrections, and judge every note again.

        A saved board needs its audio, from `audio` if it has moved, and `board` becomes a new one.
        """
        from earwitness.corrections.relearning import relearn  # It brings the audio decoder.

        require_transcribed(self.board.meta)
        before, count = Snapshot(self.board), len(self.corrections)
        options = self.options
        grant(self, {})  # What is learned must not depend on which notes are kept.
        try:
            learned = relearn(self, audio, progress)
            self.board, self._sources = learned.board, learned.sources
        finally:
            grant(self, options)
        return before.changes(self.board, f"learned from {counted(count, 'correction')}")

    def save(
        self, path: str | os.PathLike[str], *, quantize: bool = False, pitch_bends: bool = False
    ) -> None:
        """Write one file, atomically, in the format that its extension names.

        `quantize` snaps its notes to the beats, and `pitch_bends` lets them follow their pitch.
        """
        path = Path(path)
        with blaming(path, OutputError):
            if path.suffix.lower() == BOARD_SUFFIX:
                save_board(self.board, path)
            else:
                chosen = format_of(path.name)
                require_looked_for(self.board, chosen.holds)
                with replacing(path) as scratch:
                    chosen.write(self, scratch, export_options(quantize, pitch_bends))

    def to_pandas(self, kind: str = "notes", *, quantize: bool = False) -> "DataFrame":
        """The notes as a table, or else the `chords`, `beats`, `keys` or any other type."""
        from earwitness.exports.converting import data_frame

        return data_frame(self, kind, quantize)

    def to_pretty_midi(self, *, quantize: bool = False, pitch_bends: bool = False) -> "PrettyMIDI":
        """What `save` would write as MIDI, as an object of pretty_midi."""
        from earwitness.exports.converting import pretty_midi_of

        return pretty_midi_of(self, quantize, pitch_bends)

    def plot(self, start: float = 0.0, end: float | None = None) -> "Figure":
        """Draw the ladder from partials to notes, between two times: by default, up to 30 s."""
        from earwitness.ladder import draw_ladder  # matplotlib is slow to import.

        if end is None:
            end = min(max(self.seconds, start + 0.1), start + 30)
        return draw_ladder(self.board, start, end)

    def _repr_png_(self) -> bytes:
        """What a notebook shows: the opening as a piano roll."""
        from earwitness.viewer.picture import png  # matplotlib is slow to import.

        return png(self)

    def __repr__(self) -> str:
        if events_alone(self.board.meta):
            return f"<Transcription of {self.seconds:.1f} s: {len(self.events)} events>"
        return f"<Transcription of {self.seconds:.1f} s: {len(self.board.query(Note))} notes>"


def load(path: str | os.PathLike[str]) -> Transcription:
    """Open a saved board, with all its corrections."""
    pending = read_pending(path)  # First, because saving the board removes them.
    result = Transcription(Blackboard.load(path, TYPES))
    if pending is not None:
        making.hold(result, latest_corrections(result.board.meta, pending))
    return result
