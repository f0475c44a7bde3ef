import shlex
import shutil
import sys
from pathlib import Path

import pytest
from front_door.sounds import write_tune

from earwitness.cli import main

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    """Runs a command beside tune.wav and the plug-ins, for its status, output and complaints."""
    monkeypatch.chdir(tmp_path)
    write_tune(tmp_path / "tune.wav")
    shutil.copy(ROOT / "demos" / "plugin.py", "compass.py")
    shutil.copy(Path(__file__).with_name("leaps.py"), "leaps.py")
    Path("high.toml").write_text("[compass]\nlowest = 62\n")
    return lambda line: (main(shlex.split(line)), *capfd.readouterr())


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays a package out as an installer does, where this process and its workers find it."""

    def installed(code, target=""):
        listing = tmp_path / "site" / "my_package-1.0.dist-info"
        listing.mkdir(parents=True)
        (listing / "METADATA").write_text("Metadata-Version: 2.1\nName: my-package\nVersion: 1.0\n")
        module = f"my_package_{tmp_path.name}"
        (listing / "entry_points.txt").write_text(
            f"[earwitness.plugins]\nmine = {module}{target}\n"
        )
        (listing.parent / f"{module}.py").write_text(code)
        monkeypatch.setattr(sys, "path", [str(listing.parent), *sys.path])

    return installed
