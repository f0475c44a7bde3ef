import runpy
import shlex
import shutil

import pytest
from click.testing import CliRunner
from front_door.test_examples import ROOT, examples

from earwitness.cli import commands


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_python_examples_run(capsys):
    exec("\n".join(examples("factorisation.md", "python")), {})
    said = capsys.readouterr().out
    assert "3 of 7 components are used" in said
    assert "by Itakura-Saito NMF" in said


def test_the_commands_run(tmp_path):
    shutil.copy(ROOT / "demos" / "recordings" / "mary.ogg", tmp_path)
    for command in "".join(examples("factorisation.md", "sh")).splitlines():
        assert CliRunner().invoke(commands, shlex.split(command)[1:]).exit_code == 0, command
    assert len(list(tmp_path.glob("out/*.wav"))) == 2


def test_the_demo_shows_three_notes_a_hammer_and_three_empty_components(capsys, tmp_path):
    runpy.run_path(str(ROOT / "demos" / "minimum_volume.py"))
    assert "minimum volume: E4 D4 C4 other empty empty empty" in capsys.readouterr().out
    assert (tmp_path / "minimum-volume.png").exists()
