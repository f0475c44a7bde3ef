"""Reads a MIDI file's tracks and bars onto a board."""

import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from blackboard import Blackboard
from earwitness.audio.file import AudioFile
from earwitness.errors import AudioError, blaming
from knowledge_sources.parts.cast import unique_names
from knowledge_sources.structure.bars import MOST_BARS
from knowledge_sources.vocabulary import Track, WrittenBars

MIDI_SUFFIXES = frozenset({".mid", ".midi", ".kar", ".smf"})
MOST_MEGABYTES = 16
MOST_TRACKS = 128
_LONGEST_NAME = 40


def is_midi(path: Path) -> bool:
    """Whether a file is to be read as a score."""
    return path.suffix.lower() in MIDI_SUFFIXES


def score_board(file: AudioFile) -> Blackboard:
    """A new board with the file's tracks and its bars. A track of several channels is several."""
    score = _parsed(file)
    played = [each for each in score.instruments if each.notes]
    if not played:
        file.refuse("it has no notes")
    if len(played) > MOST_TRACKS:
        file.refuse(f"it has {len(played)} tracks, and the limit is {MOST_TRACKS}")
    board = Blackboard()
    names = unique_names([_name(each) for each in played])
    for number, (name, each) in enumerate(zip(names, played, strict=True)):
        notes = np.array([(note.start, note.end, note.pitch) for note in each.notes])
        board.post(Track(notes[:, 0].min(), notes[:, 1].max(), name, number, each.is_drum, notes))
    bars = _bars(score, board.query(Track).end.max())
    if len(bars.beats) > MOST_BARS:
        file.refuse(f"it has {len(bars.beats)} bars, and the limit is {MOST_BARS}")
    board.post(bars)
    return board


def _parsed(file: AudioFile) -> Any:
    import mido
    import pretty_midi  # Slow to import, and audio needs neither.

    with blaming(file.path, AudioError):
        if file.path.stat().st_size > MOST_MEGABYTES * 2**20:
            file.refuse(f"it is larger than the limit of {MOST_MEGABYTES} MB for MIDI")
        data = file.path.read_bytes()
    try:
        parsed = mido.MidiFile(file=io.BytesIO(data), clip=True)
    except (OSError, EOFError, ValueError, LookupError, mido.KeySignatureError) as error:
        file.refuse(f"it cannot be read as MIDI ({str(error) or 'it ends too soon'})")
    if parsed.ticks_per_beat <= 0 or not any(parsed.tracks):
        file.refuse("it has no notes that are timed in beats")
    # pretty_midi looks for tempos and time signatures in the first track alone.
    parsed.tracks.insert(0, _conductor(parsed.tracks))
    try:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            return pretty_midi.PrettyMIDI(mido_object=parsed)
    except (ValueError, ZeroDivisionError) as error:
        file.refuse(f"it cannot be read as MIDI ({error})")


def _conductor(tracks: list[Any]) -> Any:
    """One track with every tempo and time signature."""
    import mido

    marks = []
    for track in tracks:
        marks.append(kept := mido.MidiTrack())
        waited = 0
        for message in track:
            waited += message.time
            if message.type in ("set_tempo", "time_signature"):
                kept.append(message.copy(time=waited))
                waited = 0
    return mido.merge_tracks(marks)


def _name(track: Any) -> str:
    import pretty_midi

    given = " ".join("".join(c if c.isprintable() else " " for c in track.name).split())
    usual = "drums" if track.is_drum else pretty_midi.program_to_instrument_name(track.program)
    return given[:_LONGEST_NAME] or str(usual).lower()


def _bars(score: Any, end: float) -> WrittenBars:
    """Bars up to `end`. A new time signature starts a new bar, and with none a bar is 4/4."""
    signatures = {0: (4, 4)} | {
        int(score.time_to_tick(each.time)): (each.numerator, each.denominator)
        for each in score.time_signature_changes
    }
    last = max(int(score.time_to_tick(end)), 1)
    changes = sorted(tick for tick in signatures if tick < last)
    ticks, beats, reached = [], [], 0.0
    for first, stop in zip(changes, [*changes[1:], last], strict=True):
        count, value = signatures[first]
        length = max(4 * score.resolution * count / value, score.resolution / 4)
        starts = np.arange(first, stop, length)
        ticks += starts.tolist()
        beats += [count] * len(starts)
        reached = starts[-1] + length
    times, tempos = score.get_tempo_changes()
    marks = [*map(score.time_to_tick, times), 2**40]
    seconds = np.append(0, np.cumsum(np.diff(marks) * 60 / tempos / score.resolution))
    return WrittenBars(0.0, end, np.interp([*ticks, reached], marks, seconds), np.array(beats))
