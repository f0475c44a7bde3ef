import csv
import io
import json

import mido
import numpy as np
import pytest
import soundfile
from parts.players import HIGH, LOW, bowed, duet, parts_of, plucked
from signals import CHORDS, heard

import earwitness
from earwitness.cli import main
from earwitness.demo import MELODY, PIANO
from earwitness.midi import midi_bytes
from knowledge_sources.parts.stems import part_stems, stem_names
from knowledge_sources.units import RATE


@pytest.fixture(scope="module")
def result():
    return heard(duet())


@pytest.fixture
def saved(result, tmp_path):
    result.save(tmp_path / "duet.board")
    return tmp_path / "duet.board"


def test_a_duet_is_two_parts_highest_first(result):
    assert [{part.name} for part in result.parts] == [
        parts_of(result, each) for each in (HIGH, LOW)
    ]


@pytest.mark.parametrize("path", [PIANO, MELODY], ids=["piano", "melody"])
def test_a_solo_is_one_part(path):
    solo = earwitness.transcribe(path, jobs=1)
    assert {note.part for note in solo.notes} == {solo.parts[0].name}


def test_plucked_chords_are_one_part():
    assert [part.line for part in heard(plucked(CHORDS)).parts] == [False]


def test_like_players_who_take_turns_are_parted_by_position():
    left, right = HIGH[::2], HIGH[1::2]
    panned = heard(np.outer(bowed(left), [1, 0.3]) + np.outer(bowed(right), [0.3, 1]))
    assert len(parts_of(panned, left)) == len(parts_of(panned, right)) == 1
    assert parts_of(panned, left) != parts_of(panned, right)


@pytest.mark.parametrize("count", [1, 3])
def test_sources_sets_the_number_of_parts_and_no_id(result, count):
    told = heard(duet(), sources=count)
    assert len({note.part for note in told.notes}) == count
    assert [note.id for note in told.notes] == [note.id for note in result.notes]


@pytest.mark.parametrize(
    "options", [{"sources": 0}, {"sources": 16}, {"sources": 2, "without": "cast"}]
)
def test_a_wrong_number_of_sources_is_a_bad_call(options):
    with pytest.raises(earwitness.CallError, match="sources"):
        heard(duet(), **options)


def test_notes_need_no_parts(result):
    bare = heard(duet(), without="note_timbres")
    assert bare.notes == [note._replace(part="") for note in result.notes]


def test_midi_and_csv_agree_on_the_parts(tmp_path):
    soundfile.write(tmp_path / "duet.wav", duet(), RATE)
    options = ["-o", str(tmp_path), "--format", "midi,csv", "--sources", "2"]
    assert main(["transcribe", str(tmp_path / "duet.wav"), *options]) == 0
    rows = list(csv.DictReader((tmp_path / "duet.notes.csv").read_text().splitlines()))
    tracks = mido.MidiFile(tmp_path / "duet.mid").tracks[1:]
    parts = earwitness.load(tmp_path / "duet.board").parts
    for channel, (track, part) in enumerate(zip(tracks, parts, strict=True)):
        played = [(each.channel, each.note) for each in track if each.type == "note_on"]
        listed = [(channel, int(row["pitch"])) for row in rows if row["part"] == track.name]
        assert played == listed != []
        assert [each.program for each in track if each.type == "program_change"] == [part.program]


def test_an_overlap_takes_a_channel_that_no_other_part_has(result):
    first, second = (part.name for part in result.parts)
    notes = [result.notes[0]._replace(part=name) for name in (first, first, second)]
    tracks = mido.MidiFile(file=io.BytesIO(midi_bytes(notes, result.parts))).tracks[1:]
    for kind in ("note_on", "program_change"):
        assert [[m.channel for m in track if m.type == kind] for track in tracks] == [[0, 2], [1]]


def test_why_gives_terms_that_add_up_to_the_belief_in_the_part(saved):
    loaded = earwitness.load(saved)
    account = loaded.why(note := loaded.notes[0])
    assert f"its part is {note.part} (+) rather than" in str(account)
    assert {"register", "timbre"} <= account.part.terms.keys()
    assert account.part.belief == pytest.approx(1 / (1 + np.exp(-sum(account.part.terms.values()))))
    assert json.dumps(account.to_dict()["part"])


def test_a_note_moves_to_another_part_and_back(result, saved, capfd):
    note, other = result.notes[0], result.notes[0].part == result.parts[0].name
    name = result.parts[other].name
    assert main(["correct", str(saved), "--part", note.id, name]) == 0
    assert f"now in {name}" in capfd.readouterr().out
    loaded = earwitness.load(saved)
    assert loaded.notes[0] == note._replace(part=name)
    assert loaded.why(note).part.terms["correction"] > 0
    loaded.undo()
    assert loaded.notes == result.notes


def test_moving_to_an_unknown_part_changes_nothing(result, saved, capfd):
    assert main(["correct", str(saved), "--part", result.notes[0].id, "kazoo"]) == 2
    assert "'kazoo' is not a part" in capfd.readouterr().err
    assert earwitness.load(saved).corrections == []


def test_an_added_note_joins_a_part_and_the_cast_stays(result, saved):
    loaded = earwitness.load(saved)
    before = len(loaded.board.journal)
    loaded.add(4.35, 4.7, 73)
    assert loaded.notes[-1].part == result.parts[0].name
    assert not {"cast", "note_timbres"} & {each.source for each in loaded.board.journal[before:]}


def test_a_saved_board_gives_each_part_its_stem(saved):
    board = earwitness.load(saved).board
    stems = np.hstack(list(part_stems(board, [duet()[:, None]], RATE)))[:, :, 0]
    assert len(stem_names(board)) == len(stems) == 3
    assert ((stems[0] - bowed(HIGH)) ** 2).sum() < 0.1 * (bowed(HIGH) ** 2).sum()
