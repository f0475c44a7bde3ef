from collections import defaultdict

import numpy as np
import pytest

from blackboard import Weights
from knowledge_sources.speech import verdict, witnesses
from knowledge_sources.speech.network import BINS, WINDOW
from knowledge_sources.units import RATE


@pytest.fixture
def by_register(monkeypatch):
    """In place of what was learned: all above 1 kHz is speech, and whatever is loud is there."""

    def odds(spectra):
        above = np.arange(BINS)[:, None] * RATE / WINDOW > 1000
        return np.where(above, 6, -6) * np.ones(spectra.shape, np.float32)

    monkeypatch.setattr(witnesses, "speech_odds", odds)
    monkeypatch.setattr(
        verdict, "weights", lambda _: Weights(6, defaultdict(float, level=4, models=0.1))
    )
