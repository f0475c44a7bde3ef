"""A plug-in witness. Try `earwitness transcribe piece.ogg --plugin demos/plugin.py`."""

from collections.abc import Iterator

import numpy as np

from blackboard import Claims, Tile, Window, knowledge_source
from knowledge_sources.notes.testimony import own_cases, testify
from knowledge_sources.vocabulary import TILE, Case, Testimony


@knowledge_source(tile=TILE)
def compass(
    cases: Window[Case], tile: Tile, *, lowest: int = 40, highest: int = 83
) -> Iterator[Claims[Testimony]]:
    """Reports whether each case is within the instrument's range, by default a guitar's."""
    own = own_cases(cases, tile)
    playable = (lowest <= own.pitch) & (own.pitch <= highest)
    # Being playable is no news. Outside the range, the odds of a note are 20,000 times lower.
    yield testify("compass", own, {"log_odds": np.where(playable, 0.0, -10.0)})
