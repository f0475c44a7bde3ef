"""The knowledge sources for parts. They are not in `__init__`, so reading a board skips them."""

from knowledge_sources.parts.cast import cast
from knowledge_sources.parts.learned import learned_instruments
from knowledge_sources.parts.pedal import sustain_pedal
from knowledge_sources.parts.streaming import streaming
from knowledge_sources.parts.timbres import note_timbres

PARTS = (learned_instruments, note_timbres, cast, streaming, sustain_pedal)
