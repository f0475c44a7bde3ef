"""The knowledge sources for structure, in a recording and in a score."""

from knowledge_sources.rhythm.drums import DRUMS
from knowledge_sources.structure.bars import bars
from knowledge_sources.structure.layers import layers
from knowledge_sources.structure.motifs import motifs, patterns
from knowledge_sources.structure.repetition import repetition
from knowledge_sources.structure.sections import sections
from knowledge_sources.structure.sides import stereo_sides
from knowledge_sources.structure.strands import STRANDS
from knowledge_sources.structure.written import track_strands, written_bars

_FROM_STRANDS = (layers, repetition, motifs, patterns, sections)
STRUCTURE = (*DRUMS, bars, stereo_sides, *STRANDS, *_FROM_STRANDS)
"""All that a transcription needs besides, to have its structure."""
WRITTEN_STRUCTURE = (written_bars, track_strands, *_FROM_STRANDS)
