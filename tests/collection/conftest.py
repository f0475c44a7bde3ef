import shlex

import pytest

from earwitness.cli import main


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capfd):
    """Runs a command, and gives its exit status, its output and its complaints."""
    return lambda line: (main(shlex.split(line)), *capfd.readouterr())
