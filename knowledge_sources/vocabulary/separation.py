"""Sources, from several microphones or from one channel."""

import numpy as np

from blackboard import Bulk, Hypothesis, hypothesis
from knowledge_sources.units import midi, note_name
from knowledge_sources.vocabulary.tiles import Hearing, when


def _peak(hz: float) -> str:
    return f"strongest at {hz:.0f} Hz (near {note_name(round(float(midi(hz))))})"


@hypothesis
class Component(Hypothesis):
    """A `spectrum` that was learned blindly, with a `share` of the magnitudes and a peak at `hz`.

    `number` counts from 1, the largest. A `blend` is only other components sounding together.
    """

    number: int
    share: float
    hz: float
    blend: bool
    spectrum: np.ndarray

    def __str__(self) -> str:
        sound = "only a blend of the others" if self.blend else _peak(self.hz)
        holds = f"{self.share:.1%} of the spectrum, {sound}"
        return f"component {self.number}: {holds if self.share >= 0.0005 else 'left empty'}"


@hypothesis
class Decomposition(Hypothesis):
    """The standing components, in order, as fitted under one `beta` to a sample of the recording.

    `templates` are (bins, components) and `activations` (components, frames).
    """

    beta: float
    explained: float
    templates: np.ndarray
    activations: Bulk

    def __str__(self) -> str:
        count = self.templates.shape[1]
        fit = f"a fit of {count} component{'s' * (count != 1)} to {self.explained:.0%} of the sound"
        names = {2.0: "Euclidean", 1.0: "Kullback-Leibler", 0.0: "Itakura-Saito"}
        return f"{fit}, by {names.get(self.beta, f'beta {self.beta:g}')} NMF"


@hypothesis
class BlindSource(Hypothesis):
    """Some `columns` of the decomposition, heard as one sound with a `share` of the energy."""

    name: str
    share: float
    hz: float
    columns: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.name}: {self.share:.1%} of the energy, {_peak(self.hz)}"


@hypothesis
class Unmixing(Hypothesis):
    """Weights, shaped (bins, sources, channels), that take the first channel apart.

    A panned mix has one bin for all frequencies. `spread` is how far the channels are out of phase.
    """

    spread: float
    filters: np.ndarray

    def __str__(self) -> str:
        bins, sources, channels = self.filters.shape
        how = "a panned mix" if bins == 1 else f"a room, in {bins} bands"
        return f"{channels} channels as {sources} sources in {how} (phase spread {self.spread:.2f})"


@hypothesis
class Source(Hypothesis):
    """One `output` of the `unmixing` with that id. `level` is in dBFS, at the first channel."""

    name: str
    unmixing: str
    output: int
    level: float

    def __str__(self) -> str:
        return f"{self.name}, at {self.level:z.0f} dB in the first channel"


@hypothesis
class Stream(Hearing):
    """The network's curves for one separated source, whose name is the `witness`."""

    def __str__(self) -> str:
        return f"{self.witness} heard by itself, {when(self)}"
