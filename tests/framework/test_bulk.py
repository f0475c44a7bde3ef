import weakref

import numpy as np
import pytest

from blackboard import Blackboard, Bulk, hypothesis


@hypothesis
class Sheet:
    number: int
    values: Bulk


def sheet(number):
    return np.full((50, 20), number, np.float16)


def test_cold_arrays_leave_memory_and_come_back_the_same():
    board, alive = Blackboard(memory=3 * sheet(0).nbytes), []
    for number in range(10):
        bulk = Bulk(sheet(number))
        alive.append(weakref.ref(bulk.array))
        board.post(Sheet(number, bulk))
    assert [each() is not None for each in alive] == [False] * 7 + [True] * 3
    for each in board.at_step(9).query(Sheet):
        np.testing.assert_array_equal(each.values.array, sheet(each.number), strict=True)
        assert not each.values.array.flags.writeable


@pytest.mark.parametrize("array", [np.zeros((0, 3)), np.array(2.5), np.eye(40)[::2].T])
def test_any_shape_survives_a_spill(array):
    board = Blackboard(memory=0)
    board.post([Sheet(0, Bulk(array)), Sheet(1, Bulk(np.ones(1)))])
    found = board.query(Sheet).where(number=0).first()
    np.testing.assert_array_equal(found.values.array, array, strict=True)


def test_the_key_comes_from_type_shape_and_values():
    arrays = [sheet(0), sheet(1), sheet(0).T, sheet(0).view("i2")]
    assert len({Bulk(each).key for each in arrays}) == 4
    assert Bulk(np.asfortranarray(np.tri(40))).key == Bulk(np.tri(40)).key
    with pytest.raises(TypeError, match="not objects"):
        Bulk(np.array([None]))


def test_a_cold_array_that_can_be_remade_is_dropped_and_made_again():
    @hypothesis
    class Ramp:
        values: Bulk

    made = []

    def ramp():
        made.append(1)
        return np.arange(1000.0)

    board = Blackboard(memory=0)
    board.post(Ramp(Bulk(ramp(), remake=ramp)))
    assert board.query(Ramp).first().values.array[-1] == 999
    assert board.query(Ramp).first().values.array[1] == 1
    assert len(made) == 2
