import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from speech.talk import chirps, tune

import earwitness
from earwitness.cli import main
from knowledge_sources.speech.network import BINS, FRAME_RATE, as_mask
from knowledge_sources.speech.speaker import learn_speaker, model_text, sampled, speaker_in
from knowledge_sources.speech.witnesses import guided_odds
from knowledge_sources.units import RATE
from knowledge_sources.vocabulary import Speaker

FIXTURE = Path(__file__).with_name("format-1.voice")
JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=3), st.lists, max_leaves=4
)


@pytest.fixture
def learn(by_register, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("Zoë/old").mkdir(parents=True)
    soundfile.write("Zoë/old/one.wav", chirps(4, RATE), RATE)
    return lambda *more: (main(["learn", "speech", *more]), "".join(capfd.readouterr()))


def voice_used(model):
    mixture = chirps(1, RATE) + tune(1, RATE)
    result = earwitness.separate(mixture, rate=RATE, method="speech", model=model)
    return result.board.query(Speaker).first()


def test_a_voice_is_learned_past_bad_files_and_then_used(learn):
    Path("Zoë/broken.wav").write_bytes(b"no sound")
    Path("Zoë/words.txt").write_text("A transcript.")
    soundfile.write("Zoë/jingle.wav", tune(1, RATE), RATE)
    status, said = learn("Zoë", "-o", "new/zoe")
    assert (status, said.count("left out")) == (0, 2)
    voice = voice_used("new/zoe")
    assert voice.name == "Zoë"
    assert voice.templates[70:155].sum() > 0.9 * voice.templates.sum()


def test_nothing_is_replaced_or_learned_from_too_little(learn):
    Path("taken").write_text("mine")
    Path("empty").mkdir()
    for folder, model, cause in (
        ("Zoë", "taken", "already exists"),
        ("empty", "new", "needs 3 s"),
        ("absent", "new", "absent"),
    ):
        status, said = learn(folder, "-o", model)
        assert (status, said.count("\n"), cause in said) == (1, 1, True)
    assert Path("taken").read_text() == "mine"
    assert not Path("new").exists()
    assert learn("Zoë", "-o", "taken", "--force")[0] == 0


def test_the_right_voice_mends_a_poor_hint_and_another_does_not():
    rng = np.random.default_rng(0)

    def speak(spectra):
        variances = spectra[:, np.repeat(rng.integers(4, size=40), 5)]
        return (variances * rng.exponential(size=variances.shape)).astype(np.float32)

    own, other, played = rng.gamma(0.2, 1, (3, BINS, 4)) + 0.001
    speech, music = speak(own), speak(played)
    truth = speech / (speech + music)
    hint = 0.5 * np.log(speech / music) + rng.normal(0, 2, speech.shape)
    right, wrong = (
        as_mask(guided_odds(speech + music, hint, learn_speaker("", speak(each), 12), 8, 3))
        for each in (own, other)
    )
    assert np.abs(right - truth).mean() < 0.8 * np.abs(as_mask(hint) - truth).mean()
    assert np.abs(right - truth).mean() < 0.8 * np.abs(wrong - truth).mean()


def test_a_long_lesson_is_sampled_evenly_and_in_order():
    tiles = (np.full((BINS, 10 * FRAME_RATE), number, np.float32) for number in range(40))
    kept = sampled(tiles)[0]
    assert len(kept) == 120 * FRAME_RATE
    assert (np.diff(kept) >= 0).all()
    assert 16 < kept.mean() < 23


def test_the_first_format_always_opens(by_register):
    voice = voice_used(FIXTURE)
    assert voice.name == "chirps"
    assert np.allclose(speaker_in(model_text(voice)).templates, voice.templates)


def test_other_models_are_refused(tmp_path):
    (later := tmp_path / "later").write_text(FIXTURE.read_text().replace('ion":1', 'ion":2'))
    instruments = FIXTURE.parents[1] / "parts" / "format-1.instruments"
    for model, cause in ((later, "has format 2"), (instruments, "learn speech")):
        with pytest.raises(earwitness.ModelError, match=cause):
            voice_used(model)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sampled_from(["name", "templates", "transitions"]), JSON)
def test_a_damaged_model_is_refused_or_harmless(field, value):
    with suppress(ValueError):
        voice = speaker_in(json.dumps(json.loads(FIXTURE.read_text()) | {field: value}))
        assert isinstance(voice.name, str)
        assert field == "name"
