"""Finding events, explaining them, and their files."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr
from events.noises import RATE, SCRIPT, agree, scene

import earwitness
from blackboard import log_odds
from earwitness.events.labels import read_labels
from earwitness.viewer.sound import sound_of
from knowledge_sources.events.model import EventModel
from knowledge_sources.events.tracking import MEASURES
from knowledge_sources.units import hertz

FORMAT_1 = Path(__file__).with_name("format-1.events")


@pytest.fixture(scope="module")
def result(model):
    return earwitness.find_events(scene()[0], model, rate=RATE)


def test_overlapping_events_are_found_even_over_8_khz(result):
    assert agree(result.events, scene()[1])


def test_level_rate_and_channels_do_not_matter(model):
    samples, truth = scene()
    quiet = soxr.resample(samples / 30, RATE, 44_100)
    assert agree(earwitness.find_events([quiet, -quiet], model, rate=44_100).events, truth)


def test_an_event_over_a_seam_is_one_event_with_any_number_of_threads(model):
    samples, truth = scene([(9.8, "hum"), (19.6, "whistle"), (20.0, "hiss")], 21.03)
    one, two = (earwitness.find_events(samples, model, rate=RATE, jobs=n).events for n in (1, 2))
    assert agree(one, truth)
    assert one == two


@pytest.mark.parametrize("samples", [np.zeros(RATE), np.ones(1), scene([], 12.0)[0]])
def test_silence_and_noise_hold_no_events(model, samples):
    result = earwitness.find_events(samples, model, rate=RATE)
    assert result.events == []
    assert str(result.why(at=0, label="hum")).startswith("no hum at 0.00 s")


def test_the_judge_of_easy_classes_still_rejects_a_blip_that_only_the_network_hears(model):
    learned = EventModel.from_bytes(model.read_bytes())
    blip = learned.usual | {"templates.share": np.log(0.01), "templates.lead": 0, "level": 0}
    terms = learned.terms(np.array([0]), np.array([0.04]), np.array([[blip[m] for m in MEASURES]]))
    assert sum(terms.values()) < log_odds(learned.threshold)


def test_a_page_and_a_notebook_show_all_that_was_heard(result, tmp_path):
    sound = sound_of(result.board, tmp_path)
    column = sound.levels(0)[::-1, round(0.55 * sound.fps)]
    assert 9000 < hertz(np.linspace(*sound.bands, len(column)))[column.argmax()] < 10_500
    played, rate = soundfile.read(io.BytesIO(sound.opus(0)))
    assert played[rate * 6 // 10 : rate * 8 // 10].std() > 3 * played[rate : rate * 3 // 2].std()
    assert repr(result) == "<Transcription of 7.0 s: 5 events>"
    assert result._repr_png_().startswith(b"\x89PNG")


def test_why_adds_up_to_the_confidence_and_names_an_example(result):
    event = result.events[1]
    account = result.why(event)
    assert sum(account.explanation.terms.values()) == pytest.approx(
        log_odds(event.confidence, limit=1e-12), abs=1e-3
    )
    assert "most like hum/" in str(account)
    assert str(result.why(at=2.2, label="hum")) == str(result.why(at=2.2, kind="event"))
    assert str(result.why(at=2.2, label="hum")) == str(account)


def test_why_not_gives_the_probability_and_what_was_heard_instead(result):
    account = result.why(at=2.2, label="hiss")
    assert account.to_dict()["status"] == "absent"
    assert "under the 0.20 that a proposal needs" in str(account)
    assert "events sounding then: hum" in str(account)
    with pytest.raises(earwitness.CallError, match="did you mean 'hiss'"):
        result.why(at=2.2, label="his")


def test_the_command_writes_what_export_and_why_can_give_again(run, model, recording):
    call = ("events", recording.parent, "--model", model, "-o", "out")
    assert "5 events" in run(*call).out
    assert Path("out/scene.events.csv").read_text().startswith("onset,offset,label,confidence\n")
    assert "up to date" in run(*call).out
    assert run("export", "out/scene.board", "-o", "copy", "--format", "csv,audacity").status == 0
    for name in ("out/scene.events.csv", "copy/scene.events.csv", "copy/scene.labels.txt"):
        assert [row.label for row in read_labels(Path(name))] == [label for _, label in SCRIPT]
    why = run("why", "out/scene.board", "--at", 3.7, "--label", "hiss", "--json")
    assert json.loads(why.out)["status"] == "accepted"
    assert "no notes yet" in run("export", "out/scene.board").complaint
    assert "event_templates:" in run("knowledge").out


def test_another_model_refreshes_the_files_and_notes_keep_the_events(run, model, recording):
    run("events", recording, "--model", model, "--format", "audacity")
    before = Path("scene.labels.txt").read_text()
    assert run("events", recording, "--model", FORMAT_1).status == 0
    assert "hum" in before
    assert "hum" not in Path("scene.labels.txt").read_text()
    events = earwitness.load("scene.board").events
    assert run("transcribe", recording, "--profile", "fast").status == 0
    assert earwitness.load("scene.board").events == events
    assert "up to date" in run("events", recording, "--model", FORMAT_1).out


def test_a_label_file_is_never_replaced_by_results(run, model, recording):
    labels = recording.with_suffix(".events.csv")
    before = labels.read_text()
    assert run("events", recording, "--model", model, "-o", recording.parent).status == 1
    assert labels.read_text() == before


def test_a_board_without_events_does_not_pretend_to_have_none(run, recording):
    run("transcribe", recording, "--profile", "fast")
    assert run("export", "scene.board", "--format", "audacity").status
    assert "run `events`" in run("why", "scene.board", "--at", 1, "--kind", "event").complaint


def test_a_model_of_the_first_format_still_works():
    samples, truth = scene([(0.5, "whistle"), (2.0, "hiss")], 4.0)
    assert agree(earwitness.find_events(samples, FORMAT_1, rate=RATE).events, truth)


def test_bad_models_get_one_line(run, model, recording):
    Path("cut").write_bytes(model.read_bytes()[:5000])
    with zipfile.ZipFile("newer", "w") as archive:
        archive.writestr("model.json", '{"format": "earwitness events", "version": 99}')
    causes = {"cut": "damaged", recording: "not a model", "newer": "newer", "none": "No such file"}
    for path, cause in causes.items():
        ran = run("events", recording, "--model", path, "-o", "out")
        assert (ran.status, cause in ran.complaint, Path("out").exists()) == (1, True, False)
