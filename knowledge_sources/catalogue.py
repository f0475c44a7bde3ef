"""The explicit lists that register the shipped knowledge sources, by profile."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import ClassVar

from blackboard import KnowledgeSource
from knowledge_sources.harmony import HARMONY
from knowledge_sources.notes import salience_witness
from knowledge_sources.notes.attack import attack
from knowledge_sources.notes.grouping.common_modulation import common_modulation
from knowledge_sources.notes.grouping.common_onset import common_onset
from knowledge_sources.notes.grouping.harmonicity import (
    harmonic_candidates,
    harmonic_grouping,
    harmonicity,
)
from knowledge_sources.notes.grouping.proximity import proximity
from knowledge_sources.notes.grouping.timbre import timbre
from knowledge_sources.notes.judge.clerk import clerk
from knowledge_sources.notes.judge.lesson import lesson, lesson_testimony
from knowledge_sources.notes.judge.ties import ties
from knowledge_sources.notes.judge.verdict import judge
from knowledge_sources.notes.monophonic import witness as monophonic
from knowledge_sources.notes.near_misses import near_misses
from knowledge_sources.notes.plca import witness as plca
from knowledge_sources.notes.second_round.adaptation import own_templates
from knowledge_sources.notes.second_round.rehearing import rehearing
from knowledge_sources.parts.knowledge import PARTS
from knowledge_sources.relabelling import relabelled_chords
from knowledge_sources.rhythm import RHYTHM
from knowledge_sources.spectrum.downmix import downmix
from knowledge_sources.spectrum.onsets import onsets
from knowledge_sources.spectrum.partials import peak_tracking
from knowledge_sources.spectrum.spectra import spectrum
from knowledge_sources.spectrum.tuning import tuning

_ALWAYS = (
    downmix,
    tuning,
    spectrum,
    onsets,
    peak_tracking,
    salience_witness.salience,
    salience_witness.salience_candidates,
    salience_witness.salience_testimony,
    near_misses,
    clerk,
    ties,
    judge,
    *HARMONY,
    relabelled_chords,
    *RHYTHM,
    *PARTS,
)
_CLASSICAL = (
    harmonic_grouping,
    harmonic_candidates,
    harmonicity,
    common_onset,
    common_modulation,
    attack,
    monophonic.monophonic,
    monophonic.monophonic_candidates,
    monophonic.monophonic_testimony,
    plca.plca_candidates,
    plca.plca_testimony,
)
_LESSER = (proximity, timbre)


@cache
def _full() -> tuple[KnowledgeSource, ...]:
    from knowledge_sources.costly import COSTLY  # No other profile should wait for these to load.

    return (
        *_ALWAYS,
        *_CLASSICAL,
        *(each.configured(beside_salience=True) for each in _LESSER),
        plca.plca.configured(least_doubt=0.0, most_doubt=1e6, glance=False),
        *COSTLY,
    )


class _Profiles(Mapping[str, tuple[KnowledgeSource, ...]]):
    _LISTS: ClassVar[dict[str, Callable[[], tuple[KnowledgeSource, ...]]]] = {
        "fast": lambda: _ALWAYS,
        "default": lambda: (*_ALWAYS, *_CLASSICAL, *_LESSER, plca.plca),
        "full": _full,
    }

    def __getitem__(self, name: str) -> tuple[KnowledgeSource, ...]:
        return self._LISTS[name]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._LISTS)

    def __len__(self) -> int:
        return len(self._LISTS)


PROFILES = _Profiles()
"""Who may work on a tile, and how much doubt it takes. No profile depends on the clock."""
RELEARNING = (own_templates, rehearing, lesson, lesson_testimony)
"""Who joins any profile to learn from a person's corrections."""
