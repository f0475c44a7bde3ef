"""Blind separation of one channel: minimum-volume NMF finds components, which form sources."""

from blackboard import KnowledgeSource
from knowledge_sources.separation.one_channel.components import beta_nmf, blind_components
from knowledge_sources.separation.one_channel.grouping import blind_sources

__all__ = ["ONE_CHANNEL", "beta_nmf", "blind_components", "blind_sources"]

ONE_CHANNEL: tuple[KnowledgeSource, ...] = (blind_components, beta_nmf, blind_sources)
