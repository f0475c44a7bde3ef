"""From a path to a running viewer."""

import os
import webbrowser
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from blackboard.storage import read_meta
from earwitness.analysis import analyse
from earwitness.aside import require_transcribed, transcribed
from earwitness.audio.file import AudioFile
from earwitness.collection.job import require_writable
from earwitness.errors import CallError, OutputError
from earwitness.locating import is_board
from earwitness.outputs import Outputs
from earwitness.progress import Report
from earwitness.settings import choose_jobs, choose_sources
from earwitness.viewer.server import Viewer
from earwitness.viewer.session import Session


def view(
    path: str | os.PathLike[str],
    folder: str | os.PathLike[str] = ".",
    *,
    audio: str | os.PathLike[str] | None = None,
    port: int = 0,
    browser: bool = True,
    progress: bool | Report = False,
) -> Viewer:
    """Serve a saved board, or a sound file's board in `folder`, which is made if there is none.

    `audio` is where a saved board's recording is, if it has moved. `port` 0 takes any free one.
    The viewer runs in the background until it is closed.
    """
    path = Path(path)
    if not 0 <= port <= 65535:
        raise CallError(f"a port is from 0 to 65535, not {port}")
    if is_board(path):
        if not _has_events(meta := read_meta(path)):
            require_transcribed(meta)
        session = Session(path, None if audio is None else Path(audio))
    elif audio is None:
        session = Session(_board_of(path, Path(folder), progress), path)
    else:
        raise CallError(f"{path} is not a board, so it takes no other audio")
    viewer = Viewer(session, port)
    if browser:
        webbrowser.open(viewer.url)
    return viewer


def _has_events(meta: Mapping[str, Any]) -> bool:
    return "events" in meta.get("analyses", ())


def _board_of(path: Path, folder: Path, progress: bool | Report) -> Path:
    """A board that has notes or events is used as it is, whatever its settings."""
    audio, outputs = AudioFile(path), Outputs(folder, path.stem)
    ours = outputs.is_of(audio)
    if not ours and os.path.lexists(outputs.board):
        raise OutputError(f"{outputs.board} is not this audio's: choose another folder with -o")
    if not ours or not (transcribed(outputs.meta) or _has_events(outputs.meta)):
        require_writable(folder)
        outputs.write(analyse(audio, choose_sources(), choose_jobs(None), progress), [])
    return outputs.board
