"""Writing a saved board's results, with its corrections, without analysis."""

import os
import warnings
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from blackboard.locking import locked
from blackboard.storage import read_meta
from earwitness.aside import require_looked_for, transcribed
from earwitness.corrections.pending import save_board
from earwitness.errors import AudioError, MissingAudioWarning
from earwitness.formats import FORMATS
from earwitness.locating import audio_of
from earwitness.outputs import Outputs, choose_exports, make_folder, require_sought
from earwitness.result import load
from earwitness.settings import split_names


def export(
    board: str | os.PathLike[str],
    folder: str | os.PathLike[str] = ".",
    *,
    formats: str | Iterable[str] = "midi",
    quantize: bool = False,
    pitch_bends: bool = False,
    sonify: bool = False,
    force: bool = False,
) -> list[Path]:
    """Write `formats` into `folder`, and give the files written: none if all were up to date.

    The board's other files there are refreshed too, unless someone has edited them. A file in the
    way raises `OutputError`, and `force` replaces it.
    """
    board, folder = Path(board), Path(folder)
    formats, options = choose_exports(
        split_names(formats), quantize=quantize, pitch_bends=pitch_bends, sonify=sonify
    )
    meta = read_meta(board)
    if "events" in meta.get("analyses", ()) and not transcribed(meta):
        formats = list(dict.fromkeys("events" if key == "csv" else key for key in formats))
    # A board that cannot be changed needs no lock, and keeps no record of what is written.
    changeable = os.access(board.parent, os.W_OK) and os.access(board, os.W_OK)
    with ExitStack() as pending:
        if changeable:
            pending.enter_context(locked(board))
        outputs = Outputs(folder, board.stem, board)
        outputs.ask(formats, options)
        outputs.check(None, formats, force=force)
        wanted = [key for key in formats if force or key not in outputs.intact]
        if not wanted and not outputs.outdated:
            return []
        result = load(board)
        # A user's own knowledge source may have found what the shipped ones did not look for.
        found = {"chords": result.chords, "beats": result.beats}
        if empty := [key for key in wanted if found.get(key) == [] and transcribed(meta)]:
            require_sought(empty, result.sources)
        for key in wanted:
            require_looked_for(result.board, FORMATS[key].holds)
        keys = {*wanted, *outputs.outdated}
        bent = any("pitch_bends" in outputs.options(key) for key in keys)
        if (bent or keys & {"html", "sonify"}) and "audio" in meta:  # It may have moved.
            try:
                result.board.meta["audio"] |= audio_of(result.board, board.parent).identity()
            except AudioError as error:
                if "html" in keys:  # The others say for themselves what they lack.
                    cause = f"the page has no sound: {error}"
                    warnings.warn(cause, MissingAudioWarning, stacklevel=2)
        make_folder(folder)
        written = outputs.render(result, wanted, pending)
        if changeable:
            save_board(result.board, board)
    return written
