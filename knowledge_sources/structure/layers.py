"""Merges the strands that are one instrument, and names each as a musician would."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from blackboard import Claim, Window, knowledge_source
from knowledge_sources.parts.cast import unique_names
from knowledge_sources.structure.distances import distances_in, loud_level
from knowledge_sources.structure.rolls import AUDIBLE, roll_of, strength, transposed
from knowledge_sources.structure.sides import SIDES
from knowledge_sources.structure.strands import WHOLE
from knowledge_sources.units import KEYS, Floats
from knowledge_sources.vocabulary import Layer, Strand

_REGISTERS = ("melody", "bass", "inner voices", "upper voices")
_BELOW = (*SIDES, "top end", "chords", "drums")
_SAME = 0.78  # The overlap, over the whole piece, of two strands that are one instrument.
_IN_ROLE = 0.6
_SAME_SOUND = 0.56  # The same, between notes and a spectrum.
_VOICES = 1.5
_MOSTLY = 0.8
_RECURS, _ERRATIC = 0.45, 0.2
_HARMONICS = {0: 1.0, 12: 0.8, 19: 0.6, 24: 0.5, 28: 0.4, 31: 0.4}


@dataclass
class Group:
    """One instrument's strands. Those `compared` show its repeats. The first is the clearest."""

    compared: list[Strand]
    others: list[Strand] = field(default_factory=list)
    role: str = ""
    player: str = ""

    @property
    def name(self) -> str:
        """What it does and who does it, such as `melody (flute)`, or whichever is known."""
        if self.role and self.player and not self.player.startswith(self.role):
            return f"{self.role} ({self.player})"
        return self.role or self.player


def overlap(ours: Floats, theirs: Floats) -> float:
    """The cosine of two whole rolls."""
    return float(np.vdot(ours, theirs) / np.sqrt(np.vdot(ours, ours) * np.vdot(theirs, theirs)))


def share_within(ours: Floats, theirs: Floats) -> float:
    """How much of our roll is in theirs too."""
    return float(np.vdot(ours, np.minimum(theirs, 1)) / ours.sum())


def steadiness(roll: Floats, band: Floats) -> bool | None:
    """Whether a part repeats where the whole `band` does, or None if the band hardly does.

    One that fails was given its notes by chance.
    """
    others = band + np.diag(np.full(len(band), np.inf, np.float32))
    bars, twins = np.arange(len(band)), others.argmin(axis=1)
    telling = (others[bars, twins] < _RECURS) & (strength(roll) >= AUDIBLE)
    excess = (distances_in(roll) - band)[bars, twins][telling]
    return bool(excess.mean() <= _ERRATIC) if len(excess) >= 4 else None


def _players(named: Mapping[str, Strand]) -> tuple[list[Group], bool]:
    """The parts and the sources that can be trusted, and whether those hold most of the notes."""
    band, groups = distances_in(roll_of(named[WHOLE])), list[Group]()
    parts, sources = ([named[n] for n in named if n.startswith(k)] for k in ("part:", "source:"))
    held = 0.0
    for each in (*parts, *sources):
        steady = parts == [each] or steadiness(roll_of(each), band)
        if steady or (steady is None and "drums" not in named):
            held += roll_of(each).sum() * (each in parts)
            if same := _nearest(groups, roll_of(each)):
                same.compared.append(each)
            else:
                groups.append(Group([each], player=each.role))
    return groups, bool(parts) and held >= _MOSTLY * sum(roll_of(each).sum() for each in parts)


def _nearest(groups: Sequence[Group], roll: Floats, least: float = _SAME) -> Group | None:
    overlaps = [overlap(roll, roll_of(group.compared[0])) for group in groups]
    return groups[int(np.argmax(overlaps))] if max(overlaps, default=0) >= least else None


def _sounds_as(group: Group, spectrum: Strand) -> bool:
    """Whether a strand of the spectrum holds a group's notes with their harmonics, and no more."""
    if not group.compared[0].pitched:
        return False
    notes = roll_of(group.compared[0])
    harmonics = sum(level * transposed(notes, up) for up, level in _HARMONICS.items())
    return overlap(np.asarray(harmonics), roll_of(spectrum)[..., :KEYS]) >= _SAME_SOUND


def grouped(strands: Sequence[Strand]) -> list[Group]:
    """The instruments among the strands of a recording.

    Where the parts account for the music they are the rows, and one that plays it all, such as a
    piano, is shown by register. In a band they never do, so registers and sides are rows as well.
    """
    named = {each.name: each for each in strands}
    groups, band = list[Group](), "drums" in named
    if WHOLE in named:
        players, accounted = _players(named)
        band = band or not accounted
        registers = [named[name] for name in _REGISTERS if name in named and _full(named[name])]
        if accounted and len(players) == 1 and not players[0].compared[0].solo:
            groups = _with_registers([], registers, players)
        elif band:
            groups = _with_registers(players, registers, players)
        else:
            groups = _with_roles(players, registers)
    lone = len(groups) == 1 and groups[0].compared[0].solo and not band
    for each in (named[name] for name in _BELOW if name in named):
        if each.name in SIDES and (same := [it for it in groups if _sounds_as(it, each)]):
            same[0].others.append(each)
        elif band or (each.name == "chords" and not lone):
            groups.append(Group([each], role=each.role))
    for group in groups:
        if band and group.role == "bass" and "low end" in named:
            group.compared.append(named["low end"])
    return groups


def _full(register: Strand) -> bool:
    """Whether there is enough in a register for a row. Thin upper voices are mostly overtones."""
    return register.name != "upper voices" or loud_level(strength(roll_of(register))) >= _VOICES


def _with_roles(players: list[Group], registers: Sequence[Strand]) -> list[Group]:
    """The players, of whom one may be the melody and one the bass."""
    for each in (it for it in registers if it.name in ("melody", "bass")):
        if same := _nearest([it for it in players if not it.role], roll_of(each), _IN_ROLE):
            same.role = each.role
            same.others.append(each)
    return players


def _with_registers(
    rows: Sequence[Group], registers: Sequence[Strand], players: Sequence[Group]
) -> list[Group]:
    """The `rows` and the registers. A register takes the name of a player who has all of it."""
    groups = list(rows)
    for each in registers:
        roll = roll_of(each)
        namesake = next((it for it in groups if it.player == each.role), None)
        if not (same := namesake or _nearest(groups, roll)):
            holders = (
                it for it in players if share_within(roll, roll_of(it.compared[0])) >= _MOSTLY
            )
            groups.append(Group([each], [], each.role, next((it.player for it in holders), "")))
        elif same.role:
            same.others.append(each)
        else:  # In a band, the pitch map is steadier than the notes.
            same.role, same.compared, same.others = each.role, [each], same.compared
    return groups


def _place(group: Group) -> tuple[int, float]:
    """As in a score: the melody, the rest from the highest down, then the chords and the drums."""
    if (lead := group.compared[0]).name in _BELOW:
        return 2, _BELOW.index(lead.name)
    weights = np.square(roll_of(lead)).sum(axis=(0, 1))
    return int(group.role != "melody"), -float(weights @ np.arange(KEYS) / weights.sum())


@knowledge_source(essential=True)
def layers(strands: Window[Strand]) -> Iterator[Claim[Layer]]:
    """Merges the streams that are one instrument, and names them."""
    every = sorted(strands, key=lambda each: each.name)
    tracks = [Group([each], player=each.role) for each in every if each.exact]
    groups = tracks or sorted(grouped(every), key=_place)
    for number, name in enumerate(unique_names([group.name for group in groups])):
        group = groups[number]
        layer = Layer(name, number, tuple(each.name for each in group.compared))
        yield Claim(layer, because=[*group.compared, *group.others], belief=1.0)
