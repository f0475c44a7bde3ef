"""The method `parts`: one stem for each part of the transcription, and one for the rest."""

from collections.abc import Iterator, Sequence

from blackboard import Hypothesis, KnowledgeSource
from earwitness.separation.request import Request
from earwitness.separation.result import Separation
from earwitness.settings import choose_sources
from knowledge_sources.parts.roster import RESIDUAL, parts_on
from knowledge_sources.parts.stems import part_stems, stem_names
from knowledge_sources.units import Floats


class PartSeparation(Separation):
    """Each part in every channel, and a residual."""

    method = "parts"
    follows_notes = True

    @classmethod
    def knowledge(cls, request: Request) -> Sequence[KnowledgeSource]:
        return choose_sources(parts=request.sources, model=request.model)

    @classmethod
    def foreseen(cls, request: Request) -> Sequence[str]:
        return [RESIDUAL]

    @property
    def sources(self) -> dict[str, Hypothesis]:
        return {part.name: part for part in parts_on(self.board)}

    @property
    def names(self) -> list[str]:
        return stem_names(self.board)

    def blocks(self) -> Iterator[Floats]:
        return part_stems(self.board, self._audio.blocks(), self.rate)
