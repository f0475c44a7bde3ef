"""A saved board that is open in the live viewer: its content, and the page's corrections."""

import uuid
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from blackboard import Hypothesis
from earwitness.corrections.report import Changes, Snapshot
from earwitness.corrections.sharing import SharedBoard
from earwitness.errors import CallError, require_known
from earwitness.result import Transcription
from earwitness.viewer.content import Content
from earwitness.viewer.sound import sound_of, sound_or_notice
from knowledge_sources.vocabulary import Chord, Note

Request = Mapping[str, Any]
_MOST_LINES = 5


def _accept(result: Transcription, offer: str) -> Changes:
    """One report, however many offers are meant."""
    before, made = Snapshot(result.board), result.accept(offer)
    return before.changes(result.board, f"accepted {len(made)} offers") if made[1:] else made[0]


_ACTIONS: dict[str, tuple[Callable[..., Changes], tuple[str, ...], tuple[str, ...]]] = {
    "add": (Transcription.add, ("onset", "offset", "pitch"), ()),
    "reject": (Transcription.reject, ("id",), ()),
    "change": (Transcription.change, ("id",), ("onset", "offset", "pitch")),
    "relabel": (Transcription.relabel, ("id", "label"), ()),
    "assign": (Transcription.assign, ("id", "part"), ()),
    "accept": (_accept, ("offer",), ()),
    "undo": (Transcription.undo, (), ()),
}
"""Each method, the values that it needs, and those that it may be given."""


class Session:
    """Call it from one thread at a time. `audio` is where the recording is, if it has moved."""

    def __init__(self, path: Path, audio: Path | None = None) -> None:
        self._shared, self._audio = SharedBoard(path), audio
        self.content = self._opened()

    def correct(self, request: Request) -> dict[str, Any]:
        """Make a correction, durably, and give a `report` and what the page must redraw."""
        require_known(action := str(request.get("action")), _ACTIONS, "a correction")
        method, needed, optional = _ACTIONS[action]
        if missing := [name for name in needed if name not in request]:
            raise CallError(f"{action} needs {' and '.join(missing)}")
        with self._shared.editing() as result:
            given = {name: request.get(name) for name in optional}
            values = (_named(result, request) if n == "id" else request[n] for n in needed)
            changes = method(result, *values, **given)
        return self._update(request) | {"report": _report(changes)}

    def refresh(self, request: Request) -> dict[str, Any]:
        """What the page must redraw, after corrections from another page or process."""
        self._shared.refresh()
        return self._update(request)

    def save(self, request: Request | None = None) -> dict[str, Any]:
        """Write the corrections into the board's own file, and give its `name`."""
        self._shared.save()
        return {"name": self._shared.path.name}

    def _update(self, request: Request) -> dict[str, Any]:
        if self.content.result is not self._shared.result:
            self.content = self._opened()
        return self.content.update(str(request.get("version")))

    def _opened(self) -> Content:
        result, folder = self._shared.result, self._shared.path.parent
        past = uuid.uuid4().hex
        if self._audio is not None:
            return Content(result, sound_of(result.board, folder, self._audio), "", past)
        return Content(result, *sound_or_notice(result.board, folder), past)


def _named(result: Transcription, request: Request) -> Hypothesis | str | float:
    """The note or chord with an `id`. Knowing when it begins, `at`, saves a search of them all."""
    id, at = str(request["id"]), request.get("at")
    if not isinstance(at, float | int):
        return id
    for kind in (Note, Chord):
        near = result.board.query(kind, at - 0.01, at + 0.01, replaced=True, rejected=True)
        for each in near:
            if each.id == id:
                return (each.start + each.end) / 2 if kind is Chord else each
    return id


def _report(changes: Changes) -> list[str]:
    """What was done, then what else changed. The lines with ids only repeat what was asked for."""
    first, *rest = (line.strip() for line in str(changes).splitlines() if not line.endswith("]"))
    if len(rest) > _MOST_LINES + 1:
        rest[_MOST_LINES:] = ["and more"]
    return [first[:1].upper() + first[1:], *rest]
