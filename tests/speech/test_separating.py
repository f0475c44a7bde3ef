import re
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr
from speech.talk import babble, chirps, clarity, tune

import earwitness
from earwitness.cli import main
from earwitness.demo import PIANO
from earwitness.viewer.layout import label
from knowledge_sources.separation.frames import to_spectra
from knowledge_sources.speech.network import WINDOW, speech_odds
from knowledge_sources.speech.verdict import divided
from knowledge_sources.units import RATE
from knowledge_sources.vocabulary import Downmix, Music, Speech, SpeechHint

RECORDINGS = Path(__file__).resolve().parents[3] / "shared" / "recordings"
MIXTURES = RECORDINGS / "speech" / "mixtures"
REAL = pytest.mark.skipif(not MIXTURES.is_dir(), reason="the shared recordings are not here")


def separated(samples, rate=RATE, **options):
    return earwitness.separate(samples, rate=rate, method="speech", **options)


@pytest.mark.parametrize("rate", [8000, 16000, 22050])
def test_stems_follow_the_witness_across_tiles_at_any_rate(by_register, rate):
    speech, music = chirps(10.71, rate), tune(10.71, rate)
    stems = separated(speech + music, rate).stems
    seam = slice(round(9.9 * rate), round(10.1 * rate))
    assert list(stems) == ["speech", "music"]
    assert np.allclose(stems["speech"] + stems["music"], speech + music, atol=1e-6)
    assert clarity(speech, stems["speech"]) > 30
    assert clarity(speech[seam], stems["speech"][seam]) > 30


def test_each_channel_keeps_its_place_and_its_treble(by_register):
    speech = chirps(2, 44100, top=14000)[:, None] * [1, 0.2]
    music = tune(2, 44100)[:, None] * [0.3, -1]
    stems = separated(speech + music, 44100).stems
    assert stems["speech"].shape == speech.shape
    assert min(clarity(speech, stems["speech"]), clarity(music, stems["music"])) > 25


@pytest.mark.parametrize(("sound", "make"), [("speech", chirps), ("music", tune)])
def test_a_sound_alone_is_untouched_and_the_other_is_rejected(by_register, sound, make):
    alone = make(3, RATE)
    result = separated(alone)
    (other,) = set(result.names) - {sound}
    assert clarity(alone, result.stems[sound]) > 90
    assert "rejected" in result.why(other).text
    assert "accepted" in result.analysis.why(kind=sound, at=1).text
    assert re.search(r"rejected(.|\n)* -\d.* level", result.analysis.why(kind=other, at=1).text)


def test_one_word_in_a_long_passage_is_kept(by_register):
    word = np.pad(0.5 * chirps(1 / 3, RATE), (4 * RATE, 4 * RATE))
    assert clarity(word, separated(word + tune(len(word) / RATE, RATE)).stems["speech"]) > 10


@pytest.mark.parametrize(
    "samples", [np.zeros(RATE), np.ones(1), tune(0.01, RATE), np.pad(tune(1, RATE), 11 * RATE)]
)
def test_silence_and_scraps_give_stems_of_their_length(samples):
    stems = separated(samples).stems
    assert stems["speech"].shape == samples.shape
    assert np.allclose(stems["speech"] + stems["music"], samples, atol=1e-6)


def test_the_network_hears_a_tile_as_it_would_the_whole():
    samples = (chirps(12, RATE) + tune(12, RATE)).astype(np.float32)
    result = separated(samples)
    tiles = [each.odds.array for each in result.board.query(SpeechHint)]
    (weight,) = result.board.query(Downmix).first().weights
    whole = speech_odds(to_spectra(np.float32(weight) * samples[None], WINDOW)[:, 0])
    assert np.abs(np.hstack([tiles[0][:, :-1], tiles[1]]) - whole)[5:, 360:440].max() < 0.1


def test_what_is_shipped_tells_a_voice_from_a_piano():
    samples, rate = soundfile.read(PIANO, always_2d=True)
    piano, voice = soxr.resample(samples.mean(axis=1), rate, RATE)[: 4 * RATE], babble(4, RATE)
    piano *= voice.std() / piano.std()
    assert clarity(voice, separated(voice + piano).stems["speech"]) > 8
    for hum in (0, 0.2 * voice.std() * np.sin(2 * np.pi * 60 * np.arange(len(voice)) / RATE)):
        assert clarity(voice + hum, separated(voice + hum).stems["speech"]) > 90
    assert clarity(piano, separated(piano).stems["music"]) > 90


def test_a_doubted_sound_gets_less_and_an_absent_one_nothing():
    odds = np.array([-2, 0, 2], np.float32)
    sure, doubted = divided(odds, 0.99, 0.99), divided(odds, 0.3, 0.99)
    assert np.allclose(sure, 1 / (1 + np.exp(-odds)), atol=1e-6)
    assert ((doubted > 0) & (doubted < sure)).all()
    assert not divided(odds, 0.1, 0.99).any()
    assert (divided(odds, 0.1, 0.05) == 1).all()


@REAL
@pytest.mark.parametrize(
    ("sound", "name"),
    [("speech", "speech/train/M-3857-180923-0000.flac"), ("music", "unlabelled/trumpet.ogg")],
)
def test_a_real_sound_alone_is_all_but_untouched(sound, name):
    samples, rate = soundfile.read(RECORDINGS / name)
    assert clarity(samples[: 8 * rate], separated(samples[: 8 * rate], rate).stems[sound]) > 25


@REAL
def test_real_speech_is_taken_from_under_louder_music():
    truth = soundfile.read(MIXTURES / "5-M-3dB.truth.flac")[0]
    found = earwitness.separate(MIXTURES / "5-M-3dB.flac", method="speech").stems["speech"]
    assert clarity(truth[:, 0], found) > 6


def test_the_command_writes_two_stems_that_why_explains(by_register, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    soundfile.write("show.flac", chirps(2, 22050) + tune(2, 22050), 22050)
    call = ["separate", "show.flac", "--method", "speech"]
    assert main(call) == 0
    stem = re.search(r"show.speech.wav +\[(\S+)\]", capfd.readouterr().out)[1]
    infos = [soundfile.info(f"show.{name}.wav") for name in ("speech", "music")]
    assert [(each.samplerate, each.frames) for each in infos] == [(22050, 44100)] * 2
    assert main(["why", "show.board", stem]) == 0
    assert "the network hears" in capfd.readouterr().out
    assert main(["why", "show.board", "--kind", "speech", "--at", "1"]) == 0
    assert "the models of the voice" in capfd.readouterr().out
    assert main(call) == 0
    assert "up to date" in capfd.readouterr().out
    assert main([*call, "--sources", "3"]) == 2


def test_the_viewers_lanes_give_each_sounds_share():
    lanes = label(Speech(0, 10, 0.25)), label(Music(0, 10, 0.75))
    assert lanes == ("25% of the sound", "75% of the sound")


def test_its_knowledge_sources_are_listed():
    assert {"speech_network", "fshmm", "speech_judge"} <= {k.name for k in earwitness.knowledge()}
