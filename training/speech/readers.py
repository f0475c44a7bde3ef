"""Learns the shipped voice from many readers: `python -m training.speech.readers SPEECH`."""

import argparse
from pathlib import Path

import numpy as np
import soundfile
import soxr

from knowledge_sources.separation.frames import power, to_spectra
from knowledge_sources.spectrum.downmix import channel_weights
from knowledge_sources.speech.network import WINDOW
from knowledge_sources.speech.speaker import SHIPPED, learn_speaker, model_text, sampled
from knowledge_sources.speech.witnesses import HUSH
from knowledge_sources.units import RATE, Floats
from training.speech.split import readings


def reading_power(path: Path) -> Floats:
    """The (bins, frames) power of a file, at the standard level."""
    audio, rate = soundfile.read(path, always_2d=True)
    audio = soxr.resample(audio, rate, RATE)
    mono = (audio @ channel_weights([audio])).astype(np.float32)
    return power(to_spectra(mono[None], WINDOW)[:, 0]) + np.float32(HUSH)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="read speech, as FLAC files")
    readers, _ = readings(parser.parse_args().speech)
    voice = learn_speaker(f"{len(readers)} readers", sampled(map(reading_power, readers)))
    SHIPPED.write_text(model_text(voice), encoding="utf-8")


if __name__ == "__main__":
    main()
