"""Plug-ins from files and packages, through the command line."""

import json
import re
import shutil
from pathlib import Path

import pytest
from front_door.sounds import PITCHES, csv_pitches, write_tune
from viewer.pieces import data, rows

import earwitness
from earwitness.viewer.content import Content

HIGH = "--plugin compass.py --config high.toml"
TERM = r"-10\.00  compass +whether it is within the instrument's range"
HEAD = """from collections.abc import Iterator
from blackboard import *
from knowledge_sources.notes.testimony import testify
from knowledge_sources.vocabulary import Case, Note, Testimony
"""


def witness(name="mine", argument="cases: Window[Case]", body="yield from ()"):
    """A plug-in's text, whose action is on line 7."""
    return (
        f"{HEAD}@knowledge_source\ndef {name}({argument}) -> Iterator[Claims[Testimony]]:\n {body}"
    )


def test_knowledge_lists_a_plugin_after_the_shipped_sources(run):
    listed = json.loads(run("knowledge --json --plugin leaps.py --plugin compass.py")[1])
    assert [each["name"] for each in listed[-2:]] == ["leaps", "compass"]
    assert listed[-1]["settings"] == {"lowest": 40, "highest": 83}
    assert "compass" not in run("knowledge")[1]


def test_a_board_explains_views_and_traces_without_its_plugins(run):
    assert run(f"transcribe tune.wav --format csv --plugin leaps.py {HIGH}")[::2] == (0, "")
    assert csv_pitches("tune.notes.csv") == PITCHES[1:]
    for name in ("compass.py", "leaps.py", "tune.wav"):
        Path(name).unlink()
    assert re.search(TERM, run("why tune.board --at 0.3 --pitch C4")[1])
    assert "semitones=3" in run("why tune.board --at 0.9 --kind leap")[1]
    assert re.search(TERM, earwitness.trace("tune.board").do("why C4 at 0.3"))

    saved = earwitness.load("tune.board")
    content, low = Content(saved, None, ""), saved.why(at=0.3, pitch="C4").explanation.hypothesis
    assert [each["label"] for each in rows(data(content, "outline")["kinds"]["Leap"])] == ["3"]
    assert data(content, "evidence/0")["reasons"][low.id]["hundredths"]["compass"] == -1000


@pytest.mark.parametrize(
    "command",
    [
        "correct tune.board --reject G4@1.3",
        "structure tune.wav",
        "separate tune.wav --method parts",
    ],
)
def test_later_commands_keep_what_a_plugin_said(run, command):
    transcribe = f"transcribe tune.wav --plugin leaps.py {HIGH}"
    run(transcribe)
    assert run(command)[0] == 0
    if command.startswith("correct"):
        assert run("correct tune.board --relearn")[::2] == (0, "")
    assert re.search(TERM, run("why tune.board --at 0.3 --pitch C4")[1])
    assert run("why tune.board --at 0.9 --kind leap")[0] == 0
    assert run("export tune.board --format html")[::2] == (0, "")
    assert run(transcribe)[1] == "tune.wav: up to date\n"


def test_the_live_tracer_stops_at_a_plugin(run):
    tracer = earwitness.trace("tune.wav", plugins="compass.py")
    tracer.do("break compass")
    assert "compass" in tracer.do("continue")


def test_the_tracer_shows_a_saved_board_without_a_plugins_claims(run):
    run(f"transcribe tune.wav --plugin leaps.py {HIGH}")
    tracer = earwitness.trace("tune.board")
    assert "saved claims stay: compass, leaps" in tracer.do("off compass")
    assert "accepted" in tracer.do("why C4 at 0.3")
    tracer.do("on")
    assert re.search(TERM, tracer.do("why C4 at 0.3"))


def test_a_change_to_a_plugin_or_its_absence_means_a_new_analysis(run):
    command, plugin = "transcribe tune.wav --format csv", Path("compass.py")
    run(f"{command} {HIGH}")
    assert "up to date" in run(f"{command} {HIGH} --plugin ./compass.py")[1]
    plugin.write_text(plugin.read_text().replace("0.0, -10.0", "-20.0, 0.0"))
    run(f"{command} {HIGH}")
    assert csv_pitches("tune.notes.csv") == PITCHES[:1]
    run(command)
    assert csv_pitches("tune.notes.csv") == PITCHES


def test_workers_load_files_and_packages(run, install):
    install(Path("leaps.py").read_text())
    write_tune(Path("tunes/low.wav"), -2)
    shutil.copy("tune.wav", "tunes")
    assert run(f"transcribe tunes -o out --format csv --jobs 2 {HIGH}")[::2] == (0, "")
    assert csv_pitches("out/low.notes.csv") == [62, 65]
    assert csv_pitches("out/tune.notes.csv") == [64, 67]
    assert "semitones=3" in run("why out/low.board --at 0.9 --kind leap")[1]


@pytest.mark.parametrize("target", ["", ":compass", ":ALL"])
def test_an_installed_plugin_joins_until_it_is_left_out(run, install, target):
    install(Path("compass.py").read_text() + "ALL = [compass]\n", target)
    assert "\ncompass: Reports" in run("knowledge")[1]
    heard = earwitness.transcribe("tune.wav", config="high.toml")
    assert [note.pitch for note in heard.notes] == PITCHES[1:]
    for name in ("mine", "compass"):
        assert "compass" not in earwitness.transcribe("tune.wav", without=name).board.declarations


def test_a_broken_installed_plugin_says_how_to_go_on(run, install):
    install("import absent_module")
    cause = "ModuleNotFoundError: No module named 'absent_module'"
    line = f"earwitness: plug-in mine, line 1: {cause}; uninstall it, or use --without mine\n"
    assert run("transcribe tune.wav") == (1, "", line)
    assert run("transcribe tune.wav --without mine")[::2] == (0, "")
    assert run("why tune.board --at 0.3 --pitch C4")[::2] == (0, "")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (None, "bad.py: No such file"),
        ("x = 1\ndef f(:", r"bad.py: SyntaxError: .*line 2"),
        ("x = 1\nraise OSError('no\\nmodel')", "bad.py, line 2: OSError: no model"),
        ("raise SystemExit", "bad.py, line 1: SystemExit$"),
        ("x = 1", "bad.py: it declares nothing with @knowledge_source"),
        (witness(argument="cases"), "bad.py: knowledge source 'mine' argument 'cases' must be"),
        (witness("attack"), "bad.py: 'attack' is the name of a shipped"),
        (witness("compass"), "bad.py: two knowledge sources are named 'compass'"),
        (witness(argument="notes: Window[Note]"), "bad.py: .* closes a loop .*'mine'"),
        (witness().replace("@", "@hypothesis\nclass Case(Span): pass\n@"), "bad.py: .*named Case"),
        (witness(body="yield 1 / 0"), r"tune.wav: .*'mine' failed \(bad.py, line 7\): ZeroDiv"),
        (witness(body="yield testify('mine', cases, {'a b': 1})"), "line 7.* named by one word"),
    ],
)
def test_a_broken_plugin_gets_one_line_and_nothing_is_written(run, code, words):
    if code is not None:
        Path("bad.py").write_text(code)
    status, out, err = run("transcribe tune.wav -o out --plugin compass.py --plugin bad.py")
    (line,) = err.splitlines()
    assert (status, out) == (1, "")
    assert re.search(words, line)
    assert not Path("out").exists()


def test_a_recording_given_as_a_plugin_is_not_run(run):
    line = "earwitness: plug-in tune.wav: it is not a Python file\n"
    assert run("knowledge --plugin tune.wav") == (1, "", line)
