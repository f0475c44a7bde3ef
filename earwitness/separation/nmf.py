"""The method `nmf`: one stem for each sound that minimum-volume NMF finds in one channel."""

from collections.abc import Iterator, Sequence

from blackboard import Hypothesis, KnowledgeSource
from earwitness.errors import CallError
from earwitness.separation.request import Request
from earwitness.separation.result import Separation
from knowledge_sources.separation.one_channel.components import beta_nmf, blind_components
from knowledge_sources.separation.one_channel.grouping import blind_sources
from knowledge_sources.separation.one_channel.stems import component_stems
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import BlindSource, Decomposition

MOST_SOURCES = 32
_LEAST_RANK = 16


class NmfSeparation(Separation):
    """Each sound in every channel."""

    method = "nmf"

    @classmethod
    def knowledge(cls, request: Request) -> Sequence[KnowledgeSource]:
        count = int(request.sources or 0)
        if count > MOST_SOURCES:
            raise CallError(f"the method nmf finds at most {MOST_SOURCES} sources, not {count}")
        if request.model is not None:
            raise CallError("the method nmf takes no model")
        learner = blind_components
        if count:  # With no need to count them, a lighter weight leaves a closer fit.
            learner = learner.configured(rank=max(2 * count, _LEAST_RANK), weight=3.0, fewest=count)
        return [learner, beta_nmf, blind_sources.configured(sources=count)]

    @classmethod
    def foreseen(cls, request: Request) -> Sequence[str]:
        return [f"sound{number + 1}" for number in range(request.sources or 1)]

    @property
    def _sources(self) -> list[BlindSource]:
        return sorted(self.board.query(BlindSource), key=lambda each: (len(each.name), each.name))

    @property
    def sources(self) -> dict[str, Hypothesis]:
        return {source.name: source for source in self._sources}

    def blocks(self) -> Iterator[Floats]:
        whole, groups = self.board.query(Decomposition).first(), [s.columns for s in self._sources]
        return component_stems(self._audio.blocks(), self.rate, whole.templates, groups, whole.beta)
