"""Renders the songs, trains the beat network and writes its weights."""

from pathlib import Path

from knowledge_sources.fitted import save_model
from knowledge_sources.rhythm.network import WEIGHTS
from training.beats.fitting import Labelled, fit_belief, fit_network, labelled
from training.command import training_command


def fit(training: list[Labelled], calibration: list[Labelled], output: Path) -> None:
    model = fit_network(training)
    save_model(output, model, fit_belief(calibration, model))


if __name__ == "__main__":
    training_command(__doc__, labelled, fit, WEIGHTS)()
