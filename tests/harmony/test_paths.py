from itertools import product

import numpy as np
import pytest

from knowledge_sources.paths import best_path, steadiest_path


@pytest.mark.parametrize("seed", range(5))
def test_the_steadiest_path_is_the_best_of_all_paths(seed):
    rng = np.random.default_rng(seed)
    scores, costs = rng.normal(size=(6, 3)), rng.random(6)

    def total(path):
        return scores[range(6), path].sum() - costs[1:] @ (np.diff(path) != 0)

    assert tuple(steadiest_path(scores, costs)) == max(product(range(3), repeat=6), key=total)


@pytest.mark.parametrize("seed", range(5))
def test_the_best_path_is_the_best_of_all_paths(seed):
    rng = np.random.default_rng(seed)
    scores, costs = rng.normal(size=(6, 3)), rng.random((3, 3)) * (1 - np.eye(3))

    def total(path):
        return scores[range(6), path].sum() - costs[path[:-1], path[1:]].sum()

    assert tuple(best_path(scores, costs)) == max(product(range(3), repeat=6), key=total)
