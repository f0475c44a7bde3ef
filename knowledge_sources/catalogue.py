"""The explicit lists that register the shipped knowledge sources, by profile."""

from blackboard import KnowledgeSource
from knowledge_sources.harmony import HARMONY
from knowledge_sources.notes import salience_witness
from knowledge_sources.notes.attack import attack
from knowledge_sources.notes.bends import pitch_bends
from knowledge_sources.notes.blind import (
    minimum_volume,
    multiple_cause,
    shift_invariant,
    sparse_coding,
)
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
from knowledge_sources.notes.second_round.forecasting import language_model, language_testimony
from knowledge_sources.notes.second_round.rehearing import rehearing
from knowledge_sources.notes.second_round.second_look import second_look
from knowledge_sources.parts.knowledge import PARTS
from knowledge_sources.relabelling import relabelled_chords
from knowledge_sources.repeats.feedback import FEEDBACK
from knowledge_sources.rhythm import RHYTHM
from knowledge_sources.separation import SEPARATION
from knowledge_sources.spectrum.downmix import downmix
from knowledge_sources.spectrum.onsets import onsets
from knowledge_sources.spectrum.partials import peak_tracking
from knowledge_sources.spectrum.spectra import spectrum
from knowledge_sources.spectrum.tuning import tuning
from knowledge_sources.structure.knowledge import STRUCTURE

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
_BLIND = (
    minimum_volume.minimum_volume,
    minimum_volume.minimum_volume_testimony,
    shift_invariant.shift_invariant,
    shift_invariant.shift_invariant_testimony,
    multiple_cause.multiple_cause,
    multiple_cause.multiple_cause_testimony,
    sparse_coding.sparse_coding,
    sparse_coding.sparse_coding_testimony,
)
_SECOND_ROUND = (own_templates, language_model, language_testimony, rehearing, second_look)

PROFILES: dict[str, tuple[KnowledgeSource, ...]] = {
    "fast": _ALWAYS,
    "default": (*_ALWAYS, *_CLASSICAL, *_LESSER, plca.plca),
    "full": (
        *_ALWAYS,
        *_CLASSICAL,
        *(each.configured(beside_salience=True) for each in _LESSER),
        plca.plca.configured(least_doubt=0.0, most_doubt=1e6, glance=False),
        *_BLIND,
        *_SECOND_ROUND,
        pitch_bends,
        *SEPARATION,
        *STRUCTURE,
        *FEEDBACK,
    ),
}
"""Who may work on a tile, and how much doubt it takes. No profile depends on the clock."""
RELEARNING = (own_templates, rehearing, lesson, lesson_testimony)
"""Who joins any profile to learn from a person's corrections."""
