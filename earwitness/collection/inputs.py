"""From the files and folders that were named to the inputs, and where each one's results go."""

import os
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, count, islice
from pathlib import Path

from blackboard.names import fitting
from earwitness.collection.job import Input, Outcome
from earwitness.corrections.pending import saved_meta
from earwitness.formats import BOARD_SUFFIX, MIDI_SUFFIXES
from earwitness.outputs import files_of

_NOT_THE_USERS = ("__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information")


def find_inputs(
    paths: Iterable[Path], folder: Path, suffixes: Collection[str]
) -> tuple[list[Input], list[Outcome]]:
    """Each file once, and a failure for each folder that cannot be listed or has nothing to take.

    A folder's tree is mirrored in `folder`. Of several, each is mirrored under its own name.
    """
    trees = {path: os.path.isdir(path) for path in paths}  # noqa: PTH112 - it never raises
    several = sum(trees.values()) > 1
    files: dict[str, tuple[Path, Path]] = {}
    failures: list[Outcome] = []
    for path, is_tree in trees.items():
        if not is_tree:
            files.setdefault(os.path.realpath(path), (path, folder))
            continue
        top = folder / os.path.basename(os.path.abspath(path)) if several else folder  # noqa: PTH100, PTH119
        errors: list[OSError] = []
        found = list(walk(path, folder, suffixes, errors))
        for each in found:
            files.setdefault(os.path.realpath(each), (each, top / each.parent.relative_to(path)))
        failures += (Outcome(Path(e.filename), error=f"{e.filename}: {e.strerror}") for e in errors)
        if not found and not errors:
            failures.append(Outcome(path, error=f"{path}: there is no recording in this folder"))
    return list(_named(files.values())), failures


def walk(
    tree: Path, output: Path, suffixes: Collection[str], errors: list[OSError]
) -> Iterator[Path]:
    """The recordings under a folder, in order, without what is hidden or is a result of ours."""
    # Following links could lead back to a folder that has been listed.
    seen = {os.path.realpath(tree), os.path.realpath(output)}
    for place, folders, names in os.walk(tree, onerror=errors.append, followlinks=True):
        unseen = []
        for name in sorted(filter(_is_the_users, folders)):
            if (real := os.path.realpath(Path(place, name))) not in seen:
                seen.add(real)
                unseen.append(name)
        folders[:] = unseen
        boards = {name for name in names if name.endswith(BOARD_SUFFIX)}
        for name in sorted(filter(_is_the_users, names)):
            path = Path(place, name)
            if path.suffix.lower() in suffixes and not _is_result(path, boards):
                yield path


def _is_the_users(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_THE_USERS


def _is_result(path: Path, boards: Collection[str]) -> bool:
    """Whether a board beside it lists the file as its own. A stem's name begins as its board's."""
    stems = (path.name[:at] for at, letter in enumerate(path.name) if letter == ".")
    return any(
        stem + BOARD_SUFFIX in boards and path in files_of(path.parent, stem) for stem in stems
    )


def _named(files: Collection[tuple[Path, Path]]) -> Iterator[Input]:
    """Of files with one NAME in one folder, the later ones get NAME-2, and so on.

    One that has a board keeps its name, whatever has been put beside it since.
    """
    sharing = Counter(_folded(folder, path.stem) for path, folder in files)

    def names(path: Path, folder: Path) -> Iterator[str]:
        numbered = (f"{path.stem}-{number}" for number in count(2))
        return chain(
            [path.stem], (each for each in numbered if _folded(folder, each) not in sharing)
        )

    kept = {
        path: name
        for path, folder in files
        if (rivals := sharing[_folded(folder, path.stem)]) > 1
        for name in islice(names(path, folder), rivals)
        if _has_board(Input(path, folder, name))
    }
    taken = {_folded(folder, kept[path]) for path, folder in files if path in kept}
    # Only `structure` takes MIDI, and a recording must have one name under every command.
    for path, folder in sorted(files, key=lambda each: each[0].suffix.lower() in MIDI_SUFFIXES):
        free = (each for each in names(path, folder) if _folded(folder, each) not in taken)
        name = kept.get(path) or next(free)
        taken.add(_folded(folder, name))
        yield Input(path, folder, name)


def _has_board(given: Input) -> bool:
    meta = saved_meta(given.folder / fitting(given.name, BOARD_SUFFIX))
    return bool(meta.get("audio", {}).get("path") == os.path.realpath(given.path))


def _folded(folder: Path, name: str) -> str:
    """The same for names that some file system takes to be the same."""
    return unicodedata.normalize("NFD", f"{folder}/{name}").casefold()
