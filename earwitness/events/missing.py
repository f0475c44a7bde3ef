"""Why there is no event at some time: the step that failed, and what was heard instead."""

import dataclasses
import unicodedata
from collections.abc import Iterator

import numpy as np

from blackboard import Blackboard
from earwitness.account import EARLY, Account, account_of
from earwitness.errors import require_known
from earwitness.events.listing import require_events
from earwitness.wording import tree
from knowledge_sources.events.tracking import PROPOSE
from knowledge_sources.vocabulary import Event, EventRoll, SoundClass

_MOST_NAMED = 3


def account_of_event(board: Blackboard, at: float, label: str | None) -> Account:
    """The evidence for the event at a time, of one class or of any, or why there is none."""
    require_events(board)
    wanted = {}
    if label is not None:
        wanted["label"] = label = unicodedata.normalize("NFC", label)
        require_known(label, sorted(board.query(SoundClass).label.tolist()), "a learned class")
    for rejected, reach in ((False, 0), (False, EARLY), (True, EARLY)):
        if near := board.query(Event, at, at + reach, rejected=rejected).where(**wanted):
            return account_of(board, near.best())

    chances = _chances(board, at)
    absence = board.why_not(Event, at=at, **wanted)
    if chances:
        likeliest = label or next(iter(chances))
        chance, whose = (
            chances[likeliest],
            "its" if label else f"the likeliest is {likeliest}, whose",
        )
        short = (
            f"under the {PROPOSE:.2f} that a proposal needs"
            if chance < PROPOSE
            else "but not for long enough to have a beginning, a middle and an end"
        )
        summary = f"Nothing proposed it: {whose} probability here is {chance:.2f}, {short}."
    else:
        summary = "Nothing was listened to: the recording is silent."
    probes = tuple(_probes(board, at, wanted, chances))
    absence = dataclasses.replace(absence, summary=summary, probes=probes)
    sounding = ", ".join(board.query(Event, at, at).label.tolist()) or "none"
    branches = [("probing the stored evidence now", probes)] if probes else []
    lines = tree([*branches, (f"events sounding then: {sounding}", ())])
    text = "\n".join([f"no {label or 'event'} at {at:.2f} s", summary, *lines])
    return Account(text, absence=absence)


def _chances(board: Blackboard, at: float) -> dict[str, float]:
    """Each class's probability at a time, the highest first."""
    if not (rolls := board.query(EventRoll, at - 1e-3, at + 1e-3)):
        return {}
    roll = rolls[len(rolls) - 1]
    column = roll.hundredths[
        :, min(int((at - roll.start) / roll.step), roll.hundredths.shape[1] - 1)
    ]
    return {roll.labels[row]: column[row] / 100 for row in np.argsort(-column.astype(int))}


def _probes(
    board: Blackboard, at: float, wanted: dict[str, str], chances: dict[str, float]
) -> Iterator[str]:
    if heard := [f"{name} {chance:.2f}" for name, chance in chances.items() if chance >= 0.02]:
        yield f"the likeliest sounds here: {', '.join(heard[:_MOST_NAMED])}"
    if others := board.query(Event, rejected=True).where(**wanted):
        nearest = others[np.maximum(others.start - at, at - others.end).argmin()]
        yield f"the nearest is {nearest}, which is {board.status(nearest)}"
