import re
from collections.abc import Iterator

import pytest

from blackboard import Claim, Window, knowledge_source
from earwitness import CallError
from earwitness.settings import choose_sources
from knowledge_sources.vocabulary import Onset, Partial


@knowledge_source
def dial(
    partials: Window[Partial],
    *,
    gain: float = 1.0,
    count: int = 2,
    loud: bool = False,
    label: str = "a",
    bands: tuple[float, ...] = (1.0,),
) -> Iterator[Claim[Onset]]:
    yield from ()


def settings_from(config):
    return choose_sources(config=config, extra=[dial])[-1].signature.settings


def test_a_toml_file_sets_values_with_the_types_of_the_defaults(tmp_path):
    text = "[dial]\ngain = 3\nloud = true\nlabel = 'é'\nbands = [2, 4.5]\n"
    (tmp_path / "a.toml").write_text(text, "utf-8-sig")
    expected = {"gain": 3.0, "count": 2, "loud": True, "label": "é", "bands": (2.0, 4.5)}
    assert repr(settings_from(tmp_path / "a.toml")) == repr(expected)
    assert dial.signature.settings["gain"] == 1.0


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"dail": {}}, "did you mean 'dial'"),
        ({"dial": {"gian": 1}}, "did you mean 'gain'"),
        ({"dial": {"zzz": 1}}, "choose from gain, count"),
        ({"dial": 3}, "in a table"),
        ({"gain": 3}, r"outside any table: a setting goes under .*\[dial\]"),
        ({"judge": {"gain": 3}}, r"not a setting of judge: it goes under .*\[dial\]"),
        ({"minimum_volume": {"rnak": 3}}, "did you mean 'rank'"),
        ({"patches": {"cuont": 3}}, "did you mean 'count'"),
        ({"Peak-Tracking": {}}, "did you mean 'peak_tracking'"),
        ({"dial": {"gain": "3"}}, "dial.gain must be a finite number"),
        ({"dial": {"gain": True}}, "finite number"),
        ({"dial": {"gain": float("nan")}}, "finite number"),
        ({"dial": {"count": 2.5}}, "whole number"),
        ({"dial": {"loud": 1}}, "true or false"),
        ({"dial": {"bands": ["x"]}}, "finite number"),
    ],
)
def test_wrong_settings_are_refused(config, words):
    with pytest.raises(CallError, match=words):
        settings_from(config)


@pytest.mark.parametrize(
    ("option", "value", "words"),
    [
        ("--config", "a.toml", "a.toml: 'highest' is not a setting of peak_tracking.*'highest_hz'"),
        ("--without", "plca,salence", "did you mean 'salience'"),
        ("--format", "xml", "did you mean 'musicxml'"),
        ("--format", "CSV,mid", "did you mean '(csv|midi)'"),
        ("--profile", "ful", "did you mean 'full'"),
    ],
)
def test_the_command_offers_the_nearest_name(run, tmp_path, option, value, words):
    (tmp_path / "a.toml").write_text("[peak_tracking]\nhighest = 4000")
    ran = run("transcribe", "tune.wav", option, value)
    assert ran.status == 2
    assert re.search(words, ran.complaint)


@pytest.mark.parametrize("without", ["downmix", "tuning", "spectrum", "clerk", "judge"])
def test_what_every_note_needs_cannot_be_left_out(without):
    with pytest.raises(CallError, match=f"no notes without {without}"):
        choose_sources(without)


def test_a_plain_function_is_not_a_knowledge_source():
    with pytest.raises(CallError, match="@knowledge_source"):
        choose_sources(extra=[dial.action])
