"""Answers to "why": finding what was asked about, and leaving out what would not help a reader."""

import dataclasses
from typing import Any

import numpy as np

from blackboard import Absence, Blackboard, Explanation, Hypothesis, Window
from earwitness.aside import require_transcribed
from earwitness.errors import CallError, require_known
from earwitness.missing import absence_text, missing_note
from earwitness.wording import evidence_text
from knowledge_sources.parts.roster import membership_of
from knowledge_sources.units import parse_pitch
from knowledge_sources.vocabulary import Downmix, Framed, Note, Recording, Stream, Tuning, Wish

EARLY = 0.06  # Seconds before a note's onset at which a question still means that note.
_NEAR = 1.0  # Seconds within which a question means the nearest instant, such as a beat.
_UNDER_EVERYTHING = (Recording, Downmix, Tuning, Framed)


@dataclasses.dataclass(frozen=True)
class Account:
    """A short answer to "why". It prints as `text`.

    It has the `explanation` of something that was claimed, even if it was then rejected, or else
    the `absence` of something that nobody proposed. `part` explains which part a note is in,
    and `other` the earlier of two bars that were compared.
    """

    text: str
    explanation: Explanation | None = None
    absence: Absence | None = None
    part: Explanation | None = None
    other: Explanation | None = None

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON data. Its `status` is `absent` if nothing was claimed."""
        if self.explanation is not None:
            besides = {"part": self.part, "other": self.other}
            return self.explanation.to_dict() | {k: v.to_dict() for k, v in besides.items() if v}
        return {"status": "absent", **(self.absence.to_dict() if self.absence else {})}

    def __repr__(self) -> str:
        return self.text


def account_of(board: Blackboard, item: Hypothesis | str) -> Account:
    """The evidence for and against a hypothesis or an id."""
    why = _pruned(board.why(item, depth=2))
    member = membership_of(board, why.hypothesis) if isinstance(why.hypothesis, Note) else None
    part = None if member is None else board.why(member, depth=1)
    return Account(evidence_text(board, why, part), why, part=part)


def account_at(board: Blackboard, at: float, pitch: int | str) -> Account:
    """The evidence for the note of a pitch at a time, or why there is none."""
    key = pitch_number(pitch)
    if (note := note_at(board, at, key)) is not None:
        return account_of(board, note)
    absence = missing_note(board, at, key)
    return Account(absence_text(board, absence, at, key), absence=absence)


def account_of_kind(board: Blackboard, name: str, at: float | None) -> Account:
    """The evidence for the hypothesis of a type, named in any case, that holds at a time."""
    if name.lower() in ("note", "chord", "key", "beat"):
        require_transcribed(board.meta)
    kinds = {each.lower(): shelf.kind for each, shelf in board.shelves.items()}
    require_known(name.lower(), kinds, "a type on this board")
    kind = kinds[name.lower()]
    if not kind.schema.timed:
        at = None
    elif at is None:
        raise CallError(f"say at what time to look for the {name.lower()}")
    for rejected in (False, True):
        if found := _held_at(board, kind, at, rejected):
            return account_of(board, found.best())
    absence = board.why_not(kind, at=at)
    limits = filter(None, (wish.probe(at) for wish in board.query(Wish)))
    return Account("\n".join([absence.summary, *limits]), absence=absence)


def note_at(board: Blackboard, at: float, pitch: int) -> Note | None:
    """The note that a time and a pitch mean: one that stands, or else one that was rejected."""
    for rejected in (False, True):
        near = board.query(Note, at, at + EARLY, replaced=True, rejected=rejected)
        if near := near.where(pitch=pitch):
            return near[np.abs(near.start - at).argmin()]
    return None


def pitch_number(pitch: int | str) -> int:
    """The MIDI number of a pitch that a person gave."""
    try:
        return parse_pitch(str(pitch))
    except ValueError as error:
        raise CallError(str(error)) from error


def _held_at(
    board: Blackboard, kind: type[Hypothesis], at: float | None, rejected: bool
) -> Window[Any]:
    if at is None:
        return board.query(kind, replaced=True, rejected=rejected)
    near = board.query(kind, at - _NEAR, at + _NEAR, replaced=True, rejected=rejected)
    instants = near[near.start == near.end]
    return near.during(at) or instants[np.argsort(np.abs(instants.start - at))[:1]]


def _under_everything(item: Hypothesis) -> bool:
    return isinstance(item, _UNDER_EVERYTHING) and not isinstance(item, Stream)


def _pruned(why: Explanation) -> Explanation:
    """Without the branches that every hypothesis shares, unless they are all that it has."""

    def telling(node: Explanation) -> list[tuple[str, Explanation]]:
        return [
            (role, dataclasses.replace(each, evidence=telling(each)))
            for role, each in node.evidence
            if (role != "prompted_by" or node is why) and not _under_everything(each.hypothesis)
        ]

    return dataclasses.replace(why, evidence=telling(why) or why.evidence)
