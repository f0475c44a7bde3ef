import numpy as np

from blackboard import Bulk
from knowledge_sources.harmony.timeline import joined, window_means


def test_window_means_count_what_is_beyond_the_ends_as_zero():
    before, after = window_means(np.array([2.0, 4, 6, 8]), [(-2, 0), (1, 3)])
    assert before.tolist() == [0, 1, 3, 5]
    assert after.tolist() == [5, 7, 4, 0]


def test_a_missing_tile_is_joined_as_zeros():
    tiles = [Bulk(np.ones(2)), Bulk(np.full(1, 3.0))]
    assert joined(np.array([0.0, 2.0]), tiles, 2).tolist() == [1, 1, 0, 0, 3]
