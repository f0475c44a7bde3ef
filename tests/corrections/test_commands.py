import io
import json
import re
import shlex
import shutil
from pathlib import Path

import networkx
import pytest
from front_door.sounds import csv_pitches, csv_rows, write_tune
from front_door.test_examples import examples

import earwitness
from earwitness.demo import PIANO
from earwitness.graphs import dot_lines, graphml_lines
from knowledge_sources.vocabulary import OwnTemplates


def test_several_corrections_are_made_in_one_call(run, board):
    c4, _, g4 = earwitness.load(board).notes
    asked = f"--reject E4@0.9 --move {g4.id} 1 --repitch {g4.id[:12]} A4 --resize {c4.id} 0.4"
    assert run("correct", board, *asked.split(), "--add", 0.5, 0.9, "D3")[::2] == (0, "")
    assert [note[1:4] for note in earwitness.load(board).notes] == [
        (c4.onset, 0.4, 60),
        (0.5, 0.9, 50),
        (1.0, pytest.approx(1 + g4.offset - g4.onset), 69),
    ]
    listed = json.loads(run("correct", board, "--list", "--json").out)["corrections"]
    assert [each["action"] for each in listed] == ["reject", "change", "change", "add"]
    assert run("correct", board, "--undo", "--undo", "--list").out.count("undid") == 2


@pytest.mark.parametrize(
    ("asked", "status", "said"),
    [
        ("correct tune.board", 2, "say what to correct"),
        ("correct tune.board --undo", 2, "no correction"),
        ("correct tune.board --reject C4@0.3 --add 2 1 C4", 2, "lasts from|must end"),
        ("correct tune.board --reject C4@0.3 --reject note-zz", 1, "note-zz"),
        ("correct tune.board --reject C4@0.3 --relearn --audio gone.wav", 1, "needs this audio"),
        ("correct tune.board --audio tune.wav", 2, "goes with --relearn"),
        ("correct tune.board --doubtful -1", 2, "0 or more"),
        ("correct none.board --undo", 1, "none.board"),
        ("correct tune.wav --undo", 1, "not a saved board"),
        ("export none.board", 1, "none.board"),
        ("export tune.board --format mdi", 2, "did you mean 'midi'"),
        ("export tune.board -o tune.wav", 1, "tune.wav"),
        ("why tune.board --at 1 --kind cord", 2, "did you mean 'chord'"),
        ("why tune.board --at 1 --pitch Bb1 --graph dot", 1, "no graph"),
    ],
)
def test_a_bad_call_gives_one_line_and_changes_nothing(run, board, asked, status, said):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    ran = run(*asked.split())
    assert (ran.status, ran.out) == (status, "")
    assert re.search(said, ran.complaint)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("folder", [".", "elsewhere"])
def test_export_keeps_ids_and_replaces_only_its_own_files(run, board, folder):
    rows, table = csv_rows("tune.notes.csv"), Path(folder, "tune.notes.csv")
    Path("tune.wav").unlink()
    export = ("export", board, "-o", folder, "--format")
    assert run(*export, "csv,midi").status == 0
    assert csv_rows(table) == rows
    assert "up to date" in run(*export, "csv").out

    run("correct", board, "--reject", rows[1]["id"])
    assert run(*export, "midi").status == 0
    assert [row["id"] for row in csv_rows(table)] == [rows[0]["id"], rows[2]["id"]]

    table.write_text("mine")
    assert "has been edited" in run(*export, "csv").complaint
    assert table.read_text() == "mine"
    assert run(*export, "csv", "--force").status == 0
    assert csv_pitches(table) == [60, 67]


def test_relearning_checks_the_audio_and_survives_a_new_analysis(run, board):
    added = [word for pitch in ("C2", "D2", "E2") for word in ("--add", 0.1, 0.5, pitch)]
    run("correct", board, *added)
    other = write_tune(Path("other.wav"), transpose=1)
    assert "not the audio" in run("correct", board, "--relearn", "--audio", other).complaint
    assert "learned from 3" in run("correct", board, "--relearn", "--audio", "tune.wav").out
    learned = earwitness.load(board)
    assert learned.board.query(OwnTemplates)
    assert run("transcribe", "tune.wav", "--force").status == 0
    assert earwitness.load(board).notes == learned.notes
    assert run("correct", board, "--undo").status == 0


def test_graphs_hold_the_evidence(run, board):
    result = earwitness.load(board)
    note = result.notes[0].id
    assert run("export", board, "--format", "dot,graphml").status == 0
    whole = networkx.read_graphml("tune.graphml")
    part = networkx.parse_graphml(run("why", board, note, "--graph", "graphml").out)
    assert set(part) == networkx.ancestors(part, note) | {note} < set(whole)
    assert {"Partial", "Testimony", "Recording"} <= {kind for _, kind in part.nodes(data="type")}
    assert whole.nodes[note] == part.nodes[note]
    assert whole.nodes[note]["belief"] == result.notes[0].confidence
    edges = re.findall(r'"([\w-]+)" -> "([\w-]+)"', Path("tune.dot").read_text("utf-8"))
    assert sorted(edges) == sorted(whole.edges())


def test_labels_stay_text_in_graphs():
    graph = networkx.MultiDiGraph()
    graph.add_node("a", label='"]; <b>\\\x00&', status="accepted", belief=1.0)
    assert r'label="\"]; <b>\\\\x00&amp;\naccepted' in "".join(dot_lines(graph))
    read = networkx.read_graphml(io.BytesIO("".join(graphml_lines(graph)).encode()))
    assert read.nodes["a"]["label"] == '"]; <b>\\\\x00&'


def test_the_examples_in_the_manual_run(run, capfd):
    shutil.copy(PIANO, "piece.ogg")
    for command in "".join(examples("corrections.md", "sh")).splitlines():
        assert run(*shlex.split(command, comments=True)[1:])[::2] == (0, ""), command
    exec("\n".join(examples("corrections.md", "python")), {})
    assert "undid correction" in capfd.readouterr().out
