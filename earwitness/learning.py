"""What every `learn` command does: finding the examples, and writing the model safely."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from blackboard.atomic import replacing
from earwitness.errors import OutputError, blaming


def require_free(model: Path, *, force: bool) -> None:
    """Refuse, before any work, a path for the model that something is in the way of."""
    with blaming(model, OutputError):
        if model.is_dir():
            raise OutputError(f"{model} is a folder")
        if os.path.lexists(model) and not force:
            raise OutputError(f"{model} already exists: move it, or replace it with --force")


@contextmanager
def writing_model(model: Path) -> Iterator[Path]:
    """A file to write, which then takes the model's place."""
    with blaming(model, OutputError):
        model.parent.mkdir(parents=True, exist_ok=True)
        with replacing(model) as scratch:
            yield scratch


def shown(paths: Iterable[Path], folder: Path) -> list[Path]:
    """Those of the paths in a folder that are not hidden, in order."""
    return sorted(
        path for path in paths if not any(p[0] == "." for p in path.relative_to(folder).parts)
    )


def folder_name(folder: Path) -> str:
    """Its own name, even if it was given as `.` or through a link."""
    return Path(os.path.abspath(folder)).name  # noqa: PTH100
