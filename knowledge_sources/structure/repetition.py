"""Labels each bar of each layer: which bars repeat, which are transposed and which are silent."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from blackboard import Claim, Window, knowledge_source
from knowledge_sources.harmony.timeline import runs
from knowledge_sources.rhythm.kit import KIT
from knowledge_sources.structure.classes import (
    OWN,
    band_share,
    classes_of,
    transpositions,
    usual_difference,
    with_neighbours,
)
from knowledge_sources.structure.rolls import likeness, roll_of, strength, transposed
from knowledge_sources.structure.strands import AUDIBLE, WHOLE
from knowledge_sources.units import LOWEST_KEY, Bools, Floats, note_name
from knowledge_sources.vocabulary import Bar, Layer, Repeat, Resemblance, Rest, Strand

_WRITTEN = 0.1 + 1e-6  # How far two bars of a score may differ.
_LEAST_USUAL = {True: 0.3, False: 0.1}  # For pitches, and for drums.
_BAND_REPEATS = 0.28
_SLOPE = 10.0  # Log-odds for each unit of distance.
_MOST_NAMED = 8


def playing_bars(strengths: Floats, leak: float, band: Floats) -> Bools:
    """Where a strand plays. A bar near the limit goes the way of those where the `band` repeats."""
    if not (audible := strengths >= AUDIBLE).any():
        return audible
    alike = band <= _BAND_REPEATS
    settled = 0.4 * strengths + 0.6 * (alike @ strengths) / np.maximum(alike.sum(axis=1), 1)
    least = leak * np.quantile(strengths[audible], 0.9)
    return np.asarray(audible & (np.clip(settled, strengths / 2, 2 * strengths) >= least))


def band_distances(whole: Floats) -> Floats:
    """How far apart the bars are in all that sounds."""
    alike = likeness(whole, whole)
    usual = usual_difference(alike, strength(whole) >= AUDIBLE, _LEAST_USUAL[True])
    return with_neighbours((1 - alike) / usual)


def in_common(ours: Floats, theirs: Floats, strand: Strand) -> str:
    """The strongest note of each step that two (steps, rows) bars share, or their drums."""
    shared = np.minimum(ours, theirs)
    if strand.name == "drums":
        counts = zip(KIT, (shared > 0.7).sum(axis=0), strict=True)
        return ", ".join(f"{count} {drum}" for drum, count in counts if count)
    if not strand.pitched or strand.name == "chords":
        return ""
    keys = [key for key, _ in groupby(shared.argmax(axis=1)[shared.max(axis=1) > 0.4].tolist())]
    names = [note_name(LOWEST_KEY + key) for key in keys]
    return " ".join(names[:_MOST_NAMED]) + " ..." * (len(names) > _MOST_NAMED)


class Comparison:
    """One layer's bars, compared and sorted into `classes`. Each class has a `model` bar."""

    def __init__(self, strands: Sequence[Strand], band: Floats | None) -> None:
        self.lead = lead = strands[0]
        self.roll = roll_of(lead)
        self.alike = likeness(self.roll, self.roll)
        if lead.exact:
            playing, self.usual, self.tolerance = self.roll.any(axis=(1, 2)), 1.0, _WRITTEN
            self.own = self.distances = 1 - self.alike
        else:
            context = 1 - self.alike if band is None else band
            playing = playing_bars(strength(self.roll), lead.leak, context)
            self.usual = usual_difference(self.alike, playing, _LEAST_USUAL[lead.pitched])
            self.own, self.tolerance = (1 - self.alike) / self.usual, lead.tolerance
            others = self.own if band is None else band
            self.distances = OWN * self.own + band_share(self.own, others)
        self.classes = classes_of(self.distances, playing, self.tolerance)
        self.members = [np.flatnonzero(self.classes == n) for n in range(self.classes.max() + 1)]
        self.models = [
            int(bars[self.distances[np.ix_(bars, bars)].sum(axis=1).round(4).argmin()])
            for bars in self.members
        ]
        self.moved = self._moved()

    def terms(self, bar: int, model: int, moved: float | None) -> dict[str, float] | None:
        """The log-odds that a bar repeats its model, or does so once `moved` to that likeness."""
        if self.lead.exact:
            return None
        if moved is not None:
            return {"its own notes": round(_SLOPE * (self.tolerance - (1 - moved) / self.usual), 2)}
        own = OWN * float(self.own[bar, model])
        band = float(self.distances[bar, model]) - own
        return {
            "its own notes": round(_SLOPE * (OWN * self.tolerance - own), 2),
            "the whole band": round(_SLOPE * ((1 - OWN) * self.tolerance - band), 2),
        }

    def _moved(self) -> dict[int, tuple[int, int]]:
        """For each class that is an earlier one transposed, that one and the semitones."""
        if not self.lead.pitched or not self.members:
            return {}
        least = 1 - _WRITTEN if self.lead.exact else 1 - 0.6 * self.tolerance * self.usual
        return dict(transpositions(self.roll[self.models], least))


def _repeats(layer: Layer, found: Comparison, bars: Window[Bar]) -> Iterator[Claim[Repeat]]:
    """Each bar against the model of its class, and each transposed model against its origin."""
    links = [
        (bar, model, 0)
        for members, model in zip(found.members, found.models, strict=True)
        for bar in members.tolist()
        if bar != model
    ]
    links += [(found.models[n], found.models[o], up) for n, (o, up) in found.moved.items()]
    for bar, model, up in links:
        ours, theirs = found.roll[bar], transposed(found.roll[model], up)
        alike = round(float(likeness(ours[None], theirs[None])[0, 0]), 2)
        here, shared = bars[bar], in_common(ours, theirs, found.lead)
        repeat = Repeat(here.start, here.end, layer.name, bar + 1, model + 1, up, alike, shared)
        terms = found.terms(bar, model, alike if up else None)
        yield Claim(repeat, because=(found.lead, here, bars[model]), terms=terms)


@knowledge_source(essential=True)
def repetition(
    layers: Window[Layer], strands: Window[Strand], bars: Window[Bar]
) -> Iterator[Claim[Resemblance] | Claim[Repeat] | Claim[Rest]]:
    """Finds the bars that each layer repeats, at the same pitch or transposed, and its rests."""
    named = {each.name: each for each in strands}
    band = band_distances(roll_of(named[WHOLE])) if WHOLE in named else None
    for layer in layers:
        found = Comparison([named[name] for name in layer.strands], band)
        table = np.where(np.tri(len(bars), dtype=bool), found.distances, found.alike)
        hundredths = np.rint(np.minimum(100 * table, 255)).astype(np.uint8)
        resemblance = Resemblance(layer.name, round(found.tolerance, 2), hundredths)
        yield Claim(resemblance, because=(layer, found.lead))
        yield from _repeats(layer, found, bars)
        for run in runs(found.classes):
            if found.classes[run.start] < 0:
                own = bars[run]
                rest = Rest(own.start[0], own.end[-1], layer.name, run.start + 1, run.stop)
                yield Claim(rest, because=(layer, found.lead))
