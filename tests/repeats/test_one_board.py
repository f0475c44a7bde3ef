"""Everything on one board: the demo, and what its repeats do for its notes."""

import shlex
import shutil

import numpy as np
import pytest
from front_door.test_examples import examples

import earwitness
from blackboard import Blackboard, Bulk
from knowledge_sources import vocabulary
from knowledge_sources.repeats.notes import faint_onsets, support, twins
from knowledge_sources.vocabulary import TYPES, Echo, ExpectedNote, Note, Source, Stream
from scheduler import Scheduler


def test_one_agenda_fires_every_method(demo):
    fired = [entry.source for entry in demo["board"].journal if entry.changes]
    methods = {
        "peak_tracking",
        "harmonic_grouping",
        "chord_mlp",
        "plca",
        "panned_ica",
        "repetition",
    }
    assert methods <= set(fired)
    # The judge sits again after the repeats have spoken.
    assert fired.index("judge") < fired.index("repeat_testimony")
    assert "judge" in fired[fired.index("repeat_testimony") :]


def test_the_saved_board_has_notes_sources_and_structure(demo):
    result = earwitness.load(demo["folder"] / "one_board.board")
    assert {36, 45, 76, 84} <= {note.pitch for note in result.notes}
    assert [chord.label for chord in result.chords[:2]] == ["C:maj", "A:min"]
    assert (result.board.query(Source).belief > 0.5).sum() == 2
    assert [section.label for section in result.structure.sections] == list("AABA")
    assert len(result.structure.parts) >= 3
    tune = result.structure.parts[0].labels
    assert tune[:4] == tune[4:8]
    assert not set(tune[:4]) & set(tune[8:12])
    assert (demo["folder"] / "one_board.png").read_bytes().startswith(b"\x89PNG")


def test_a_note_rests_on_both_a_separated_source_and_a_repeat(demo):
    board, note = Blackboard.load(demo["folder"] / "one_board.board", TYPES), demo["both"]
    why = board.why(note)
    assert why.status == "accepted"
    assert min(why.terms["streams"], why.terms["repeats"]) > 0.5
    said = {each.witness: each for each in board.evidence(note, vocabulary.Testimony)}
    (stream,) = board.evidence(said["streams"], Stream)
    assert board.evidence(stream, Source)
    assert {8, 12} <= {echo.bar - echo.other for echo in board.evidence(said["repeats"], Echo)}
    assert f"{stream.witness} heard by itself" in demo["printed"]
    assert "repeats the high notes of bar" in demo["printed"]


def test_an_expectation_prompts_and_never_supports(demo):
    expected = [each.id for each in demo["board"].query(ExpectedNote)]
    roles = {role for *_, role in demo["board"].graph().out_edges(expected, data="role")}
    assert roles == {"prompted_by"}


def test_repeats_bring_back_soft_notes_and_leave_the_variation(demo, at):
    def sounds(bar, beat, pitch):
        near = demo["board"].query(Note).where(pitch=pitch)
        return bool((np.abs(near.start - at(bar, beat)) < 0.05).any())

    assert sounds(13, 3, 84)
    assert (sounds(4, 3, 83), sounds(16, 3, 83), sounds(16, 3, 81)) == (True, False, True)


def test_an_expected_note_is_proposed_only_where_it_has_an_onset():
    curves, board = np.zeros((3, 88, 600), np.float32), Blackboard()
    curves[0, 60 - 21, 149:152] = 1  # So wide an onset blurs to more than 1.
    expected = [ExpectedNote(start, start + 0.5, 60, 2, 2) for start in (2.02, 4.0)]
    board.post([vocabulary.Salience(0.0, 10.0, "salience", Bulk(curves)), *expected])
    Scheduler(board, [faint_onsets]).run()
    found = board.query(vocabulary.Candidate)
    assert (found.start.tolist(), found.belief.tolist()) == ([2.0], [1.0])


def test_support_grows_with_the_repeats_and_is_never_against():
    there, trust = np.meshgrid(np.linspace(0, 1, 11), np.linspace(0, 8, 9))
    term = support(there, np.full_like(there, 0.3), trust)
    assert term.min() == 0 == term[0].max() == term[:, 0].max()
    assert term.max() == pytest.approx(3)
    assert (np.diff(term, axis=0) >= 0).all()
    assert (np.diff(term, axis=1) >= 0).all()


def test_a_twin_is_the_nearest_note_of_the_same_pitch():
    theirs = np.array([0.95, 1.02, 1.0, 3.0]), np.array([60, 60, 61, 60])
    assert twins((np.array([1.0, 2.9]), np.array([60, 60])), theirs).tolist() == [1, -1]


def test_the_examples_in_the_guide_run(demo, run):
    for name in ("one_board.wav", "one_board.board"):
        shutil.copy(demo["folder"] / name, name)
    commands = "".join(examples("repeats.md", "sh")).splitlines()
    said = [run(*shlex.split(command)[1:]) for command in commands]
    assert {each.status for each in said} == {0}
    assert "looked for in the repeats" in said[0].out
    assert examples("repeats.md", "text")[0].partition(", a repeat")[0] in said[-1].out
    exec("\n".join(examples("repeats.md", "python")), {})
    assert len(earwitness.load("one_board.board").corrections) == 6
