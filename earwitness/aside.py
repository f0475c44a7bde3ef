"""Analyses that need no notes, and how they share a board with a transcription and each other.

Each runs on a board of its own, with its name before those of its knowledge sources, as in
`events.spectrum`. Its claims are then grafted onto the recording's board, and onto any that later
replaces that. So its settings never change another's results. `meta["analyses"]` has a hash of
each one's settings and models.
"""

import copy
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from blackboard import Blackboard, BoardFileError, KnowledgeSource
from earwitness.errors import CallError, EarwitnessError
from knowledge_sources.vocabulary import TYPES

ICA = "separate"
"""The name of the one analysis that the first release grafted, without listing it in `meta`."""

COMMANDS = {"Event": "events", "Section": "structure"}
"""The types that a plain transcription does not look for, and the commands that do."""


def named_for(analysis: str, sources: Iterable[KnowledgeSource]) -> list[KnowledgeSource]:
    """Copies of knowledge sources, under the names that they have in an analysis."""
    copies = list(map(copy.copy, sources))
    for source in copies:
        source.name = f"{analysis}.{source.name}"
    return copies


def analysis_of(source: str, meta: Mapping[str, Any]) -> str | None:
    """The analysis that a board's knowledge source is part of, or None for the transcription."""
    analysis, dot, _ = source.partition(".")
    return analysis if dot and (analysis == ICA or analysis in meta.get("analyses", ())) else None


def transcribed(meta: Mapping[str, Any]) -> bool:
    """Whether more has run on the board with this `meta` than analyses that need no notes."""
    names = meta.get("settings", ())
    return not names or not all(analysis_of(name, meta) for name in names)


def events_alone(meta: Mapping[str, Any]) -> bool:
    """Whether the board with this `meta` has sound events, and no notes."""
    return "events" in meta.get("analyses", ()) and not transcribed(meta)


def what_was_done(meta: Mapping[str, Any]) -> str:
    """For a board that was not transcribed: what its recording was, such as `separated`."""
    others = ", ".join(meta.get("analyses", ()))
    return "separated" if "stems" in meta or others in ("", ICA) else f"analysed for {others}"


def require_transcribed(meta: Mapping[str, Any]) -> None:
    """Refuse a board on which nobody has looked for notes: it would seem that there were none."""
    if "structure" in meta.get("analyses", ()):  # A recording's structure is no analysis aside.
        raise EarwitnessError("this board is of a MIDI file, so it has a structure but no notes")
    if not transcribed(meta):
        raise EarwitnessError(
            f"this recording was only {what_was_done(meta)}, so its board has no notes yet: "
            "transcribe it into the board's folder first"
        )


def looked_for(board: Blackboard, kind: str) -> bool:
    """Whether any knowledge source on a board writes the type with this name, if one is given."""
    return not kind or any(
        name in each.writes for each in board.declarations.values() for name in kind.split(" or ")
    )


def require_looked_for(board: Blackboard, kind: str) -> None:
    """Refuse to write a file about a type that nobody has looked for: it would seem absent."""
    if board.declarations and not looked_for(board, kind):
        if kind not in COMMANDS:
            require_transcribed(board.meta)
        advice = f": run `{COMMANDS[kind]}` on its audio first" if kind in COMMANDS else ""
        raise CallError(f"nothing that ran on this board looks for any {kind.lower()}{advice}")


def graft(onto: Blackboard, other: Blackboard, analysis: str) -> None:
    """Give a board an analysis from another of the same audio, in place of any that it had."""
    for name in _sources(onto, analysis):
        onto.withdraw(name)
        del onto.declarations[name]
    copy_claims(onto, other, _sources(other, analysis))
    state = other.meta.get("analyses", {}).get(analysis, "")
    onto.meta["analyses"] = onto.meta.get("analyses", {}) | {analysis: state}


def copy_claims(onto: Blackboard, other: Blackboard, names: list[str]) -> None:
    """Give a board what the knowledge sources with these names did on another."""
    onto.declarations |= {name: other.declarations[name] for name in names}
    for activation in other.activations():
        if activation.source in names and (entry := other.outcome(activation)):
            onto.record(entry)


def keep_analyses(board: Blackboard, path: Path, meta: Mapping[str, Any]) -> None:
    """Give a board the analyses that it lacks from the saved one, with this `meta`."""
    saved = [*meta.get("analyses", ()), *[ICA] * ("ica" in meta.get("stems", ()))]
    if lacking := [name for name in dict.fromkeys(saved) if not _sources(board, name)]:
        with suppress(BoardFileError):
            old = Blackboard.load(path, TYPES)
            for name in lacking:
                graft(board, old, name)


def carry_analyses(old: Blackboard, new: Blackboard) -> None:
    """Give a new board of the same audio every analysis of the old one."""
    for name in dict.fromkeys(analysis_of(source, old.meta) for source in old.declarations):
        if name:
            graft(new, old, name)


def _sources(board: Blackboard, analysis: str) -> list[str]:
    return [name for name in board.declarations if name.startswith(f"{analysis}.")]
