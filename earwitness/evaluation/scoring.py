"""`evaluate`."""

import os
from contextlib import suppress
from pathlib import Path

import mir_eval

from blackboard import Blackboard, BoardFileError
from earwitness.console import counted
from earwitness.errors import CallError, EarwitnessError, NotesError
from earwitness.evaluation.kinds import faults, wrong_ends
from earwitness.evaluation.matching import ONSET_TOLERANCE, pairs
from earwitness.evaluation.reading import Notes, note_rows, opened
from earwitness.evaluation.report import Evaluation, Score
from earwitness.evaluation.shifts import better_shift
from earwitness.formats import BOARD_SUFFIX
from earwitness.result import Transcription, load
from knowledge_sources.units import Floats


def evaluate(
    reference: Notes,
    estimate: Notes,
    *,
    board: str | os.PathLike[str] | Transcription | None = None,
    tolerance: float = ONSET_TOLERANCE,
    pedal: bool = True,
) -> Evaluation:
    """Score the `estimate`'s notes against the `reference`'s with mir_eval, and explain each error.

    Each is a MIDI file, a table, a board, a result, a data frame, or rows of onset, offset and
    pitch. `board` holds the estimate's reasoning: by default it is the estimate itself, or the
    board beside its file. Onsets may differ by `tolerance` seconds. With `pedal`, a MIDI file's
    notes last as long as its sustain pedal holds them.
    """
    if not 0 < tolerance <= 1:
        raise CallError(f"the tolerance is in seconds, over 0 and up to 1: not {tolerance:g}")
    truth, estimate = note_rows(reference, pedal=pedal), opened(estimate)
    notes = note_rows(estimate, pedal=pedal)
    paired, whole = (pairs(truth, notes, offsets=it, tolerance=tolerance) for it in (False, True))
    found = [*faults(truth, notes, paired, tolerance), *wrong_ends(truth, notes, paired, whole)]
    return Evaluation(
        _score(len(paired), truth, notes),
        _score(len(whole), truth, notes),
        len(truth),
        len(notes),
        _advice(truth, notes, len(paired), tolerance),
        tolerance,
        _board(estimate, notes) if board is None else _given(board, notes),
        sorted(found, key=lambda fault: fault.note[::2]),
    )


def _score(right: int, truth: Floats, notes: Floats) -> Score:
    precision, recall = (right / max(len(side), 1) for side in (notes, truth))
    return Score(precision, recall, float(mir_eval.util.f_measure(precision, recall)), right)


def _advice(truth: Floats, notes: Floats, right: int, tolerance: float) -> str:
    if not (shift := better_shift(truth, notes, right, tolerance)):
        return ""
    delay, steps, mended = shift
    moves = [f"{abs(delay):.3f} s {'later' if delay > 0 else 'sooner'}"] * bool(delay)
    semitones = counted(abs(steps), "semitone")
    moves += [f"{semitones} {'higher' if steps > 0 else 'lower'}"] * bool(steps)
    score = _score(mended, truth, notes).f_measure
    return f"If the estimate were {' and '.join(moves)}, its onset F would be {score:.3f}."


def _board(estimate: Notes, notes: Floats) -> Blackboard | None:
    if isinstance(estimate, Transcription):
        return estimate.board
    if isinstance(estimate, str | os.PathLike):
        path = Path(estimate)
        beside = path.with_name(path.stem.removesuffix(".notes") + BOARD_SUFFIX)
        with suppress(BoardFileError, EarwitnessError):  # It may be missing, or of other audio.
            return _given(beside, notes)
    return None


def _given(board: str | os.PathLike[str] | Transcription, notes: Floats) -> Blackboard:
    result = board if isinstance(board, Transcription) else load(board)
    if len(pairs(note_rows(result), notes, tolerance=0.01)) < len(notes) / 2:
        name = "the board" if result is board else board
        raise NotesError(f"{name} is not the estimate's: it lacks most of those notes")
    return result.board
