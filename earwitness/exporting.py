"""Writing a saved board's results, with its corrections, without analysis."""

import os
import warnings
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Unpack

from blackboard.locking import locked
from blackboard.storage import read_meta
from earwitness.aside import events_alone, require_looked_for, transcribed
from earwitness.corrections.pending import save_board
from earwitness.errors import AudioError, MissingAudioWarning
from earwitness.formats import FORMATS
from earwitness.locating import audio_of
from earwitness.outputs import Outputs, choose_exports, make_folder, require_sought
from earwitness.result import Transcription, load
from earwitness.settings import split_names
from earwitness.steering import WISHES, Wishes, adjusted, grant


def export(
    board: str | os.PathLike[str],
    folder: str | os.PathLike[str] = ".",
    *,
    formats: str | Iterable[str] = "midi",
    quantize: bool = False,
    pitch_bends: bool = False,
    sonify: bool = False,
    force: bool = False,
    **wishes: Unpack[Wishes],
) -> list[Path]:
    """Write `formats` into `folder`, and give the files written: none if all were up to date.

    The board's other files there are refreshed too, unless someone has edited them. A file in the
    way raises `OutputError`, and `force` replaces it. The `wishes` are those of `adjust`, and apply
    to the files alone: the board keeps its own.
    """
    board, folder = Path(board), Path(folder)
    formats, options = choose_exports(
        split_names(formats), quantize=quantize, pitch_bends=pitch_bends, sonify=sonify
    )
    meta = read_meta(board)
    wished = any(value is not None for value in wishes.values())
    if events_alone(meta):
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
        if not (wanted or outputs.outdated or wished):
            return []
        result = saved = load(board)
        if wished:
            result = Transcription(saved.board.at_step(len(saved.board.journal)))
            grant(result, adjusted(saved.board.meta, wishes, reset=False))
        # A user's own knowledge source may have found what the shipped ones did not look for.
        found = {"chords": result.chords, "beats": result.beats}
        if empty := [key for key in wanted if found.get(key) == [] and transcribed(meta)]:
            require_sought(empty, result.sources)
        for key in wanted:
            require_looked_for(result.board, FORMATS[key].holds)
        keys = {*wanted, *(outputs.intact if wished else outputs.outdated)}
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
            saved.board.meta |= {k: v for k, v in result.board.meta.items() if k != WISHES}
            save_board(saved.board, board)
    return written
