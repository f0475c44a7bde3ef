"""The lane of events, in Chromium."""

import pytest
from viewer.test_browser import browser, expect, pytestmark, visit  # noqa: F401

import earwitness


def click_class(person, time, row):
    top = person.page.locator("#roll").bounding_box()["y"]
    person.page.mouse.click(person.place(time, 60)[0], top + 30 + 17 * row)


@pytest.mark.parametrize("notes", [False, True])
def test_each_class_has_a_row_that_says_why_and_why_not(visit, run, model, recording, notes):  # noqa: F811
    if notes:
        run("transcribe", recording, "--profile", "fast")
    assert run("events", recording, "--model", model, "--format", "html")[::2] == (0, "")
    with earwitness.view("scene.board", browser=False) as viewer:
        person = visit((recording.parents[1] / "scene.html").as_uri() if notes else viewer.url)
        expect(person.page.locator("#facts")).to_contain_text("5 events")
        expect(person.page.locator("#midi")).to_be_visible(visible=notes)
        if notes:
            person.page.click("#lanes summary")
            for name in person.page.locator("#lanes label").all():
                name.locator("input").set_checked(name.inner_text() == "Event")
            person.page.click("#lanes summary")
        click_class(person, 2.2, 1)
        expect(person.heading).to_have_text("hum")
        expect(person.panel).to_contain_text("most like hum/")
        person.press("ArrowRight")
        expect(person.heading).to_have_text("hiss")
        click_class(person, 2.2, 2)
        expect(person.heading).to_have_text("No whistle")
        expect(person.panel).to_contain_text("under the 20% that a proposal needs")
        person.press("r", ",", ",", "Escape")
        expect(person.heading).to_have_text("Ask why")
