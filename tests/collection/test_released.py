"""A whole board that the first release saved, with a correction and two separated sources.

That release also wrote the CSV file and the pending corrections. `released.json` has, for each
type, how many it held, how many of them stood, and the sum of their keys.
"""

import json
import shutil
from pathlib import Path

import pytest
from front_door.sounds import csv_pitches

import earwitness
from knowledge_sources.vocabulary import TYPES

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def _a_copy(in_an_empty_folder):
    for name in ("released.board", "released.ogg"):
        shutil.copy(HERE / name, name)


def test_all_that_it_held_is_there_and_can_be_explained():
    result = earwitness.load("released.board")
    kinds = {kind.__name__: kind for kind in TYPES}
    for name, expected in json.loads((HERE / "released.json").read_bytes()).items():
        held = result.board.query(kinds[name], replaced=True, rejected=True)
        keys = f"{sum(each.key for each in held) % 2**64:016x}"
        assert [len(held), len(result.board.query(kinds[name])), keys] == expected, name
        assert held.first().id in str(result.why(held.first()))


def test_it_gives_the_same_notes_and_the_newer_formats(run):
    formats = "csv,midi,chords,beats,jams,sonify,html"
    assert run(f"export released.board -o out --format {formats}")[::2] == (0, "")
    assert Path("out/released.notes.csv").read_bytes() == (HERE / "released.notes.csv").read_bytes()


def test_it_takes_pending_corrections_new_ones_and_options(run):
    shutil.copy(HERE / "released.corrections", "released.board.corrections")
    assert run("correct released.board --add 2 2.5 D7")[0] == 0
    assert run("adjust released.board --highest B4")[0] == 0
    assert run("export released.board -o out --format csv")[0] == 0
    low = [pitch for pitch in csv_pitches(HERE / "released.notes.csv") if pitch <= 71]
    assert sorted(csv_pitches("out/released.notes.csv")) == [*sorted(low), 96, 98]
    assert len(earwitness.load("released.board").corrections) == 3
