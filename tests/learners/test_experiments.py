"""The papers' experiments, as the demos run them, and the examples on the page about them."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def demo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(name):
        values = runpy.run_path(str(ROOT / "demos" / f"{name}.py"))
        assert Path(f"{name}.png").read_bytes().startswith(b"\x89PNG")
        return values

    return run


def test_one_template_follows_a_melody(demo):
    shown = demo("sliding_template")
    assert shown["tune"] == shown["truth"][:, 2].tolist()


def test_footsteps_and_chirps_are_told_apart_and_timed(demo):
    shown = demo("footsteps")
    for number, truth in enumerate((shown["steps"], shown["chirps"]), 1):
        np.testing.assert_allclose(shown["found"].where(patch=number).start, truth, atol=0.05)


def test_bars_are_found_and_notes_are_grouped_into_instruments(demo):
    shown = demo("multiple_causes")
    assert shown["whole"].all()
    assert shown["likeness"].max(axis=0).min() > 0.99
    assert sorted(tuple(g.values()) for g in shown["groups"]) == [(0, 1, 5), (0, 2, 3), (0, 2, 4)]


def test_a_piano_roll_is_learned_from_a_harpsichord(demo):
    shown = demo("sparse_harpsichord")
    assert shown["is_note"].sum() >= 45
    assert shown["pitches_found"] >= 35
    assert shown["active"] < 10
    assert shown["frame_f"] > 0.83


def test_the_examples_on_the_page_run(capsys):
    page = (ROOT / "docs" / "blind-learners.md").read_text("utf-8")
    exec("\n".join(re.findall(r"(?ms)^```python\n(.*?)^```", page)), {})
    printed = capsys.readouterr().out.splitlines()
    assert printed[:2] == re.findall(r"(?m)  # (\[.*)$", page)
    assert int(printed[2]) > int(printed[3])
    assert "55 spectra that sound few at a time" in "".join(printed)
