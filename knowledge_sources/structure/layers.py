"""Merges the strands that are one instrument, and names each as a musician would."""

from collections.abc import Iterator, Sequence

import numpy as np

from blackboard import Claim, Window, knowledge_source
from knowledge_sources.parts.cast import unique_names
from knowledge_sources.structure.rolls import likeness, roll_of
from knowledge_sources.structure.sides import SIDES
from knowledge_sources.structure.strands import WHOLE
from knowledge_sources.vocabulary import Layer, Strand

_BY_PITCH = ("melody", "bass", "inner voices", "upper voices")
_SAME = 0.7  # The overlap, over the whole piece, of two strands that are one instrument.
_COVERED = 0.7


def _overlap(ours: Strand, theirs: Strand) -> float:
    if ours.exact or not (ours.pitched and theirs.pitched):
        return 0.0
    return float(likeness(*(roll_of(each).reshape(1, 1, -1) for each in (ours, theirs)))[0, 0])


def _precedence(strand: Strand) -> tuple[int, str]:
    known = (*_BY_PITCH, *SIDES)
    return known.index(strand.name) if strand.name in known else len(known), strand.name


def merged(strands: Sequence[Strand]) -> list[list[Strand]]:
    """Groups of strands that hold the same notes. The first of each is its clearest."""
    groups: list[list[Strand]] = []
    for strand in sorted(strands, key=_precedence):
        overlaps = [max(_overlap(strand, each) for each in group) for group in groups]
        if max(overlaps, default=0) >= _SAME:
            groups[int(np.argmax(overlaps))].append(strand)
        else:
            groups.append([strand])
    return groups


def name_of(group: Sequence[Strand]) -> str:
    """What a layer does and who does it, such as `melody (flute)`, or whichever is known."""
    lead = group[0]
    players = [each.role for each in group if each.name.startswith("part:")]
    if not players or lead.name not in _BY_PITCH:
        return players[0] if players else lead.role
    return lead.role if players[0].startswith(lead.role) else f"{lead.role} ({players[0]})"


def _place(group: Sequence[Strand]) -> tuple[int, float, str]:
    """As in a score: from the highest down, then the chords and the drums. Tracks keep theirs."""
    lead = group[0]
    if lead.exact or not lead.pitched or lead.name == "chords":
        return 2, 0.0, lead.name
    weights = np.square(roll_of(lead)).sum(axis=(0, 1))
    height = float(weights @ np.arange(len(weights)) / weights.sum())
    return int(lead.name != "melody"), -height, lead.name


@knowledge_source(essential=True)
def layers(strands: Window[Strand]) -> Iterator[Claim[Layer]]:
    """Merges the streams that are one instrument, and names them."""
    groups = sorted(merged([each for each in strands if each.name != WHOLE]), key=_place)
    for number, name in enumerate(unique_names([name_of(group) for group in groups])):
        names = tuple(each.name for each in groups[number])
        yield Claim(Layer(name, number, names), because=groups[number], belief=1.0)
