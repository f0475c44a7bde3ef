"""Fitted models as named arrays in `.npz` files."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from blackboard.belief import Weights
from knowledge_sources.units import Floats

Model = Mapping[str, Floats]


@cache
def load_model(path: Path) -> Model:
    """The arrays in a file, as float32."""
    with np.load(path) as saved:
        return {name: saved[name].astype(np.float32) for name in saved.files}


def save_arrays(path: Path, arrays: Model) -> None:
    """Write arrays as float16."""
    halves = {name: array.astype(np.float16) for name, array in arrays.items()}
    np.savez(path, **halves)  # type: ignore[arg-type]


def save_model(path: Path, model: Model, belief: Weights) -> None:
    """Write a model's arrays, and the weights that turn its measures into belief."""
    save_arrays(path, {**model, "belief": np.array([belief.prior, *belief.weights.values()])})


def saved_weights(model: Model, measures: Sequence[str]) -> Weights:
    """The weights that `save_model` wrote, given their names."""
    prior, *weights = model["belief"].tolist()
    return Weights(prior, dict(zip(measures, weights, strict=True)))
