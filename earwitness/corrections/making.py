"""Each way to correct a board: checking what was asked, and turning it into premises."""

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from blackboard import Blackboard
from earwitness.aside import require_transcribed
from earwitness.corrections.naming import Listed, find_chord, find_note
from earwitness.corrections.record import Correction, Premise, corrections_on
from earwitness.corrections.report import Changes, Snapshot
from earwitness.errors import CallError, require_known
from knowledge_sources.parts.roster import membership_of
from knowledge_sources.units import KEYS, LOWEST_KEY, note_name, parse_pitch
from knowledge_sources.vocabulary import TILE, Chord, Note, Placing, Recording, Relabelling, Ruling

if TYPE_CHECKING:
    from earwitness.result import Transcription

_SHORTHAND = {"": "maj", "m": "min", "m7": "min7", "m7b5": "hdim7"}


def add(result: "Transcription", onset: float, offset: float, pitch: int | str) -> Changes:
    """Vouch for a note."""
    require_transcribed(result.board.meta)
    return _make(result, _played(result.board, onset, offset, pitch))


def reject(result: "Transcription", named: Listed | Note | str) -> Changes:
    """Rule a note out."""
    return _make(result, _not_played(result.board, find_note(result.board, named)))


def change(
    result: "Transcription",
    named: Listed | Note | str,
    onset: float | None,
    offset: float | None,
    pitch: int | str | None,
) -> Changes:
    """Rule a note out and vouch for another in its place, as one correction."""
    board = result.board
    note = find_note(board, named)
    if (onset, offset, pitch) == (None, None, None):
        raise CallError("give the note a new onset, offset or pitch")
    new = _played(
        board,
        note.start if onset is None else onset,
        note.end if offset is None else offset,
        note.pitch if pitch is None else pitch,
    )
    return _make(result, _not_played(board, note), new)


def assign(result: "Transcription", named: Listed | Note | str, part: str) -> Changes:
    """Say which part a note is in."""
    note, number = find_note(result.board, named), _next_number(result.board)
    require_known(part, [each.name for each in result.parts], "a part")
    if membership_of(result.board, note) is None:
        raise CallError(f"{note} is rejected, so it is in no part")
    return _make(result, Placing(note.start, note.end, note.pitch, part, number))


def relabel(result: "Transcription", named: Chord | str | float, label: str) -> Changes:
    """Name a chord."""
    chord, number = find_chord(result.board, named), _next_number(result.board)
    return _make(result, Relabelling(chord.start, chord.end, harte_label(label), number))


def undo(result: "Transcription") -> Changes:
    """Take back the latest correction."""
    if not (corrections := corrections_on(result.board)):
        raise CallError("there is no correction to undo")
    return _reported(result, corrections[:-1], corrections[-1], "undid correction")


def hold(result: "Transcription", corrections: Sequence[Correction]) -> None:
    """Make these the corrections in force, and reason again about what that touches."""
    if result.corrections != list(corrections):
        from earwitness.corrections.reasoning import amend  # `why` should not wait for it.

        amend(result.board, result.sources, corrections)


def harte_label(label: str) -> str:
    """A chord's label as the board spells it, from Harte's syntax or a shorthand such as `Am7`."""
    from knowledge_sources.harmony.symbols import QUALITIES, Symbol  # `why` does without them.

    if parts := re.fullmatch(r"([A-G][#♯b♭]?):?(\w*)(/.+)?", str(label).strip()):
        root, quality, bass = parts.groups("")
        if (quality := _SHORTHAND.get(quality, quality)) in QUALITIES:
            try:
                return Symbol.parse(f"{root}:{quality}{bass}").label
            except ValueError:
                pass
    raise CallError(
        f"{label!r} is not a chord: give one such as C, Am or Eb:min7/b3, "
        f"with a quality from {', '.join(QUALITIES)}"
    )


def _make(result: "Transcription", *premises: Premise) -> Changes:
    made = Correction(premises)
    return _reported(result, [*corrections_on(result.board), made], made, "correction")


def _reported(
    result: "Transcription", held: list[Correction], about: Correction, did: str
) -> Changes:
    start = min(each.start for each in about.premises) - 2 * TILE
    before = Snapshot(result.board, start, max(each.end for each in about.premises) + 2 * TILE)
    hold(result, held)
    return before.changes(result.board, f"{did} {about}", about)


def _next_number(board: Blackboard) -> int:
    return 1 + max((each.number for each in corrections_on(board)), default=0)


def _not_played(board: Blackboard, note: Note) -> Ruling:
    return Ruling(note.start, note.end, note.pitch, False, _next_number(board))


def _played(board: Blackboard, onset: float, offset: float, pitch: int | str) -> Ruling:
    try:
        key, start, end = parse_pitch(str(pitch)), round(float(onset), 4), round(float(offset), 4)
    except (TypeError, ValueError) as error:
        raise CallError(str(error)) from error
    if not 0 <= key - LOWEST_KEY < KEYS:
        lowest, highest = note_name(LOWEST_KEY), note_name(LOWEST_KEY + KEYS - 1)
        raise CallError(f"{note_name(key)} is outside {lowest} to {highest}")
    seconds = board.query(Recording).end.max(initial=0.0)
    if not 0 <= start < seconds:
        raise CallError(f"the recording lasts from 0 to {seconds:.2f} seconds: {onset}")
    if not start < end < math.inf:
        raise CallError(f"a note must end after it starts: {onset} to {offset}")
    # A note may ring a little past the last sample, as those that the judge finds do.
    return Ruling(start, min(end, float(seconds) + 1), key, True, _next_number(board))
