"""Which of the judge's decisions a person should check first."""

from typing import Any, NamedTuple

import numpy as np

from blackboard import Blackboard
from earwitness.errors import CallError
from knowledge_sources.notes.judge.rulings import last_word
from knowledge_sources.units import note_name
from knowledge_sources.vocabulary import Note, Ruling, Wish
from knowledge_sources.wishes import barred_by


class Decision(NamedTuple):
    """A note that was `accepted` or not. `doubt` is the probability that this was wrong."""

    id: str
    onset: float
    offset: float
    pitch: int
    belief: float
    accepted: bool
    doubt: float

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON data."""
        return self._asdict()

    def __str__(self) -> str:
        return (
            f"{'accepted' if self.accepted else 'rejected'} {note_name(self.pitch)}, "
            f"{self.onset:.2f} to {self.offset:.2f} s, belief {self.belief:.2f}  [{self.id}]"
        )


def doubtful(board: Blackboard, count: int | None) -> list[Decision]:
    """The decisions that nobody has ruled on, the most doubtful first."""
    if count is not None and count < 0:
        raise CallError(f"count must be 0 or more, not {count}")
    notes, rulings = board.query(Note, replaced=True, rejected=True), board.query(Ruling)
    notes = notes[last_word(notes.start, notes.pitch, rulings) < 0]
    notes = notes[barred_by(board.query(Wish), notes.start, notes.end, notes.pitch) < 0]
    accepted = board.query(Note, replaced=True).rows_of(notes.key) >= 0
    doubt = np.where(accepted, 1 - notes.belief, notes.belief)
    first = np.argsort(-doubt, kind="stable")[:count]
    columns = (column[first].tolist() for column in (notes.belief, accepted, doubt))
    return [
        Decision(note.id, note.start, note.end, note.pitch, *judged)
        for note, *judged in zip(notes[first], *columns, strict=True)
    ]
