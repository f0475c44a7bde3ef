"""A result as the objects of other libraries."""

import io
from typing import TYPE_CHECKING, get_type_hints

from blackboard import Hypothesis, Span
from earwitness.errors import require_known
from earwitness.exports.performance import midi_of, notes_of
from earwitness.result import TranscribedNote, Transcription
from knowledge_sources import vocabulary

if TYPE_CHECKING:
    from pandas import DataFrame
    from pretty_midi import PrettyMIDI

_PLAIN = (float, int, bool, str)


def data_frame(result: Transcription, kind: str, quantize: bool) -> "DataFrame":
    """The notes, or the hypotheses of another type with their plain fields, a row for each."""
    import pandas as pd

    spans = [each for each in vocabulary.TYPES if issubclass(each, Span)]
    kinds: dict[str, type[Hypothesis]] = {each.__name__.lower(): each for each in spans}
    kinds |= {name.lower(): shelf.kind for name, shelf in result.board.shelves.items()}
    name = kind.lower() if kind.lower() in kinds else kind.lower().removesuffix("s")
    require_known(name, kinds, "a type on this board")
    if name == "note":
        notes = pd.DataFrame(notes_of(result, quantize), columns=TranscribedNote._fields)
        return notes.astype(get_type_hints(TranscribedNote))
    found = result.board.query(kinds[name])
    fields = {key: hint for key, hint in get_type_hints(kinds[name]).items() if hint in _PLAIN}
    columns = {key: found.column(key) for key in fields}
    frame = pd.DataFrame({"id": [each.id for each in found], **columns, "confidence": found.belief})
    return frame.astype({"id": str, **fields, "confidence": float})


def pretty_midi_of(result: Transcription, quantize: bool, pitch_bends: bool) -> "PrettyMIDI":
    """The very MIDI file that would be written, as pretty_midi reads it."""
    import mido
    import pretty_midi

    file = io.BytesIO(midi_of(result, quantize, pitch_bends))
    return pretty_midi.PrettyMIDI(mido_object=mido.MidiFile(file=file, charset="utf-8"))
