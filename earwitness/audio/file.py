"""Audio in a file, decoded by FFmpeg through PyAV."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, groupby
from pathlib import Path
from typing import Any, cast

import av
import numpy as np
from av.container import InputContainer

from earwitness.audio.stream import BLOCK, Audio
from earwitness.errors import AudioError, blaming
from earwitness.provenance import file_hash
from knowledge_sources.units import Floats

_SOUND = "3ga aac ac3 aif aifc aiff alac amr ape au bwf caf dff dsf dts eac3 flac m4a m4b mka mp2 "
_SOUND += "mp3 mpc oga ogg opus rf64 snd spx tta w64 wav wave weba wma wv"
_VIDEO = "3gp asf avi flv m2ts m4v mkv mov mp4 mpeg mpg mts ogv webm wmv"
SUFFIXES = frozenset(f".{each}" for each in f"{_SOUND} {_VIDEO}".split())
"""Of the files that are taken from a folder. One that is named may have any suffix."""
# FFmpeg may open local files only, and none of the formats that lead on to other files.
_ONE_LOCAL_FILE = {
    "protocol_whitelist": "file",
    "format_whitelist": ",".join(av.formats_available - {"concat", "dash", "hls", "imf"}),
}
_PADDING = 0.2  # Seconds by which a sound file's header can overstate its length.
_CUT_SHORT = "it ends sooner than its header says"


class AudioFile(Audio):
    """The main audio stream of a sound or video file.

    `known` is an earlier `identity`, which saves reading the file again if it has not been touched.
    """

    def __init__(self, path: Path, known: Mapping[str, Any] | None = None) -> None:
        super().__init__(str(path))
        self.path = path
        with blaming(path, AudioError):
            status = path.stat()
            if not path.is_file():
                self.refuse("it is a folder" if path.is_dir() else "it is not a regular file")
            if not status.st_size:
                self.refuse("the file is empty")
            stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
            self._identity: dict[str, Any] = {"path": str(path.resolve()), "stamp": stamp}
        if known and self._identity.items() <= known.items():
            self._identity["hash"] = known["hash"]

    def identity(self) -> dict[str, Any]:
        if "hash" not in self._identity:
            with blaming(self.path, AudioError):
                self._identity["hash"] = file_hash(self.path)
        return self._identity

    def blocks(self) -> Iterator[Floats]:
        try:
            # The prefix keeps a name with a colon from being taken for an address.
            with av.open(
                f"file:{self.path}", "r", options=_ONE_LOCAL_FILE, metadata_errors="ignore"
            ) as container:
                yield from self._decoded(container)
        except av.FFmpegError as error:
            self.refuse(f"it cannot be read as audio ({error.strerror})")

    def _decoded(self, container: InputContainer) -> Iterator[Floats]:
        if not container.streams.audio:
            self.refuse("it has no audio stream")
        stream = cast(av.AudioStream | None, container.streams.best("audio"))
        if stream is None or stream.codec_context is None:
            self.refuse("its audio has no known codec, rate or channels")
        self.check_layout(stream.rate, stream.channels)
        self.seconds = float((stream.duration or 0) * (stream.time_base or 0))
        # Matroska and some others state only the length of the whole file.
        self.check_length(self.seconds or (container.duration or 0) / av.time_base)
        with ThreadPoolExecutor(1) as spare:
            hashing = spare.submit(self.identity)  # Only now, so that no refusal waits for it.
            yield from self._converted(container, stream)
            hashing.result()

    def _converted(self, container: InputContainer, stream: av.AudioStream) -> Iterator[Floats]:
        layout, channels = stream.layout, stream.channels
        # Files that were joined end to end can change their rate or channels midway.
        for setup, run in groupby(self._frames(container, stream), _setup):
            if setup is None:
                for lost in cast(Iterable[float], run):
                    yield np.zeros((round(lost * self.output_rate), channels), np.float32)
                continue
            converter = av.AudioResampler("flt", layout, frame_size=BLOCK, threads=1)
            frames = chain(cast(Iterable[av.AudioFrame], run), [None])
            converted = chain.from_iterable(map(converter.resample, frames))
            blocks = (cast(Floats, each.to_ndarray()).reshape(-1, channels) for each in converted)
            yield from self.resampled(blocks, setup[0], channels)

    def _frames(
        self, container: InputContainer, stream: av.AudioStream
    ) -> Iterator[av.AudioFrame | float]:
        """Frames, and for each packet that is lost its seconds, so that what follows keeps time."""
        heard = lost = 0.0
        try:
            for packet in container.demux(stream):
                if packet.is_corrupt:
                    self.damage.add(_CUT_SHORT)
                try:
                    frames = stream.decode(packet)
                except av.FFmpegError:
                    self.damage.add("some of it cannot be decoded, and was silenced")
                    gap = min(max(float((packet.duration or 0) * (stream.time_base or 0)), 0), 1)
                    lost += gap
                    yield gap
                else:
                    heard += sum(frame.samples / frame.rate for frame in frames)
                    yield from frames
                self.check_length(heard + lost)
        except av.FFmpegError:
            self.damage.add(f"it cannot be read past {heard + lost:.2f} s")
        if not heard:
            self.refuse("it holds no samples that can be decoded")
        # Bare MP3 and AAC streams state no length, and FFmpeg's guess can be far out.
        guessed = container.format.name in ("mp3", "aac") and not stream.start_time
        if heard + lost < self.seconds - _PADDING and not guessed:
            self.damage.add(_CUT_SHORT)


def _setup(frame: av.AudioFrame | float) -> tuple[int, str, str] | None:
    if isinstance(frame, av.AudioFrame):
        return frame.rate, frame.format.name, frame.layout.name
    return None
