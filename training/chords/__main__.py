"""Renders the songs, fits the chord recogniser and writes its weights."""

from pathlib import Path

from knowledge_sources.fitted import save_model
from knowledge_sources.harmony.perceptron import WEIGHTS
from training.chords.fitting import fit_belief, fit_keys, fit_networks
from training.chords.frames import Labelled, labelled
from training.chords.tones import fit_tones
from training.command import training_command


def fit(training: list[Labelled], calibration: list[Labelled], output: Path) -> None:
    tones = fit_tones(training)
    model = tones | fit_networks(training, tones) | {"keys": fit_keys(training)}
    save_model(output, model, fit_belief(calibration, model))


if __name__ == "__main__":
    training_command(__doc__, labelled, fit, WEIGHTS)()
