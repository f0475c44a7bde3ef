"""Learning a user's own instruments from a folder of recordings."""

import gc
import os
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from blackboard import Blackboard
from earwitness.analysis import analyse
from earwitness.audio.file import AudioFile
from earwitness.errors import AudioError, DamagedAudioWarning, blaming
from earwitness.learning import folder_name, require_free, shown, writing_model
from earwitness.progress import Report
from earwitness.settings import choose_jobs, choose_sources
from knowledge_sources.parts.cast import unique_names
from knowledge_sources.parts.counting import family_of
from knowledge_sources.parts.learned import MOST_INSTRUMENTS, model_text, plain_name
from knowledge_sources.parts.network import hear
from knowledge_sources.parts.templates import learn_templates, levels_of
from knowledge_sources.parts.timbres import features_in
from knowledge_sources.units import Floats, Ints
from knowledge_sources.vocabulary import Instrument, Note, Spectrum


def learn_instrument(
    folder: str | os.PathLike[str],
    model: str | os.PathLike[str],
    *,
    force: bool = False,
    progress: bool | Report = False,
) -> list[Instrument]:
    """Learn templates from recordings of an instrument playing alone, and write them to `model`.

    The files in `folder` are one instrument, named after it, and each sub-folder is another. A
    file that cannot be read is left out with a `DamagedAudioWarning`. `force` replaces `model`.
    """
    folder, model = Path(folder), Path(model)
    require_free(model, force=force)
    heard = {}
    for group, paths in _recordings(folder).items():
        others = [path for path in paths if os.path.realpath(path) != os.path.realpath(model)]
        if examples := [each for path in others for each in _examples(path, progress)]:
            heard[group] = examples
        elif group != folder:
            warnings.warn(f"{group}: no notes were heard", DamagedAudioWarning, stacklevel=2)
    if not heard:
        raise AudioError(f"{folder}: it holds no recordings in which notes were heard")

    names = unique_names([plain_name(folder_name(group)) for group in heard])
    instruments = list(map(_instrument, names, heard.values()))
    with writing_model(model) as scratch:
        scratch.write_text(model_text(instruments), encoding="utf-8")
    return instruments


def _recordings(folder: Path) -> dict[Path, list[Path]]:
    """The files of each instrument, by its folder. Hidden ones are left out."""
    with blaming(folder, AudioError):
        entries = shown(folder.iterdir(), folder)
        groups = {folder: entries}
        groups |= {it: shown(it.rglob("*"), folder) for it in entries if it.is_dir()}
        files = {group: [it for it in paths if it.is_file()] for group, paths in groups.items()}
    if sum(map(bool, files.values())) > MOST_INSTRUMENTS:
        raise AudioError(f"{folder}: a model holds up to {MOST_INSTRUMENTS} instruments")
    return files


def _examples(path: Path, progress: bool | Report) -> list[tuple[Ints, Floats]]:
    """The pitches and features of a recording's notes, tile by tile."""
    gc.collect()  # The last recording's board holds cycles, and with them its arrays.
    try:
        result = analyse(AudioFile(path), choose_sources(), choose_jobs(None), progress)
    except AudioError as error:
        warnings.warn(f"left out {error}", DamagedAudioWarning, stacklevel=4)
        return []
    if result.damage:
        warnings.warn(f"{path}: {result.damage}", DamagedAudioWarning, stacklevel=4)
    return list(_measured(result.board))


def _measured(board: Blackboard) -> Iterator[tuple[Ints, Floats]]:
    for spectrum in board.query(Spectrum, replaced=True):
        notes = board.query(Note, spectrum.start, spectrum.end)
        if (owned := notes.start >= spectrum.start).any():
            yield notes.pitch[owned], features_in(spectrum, notes)[owned]


def _instrument(name: str, examples: list[tuple[Ints, Floats]]) -> Instrument:
    pitch, features = map(np.concatenate, zip(*examples, strict=True))
    family = family_of(np.exp(hear(features)[0]).mean(axis=0))
    return Instrument(name, family, *learn_templates(pitch, *levels_of(features)))
