"""Keeps rendered material on the disk, so that a stopped command need not make it again."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from blackboard.atomic import replacing


def rendered(path: Path, render: Callable[[], Mapping[str, Any]]) -> dict[str, np.ndarray]:
    """The arrays in an `.npz` file, which `render` makes if it is not there."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez(file, **render())
    with np.load(path) as saved:
        return dict(saved)
