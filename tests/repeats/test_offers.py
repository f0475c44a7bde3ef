"""A correction in one repeat is offered for the others."""

import json

import pytest

import earwitness


def offered(result):
    return [(offer.action, offer.bar, offer.pitch, offer.name) for offer in result.offers]


def test_an_offer_changes_nothing_until_it_is_accepted(plain, at):
    result = earwitness.load(plain)
    assert result.offers == []
    count = len(result.notes)
    result.reject(f"G5@{at(4) + 0.1}")
    assert offered(result) == [("reject", 8, 79, ""), ("reject", 16, 79, "")]
    assert len(result.notes) == count - 1
    (changes,) = result.accept(result.offers[0])
    assert [(note.pitch, round(note.start - at(8), 1)) for note in changes.removed] == [(79, 0)]
    assert [offer.id for offer in result.offers] == ["1.16"]
    result.undo()
    assert [offer.id for offer in result.offers] == ["1.8", "1.16"]


def test_a_variation_and_a_persons_own_word_get_no_offer(plain, at):
    result = earwitness.load(plain)
    result.add(at(4, 3), at(4, 4), "B5")
    assert result.offers == []  # Bar 8 has it, and bar 16 plays A5 instead.
    result.change(f"B5@{at(4, 3) + 0.1}", pitch="C6")
    assert offered(result) == [("change", 8, 84, "")]
    result.add(at(8, 3), at(8, 4), "B5")
    assert ("change", 8, 84, "") not in offered(result)


def test_each_kind_of_correction_is_passed_on(plain, at):
    result = earwitness.load(plain)
    result.add(at(2), at(2, 2), "E6")
    result.relabel(at(3, 2), "Dm7")
    result.change(f"D5@{at(4, 2) + 0.1}", onset=at(4, 2) + 0.1, offset=at(4, 2) + 0.2)
    result.assign(f"D5@{at(4, 4) + 0.1}", other := result.parts[-1].name)
    assert [each for each in offered(result) if 4 < each[1] <= 8] == [
        ("add", 6, 88, ""),
        ("relabel", 7, None, "D:min7"),
        ("change", 8, 74, ""),
        ("assign", 8, 74, other),
    ]
    result.accept()
    assert result.offers == []
    assert result.why(at=at(6) + 0.1, pitch="E6").explanation.terms.keys() == {"correction"}
    assert result.why(at=at(7, 2), kind="chord").explanation.hypothesis.label == "D:min7"
    moved, last = (n for n in result.notes if n.pitch == 74 and at(8) < n.onset < at(9) - 0.1)
    assert (moved.onset, moved.offset) == pytest.approx((at(8, 2) + 0.1, at(8, 2) + 0.2), abs=0.03)
    assert last.part == other


def test_the_command_prints_lists_and_accepts_offers(run, plain, at):
    said = run("correct", plain, "--reject", f"G5@{at(4) + 0.1}").out
    assert "offer 1.8: reject G5" in said
    assert said.endswith("take them up with --accept all, or name one\n")
    listed = json.loads(run("correct", plain, "--offers", "--json").out)["offers"]
    assert [(each["id"], each["target"][:5]) for each in listed] == [
        ("1.8", "note-"),
        ("1.16", "note-"),
    ]
    refused = run("correct", plain, "--accept", "1.8", "--accept", "1.9")
    assert (refused.status, refused.complaint.endswith("there is no offer 1.9")) == (2, True)
    assert len(earwitness.load(plain).corrections) == 1
    assert run("correct", plain, "--accept", "1", "--offers").out.endswith("no offers\n")
    assert len(earwitness.load(plain).corrections) == 3
