"""Labels each bar of each layer: which bars repeat, which are transposed and which are silent."""

from collections.abc import Iterator, Sequence

import numpy as np

from blackboard import Claim, Window, knowledge_source
from knowledge_sources.paths import runs
from knowledge_sources.rhythm.kit import KIT
from knowledge_sources.structure.classes import Transposition, classes_of, transpositions
from knowledge_sources.structure.distances import distances_in, in_context, playing_bars
from knowledge_sources.structure.rolls import likeness, roll_of, strength, transposed
from knowledge_sources.structure.strands import WHOLE
from knowledge_sources.units import LOWEST_KEY, Floats, note_name
from knowledge_sources.vocabulary import Bar, Layer, Repeat, Resemblance, Rest, Strand

_WRITTEN = 0.1 + 1e-6  # How far two bars of a score may differ.
_MOVED = 0.85  # The likeness that a transposed repeat needs, as so many shifts are tried.
_SLOPE = 2.6  # Log-odds for each unit of distance within the tolerance, fitted on pop songs.
_MOST_NAMED = 8


def strand_distances(strand: Strand) -> Floats:
    """A strand's own distances. Spectra differ less than notes and strokes do."""
    notes = strand.pitched or strand.name == "drums"
    return distances_in(roll_of(strand)) if notes else distances_in(roll_of(strand), least=0.1)


def in_common(ours: Floats, theirs: Floats, strand: Strand) -> str:
    """The notes that two (steps, rows) bars share, in order, or their drums."""
    shared = np.minimum(ours, theirs)
    if strand.name == "drums":
        counts = zip(KIT, (shared > 0.7).sum(axis=0), strict=True)
        return ", ".join(f"{count} {drum}" for drum, count in counts if count)
    if not strand.pitched or strand.name == "chords":
        return ""
    keys = np.nonzero(np.diff((shared > 0.5).astype(int), axis=0, prepend=0) > 0)[1].tolist()
    names = [note_name(LOWEST_KEY + key) for key in keys]
    return " ".join(names[:_MOST_NAMED]) + " ..." * (len(names) > _MOST_NAMED)


class Comparison:
    """One layer's bars, compared and sorted into `classes`. Each class has a `model` bar."""

    def __init__(self, strands: Sequence[Strand], band: Floats | None) -> None:
        self.lead = lead = strands[0]
        self.roll = roll_of(lead)
        self.alike = likeness(self.roll, self.roll)
        if lead.exact:
            playing, self.tolerance = np.asarray(self.roll.any(axis=(1, 2))), _WRITTEN
            self.own = self.distances = 1 - self.alike
        else:
            each = (strand_distances(it) for it in strands)
            self.own, self.tolerance = np.asarray(sum(each)) / len(strands), lead.tolerance
            band = self.own if band is None else band
            playing = playing_bars(strength(self.roll), lead.leak, band)
            self.distances = in_context(self.own, band)
        self.classes = classes_of(self.distances, playing, self.tolerance)
        self.members = [np.flatnonzero(self.classes == n) for n in range(self.classes.max() + 1)]
        self.models = [
            int(bars[self.distances[np.ix_(bars, bars)].sum(axis=1).round(4).argmin()])
            for bars in self.members
        ]

    def moved(self) -> dict[int, Transposition]:
        """The classes that are an earlier one transposed."""
        if not self.lead.pitched or not self.members:
            return {}
        if self.lead.exact:
            return transpositions(self.roll[self.models], 1 - _WRITTEN)
        return transpositions(self.roll[self.models], _MOVED)

    def terms(self, bar: int, model: int, moved: float | None) -> dict[str, float] | None:
        """The log-odds that a bar repeats its model, or does so once `moved` to that likeness."""
        if self.lead.exact:
            return None
        own = float(self.own[bar, model]) if moved is None else 1 - moved
        terms = {"its own notes": _SLOPE * (self.tolerance - own)}
        if moved is None:
            terms["context"] = _SLOPE * (own - float(self.distances[bar, model]))
        return {name: round(value, 2) for name, value in terms.items()}


def _repeats(layer: Layer, found: Comparison, bars: Window[Bar]) -> Iterator[Claim[Repeat]]:
    """Each bar against the model of its class, and each transposed model against its origin."""
    links = [
        (bar, model, 0)
        for members, model in zip(found.members, found.models, strict=True)
        for bar in members.tolist()
        if bar != model
    ]
    links += [(found.models[n], found.models[o], up) for n, (o, up) in found.moved().items()]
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
    band = distances_in(roll_of(named[WHOLE])) if WHOLE in named else None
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
