"""Renders speech and music, trains the network that tells them apart, and writes its weights."""

import argparse
import logging
import math
import os
from pathlib import Path

import torch

from knowledge_sources.speech.network import WEIGHTS
from knowledge_sources.units import RATE
from training.sounds.library import Library
from training.speech.material import material
from training.speech.mixing import Mixer
from training.speech.model import Listener, export
from training.speech.trainer import train


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m training.speech", description=__doc__)
    add = parser.add_argument
    add("--work", type=Path, required=True, help="for the rendered clips, which are reused")
    add("--packages", type=Path, required=True, help="the node_modules with the samples")
    add("--speech", type=Path, required=True, help="read speech, as FLAC files")
    add("--scores", type=Path, required=True, help="piano music, as MIDI files")
    add("--fonts", type=Path, default=Path("/usr/share/sounds/sf2"), help="sound fonts")
    add("--output", type=Path, default=WEIGHTS, help="the ONNX file to write")
    add("--device", type=torch.device, default="cpu", help="such as cpu or cuda")
    add("--workers", type=int, default=os.cpu_count(), help="processes that render")
    add("--clips", type=int, default=2400, help="of speech, and again of music")
    add("--steps", type=int, default=12_000)
    add("--minutes", type=float, default=math.inf, help="take fewer steps, to train for no longer")
    add("--batch", type=int, default=48, help="examples in a step")
    add("--seconds", type=int, default=4, choices=range(1, 5), help="the length of an example")
    return parser.parse_args()


def main() -> None:
    options = _options()
    logging.basicConfig(format="%(asctime)s %(message)s")
    log = logging.getLogger("training")
    log.setLevel(logging.INFO)
    library = Library(options.fonts, options.packages, options.speech, options.scores)
    log.info("rendering")
    clips = material(options.work, library, options.clips, options.workers)
    log.info("training")
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = True
    length = options.seconds * RATE
    mixer, checks = (Mixer(each, options.device, options.batch, length) for each in clips)
    model = Listener().to(options.device)
    for _ in train(model, mixer, checks, options.steps, 60 * options.minutes):
        export(model, options.output)


if __name__ == "__main__":
    main()
