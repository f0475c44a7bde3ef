"""Reads a finished board's parts, and which part each note is in."""

from blackboard import Blackboard, Window
from knowledge_sources.notes.matching import same_notes
from knowledge_sources.vocabulary import Membership, Note, Part

RESIDUAL = "residual"
"""The stem of all that is in no part. No part has this name."""


def parts_on(board: Blackboard) -> list[Part]:
    """The parts, highest first."""
    return sorted(board.query(Part), key=lambda part: part.number)


def part_names(board: Blackboard, notes: Window[Note]) -> list[str]:
    """The name of each note's part, or an empty one if it has none."""
    if not len(notes):
        return []
    members = board.query(Membership, notes.start.min(), notes.end.max())
    rows = same_notes((notes.start, notes.pitch), (members.start, members.pitch))
    names = [*members.part.tolist(), ""]
    return [names[row] for row in rows]


def membership_of(board: Blackboard, note: Note) -> Membership | None:
    """The hypothesis that puts a note in its part, if one stands."""
    near = board.query(Membership, note.start, note.start)
    found = near.where(start=note.start, end=note.end, pitch=note.pitch)
    return found.first() if len(found) else None
