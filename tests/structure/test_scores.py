"""The structure of MIDI files."""

import json
import shutil
from pathlib import Path

import mido
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import earwitness


def track(bars, *opening, channel=0):
    """A track of crotchets, after some `opening` messages."""
    messages = list(opening)
    for pitch in (pitch for bar in bars for pitch in bar):
        messages.append(mido.Message("note_on", note=pitch, channel=channel))
        messages.append(mido.Message("note_on", note=pitch, channel=channel, velocity=0, time=480))
    return mido.MidiTrack(messages)


def saved(path, *tracks, **header):
    mido.MidiFile(tracks=list(tracks), **header).save(path)
    return path


def test_the_demo_song_is_read_as_written(demo):
    parts = {part.name: part for part in demo["written"].structure.parts}
    assert list(parts) == ["flute", "guitar", "strings", "bass", "drums"]
    assert parts["flute"].labels[:12] == [*[None] * 4, *"abcdabef"]
    assert parts["guitar"].labels[28:32] == ["e+2", "f+2", "g+2", "h+2"]
    assert parts["drums"].labels == [*"a" * 12, *"b" * 8, *"a" * 8, *"b" * 8]
    assert [each.labels for each in parts["guitar"].patterns[:2]] == [tuple("abcd")] * 2


def test_bars_follow_tempos_and_signatures_in_any_track(tmp_path):
    waltz = track([(60, 64, 67)] * 2, mido.MetaMessage("time_signature", numerator=3))
    waltz += track(
        [(62, 65)] * 2,
        mido.MetaMessage("time_signature", numerator=2),
        mido.MetaMessage("set_tempo", tempo=1_000_000),
    )
    found = earwitness.find_structure(saved(tmp_path / "w.mid", mido.MidiTrack(), waltz)).structure
    assert found.bars == pytest.approx([0, 1.5, 3, 5, 7])
    assert [(p.name, p.labels) for p in found.parts] == [("acoustic grand piano", [*"aabb"])]


def test_the_channels_of_one_track_are_parts(tmp_path):
    both = mido.merge_tracks([track([(60, 62, 64, 65)] * 2), track([(36, 38) * 2] * 2, channel=9)])
    found = earwitness.find_structure(saved(tmp_path / "zero.MID", both, type=0)).structure
    assert {part.name for part in found.parts} == {"acoustic grand piano", "drums"}


@pytest.mark.parametrize("name", ['$\\frac$ "x"', "Flûte", "ピアノ"])
def test_a_track_s_name_stays_text(run, name):
    named = track([(60,) * 4] * 2, mido.MetaMessage("track_name", name=name))
    saved("named.mid", named, charset="utf-8")
    assert run("structure", "named.mid").err == ""
    assert json.loads(Path("named.structure.json").read_bytes())["parts"][0]["name"] == name


def test_a_folder_is_mirrored_and_a_bad_file_costs_no_other(run, song):
    Path("in/deep").mkdir(parents=True)
    shutil.copy(song, "in/deep")
    Path("in/cut.mid").write_bytes(song.read_bytes()[:300])
    ran = run("structure", "in", "-o", "out", "--jobs", "1")
    assert ran.status == 1
    assert "cut.mid: it is a damaged MIDI file" in ran.complaint
    names = {path.name for path in Path("out/deep").glob("song.*")}
    assert names == {"song.board", "song.sections.lab", "song.structure.json", "song.structure.png"}
    assert "up to date" in run("structure", "in/deep/song.mid", "-o", "out/deep").out
    assert "section" in run("why", "out/deep/song.board", "--at", "30", "--kind", "section").out
    assert run("export", "out/deep/song.board", "--format", "sections").status == 0
    assert Path("song.sections.lab").read_text() == Path("out/deep/song.sections.lab").read_text()


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"part": "drumz", "bars": (1, 2)}, "did you mean 'drums'"),
        ({"part": "bass", "bars": (0, 2)}, "from 1 to 36"),
        ({"part": "bass"}, "one bar or two"),
        ({"part": "bass", "bars": (5, 6), "at": 3}, "only a part"),
    ],
)
def test_a_bad_question_is_refused(demo, asked, cause):
    with pytest.raises(earwitness.CallError, match=cause):
        demo["written"].why(**asked)


def test_a_file_with_no_notes_or_too_many_bars_is_refused(run):
    saved("empty.mid", mido.MidiTrack())
    assert "no notes" in run("structure", "empty.mid").complaint
    saved(
        "long.mid", track([(60,)], mido.Message("program_change", time=7000 * 4)), ticks_per_beat=1
    )
    assert "the limit of 6000" in run("structure", "long.mid").complaint


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.dictionaries(st.integers(0, 110), st.integers(0, 255), min_size=1, max_size=4))
def test_a_damaged_file_gives_a_structure_or_one_of_our_errors(tmp_path_factory, damage):
    opening = mido.MetaMessage("set_tempo"), mido.MetaMessage("time_signature")
    path = saved(tmp_path_factory.mktemp("midi") / "x.mid", track([(60, 62, 64, 65)] * 3, *opening))
    data = bytearray(path.read_bytes())
    for at, value in damage.items():
        data[at] = value
    path.write_bytes(data)
    try:
        found = earwitness.find_structure(path).structure
    except earwitness.EarwitnessError as error:
        assert "x.mid: " in str(error)
    else:
        assert all(len(part.labels) == len(found.bars) - 1 for part in found.parts)
