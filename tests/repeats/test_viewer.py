"""The structure lanes and the offers, in Chromium."""

import pytest
from viewer.test_browser import browser, eventually, expect, pytestmark, visit  # noqa: F401

import earwitness


def test_a_click_plays_a_pattern_and_then_its_repeats(visit, demo, at):  # noqa: F811
    structure = demo["structure"]
    person = visit((demo["folder"] / "one_board.html").as_uri())
    top = person.page.locator("#roll").bounding_box()["y"] + person.in_sight()["top"]
    row, bar = structure.parts[0], 7
    person.page.mouse.click(person.place(at(bar, 3), 60)[0], top - 17 * len(structure.parts) + 8)
    expect(person.heading).to_have_text(f"{row.name}: {row.labels[bar - 1]}")
    (own,) = (each for each in row.patterns if each.start < at(bar, 3) < each.end)
    playings = [each for each in row.patterns if each.number == own.number]
    expect(person.panel).to_contain_text(f"is played {len(playings)} times")
    expect(person.panel).to_contain_text("repeats bar")

    def offsets():
        return person.page.evaluate("started.filter((s) => !s.hz).map((s) => s.offset)")

    following = playings[(playings.index(own) + 1) % len(playings)]
    eventually(lambda: len([each for each in offsets() if each]) > 1)
    heard = [each for each in offsets() if each][:2]
    assert heard == pytest.approx([own.start % 10, following.start % 10], abs=1e-3)


def test_a_correction_is_offered_for_the_repeats(visit, plain, at):  # noqa: F811
    with earwitness.view(plain, browser=False) as viewer:
        person = visit(viewer.url)
        offers = person.page.locator("#offers li")
        expect(person.page.locator("#offers")).to_be_hidden()
        person.click(at(4) + 0.2, 79)
        expect(person.heading).to_have_text("G5")
        person.press("Delete")
        expect(offers).to_have_count(2)
        offers.last.locator(".link").click()
        expect(person.panel).to_contain_text(f"0:{at(16):.1f}")
        offers.last.get_by_text("Accept").click()
        expect(offers).to_have_count(1)
        expect(offers).to_contain_text("Bar 8: reject G5")
        person.page.click("#accept-all")
        expect(person.page.locator("#offers")).to_be_hidden()
    assert [each.action for each in earwitness.load(plain).corrections] == ["reject"] * 3
