"""A board's recording for a browser: each tile as compact audio, and as a spectrogram."""

import io
import threading
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from PIL import Image

from blackboard import Blackboard, NotOnBoardError
from blackboard.bulk import Spill
from earwitness.aside import events_alone
from earwitness.audio.file import AudioFile
from earwitness.errors import AudioError
from earwitness.events.wide import wide_tiles
from earwitness.locating import audio_of
from knowledge_sources.events.erb import WIDE_RATE, Grid, band_centres, erb_spectrogram
from knowledge_sources.spectrum.downmix import STANDARD_LEVEL
from knowledge_sources.spectrum.log_frequency import PITCHES, STEPS, log_spectrogram
from knowledge_sources.spectrum.recording import mixed, recording_tiles
from knowledge_sources.spectrum.stft import LONG, MEDIUM, magnitudes
from knowledge_sources.units import FPS, HOP, RATE, Floats, hertz
from knowledge_sources.vocabulary import Downmix, Recording, Tuning, WideRecording

BANDS = (float(PITCHES[0]) - 0.5 / STEPS, float(PITCHES[-1]) + 0.5 / STEPS)
"""The pitches at the bottom and the top of a spectrogram."""
_MARGIN = 8 * HOP  # More than half the longest window.
_QUIETEST, _LOUDEST = -40, 6  # Decibels from the standard level that are black and white.
_TILT = 0.15  # Decibels a semitone, so that high partials show too.
_BITS_PER_SECOND = 28_000
_MEMORY = 32 * 2**20
_WIDE_GRID = Grid(0.01, WIDE_RATE / 2)
_WIDE_PITCHES = np.arange(36.25, 128, 0.5)


def tuning_cents(board: Blackboard) -> float:
    """How far the recording is from A = 440 Hz."""
    return next((each.cents for each in board.query(Tuning)), 0.0)


class Sound:
    """The recording as it was analysed: from the board's memory, or else from its file.

    The file is `audio`, or is looked for where it was and in `folder`. It is decoded only as far
    as is asked for. `AudioError` says why there is none.
    """

    fps, bands = FPS, BANDS
    _rate = _opus_rate = RATE
    _kind: type[Recording | WideRecording] = Recording

    def __init__(self, board: Blackboard, folder: Path, audio: Path | None = None) -> None:
        self._tiles = list(board.query(self._kind))
        self._cents = tuning_cents(board)
        self._coming: Iterator[Recording | WideRecording] = iter(())
        self._spill, self._turn = Spill(_MEMORY), threading.Lock()
        if not self._tiles:
            raise AudioError("the board has no recording")
        channels = self._tiles[0].samples.shape[1]
        self._mix = next(iter(board.query(Downmix)), Downmix((1 / channels,) * channels))
        try:
            self._tiles[0].samples.array  # noqa: B018 - a saved board raises
        except NotOnBoardError:
            file = audio_of(board, folder) if audio is None else AudioFile(audio)
            if file.identity()["hash"] != board.meta["audio"]["hash"]:
                file.refuse("it is not the audio that this board was made from")
            self._tiles, self._coming = [], self._decoded(file)

    def opus(self, tile: int) -> bytes:
        """A tile and the beginning of the next, in an Ogg file."""
        samples = np.clip(self._samples(tile)[None, _MARGIN:], -1, 1)
        frame = av.AudioFrame.from_ndarray(samples, "flt", "mono")
        frame.rate, frame.pts, frame.time_base = self._rate, 0, Fraction(1, self._rate)
        file = io.BytesIO()
        with av.open(file, "w", "ogg", container_options={"fflags": "+bitexact"}) as container:
            options = {"b": str(_BITS_PER_SECOND), "compression_level": "3"}
            rate = self._opus_rate
            stream = container.add_stream("libopus", rate, options, layout="mono", format="flt")
            container.mux([*stream.encode(frame), *stream.encode(None)])
        return file.getvalue()

    def levels(self, tile: int) -> Floats:
        """A tile's spectrogram from 0 to 1, shaped (bands, frames), with the highest band first."""
        samples = self._samples(tile)
        frames = {"first": _MARGIN // HOP, "count": -((2 * _MARGIN - len(samples)) // HOP)}
        spectra = (magnitudes(samples, window, **frames) for window in (LONG, MEDIUM))
        heard = log_spectrogram(*spectra, cents=self._cents) / STANDARD_LEVEL
        decibels = 20 * np.log10(heard + 1e-9) + _TILT * (PITCHES[:, None] - 60)
        return np.asarray(np.interp(decibels[::-1], (_QUIETEST, _LOUDEST), (0, 1)))

    def webp(self, tile: int) -> bytes:
        """`levels` as a grey picture."""
        file = io.BytesIO()
        picture = Image.fromarray((255 * self.levels(tile)).astype(np.uint8))
        picture.save(file, "webp", quality=55, method=2)
        return file.getvalue()

    def _decoded(self, file: AudioFile) -> Iterator[Recording | WideRecording]:
        return recording_tiles(file.blocks())

    def _samples(self, tile: int) -> Floats:
        """A tile in one channel, with a margin on each side."""
        silence = np.zeros(_MARGIN, np.float32)
        before, own, after = (self._mono(each) for each in (tile - 1, tile, tile + 1))
        margins = np.append(silence, before)[-_MARGIN:], np.append(after, silence)[:_MARGIN]
        return np.concatenate([margins[0], own if len(own) else silence, margins[1]])

    def _mono(self, tile: int) -> Floats:
        with self._turn:
            while tile >= len(self._tiles) and (decoded := next(self._coming, None)):
                self._spill.adopt(decoded.samples)
                self._tiles.append(decoded)
            there = 0 <= tile < len(self._tiles)
            return mixed(self._tiles[tile], self._mix) if there else np.zeros(0, np.float32)


class WideSound(Sound):
    """The recording as events are heard: twice as high, and drawn finely enough for bird song."""

    fps, bands = WIDE_RATE // _WIDE_GRID.hop, (36.0, 128.0)
    _rate, _opus_rate, _kind = WIDE_RATE, 48_000, WideRecording  # Opus has no 32 kHz.

    def levels(self, tile: int) -> Floats:
        """A tile's ERB spectrogram, from 0 to 1, on a scale of pitch."""
        margin = _MARGIN // _WIDE_GRID.hop
        power = erb_spectrogram(self._samples(tile), _WIDE_GRID)[margin:-margin]
        decibels = 10 * np.log10(power.T / STANDARD_LEVEL**2 + 1e-18)
        centres, wanted = band_centres(_WIDE_GRID), hertz(_WIDE_PITCHES)
        spread = np.array([np.interp(wanted, centres, band) for band in np.eye(len(centres))])
        tilted = spread.T @ decibels + 2 * _TILT * (_WIDE_PITCHES[:, None] - 60)
        return np.asarray(np.interp(tilted[::-1], (_QUIETEST, _LOUDEST), (0, 1)))

    def _decoded(self, file: AudioFile) -> Iterator[WideRecording]:
        return wide_tiles(file)


def sound_of(board: Blackboard, folder: Path, audio: Path | None = None) -> Sound:
    """The `Sound` that suits what a board holds."""
    return (WideSound if events_alone(board.meta) else Sound)(board, folder, audio)


def sound_or_notice(board: Blackboard, folder: Path) -> tuple[Sound | None, str]:
    """A board's sound, or else a sentence for the page, which gives away no folder's name."""
    try:
        return sound_of(board, folder), ""
    except AudioError as error:
        path = str(board.meta.get("audio", {}).get("path"))
        cause = str(error).replace(path, Path(path).name)
        return None, f"There is no recording to hear or draw: {cause}."
