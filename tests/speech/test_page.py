import shlex
from pathlib import Path

import soundfile
from front_door.test_examples import examples
from speech.talk import babble, tune

from earwitness.cli import main
from knowledge_sources.units import RATE


def test_the_examples_run_with_what_is_shipped(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("Ann").mkdir()
    soundfile.write("Ann/talk.wav", babble(7, RATE) / 2, RATE)
    soundfile.write("show.wav", (babble(3, RATE) + tune(3, RATE)) / 2, RATE)
    for command in "".join(examples("speech.md", "sh")).splitlines():
        assert main(shlex.split(command)[1:]) == 0, command
    exec("\n".join(examples("speech.md", "python")), {})
    said = capfd.readouterr().out
    assert "learned the voice of Ann" in said
    assert said.count("the models of the voice") == 2
