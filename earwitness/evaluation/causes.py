"""Why an error happened, in words: by the notes around it, and by the board's reasoning."""

from collections.abc import Mapping

import numpy as np

from blackboard import Blackboard, Explanation, Window
from earwitness.evaluation.kinds import ENDS, MISSED, Fault
from earwitness.evaluation.matching import ONSET_TOLERANCE
from earwitness.missing import missing_note, onset_shortfall
from knowledge_sources.units import note_name
from knowledge_sources.vocabulary import Case, Note, Ruling

_CAUSES = {
    "early": "it starts {apart} before the reference's {other}",
    "late": "it starts {apart} after the reference's {other}",
    "semitone": "the reference's note here is {cents}",
    "split": "the reference's {other} from {since} is still sounding",
    "octave ghost": "it shares its overtones with the reference's {other}",
    "other extra": "the reference has nothing like it here",
    "mistimed": "the estimate's {other} starts {apart} {later}",
    "mispitched": "the estimate's note here is {cents}",
    "merged": "the estimate's {other} from {since} runs on to it",
    "octave above": "its partials are all overtones of the estimate's {other}",
    "inner voice": "it lies between other notes, under the estimate's {other}",
    "other missed": "the estimate has nothing like it here",
    "too short": "it ends {beyond} before the reference's",
    "too long": "it ends {beyond} after the reference's",
}
_TWICE = {
    "split": "the estimate has this note more often than the reference",
    "merged": "the reference has this note in unison, and the estimate does not",
}
_TIMING = ("early", "late", "mistimed")
_WEIGHTY = 0.15  # Log-odds.


def cause_of(fault: Fault) -> str:
    """What the other side's notes show."""
    (onset, offset, pitch), (start, end, other) = fault.note, fault.other or fault.note
    if fault.kind in _TWICE and abs(start - onset) <= ONSET_TOLERANCE:
        return _TWICE[fault.kind]
    return _CAUSES[fault.kind].format(
        other=note_name(round(other)),
        since=f"{start:.2f} s",
        apart=_duration(start - onset),
        beyond=_duration(end - offset),
        later="later" if start > onset else "sooner",
        cents=f"{abs(other - pitch) * 100:.0f} cents {'higher' if other > pitch else 'lower'}",
    )


def evidence_on(board: Blackboard, fault: Fault, tolerance: float) -> tuple[str, str]:
    """What the board made of the note, and the id to ask `why` about, if there is one."""
    onset, _, pitch = fault.other if fault.kind == "mistimed" and fault.other else fault.note
    key, absent = round(pitch), fault.kind in MISSED and fault.kind != "mistimed"
    if (note := _nearest(board, onset, key, tolerance, rejected=absent)) is None:
        if not absent:
            return "the board has no such note", ""
        return _never_judged(board, fault, onset, key, tolerance), ""
    why = board.why(note, depth=1)
    cited = [each.hypothesis for _, each in why.evidence]
    if any(isinstance(each, Ruling) for each in cited):
        return "a correction settled it", note.id
    if why.status == "rejected":
        return f"rejected: {why.reason}{_weighed(why)}", note.id
    leaders = [each.witness for each in cited if isinstance(each, Case)]
    if leaders and fault.kind in (*_TIMING, *ENDS):
        return f"its times came from {leaders[0]}", note.id
    return f"accepted with belief {why.belief:.2f}{_weighed(why)}", note.id


def _nearest(
    board: Blackboard, onset: float, pitch: int, tolerance: float, *, rejected: bool
) -> Note | None:
    near: Window[Note] = board.query(
        Note, onset - tolerance, onset + tolerance, replaced=True, rejected=rejected
    ).where(pitch=pitch)
    apart = np.abs(near.start - onset)
    return near[apart.argmin()] if (apart <= tolerance).any() else None


def _never_judged(board: Blackboard, fault: Fault, at: float, pitch: int, tolerance: float) -> str:
    if note := _nearest(board, at, pitch, tolerance, rejected=False):
        return f"the board has one such note, from {note.start:.2f} s"
    # `why` would find the earlier note that is still sounding.
    if board.query(Note, at, at, replaced=True, rejected=True).where(pitch=pitch):
        shortfall = onset_shortfall(board, at, pitch, before=tolerance, after=tolerance)
        return "no new note was proposed" + (f": {shortfall}" if shortfall else "")
    summary = missing_note(board, at, pitch).summary
    return summary[0].lower() + summary[1:].removesuffix(".")


def _weighed(why: Explanation) -> str:
    """The two weightiest terms on each side."""
    terms: Mapping[str, float] = {k: value for k, value in why.terms.items() if k != "prior"}
    sides = ""
    for word, sign in ("for", 1), ("against", -1):
        names = sorted(
            (k for k in terms if sign * terms[k] >= _WEIGHTY), key=lambda k: -abs(terms[k])
        )
        if names:
            sides += f"; {word}: " + ", ".join(f"{k} {terms[k]:+.1f}" for k in names[:2])
    return sides


def _duration(seconds: float) -> str:
    return f"{abs(seconds) * 1000:.0f} ms" if abs(seconds) < 1 else f"{abs(seconds):.2f} s"
