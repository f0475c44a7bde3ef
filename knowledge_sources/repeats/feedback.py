"""The knowledge sources by which repeats feed back into notes and chords. They need `bars`."""

from blackboard import KnowledgeSource
from knowledge_sources.repeats import chords, echoes, notes

FEEDBACK: tuple[KnowledgeSource, ...] = (
    echoes.note_echoes,
    notes.expected_notes,
    notes.faint_onsets,
    notes.repeat_testimony,
    echoes.harmony_echoes,
    chords.expected_chords,
    chords.echoed_harmony,
)
