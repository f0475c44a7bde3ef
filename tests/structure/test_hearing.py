"""The structure of recordings."""

import json
import math

import mir_eval
import numpy as np
import pytest
import soundfile
from PIL import Image
from signals import play

import earwitness
from benchmarks.pairwise import compare, on_true_bars, sharing
from blackboard import Blackboard, Bulk
from knowledge_sources.structure.layers import layers
from knowledge_sources.units import RATE
from knowledge_sources.vocabulary import Layer, Repeat, Strand
from scheduler import Scheduler


def rows(result):
    return {part.name.split(" (")[0]: part.labels for part in result.structure.parts}


@pytest.mark.parametrize(
    ("part", "track", "least"),
    [
        ("melody", "flute", 0.75),
        ("inner voices", "guitar", 0.9),
        ("bass", "bass", 0.85),
        ("drums", "drums", 0.95),
    ],
)
def test_each_part_repeats_as_its_track_does(demo, part, track, least):
    heard, written = demo["heard"], demo["written"]
    bars = np.array(heard.structure.bars), np.array(written.structure.bars)
    found = sharing(on_true_bars(rows(heard)[part], *bars))
    assert compare([sharing(rows(written)[track])], [found]).generous >= least


def test_silence_and_transposition_are_marked(demo):
    heard = rows(demo["heard"])
    assert heard["bass"][:4] == [None] * 4
    assert all(heard["bass"][4:36])
    assert heard["right backing"][:11] == [None] * 11  # The strings wait for the chorus.
    assert all(heard["right backing"][12:20])
    chorus = zip(heard["melody"][12:20], heard["melody"][28:36], strict=True)
    assert sum(f"{first}+2" == last for first, last in chorus) >= 4


def test_the_sections_are_the_verses_and_the_choruses(demo):
    for result in (demo["heard"], demo["written"]):
        verse, chorus, again, higher = sections = result.structure.sections[-4:]
        assert verse.label == again.label != chorus.label == higher.label
        starts = [each.start for each in sections[1:]]
        np.testing.assert_allclose(starts, np.array([12, 20, 28]) * 240 / 128, atol=0.07)


def test_why_gives_the_terms_of_a_repeat(demo):
    heard = demo["heard"]
    text = str(heard.why(part="melody", bars=(21, 5)))
    assert "bars 5 and 21 share the label" in text
    assert "E5 G5 E5 D5 C5" in text
    assert "its own notes" in text
    assert "transposed" in str(heard.why(part="melody", bars=(14, 30)))
    assert "bars 5 and 6 differ" in str(heard.why(part="mel", bars=(5, 6)))
    assert "silent in bars 1 to 4" in str(heard.why(part="bass", bars=(2, 6)))
    why = heard.board.why(heard.board.query(Repeat).first())
    assert why.belief == pytest.approx(1 / (1 + math.exp(-sum(why.terms.values()))))


def test_a_saved_board_gives_the_same_structure_and_takes_corrections(demo, tmp_path):
    demo["heard"].save(tmp_path / "song.board")
    saved = earwitness.load(tmp_path / "song.board")
    saved.reject(saved.notes[40])
    assert saved.structure == demo["heard"].structure
    asked = {"part": "drums", "bars": (3, 15)}
    assert str(saved.why(**asked)) == str(demo["heard"].why(**asked))


def test_the_command_takes_mono_and_extends_a_transcription(run, song, tmp_path):
    samples, rate = soundfile.read(song.with_suffix(".ogg"))
    soundfile.write("mono.wav", samples[: 23 * rate].mean(axis=1), rate)
    assert run("transcribe", "mono.wav", "--profile", "fast").status == 0
    assert "run `structure`" in run("why", "mono.board", "--part", "bass", "--bars", "5").complaint
    rejected = earwitness.load("mono.board").notes[0].id
    assert run("correct", "mono.board", "--reject", rejected).status == 0
    assert run("structure", "mono.wav").status == 0

    data = json.loads((tmp_path / "mono.structure.json").read_text())
    parts = {part["name"]: part["labels"] for part in data["parts"]}
    assert not any("backing" in name for name in parts)
    assert {len(labels) for labels in parts.values()} == {len(data["bars"]) - 1}
    assert parts["bass"][4:8] == parts["bass"][8:12]
    assert len(set(parts["bass"][4:8])) == 4
    spans, labels = mir_eval.io.load_labeled_intervals("mono.sections.lab")
    assert [[s["start"], s["end"]] for s in data["sections"]] == spans.tolist()
    assert [s["label"] for s in data["sections"]] == labels
    assert len(Image.open("mono.structure.png").getcolors(2**24)) > 20
    board = earwitness.load("mono.board")
    assert len(board.corrections) == 1
    assert "plca" not in board.board.declarations
    assert "share the label" in run("why", "mono.board", "--part", "bass", "--bars", "5,9").out


@pytest.mark.parametrize(
    "audio",
    [
        np.zeros(3 * RATE),
        np.random.default_rng(0).normal(size=8 * RATE),
        play([(0.2, 7, 60), (0.2, 7, 67)]),
    ],
    ids=["silence", "noise", "a drone"],
)
def test_no_pulse_gets_a_plain_answer(run, audio, tmp_path):
    soundfile.write("still.wav", 0.1 * audio, RATE)
    ran = run("structure", "still.wav", "--profile", "fast")
    assert ran.status == 0
    assert "no structure (" in ran.out
    data = json.loads((tmp_path / "still.structure.json").read_text())
    assert data == {"bars": [], "parts": [], "sections": []}
    assert (tmp_path / "still.sections.lab").read_text() == ""


def test_a_line_that_never_repeats_is_one_part_and_is_said_to():
    pitches = np.random.default_rng(1).integers(60, 80, 64)
    audio = play([(0.3 + 0.25 * at, 0.22, pitch) for at, pitch in enumerate(pitches)], decay=4)
    found = earwitness.find_structure(audio, rate=RATE, profile="fast").structure
    assert "1 part (no bar repeats)" in found.summary
    assert len(found.sections) == 1


def test_a_long_recording_is_refused_at_once(run):
    soundfile.write("long.flac", np.zeros(4000 * 7300, np.int16), 4000)
    assert "limit of 2 hours" in run("structure", "long.flac").complaint


def test_a_part_and_its_separated_source_are_one_layer():
    keys = np.random.default_rng(0).integers(0, 12, (2, 8, 16))
    high, low = np.eye(88, dtype=np.float32)[keys + np.array([55, 15])[:, None, None]]
    rolls = {"whole": high + low, "melody": high, "bass": low, "part:flute": high}
    rolls |= {"part:strings": low, "source:source 1": 0.8 * low + 0.1 * high}
    board = Blackboard()
    for name, roll in rolls.items():
        board.post(Strand(0, 16, name, name.split(":")[-1], name, True, False, Bulk(roll), True))
    Scheduler(board, [layers]).run()
    assert sorted((each.number, each.name, each.strands) for each in board.query(Layer)) == [
        (0, "melody (flute)", ("part:flute",)),
        (1, "bass (strings)", ("part:strings", "source:source 1")),
    ]
