"""Commands on the same audio share one board, in any order."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import soundfile
from front_door.sounds import write_tune

import earwitness
from earwitness import formats
from earwitness.collection.runner import run_files
from earwitness.folder import Listening, Transcribing
from knowledge_sources.spectrum.downmix import downmix
from knowledge_sources.spectrum.onsets import onsets
from knowledge_sources.spectrum.spectra import spectrum
from knowledge_sources.vocabulary import Onset, Source

HERE = Path(__file__).parent
TRANSCRIBE = "transcribe a.wav --profile fast"


@dataclass(frozen=True, kw_only=True)
class FindingOnsets(Listening):
    name = "attacks"

    def sources(self):
        return [downmix, spectrum, onsets]

    def found(self, result):
        return "onsets"


@pytest.fixture
def listen(monkeypatch):
    """Writes the onsets of `a.wav`, and gives the names of the files written."""

    def times(result):
        return str(result.board.query(Onset).start).encode()

    monkeypatch.setitem(formats.FORMATS, "onsets", formats.Format(".on", (".on",), times, "Onset"))
    write_tune(Path("a.wav"))
    job = FindingOnsets(formats=["onsets"])
    return lambda: [path.name for each in run_files(job, "a.wav") for path in each.written]


def test_an_analysis_without_notes_survives_what_follows(run, listen):
    assert listen() == ["a.on", "a.board"]
    first = Path("a.on").read_bytes()
    with pytest.raises(earwitness.EarwitnessError, match="only analysed for attacks"):
        _ = earwitness.load("a.board").notes
    assert run("export a.board -o copy --format onsets")[0] == 0
    assert Path("copy/a.on").read_bytes() == first
    for line in (
        TRANSCRIBE,
        "correct a.board --add 0 0.5 C7",
        "correct a.board --relearn",
        f"{TRANSCRIBE} --force",
    ):
        assert run(line)[0] == 0
        assert "attacks.onsets" in earwitness.load("a.board").board.declarations
    assert (listen(), Path("a.on").read_bytes()) == ([], first)


def test_an_analysis_without_notes_keeps_the_notes_and_corrections(run, listen):
    run(TRANSCRIBE)
    run("correct a.board --add 0 0.5 C7")
    before = earwitness.load("a.board")
    assert "a.on" in listen()
    after = earwitness.load("a.board")
    assert (after.notes, after.corrections) == (before.notes, before.corrections)
    assert "up to date" in run(TRANSCRIBE)[1]
    Path("a.on").unlink()
    assert listen() == ["a.on", "a.board"]
    assert len(earwitness.load("a.board").board.journal) == len(after.board.journal)


def test_what_is_added_to_a_transcription_stays_in_later_ones(run):
    write_tune(Path("a.wav"))
    run(TRANSCRIBE)
    job = Transcribing(formats=["csv"], added=["attack"], follows=True)
    assert [bool(each.written) for _ in range(2) for each in run_files(job, "a.wav")] == [1, 0]
    assert "plca" not in earwitness.load("a.board").board.declarations
    assert "up to date" in run(TRANSCRIBE)[1]
    assert "a.notes.csv" in run(f"{TRANSCRIBE} --sources 2")[1]
    assert "attack" in earwitness.load("a.board").board.declarations


@pytest.mark.parametrize(("board", "corrections"), [("released", 1), ("released-separated", 0)])
def test_the_first_releases_boards_keep_their_sources(run, board, corrections):
    shutil.copy(HERE / "released.ogg", "a.ogg")
    shutil.copy(HERE / f"{board}.board", "a.board")
    sources = list(earwitness.load("a.board").board.query(Source))
    assert run("export a.board -o copy")[0] == (0 if corrections else 1)
    assert run("transcribe a.ogg --profile fast")[0] == 0
    result = earwitness.load("a.board")
    assert (len(sources), len(result.corrections)) == (2, corrections)
    assert list(result.board.query(Source)) == sources
    assert "independence" in str(result.why(sources[0]))
    assert run("separate a.ogg")[0] == 0
    assert len(earwitness.load("a.board").board.query(Source)) == 2


def test_files_that_were_only_refreshed_are_named_apart(run):
    write_tune(Path("a.wav"))
    run(f"{TRANSCRIBE} --format csv")
    run("correct a.board --add 0 0.5 C7")
    assert run(TRANSCRIBE)[1].endswith("notes in a.mid, a.board; refreshed a.notes.csv\n")


def test_the_structure_leaves_stems_up_to_date(run):
    write_tune(Path("a.wav"))
    for line in (TRANSCRIBE, "separate a.wav --method parts", "structure a.wav"):
        assert run(line)[0] == 0
    assert run("separate a.wav --method parts")[1] == "a.wav: up to date\n"


def test_what_nobody_looked_for_names_the_command_that_does(run, listen):
    listen()
    assert "transcribe it" in run("why a.board --at 0.5 --kind chord")[2]
    assert "`events` has them" in run(f"{TRANSCRIBE} --format events")[2]
    run(TRANSCRIBE)
    assert "run `structure`" in run("export a.board --format sections")[2]
    assert run("structure a.mid -o score")[0] == 0
    assert "is of a MIDI file" in run("export score/a.board -o score")[2]


def test_every_command_takes_a_clock_time(run):
    write_tune(Path("a.wav"))
    run(TRANSCRIBE)
    assert "add C7, 0.25 to 0.75 s" in run("correct a.board --add 0:00.25 750ms C7")[1]
    assert "note C7, 0.25 to 0.75 s" in run("why a.board --at 0:00.5 --pitch C7")[1]
    assert "C7, 0.50 to 1.00 s" in run("correct a.board --move C7@0:00.5 0:00.5")[1]
    status, _, complaint = run("why a.board --at soon --pitch C7")
    assert (status, "'soon' is not a time" in complaint) == (2, True)


def test_parts_warns_when_there_are_no_notes(run):
    soundfile.write("a.wav", np.zeros(16000), 16000)
    assert "no notes were heard" in run("separate a.wav --method parts")[2]


def test_a_recording_beside_its_score_has_one_name_under_every_command(run):
    Path("in").mkdir()
    write_tune(Path("in/a.wav"))
    earwitness.transcribe("in/a.wav", profile="fast").save("in/a.mid")
    assert run("structure in -o out --profile fast --jobs 1")[0] == 0
    assert run("transcribe in -o out --profile fast")[::2] == (0, "")
    assert sorted(path.name for path in Path("out").glob("*.board")) == ["a-2.board", "a.board"]
