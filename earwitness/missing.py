"""Why a note was never proposed: the step that failed, and what the stored evidence says."""

import dataclasses
from collections.abc import Iterator

import numpy as np

from blackboard import Absence, Blackboard
from blackboard.absence import Step
from earwitness.wording import tree
from knowledge_sources.units import KEYS, LOWEST_KEY, hertz, note_name
from knowledge_sources.vocabulary import (
    ONSET_STEP,
    Candidate,
    Case,
    Note,
    OnsetMap,
    Partial,
    Tuning,
)

_BEFORE, _AFTER = 0.25, 0.1  # The seconds around a question in which its onset is sought.
_HARMONICS = np.arange(1, 9)
_NEARBY = 2.0
_PROPOSER = "salience_candidates"


def missing_note(board: Blackboard, at: float, pitch: int) -> Absence:
    """The board's answer, cut down to the steps that could have proposed the note."""
    absence = board.why_not(Note, at=at, pitch=pitch)
    steps = [step for step in absence.steps if _could_propose(board, step)]
    summary = absence.summary.replace("such Note", "such note")
    for row, step in enumerate(steps):
        ran = step.source == _PROPOSER and step.cause == "never proposed"
        if ran and (shortfall := onset_shortfall(board, at, pitch)):
            steps[row] = dataclasses.replace(step, detail=f"fired: {shortfall}")
            summary = f"No witness proposed it: {shortfall}."
    probes = (*absence.probes, *_probes(board, at, pitch))
    return dataclasses.replace(absence, summary=summary, steps=tuple(steps), probes=probes)


def absence_text(board: Blackboard, absence: Absence, at: float, pitch: int) -> str:
    """The first step that failed, what each witness did, and what was heard instead."""
    names = ", ".join(map(note_name, sorted(set(board.window(Note, at, at).pitch.tolist()))))
    branches = [
        ("what the witnesses did", [str(step) for step in absence.steps]),
        ("probing the stored evidence now", absence.probes),
    ]
    filled = [branch for branch in branches if branch[1]]
    lines = tree([*filled, (f"notes sounding then: {names or 'none'}", ())])
    return "\n".join([f"no {note_name(pitch)} at {at:.2f} s", absence.summary, *lines])


def _could_propose(board: Blackboard, step: Step) -> bool:
    """Whether a step proposes notes, or declined to give a proposer something to read."""
    declared = board.declarations[step.source]
    if Candidate.__name__ in declared.writes:
        return True
    fed = {
        kind
        for each in board.declarations.values()
        if Candidate.__name__ in each.writes
        for kind in each.reads
    }
    follows = {Case.__name__, Note.__name__}.intersection(declared.reads)
    return step.cause == "declined" and not follows and not fed.isdisjoint(declared.writes)


def onset_shortfall(
    board: Blackboard, at: float, pitch: int, *, before: float = _BEFORE, after: float = _AFTER
) -> str | None:
    """How the network's onset probability near a time compares with what a proposal needs."""
    if not 0 <= pitch - LOWEST_KEY < KEYS:
        return f"only {note_name(LOWEST_KEY)} to {note_name(LOWEST_KEY + KEYS - 1)} are heard"
    highest = []
    for each in board.window(OnsetMap, at - before, at + after):
        first, last = ((at + side - each.start) // ONSET_STEP for side in (-before, after))
        highest += each.hundredths[max(int(first), 0) : int(last) + 1, pitch - LOWEST_KEY].tolist()
    if not highest:
        return None
    value, needed = max(highest) / 100, board.declarations[_PROPOSER].settings["threshold"]
    heard = f"its onset probability is {value:.2f}"
    if value < needed:
        return f"{heard}, under the threshold of {needed:.2f}"
    return f"{heard}, over the threshold of {needed:.2f}, but that onset went to a note beside it"


def _probes(board: Blackboard, at: float, pitch: int) -> Iterator[str]:
    if tuning := board.query(Tuning):
        hz = float(hertz(pitch + tuning.first().cents / 100))
        partials = board.window(Partial, at, at + _AFTER)
        cents = 1200 * np.abs(np.log2(partials.hz / (hz * _HARMONICS[:, None])))
        found = ", ".join(map(str, _HARMONICS[(cents < 45).any(axis=1)])) or "none"
        yield f"harmonics of {hz:.1f} Hz that have a partial, of the first 8: {found}"
    if near := board.query(Note, at - _NEARBY, at + _NEARBY, rejected=True).where(pitch=pitch):
        nearest = near[np.maximum(near.start - at, at - near.end).argmin()]
        yield f"the nearest is {nearest}, which is {board.status(nearest)}"
