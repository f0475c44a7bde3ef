from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earwitness.collection.job import Input, Outcome
from earwitness.collection.messages import as_line, from_line

atoms = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.binary()
atoms |= st.text() | st.text().map(Path) | st.sampled_from(["path", "dict", Path("caf\udce9")])
values = st.recursive(
    atoms,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(st.text(), inner, max_size=3)
        | st.builds(Input, inner, inner, inner)
        | st.builds(Outcome, inner, written=inner)
    ),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(values)
def test_a_value_comes_back_as_it_was_and_half_a_line_never_does(value):
    line = as_line([value])
    assert line.count(b"\n") == 1 and repr(from_line(line)) == repr([value])
    with pytest.raises(ValueError):
        from_line(line[: len(line) // 2])
