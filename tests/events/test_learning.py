"""Learning from folders as people keep them, and the demos and the guide that show it."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
from events.noises import RATE, SCRIPT, agree, scene, sound, write_examples, write_scene

import earwitness
from earwitness.events.folders import folder_contents

ROOT = Path(__file__).resolve().parents[2]


def touch(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_label_files_find_their_recordings(tmp_path):
    audio = [
        "a.wav",
        "a.b.wav",
        "C.WAV",
        "long/d.flac",
        "e.mp3",
        "owl/f.wav",
        "dog/1.wav",
        "background/1.wav",
    ]
    touch(tmp_path, dict.fromkeys([*audio, "forgotten.wav", ".hidden.wav"], ""))
    tables = {
        "a.Table.1.selections.txt": "0\t1\tone",
        "a.b.txt": "0\t1\ttwo",
        "labels/c_labels.csv": "0,1,three",
        "all.csv": "filename,onset,offset,label\nd.flac,0,1,four\ne,0,1,five\n",
        "owl/f.txt": "0\t1\t",
        "README.txt": "My sounds",
    }
    touch(tmp_path, tables)
    with pytest.warns(earwitness.DamagedAudioWarning, match="forgotten.wav: it has no label file"):
        contents = folder_contents(tmp_path)
    found = [contents.pop(tmp_path / name) for name in audio]
    labels = [each[0][1].label for each in found[:6]]
    assert labels == ["one", "two", "three", "four", "five", "owl"]
    assert (found[6:], contents) == (["dog", []], {})


def test_syllables_that_touch_are_learned_from_label_files_at_their_own_pace(tmp_path):
    script = [(0.3 + 0.075 * n, "whistle", 0.064) for n in range(5)] + [(0.9, "hiss", 0.08)]
    for number in range(4):
        write_scene(tmp_path / "songs" / f"{number}.wav", script, 1.5, seed=number)
    learned = earwitness.learn_events(tmp_path / "songs", tmp_path / "model", practice=75)
    assert learned.grid.step <= 0.008
    samples, truth = scene(script, 1.5, seed=9)
    found = earwitness.find_events(samples, tmp_path / "model", rate=RATE).events
    assert agree(found, truth, within=0.025)


def test_the_templates_work_alone_and_learning_repeats_itself(run, quickly, tmp_path):
    write_examples(tmp_path / "examples", count=3)
    Path("examples/hum/broken.wav").write_text("not sound")
    ran = run("learn", "events", "examples", "-o", "models/mine")
    assert (ran.status, "hum: 3 examples" in ran.out) == (0, True)
    assert "left out examples/hum/broken.wav" in ran.complaint.replace("\\", "/")
    samples, truth = scene(SCRIPT[:4])
    assert agree(earwitness.find_events(samples, "models/mine", rate=RATE).events, truth, 0.25)
    before = Path("models/mine").read_bytes()
    assert "--force" in run("learn", "events", "examples", "-o", "models/mine").complaint
    assert run("learn", "events", "examples", "-o", "models/mine", "--force").status == 0
    assert Path("models/mine").read_bytes() == before


def test_one_example_is_learned_with_a_warning(run, quickly, tmp_path):
    write_examples(tmp_path, ["hum"], count=1)
    ran = run("learn", "events", "hum", "-o", "model")
    assert (ran.status, "fewer than 3 examples" in ran.complaint) == (0, True)


@pytest.mark.parametrize(
    ("labels", "model", "cause"),
    [
        ("500,900,hum", "model", "line 1: it begins at 500 s, but scene.flac lasts only 7.00 s"),
        ("start,end,label\n1,x,hum", "model", "scene.events.csv: line 2: 'x' is not a time"),
        ("onset,offset,label", "model", "no examples of any event"),
        ("1,2,hum", "in/scene.events.csv", "is one of the examples"),
    ],
)
def test_bad_folders_get_one_line_and_no_model(run, recording, labels, model, cause):
    recording.with_suffix(".events.csv").write_text(labels)
    ran = run("learn", "events", "in", "-o", model, "--force")
    assert (ran.status, cause in ran.complaint, Path("model").exists()) == (1, True, False)
    assert recording.with_suffix(".events.csv").read_text() == labels


def demo(monkeypatch, name, *arguments):
    monkeypatch.syspath_prepend(ROOT / "demos")
    monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
    runpy.run_path(str(ROOT / "demos" / f"{name}.py"))


def test_the_demos(quickly, recording, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    demo(monkeypatch, "office_sounds", write_examples(tmp_path / "train", count=3), recording)
    assert "The most doubtful: event" in capsys.readouterr().out
    script = [(0.5, "hum"), (1.5, "hiss"), (2.5, "hum")]
    for number in range(4):
        write_scene(tmp_path / "finch" / f"{number}.flac", script, 3.5, seed=number)
    random = np.random.default_rng(0)
    soundfile.write("robin.wav", np.hstack([sound("whistle", random) for _ in range(8)]), RATE)
    demo(monkeypatch, "bird_song", "finch", "robin.wav")
    assert "heard: hum hiss hum" in capsys.readouterr().out
    assert len(list(tmp_path.glob("*.png"))) == 3


def test_the_examples_on_the_page_run(run, quickly, recording, tmp_path, capfd):
    write_examples(tmp_path / "examples", count=3)
    shutil.copy(recording, "office.flac")
    text = (ROOT / "docs" / "events.md").read_text("utf-8").replace("cough", "hum")
    blocks = re.findall(r"(?ms)^```(sh|python)\n(.*?)^```", text)
    commands = [line for _, block in blocks for line in block.splitlines()]
    for command in (each for each in commands if each.startswith("earwitness ")):
        assert run(*shlex.split(command, comments=True)[1:])[::2] == (0, ""), command
    exec("\n".join(block for language, block in blocks if language == "python"), {})
    assert "in all" in capfd.readouterr().out
