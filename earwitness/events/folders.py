"""What a folder of examples holds: recordings with label files, and those of one class."""

import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from earwitness.audio.file import SUFFIXES
from earwitness.collection.inputs import walk
from earwitness.errors import AudioError, DamagedAudioWarning, LabelError
from earwitness.events.labels import UNNAMED, NoLabelsError, Row, read_labels
from earwitness.learning import folder_name

BACKGROUND = ("background", "_background_noise_")
"""The names of a sub-folder whose sounds are not to be reported."""
Labels = list[tuple[Path, Row]]
"""Events, each with the file that lists it."""
_TABLES = {".csv", ".tsv", ".txt", ".lab"}
_WORKBOOKS = {".xlsx", ".xls", ".ods", ".numbers"}
_ABOUT_MUSIC = (".notes.csv", ".chords.lab", ".beats.txt", ".sections.lab")


def warn(message: str) -> None:
    """Say that something in the folder was not used."""
    warnings.warn(message, DamagedAudioWarning, stacklevel=3)


def folder_contents(folder: Path) -> dict[Path, str | Labels]:
    """Each recording, with the label of the one event that it is, or else with all its events."""
    errors: list[OSError] = []
    files = list(walk(folder, folder, SUFFIXES | _TABLES | _WORKBOOKS, errors))
    if errors:
        raise AudioError(f"{errors[0].filename}: {errors[0].strerror}")
    if not (recordings := [path for path in files if path.suffix.lower() in SUFFIXES]):
        raise AudioError(f"{folder}: there is no recording in this folder")
    for path in files:
        if path.suffix.lower() in _WORKBOOKS:
            warn(f"left out {path}: to use it as labels, save it as CSV")
    tables = [
        path
        for path in files
        if path.suffix.lower() in _TABLES and not path.name.lower().endswith(_ABOUT_MUSIC)
    ]
    labelled = _labelled(recordings, tables)
    contents: dict[Path, str | Labels] = {}
    with_labels = {path.parent for path in labelled}
    nested = any(path.parent != folder for path in recordings)
    for path in recordings:
        group = folder_name(folder) if path.parent == folder else path.relative_to(folder).parts[0]
        if path in labelled:
            name = UNNAMED if path.parent == folder else _as_label(group)
            contents[path] = [
                (table, row._replace(label=name) if row.label == UNNAMED else row)
                for table, row in labelled[path]
            ]
        elif path.parent in with_labels or (path.parent == folder and nested):
            warn(f"left out {path}: it has no label file, and is not in a class's sub-folder")
        else:
            contents[path] = [] if group.lower() in BACKGROUND else _as_label(group)
    return contents


def _as_label(name: str) -> str:
    readable = name.encode(errors="replace").decode()
    return " ".join(unicodedata.normalize("NFC", readable).split()) or UNNAMED


def _labelled(recordings: Sequence[Path], tables: Sequence[Path]) -> dict[Path, Labels]:
    by_name = defaultdict(list)
    for path in recordings:
        for name in (path.stem, path.name):
            by_name[_folded(name)].append(path)

    def named(names: Sequence[str], table: Path) -> list[Path]:
        """The recordings with the first of these names: those nearest the table, if several."""
        found = next((by_name[key] for key in map(_folded, names) if key in by_name), [])
        near = [path for path in found if path.parent == table.parent] or found
        if len({path.parent for path in near}) > 1:
            raise LabelError(f"{table}: it could be for {near[0]} or {near[1]}: put it beside one")
        return near

    labelled: dict[Path, Labels] = {}
    for table in tables:
        own = named(list(_beginnings(table.name)), table)
        try:
            rows = read_labels(table)
        except NoLabelsError as error:
            if own and table.suffix.lower() != ".txt":
                raise
            if own:
                warn(f"left out {error}")
            continue
        if not rows:
            labelled |= {path: labelled.get(path, []) for path in own}
        several, lost = len({row.file for row in rows}) > 1, []
        for row in rows:
            listed = named([row.file, Path(row.file).stem], table) if row.file else []
            if not (paths := listed or ([] if several else own)):
                lost.append(row)
            for path in paths:
                labelled.setdefault(path, []).append((table, row))
        if lost:
            whose = lost[0].file or "a recording of its name"
            warn(f"left out {len(lost)} of the labels in {table}: there is no {whose}")
    return labelled


def _beginnings(name: str) -> Iterator[str]:
    """What the recording of a label file may be called, the longest name first."""
    for at in range(len(name) - 1, 0, -1):
        tail = name[at + 1 :].lower().startswith(("label", "annotation", "event", "selection"))
        if name[at] == "." or (name[at] in "_- " and tail):
            yield name[:at]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
