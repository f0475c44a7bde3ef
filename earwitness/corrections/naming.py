"""Finding the note or the chord that a person means."""

from typing import Protocol, TypeVar

from blackboard import Blackboard, NotOnBoardError, Span
from earwitness.account import note_at, pitch_number
from earwitness.aside import require_transcribed
from earwitness.errors import CallError
from earwitness.times import seconds
from knowledge_sources.units import note_name
from knowledge_sources.vocabulary import Chord, Note

S = TypeVar("S", bound=Span)


class Listed(Protocol):
    """A row of `notes` or of `doubtful`."""

    @property
    def onset(self) -> float: ...
    @property
    def pitch(self) -> int: ...


def find_note(board: Blackboard, named: Listed | Note | str) -> Note:
    """A note, from itself, from its id, or from a pitch and a time such as `E4@1.25`.

    A note given as itself is found by its onset and pitch, as its id changes with its end.
    """
    require_transcribed(board.meta)
    if isinstance(named, str):
        pitch, marked, time = named.partition("@")
        if not marked:
            return _with_id(board, named, Note)
        key, at = pitch_number(pitch), _seconds(time)
        if at is None:
            raise CallError(f"{named!r} is not a pitch and a time, such as E4@1.25")
        found = note_at(board, at, key)
    elif isinstance(named, Note) or hasattr(named, "onset"):
        key, at = named.pitch, named.start if isinstance(named, Note) else named.onset
        every = (board.query(Note, at, at, rejected=rejected) for rejected in (False, True))
        found = next((note for notes in every for note in notes.where(start=at, pitch=key)), None)
    else:
        raise CallError(f"{named} is not a note")
    if found is None:
        raise NotOnBoardError(f"there is no {note_name(key)} at {at:.2f} s")
    return found


def find_chord(board: Blackboard, named: Chord | str | float) -> Chord:
    """A chord, from itself, from its id, or from a time at which it sounds."""
    require_transcribed(board.meta)
    if (at := _seconds(named)) is None:
        return _with_id(board, str(getattr(named, "id", named)), Chord)
    if not (sounding := board.window(Chord, at, at)):
        raise NotOnBoardError(f"there is no chord at {at:.2f} s")
    return sounding.best()


def _seconds(given: object) -> float | None:
    try:
        time = seconds(str(given))
    except ValueError:
        return None
    return time if abs(time) < 1e6 else None  # Beyond that are the digits of an id.


def _with_id(board: Blackboard, id: str, kind: type[S]) -> S:
    item = board.find(id)
    if not isinstance(item, kind):
        raise CallError(f"{item.id} is not a {kind.__name__.lower()}, but {item}")
    return item
