"""Which files a folder gives, where their results go, and what a second run does."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile
from collection.jobs import lay_out, tree
from front_door.sounds import csv_pitches, write_tune
from front_door.test_examples import examples
from separation.scenes import duo

import earwitness
from earwitness.audio import file
from earwitness.collection.inputs import find_inputs

FAST = "--profile fast --format midi,csv"


def found(*paths, folder="out"):
    inputs, failures = find_inputs(map(Path, paths), Path(folder), file.SUFFIXES)
    return [(each.folder / each.name).as_posix() for each in inputs] + [f.error for f in failures]


def test_only_the_users_recordings_are_taken():
    lay_out("a.wav", "A.MP3", "cd/b.v2.flac", "cd/cover.jpg", "cd/b.cue", "a.wav.asd", "a.mid")
    lay_out(".hidden.wav", "cd/._b.flac", ".trash/c.wav", "__MACOSX/d.wav", "results/e.wav")
    assert found("in", folder="in/results") == [f"in/results/{n}" for n in ("A", "a-2", "cd/b.v2")]
    assert found("in/.hidden.wav", "in/cd/cover.jpg") == ["out/.hidden", "out/cover"]


def test_several_folders_keep_their_names_and_a_file_is_taken_once():
    lay_out("x/a.wav", "y/a.wav", "z/notes.txt")
    names = found("in/x", "in/y", "in/x/a.wav", "in/z")
    assert names == ["out/x/a", "out/y/a", f"{Path('in/z')}: there is no recording in this folder"]


@pytest.mark.skipif(os.name == "nt", reason="making links takes a privilege")
def test_links_are_followed_but_not_in_circles():
    lay_out("x/a.wav", "y/b.wav")
    Path("in/x/back").symlink_to(".")
    Path("in/x/more").symlink_to("../y")
    assert found("in/x") == ["out/a", "out/more/b"]


def test_a_tree_is_mirrored_and_a_second_run_does_what_is_left(run, monkeypatch):
    lay_out("cd/bad.mp3")
    for transpose, name in enumerate(["a.wav", "cd/a.wav", "cd/b.wav"]):
        write_tune(Path("in", name), transpose)
    status, said, complaints = run(f"transcribe in -o out --jobs 2 {FAST}")
    assert (status, complaints.count("\n")) == (1, 1)
    assert said.endswith(f"4 files: 3 done, 0 done before, 1 failed: {Path('in/cd/bad.mp3')}\n")
    endings = ("board", "mid", "notes.csv")
    assert tree() == [f"{name}.{end}" for name in ("a", "cd/a", "cd/b") for end in endings]
    assert [csv_pitches(f"out/{name}.notes.csv")[0] for name in ("a", "cd/a")] == [60, 61]
    run(f"transcribe in/cd/b.wav --jobs 1 {FAST}")
    for name in ("b.mid", "b.notes.csv"):
        assert Path(name).read_bytes() == Path("out/cd", name).read_bytes()

    Path("in/cd/bad.mp3").unlink()
    with monkeypatch.context() as patch:  # Neither a process nor a recording is opened.
        patch.delattr(file, "file_hash")
        patch.delattr(subprocess, "Popen")
        assert run(f"transcribe in -o out {FAST}")[1].count("up to date") == 3
    write_tune(Path("in/a.flac"), 5)
    assert run(f"transcribe in -o out {FAST}")[1].count("up to date") == 3
    assert [csv_pitches(f"out/{name}.notes.csv")[0] for name in ("a", "a-2")] == [60, 65]


def test_our_own_stems_are_not_taken_for_input(run):
    soundfile.write("duo.wav", duo(), 16_000)
    assert run("separate .")[0] == 0
    assert run("separate .") == (0, "duo.wav: up to date\n", "")
    shutil.copy("duo.wav", "duo.live.wav")
    assert found(".", folder="elsewhere") == ["elsewhere/duo.live", "elsewhere/duo"]


def test_a_method_that_declined_is_not_tried_again(run, monkeypatch):
    write_tune(Path("mono.wav"))
    assert "by parts" in run("separate mono.wav")[1]
    monkeypatch.delattr(file.AudioFile, "_decoded")
    assert run("separate mono.wav")[1] == "mono.wav: up to date\n"


@pytest.mark.skipif(os.name == "nt", reason="whole paths have a lower limit")
@pytest.mark.parametrize("stem", ["n" * 241, "音" * 83], ids=["245 bytes", "253 bytes"])
def test_the_longest_names(run, stem):
    write_tune(Path(f"{stem}.wav"))
    assert run(f"transcribe {stem}.wav -o out {FAST}")[::2] == (0, "")
    assert run(f"correct out/{stem}.board --add 0 0.5 C7")[0] == 0
    assert run(f"separate {stem}.wav -o out --method parts")[0] == 0
    assert "up to date" in run(f"transcribe {stem}.wav -o out {FAST}")[1]
    assert f"{stem}.mid" in tree()
    assert 96 in csv_pitches(next(Path("out").glob("*.csv")))


def test_stopping_between_the_board_and_its_files_blames_no_editor(run, monkeypatch):
    write_tune(Path("a.wav"))
    run(f"transcribe a.wav {FAST}")
    with earwitness.editing("a.board") as result:
        result.add(0, 0.5, "C7")
    replace = Path.replace

    def interrupted(scratch, path):
        if Path(path).suffix != ".board":
            raise KeyboardInterrupt
        return replace(scratch, path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", interrupted)
        assert run(f"transcribe a.wav {FAST}")[0] == 130
    assert tree(".") == ["a.board", "a.mid", "a.notes.csv", "a.wav"]
    assert run(f"transcribe a.wav {FAST}")[0] == 0
    assert 96 in csv_pitches("a.notes.csv")


def test_a_recording_past_a_limit_is_refused_from_its_header(run, monkeypatch):
    with soundfile.SoundFile("long.flac", "w", 8000, 1) as long:
        long.write([0.0] * 800)
    data = bytearray(Path("long.flac").read_bytes())
    data[22:26] = (13 * 3600 * 8000).to_bytes(4)  # The count of samples in STREAMINFO.
    Path("long.flac").write_bytes(data)
    monkeypatch.delattr(file, "file_hash")
    status, _, complaint = run("transcribe long.flac -o out")
    assert (status, Path("out").exists()) == (1, False)
    assert "limit of 12 hours" in complaint


def test_a_container_that_states_only_its_own_length_is_refused_too(run, monkeypatch):
    with av.open("long.mka", "w") as container:
        stream = container.add_stream("pcm_s16le", 8000, layout="mono")
        for hours in (0, 13):
            frame = av.AudioFrame.from_ndarray(np.zeros((1, 800), np.int16), "s16", "mono")
            frame.rate, frame.pts = 8000, hours * 3600 * 8000
            container.mux(stream.encode(frame))
    monkeypatch.delattr(file, "file_hash")
    assert "limit of 12 hours" in run("transcribe long.mka")[2]


@pytest.mark.parametrize(
    ("rate", "channels", "said"),
    [(3000, 1, "3000 Hz is outside"), (800_000, 1, "Hz is outside"), (8000, 65, "65 channels")],
)
def test_rates_and_channels_have_limits(run, monkeypatch, rate, channels, said):
    soundfile.write("a.wav", np.zeros((100, channels)), rate)
    monkeypatch.delattr(file, "file_hash")
    status, _, complaint = run("transcribe a.wav")
    assert (status, said in complaint, tree(".")) == (1, True, ["a.wav"])


@pytest.mark.parametrize("room", [50, 8000], ids=["for no file", "for all but the board"])
def test_running_out_of_room_leaves_the_earlier_files_whole(run, room):
    resource = pytest.importorskip("resource")
    write_tune(Path("a.wav"))
    run(f"transcribe a.wav {FAST}")
    before = {name: Path(name).read_bytes() for name in tree(".")}
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
    try:
        (outcome,) = earwitness.transcribe_files("a.wav", profile="fast", lowest="D4")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert outcome.error.startswith("a.mid: " if room == 50 else "a.board: ")
    assert {name: Path(name).read_bytes() for name in tree(".")} == before


def test_the_guide_runs(run):
    write_tune(Path("music/a.wav"))
    for line in "".join(examples("collections.md", "sh")).splitlines():
        command, _, said = line.removeprefix("earwitness ").partition("# ")
        status, out, _ = run(command)
        assert (status, said in out) == (0, True)
    exec("".join(examples("collections.md", "python")), {})
    assert "a.chords.lab" in tree("notes")


def test_a_page_without_its_sound_brings_a_warning(run):
    write_tune(Path("a.wav"))
    run(f"transcribe a.wav {FAST}")
    Path("a.wav").unlink()
    status, _, warning = run("export a.board --format html")
    assert (status, warning.count("\n")) == (0, 1)
    assert "warning: a.board: the page has no sound" in warning


def test_one_file_loads_nothing_for_collections_or_the_full_profile():
    write_tune(Path("a.wav"))
    script = "import sys, earwitness.cli as c; c.main(['transcribe', 'a.wav']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "earwitness.collection.runner" in loaded
    assert not {"multiprocessing", "distributed", "earwitness.collection.workers"} & set(loaded)
    assert not {"knowledge_sources.costly", "knowledge_sources.structure"} & set(loaded)
