import contextlib
import io
import runpy
from pathlib import Path

import pytest
from front_door.conftest import run  # noqa: F401

DEMOS = Path(__file__).resolve().parents[2] / "demos"


@pytest.fixture(scope="session")
def song():
    """The demo's MIDI file. Its recording is beside it."""
    return DEMOS / "recordings" / "song.mid"


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """What the demo defines, with the `folder` that it wrote to and what it `printed`."""
    folder, printed = tmp_path_factory.mktemp("song"), io.StringIO()
    with contextlib.chdir(folder), contextlib.redirect_stdout(printed):
        names = runpy.run_path(str(DEMOS / "song_structure.py"))
    return names | {"folder": folder, "printed": printed.getvalue()}
