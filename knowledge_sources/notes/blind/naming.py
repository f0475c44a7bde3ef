"""Says which notes a learner has found, for its explanations."""

import numpy as np

from knowledge_sources.units import LOWEST_KEY, Floats

_FAINT = 0.1  # Of the strongest key's peak.


def keys_among(content: Floats, activations: Floats) -> tuple[int, ...]:
    """The pitches that lead a learned spectrum, given `pitch_content`, and are not always faint."""
    peaks = content.max(axis=0) * activations.max(axis=1)
    leading = content.argmax(axis=0)[peaks > _FAINT * peaks.max()]
    return tuple((np.unique(leading) + LOWEST_KEY).tolist())
