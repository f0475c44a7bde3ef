"""Fits the four weights that group components: `python -m training.one_channel SHARED`.

It prints `grouping.APART`. The benchmark measures on other notes and other scenes.
"""

import argparse
from itertools import chain
from pathlib import Path

import numpy as np

import earwitness
from benchmarks.one_channel import office, ostinatos, phrases
from blackboard import Weights
from knowledge_sources.separation.one_channel.grouping import pair_measures, powers
from knowledge_sources.separation.one_channel.stems import component_stems
from knowledge_sources.units import RATE, Floats
from knowledge_sources.vocabulary import Decomposition


def pairs_in(truth: Floats, count: int | None) -> dict[str, Floats]:
    """Each pair of a mixture's components: its measures, if it is two sources, and its weight."""
    mixture = truth.sum(axis=0).astype(np.float32)
    board = earwitness.separate(mixture, rate=RATE, method="nmf", sources=count).board
    whole = board.query(Decomposition).first()
    factors = whole.templates.astype(float), whole.activations.array.astype(float)
    levels = np.sqrt(powers(*factors).sum(axis=0))
    each_alone = [[column] for column in range(len(levels))]
    blocks = component_stems([mixture[:, None]], RATE, whole.templates, each_alone, whole.beta)
    owner = (np.hstack(list(blocks))[..., 0] @ truth.T).argmax(axis=1)
    one, other = np.triu_indices(len(levels), 1)
    importance = levels[one] * levels[other]
    return {name: measure[one, other] for name, measure in pair_measures(*factors).items()} | {
        "apart": owner[one] != owner[other],
        "importance": 30 * importance / importance.sum(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    shared = parser.parse_args().shared
    scenes = chain(phrases(shared, 0), office(shared, 0), *(ostinatos(shared, n) for n in (0, 3)))
    found = [pairs_in(truth, count) for truth in scenes for count in (None, len(truth))]
    table = {name: np.concatenate([each[name] for each in found]) for name in found[0]}
    apart, importance = table.pop("apart"), table.pop("importance")
    fitted = Weights.fit(table, apart, importance=importance)
    print(Weights(round(fitted.prior, 2), {k: round(v, 2) for k, v in fitted.weights.items()}))


if __name__ == "__main__":
    main()
