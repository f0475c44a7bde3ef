"""Each note's pitch curve. It is measured only when it is first asked for."""

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from blackboard import Blackboard
from earwitness.aside import copy_claims
from earwitness.exports.recording import in_memory, recording_of
from knowledge_sources.notes.bends import pitch_bends
from knowledge_sources.spectrum.spectra import spectrum
from knowledge_sources.units import FPS, Floats
from knowledge_sources.vocabulary import Bend, Downmix, Note, Recording
from scheduler import Scheduler

if TYPE_CHECKING:
    from earwitness.result import Transcription


def measure_bends(board: Blackboard) -> None:
    """Put its notes' bends on a board. A saved one has no spectra, so it needs its audio once."""
    if in_memory(board):
        Scheduler(board, [pitch_bends]).run()
    elif pitch_bends.name not in board.declarations:
        again = Blackboard()
        for tile in recording_of(board, "each note is bent only to its mean pitch"):
            again.post(tile)
        if again.query(Recording):
            again.post([*board.query(Downmix), *board.query(Note)])
            Scheduler(again, [spectrum, pitch_bends], strategy=lambda task: (-task.start,)).run()
            copy_claims(board, again, [pitch_bends.name])


def bends_of(result: "Transcription") -> dict[str, Floats]:
    """Each note's id and its cents in each frame. With no curve, it holds its mean `cents`."""
    measure_bends(result.board)
    pieces = defaultdict(list)
    for bend in result.board.query(Bend):
        pieces[bend.pitch].append((bend.start + np.arange(len(bend.cents)) / FPS, bend.cents))
    curves = {}
    for pitch, own in pieces.items():
        times, cents = map(np.concatenate, zip(*own, strict=True))
        times, rows = np.unique(times, return_index=True)
        curves[pitch] = times, cents[rows]
    # A piano's strings cannot bend, so what wavers in their sound is not pitch.
    fixed = {part.name for part in result.parts if part.family == "piano"}
    found = {}
    for note in result.notes:
        times, cents = curves.get(note.pitch, (np.zeros(0), np.zeros(0)))
        curve = cents[slice(*times.searchsorted(np.array([note.onset, note.offset]) - 0.5 / FPS))]
        whole = len(curve) >= max((note.offset - note.onset) * FPS - 2, 1)
        moves = whole and note.part not in fixed
        found[note.id] = curve.astype(float) if moves else np.array([note.cents])
    return found
