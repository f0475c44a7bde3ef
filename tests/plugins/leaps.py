"""A plug-in with a type of its own, which is drawn from the notes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from blackboard import Claim, Span, Window, hypothesis, knowledge_source
from knowledge_sources.notes.attack import attack  # noqa: F401  A shipped one is not taken again.
from knowledge_sources.vocabulary import Note


@hypothesis
class Leap(Span):
    semitones: int


@knowledge_source
def leaps(notes: Window[Note]) -> Iterator[Claim[Leap]]:
    """Measures the way from each note to the next."""
    for one, other in pairwise(notes):
        yield Claim(Leap(one.start, other.start, other.pitch - one.pitch), because=(one, other))
