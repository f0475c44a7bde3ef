import pytest
from events.noises import write_examples, write_scene
from front_door.conftest import run  # noqa: F401

import earwitness


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("events")
    earwitness.learn_events(write_examples(folder / "examples"), folder / "model", practice=75)
    return folder / "model"


@pytest.fixture
def recording(tmp_path):
    return write_scene(tmp_path / "in" / "scene.flac")


@pytest.fixture
def quickly(monkeypatch):
    """Commands and demos learn with little practice."""
    learn = earwitness.learn_events

    def shorten(practice):
        quick = lambda *a, **k: learn(*a, **k, practice=practice)  # noqa: E731
        monkeypatch.setattr(earwitness, "learn_events", quick)

    shorten(0)
    return shorten
