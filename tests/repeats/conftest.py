import contextlib
import io
import runpy
import shutil
from pathlib import Path

import pytest
from front_door.conftest import run  # noqa: F401

import earwitness

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """What the demo defines, with the `folder` that it wrote to and what it `printed`."""
    folder, printed = tmp_path_factory.mktemp("one_board"), io.StringIO()
    with contextlib.chdir(folder), contextlib.redirect_stdout(printed):
        names = runpy.run_path(str(ROOT / "demos" / "one_board.py"))
    return names | {"folder": folder, "printed": printed.getvalue()}


@pytest.fixture(scope="session")
def at(demo):
    """The time of a bar and a beat of the demo's piece, both from 1."""
    return lambda bar, beat=1: demo["LEAD_IN"] + (4 * bar + beat - 5) * demo["BEAT"]


@pytest.fixture(scope="session")
def _plain_board(demo):
    path = demo["folder"] / "plain.board"
    earwitness.transcribe(demo["folder"] / "one_board.wav", profile="fast", jobs=1).save(path)
    return path


@pytest.fixture
def plain(_plain_board, tmp_path):
    """A saved board of the demo's piece, on which nobody has looked for bars or repeats."""
    return Path(shutil.copy(_plain_board, tmp_path))
