"""The method `ica`: one stem for each source that several microphones heard."""

from collections.abc import Iterator, Sequence

from blackboard import Hypothesis, KnowledgeSource
from earwitness.aside import ICA
from earwitness.errors import CallError
from earwitness.separation.request import AUTO, Request
from earwitness.separation.result import DeclinedError, Separation
from knowledge_sources.separation.excerpt import MOST_SOURCES
from knowledge_sources.separation.panned import panned_ica
from knowledge_sources.separation.room import room_ica
from knowledge_sources.separation.sources import CREDIBLE, sound_sources
from knowledge_sources.separation.stems import source_stems
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import Source, Unmixing

_UNHEARD = 40.0  # Decibels under the loudest source.


class IcaSeparation(Separation):
    """Sources as the first microphone heard them."""

    method = "ica"

    @classmethod
    def knowledge(cls, request: Request) -> Sequence[KnowledgeSource]:
        count = int(request.sources or 0)
        if request.method != AUTO and count and not 2 <= count <= MOST_SOURCES:
            raise CallError(f"ICA finds 2 to {MOST_SOURCES} sources, not {count}")
        if request.model is not None:
            raise CallError("the method ica takes no model")
        return [*(each.configured(sources=count) for each in (panned_ica, room_ica)), sound_sources]

    @classmethod
    def foreseen(cls, request: Request) -> Sequence[str]:
        return [f"source{number + 1}" for number in range(request.sources or 2)]

    @classmethod
    def analysis_name(cls) -> str:
        return ICA

    def require_found(self, request: Request) -> None:
        if not len(found := self.board.query(Source)):
            reasons = (each.reason for each in self.board.journal if each.source.endswith("_ica"))
            reason = next(reasons, "the recording is too short")
        elif request.method == AUTO and found.belief.max() < CREDIBLE:
            reason = "what it found are echoes or blends of one another"
        else:
            return
        raise DeclinedError(self._audio.name, "ICA", reason)

    @property
    def _sources(self) -> list[Source]:
        return sorted(self.board.query(Source), key=lambda source: source.name)

    @property
    def sources(self) -> dict[str, Hypothesis]:
        return {source.name: source for source in self._sources}

    @property
    def unheard(self) -> tuple[str, ...]:
        loudest, *others = self._sources
        return tuple(each.name for each in others if each.level < loudest.level - _UNHEARD)

    def blocks(self) -> Iterator[Floats]:
        filters = self.board.query(Unmixing).first().filters
        ordered = filters[:, [source.output for source in self._sources]]
        return (each[..., None] for each in source_stems(self._audio.blocks(), self.rate, ordered))
