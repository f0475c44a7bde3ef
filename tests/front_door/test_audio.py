import io
import os
import socket
from pathlib import Path

import numpy as np
import pytest
import soundfile
from front_door.sounds import RATE, tune, write_tune

from earwitness import AudioError, CallError
from earwitness.audio import stream
from earwitness.audio.array import AudioArray
from earwitness.audio.file import AudioFile
from knowledge_sources import units

EXPECTED = tune(rate=units.RATE)


def read(audio):
    return np.concatenate(list(audio.blocks()))


def encoded(samples, rate, format, **options):
    file = io.BytesIO()
    soundfile.write(file, samples, rate, format=format, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "rate", "channels"),
    [("a.wav", 8000, 1), ("a.flac", 44_100, 2), ("a.aiff", 48_000, 3), ("a.wav", 8000, 64)],
)
def test_every_channel_is_kept_in_time_and_at_its_level(tmp_path, name, rate, channels):
    gains = np.linspace(1, -1, channels)
    soundfile.write(tmp_path / name, tune(rate=rate)[:, None] * gains, rate)
    audio = AudioFile(tmp_path / name)
    samples = read(audio)
    assert samples.dtype == np.float32
    np.testing.assert_allclose(samples, EXPECTED[:, None] * gains, atol=2e-3)
    assert not audio.damage


@pytest.mark.parametrize(
    "convert",
    [
        lambda x: x,
        lambda x: x.tolist(),
        lambda x: x.astype(np.float16),
        lambda x: np.stack([x, x]),
        lambda x: np.stack([x, x], axis=1),
        lambda x: (x * 2**15).astype(">i2"),
        lambda x: (x * 2**15).astype(np.int64),
        lambda x: np.rint(x * 128 + 128).astype(np.uint8),
    ],
)
def test_arrays_of_any_type_and_axis_order_read_alike(convert):
    samples = read(AudioArray(convert(tune()), RATE))
    np.testing.assert_allclose(samples[:, -1], EXPECTED, atol=0.01)


@pytest.mark.parametrize(
    ("samples", "rate", "error", "words"),
    [
        (np.zeros(9), None, CallError, "rate=44100"),
        (np.zeros(9), "fast", CallError, "rate=44100"),
        (np.zeros(9), 44.1, AudioError, "44.1 Hz is outside"),
        (np.zeros(9), np.nan, AudioError, "outside"),
        (np.zeros((0, 2)), RATE, AudioError, "no samples"),
        (np.zeros((2, 2, 9)), RATE, AudioError, "1 or 2 axes"),
        (np.zeros(9, complex), RATE, AudioError, "complex"),
        (np.zeros((99, 65)), RATE, AudioError, "65 channels"),
        ((np.zeros(9), RATE), None, AudioError, "samples alone"),
        (np.broadcast_to(0.0, 13 * 3600 * RATE), RATE, AudioError, "12 hours"),
    ],
)
def test_wrong_arrays_are_refused_with_the_cause(samples, rate, error, words):
    with pytest.raises(error, match=words):
        AudioArray(samples, rate)


def test_samples_that_are_not_numbers_become_silence():
    samples = tune()
    samples[[5, 6, 7]] = np.nan, np.inf, 1e300
    audio = AudioArray(samples, RATE)
    np.testing.assert_allclose(read(audio)[:, 0], EXPECTED, atol=2e-3)
    assert audio.damage


def test_a_long_file_is_refused_before_any_of_it_is_decoded(wav, monkeypatch):
    monkeypatch.setattr(stream.Audio, "most_hours", 1.9 / 3600)
    with pytest.raises(AudioError, match="longer than the limit"):
        next(AudioFile(wav).blocks())


@pytest.mark.parametrize(("rate", "channels", "words"), [(100, 1, "100 Hz"), (RATE, 65, "65 ch")])
def test_files_past_the_limits_are_refused(tmp_path, rate, channels, words):
    soundfile.write(tmp_path / "a.wav", np.zeros((500, channels)), rate)
    with pytest.raises(AudioError, match=words):
        read(AudioFile(tmp_path / "a.wav"))


@pytest.mark.parametrize("format", ["WAV", "FLAC", "MP3"])
def test_a_file_cut_short_gives_its_beginning_and_says_so(tmp_path, format):
    whole = encoded(tune(), RATE, format)
    (tmp_path / "cut").write_bytes(whole[: len(whole) * 2 // 3])
    audio = AudioFile(tmp_path / "cut")
    np.testing.assert_allclose(read(audio)[:8000, 0], EXPECTED[:8000], atol=0.05)
    assert audio.damage


def test_files_joined_end_to_end_may_change_rate_and_channels(tmp_path):
    stereo = np.stack([tune(rate=44_100)] * 2, axis=1)
    (tmp_path / "a.mp3").write_bytes(encoded(stereo, 44_100, "MP3") + encoded(tune(), RATE, "MP3"))
    samples = read(AudioFile(tmp_path / "a.mp3"))
    assert samples.shape == (pytest.approx(4 * units.RATE, rel=0.06), 2)
    peak = np.abs(np.fft.rfft(samples[-9000:-5000, 0], units.RATE)).argmax()
    assert peak == pytest.approx(units.hertz(67), abs=3)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such names")
@pytest.mark.parametrize("name", ["pipe:0", "concat:a|b.wav", "take %03d?.wav", "data:,x.wav"])
def test_a_name_is_only_a_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert len(read(AudioFile(write_tune(Path(name))))) == len(EXPECTED)


def test_a_playlist_leads_to_no_other_file(wav):
    playlist = wav.with_name("list.ffconcat")
    playlist.write_text(f"ffconcat version 1.0\nfile {wav.name}\n")
    with pytest.raises(AudioError, match="cannot be read as audio"):
        read(AudioFile(playlist))


def test_a_playlist_opens_no_connection(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.mp3"
        lines = ["#EXTM3U", "#EXT-X-TARGETDURATION:1", "#EXTINF:1,", address, "#EXT-X-ENDLIST"]
        (tmp_path / "a.m3u8").write_text("\n".join(lines))
        with pytest.raises(AudioError):
            read(AudioFile(tmp_path / "a.m3u8"))
        with pytest.raises(BlockingIOError):
            server.accept()
