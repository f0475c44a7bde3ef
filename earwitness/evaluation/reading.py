"""Notes to be scored, from a table, a MIDI file, a board or a Python object."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from earwitness.audio.stream import MOST_HOURS
from earwitness.errors import CallError, NotesError
from earwitness.locating import is_board
from earwitness.midi_reading import DRUMS, is_midi, read_midi
from earwitness.result import Transcription, load
from earwitness.tables import Table, heading_words, number_in, read_table, seconds_in, unit_of
from knowledge_sources.units import Floats, midi, parse_pitch

Notes = str | os.PathLike[str] | Transcription | Any
"""A path, a result, a data frame, or rows that begin with onset, offset and pitch."""

_COLUMNS = {
    "onset": "onset|start|begin|note on|on|from|anfang|beginn|debut|inicio|inizio|time",
    "offset": "offset|end|stop|note off|off|to|ende|fin|fine",
    "duration": "duration|dur|length|dauer|duree|duracion|durata",
    "pitch": "pitch|midi pitch|pitch midi|midi note|midi|midi number|midi note number|note number|"
    "pitch hz|frequency|frequency hz|freq|freq hz|f0|f0 hz|hz|note|note name|pitch name|key|"
    "tonhohe|hauteur|nota|value|label",
}
_NEEDED = ("onset",), ("offset", "duration"), ("pitch",)
_IN_HERTZ = {"hz", "frequency", "freq", "f0"}
_INAUDIBLE = 8  # The lowest MIDI note is at 8 Hz, and nothing is played as low as MIDI's 8.


def opened(notes: Notes) -> Notes:
    """A board's path as its result, and anything else as it is."""
    return load(notes) if isinstance(notes, str | os.PathLike) and is_board(Path(notes)) else notes


def note_rows(notes: Notes, *, pedal: bool = True) -> Floats:
    """Rows of onset, offset and pitch, by onset and then pitch."""
    if isinstance(notes := opened(notes), Transcription):
        notes = notes.notes
    if isinstance(notes, str | os.PathLike):
        path = Path(notes)
        if is_midi(path):
            notes = [note for note in read_midi(path, pedal=pedal) if note.channel != DRUMS]
        else:
            notes = read_note_table(path)
    rows = _as_rows(notes)
    return rows[np.lexsort((rows[:, 2], rows[:, 0]))]


def read_note_table(path: Path) -> Floats:
    """A table's rows of onset, offset and pitch. A pitch is a MIDI number, a name or hertz."""
    columns = {name: known.split("|") for name, known in _COLUMNS.items()}
    # Basic Pitch gives each note as many cells of bend as it has frames.
    table = read_table(path, columns, _NEEDED, overflowing=["pitch bend"])

    def times(name: str) -> Floats:
        unit = unit_of(table.headings[name])
        return _column(table, name, lambda cell: seconds_in(cell, unit, table.pointed))

    onset = times("onset")
    offset = times("offset") if "offset" in table.headings else onset + times("duration")
    pitch = _column(table, "pitch", lambda cell: _pitch(cell, table.pointed))
    header = "" if table.headings["onset"] else ": add a header that names the columns"
    _refuse(table, offset < onset, f"it ends before it begins{header}")
    _refuse(table, offset > MOST_HOURS * 3600, f"it ends after {MOST_HOURS} hours: give seconds")
    _refuse(table, ~(pitch >= _INAUDIBLE) | np.isinf(pitch), f"its pitch cannot be heard{header}")
    said = set(heading_words(table.headings["pitch"]))
    if said & _IN_HERTZ or ("midi" not in said and len(pitch) and np.mean(pitch > 127) > 0.1):
        pitch = midi(pitch)
    _refuse(table, pitch > 127, "its pitch is over MIDI's 127: head a column of hertz `frequency`")
    return np.column_stack([onset, offset, pitch])


def _column(table: Table, name: str, read: Callable[[str], float]) -> Floats:
    values = []
    for line, cells in table.rows:
        try:
            values.append(read(cells[name]))
        except ValueError as error:
            table.refuse(line, error if cells[name] else f"it has no {name}")
    return np.array(values, float)


def _pitch(cell: str, pointed: bool) -> float:
    return number_in(cell, pointed) if re.match(r"[-+.\d]", cell) else parse_pitch(cell)


def _refuse(table: Table, wrong: Any, cause: str) -> None:
    if wrong.any():
        table.refuse(table.rows[wrong.argmax()][0], cause)


def _as_rows(notes: Any) -> Floats:
    try:
        if hasattr(notes, "columns"):
            notes = notes[["onset", "offset", "pitch"]].to_numpy()
        listed = [(n.onset, n.offset, n.pitch) if hasattr(n, "onset") else n[:3] for n in notes]
        rows = np.array(listed, float).reshape(len(listed), 3)
    except (TypeError, ValueError, LookupError) as error:
        raise CallError("give a path, a result, or rows of onset, offset and pitch") from error
    if (wrong := ~np.isfinite(rows).all(axis=1) | (rows[:, 1] < rows[:, 0])).any():
        raise NotesError(f"{rows[wrong][0].tolist()} is not an onset, a later offset and a pitch")
    return rows
