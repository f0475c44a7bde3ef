"""The knowledge sources that only the full profile runs."""

from knowledge_sources.notes.bends import pitch_bends
from knowledge_sources.notes.blind import (
    minimum_volume,
    multiple_cause,
    shift_invariant,
    sparse_coding,
)
from knowledge_sources.notes.second_round.adaptation import own_templates
from knowledge_sources.notes.second_round.forecasting import language_model, language_testimony
from knowledge_sources.notes.second_round.rehearing import rehearing
from knowledge_sources.notes.second_round.second_look import second_look
from knowledge_sources.repeats.feedback import FEEDBACK
from knowledge_sources.separation import SEPARATION
from knowledge_sources.structure.knowledge import STRUCTURE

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

COSTLY = (
    *_BLIND,
    *_SECOND_ROUND,
    pitch_bends,
    *SEPARATION,
    *STRUCTURE,
    *FEEDBACK,
)
