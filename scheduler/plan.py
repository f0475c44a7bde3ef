"""Registration: checks a list of knowledge sources and unrolls its feedback loops into stages."""

import graphlib
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from blackboard import DeclarationError, Hypothesis, KnowledgeSource
from blackboard.batch import FINAL
from blackboard.declaration import Read, tile_bounds
from blackboard.journal import NO_ROUND
from scheduler.fingerprint import fingerprint


@dataclass(eq=False)
class Stage:
    """One knowledge source in one round.

    `reads` pairs each argument with the last round that it sees. `upstream` gives, for each stage
    that can affect this one, how far beyond a tile it can do so. `level` counts stages from the
    premises.
    """

    source: KnowledgeSource
    round: int
    reads: list[tuple[Read, int]]
    upstream: dict["Stage", float] = field(default_factory=dict)
    level: int = 0

    def bounds(self, tile: int, margin: float = 0.0) -> tuple[float, float]:
        """The stretch of time that a tile covers, widened by `margin`."""
        return tile_bounds(tile, self.source.tile, margin)

    @cached_property
    def fingerprint(self) -> int:
        """A key that changes with the knowledge source's settings, tile and margin."""
        return fingerprint([self.source.signature.settings, self.source.tile, self.source.margin])

    def sees(self, kind: type[Hypothesis], round: int) -> bool:
        """Whether claims of a type, made in a round, can reach one of this stage's windows."""
        return any(read.kind is kind and round <= upto for read, upto in self.reads)


def plan(sources: Iterable[KnowledgeSource]) -> list[Stage]:
    """The stages, each after those that it reads, in an order that registration does not affect."""
    named: dict[str, KnowledgeSource] = {}
    for source in sources:
        if not isinstance(source, KnowledgeSource):
            name = getattr(source, "__name__", source)
            raise DeclarationError(f"{name!r} is not declared with @knowledge_source")
        if source.name in named:
            raise DeclarationError(f"two knowledge sources are named {source.name!r}")
        named[source.name] = source
    listed = [named[name] for name in sorted(named)]
    _refuse_undeclared_loops(listed)

    reach = _reach(listed, through_previous=True)
    stages = []
    for source in listed:
        loop = [other for other in reach[source] if source in reach[other]]
        looped = {kind for other in loop for kind in other.signature.writes}
        for round in range(max(other.rounds or 1 for other in loop)) if loop else [NO_ROUND]:
            reads = [
                (read, round - read.previous if read.kind in looped else FINAL)
                for read in source.signature.reads
            ]
            stages.append(Stage(source, round, reads))
    _link(stages)
    return sorted(stages, key=lambda stage: (stage.level, stage.source.name, stage.round))


def _reach(
    sources: list[KnowledgeSource], *, through_previous: bool
) -> Mapping[KnowledgeSource, set[KnowledgeSource]]:
    """For each knowledge source, every one that its claims can lead to."""
    reach = {
        writer: {
            reader
            for reader in sources
            for read in reader.signature.reads
            if read.kind in writer.signature.writes and (through_previous or not read.previous)
        }
        for writer in sources
    }
    for middle in sources:
        for reached in reach.values():
            if middle in reached:
                reached |= reach[middle]
    return reach


def _refuse_undeclared_loops(sources: list[KnowledgeSource]) -> None:
    reach = _reach(sources, through_previous=False)
    for source in sources:
        for read in source.signature.reads:
            writers = (each for each in reach[source] if read.kind in each.signature.writes)
            if not read.previous and (names := sorted(each.name for each in writers)):
                raise DeclarationError(
                    f"knowledge source {source.name!r} argument {read.argument!r} closes a loop "
                    f"through {names[0]!r}: annotate one argument in the loop as Previous[T], "
                    "and bound it with rounds="
                )


def _link(stages: list[Stage]) -> None:
    parents = {
        stage: [
            other
            for other in stages
            if any(stage.sees(kind, other.round) for kind in other.source.signature.writes)
            or (other.source is stage.source and other.round < stage.round)
        ]
        for stage in stages
    }
    for stage in graphlib.TopologicalSorter(parents).static_order():
        timeless = {read.kind for read, _ in stage.reads if not read.kind.schema.timed}
        for parent in parents[stage]:
            stage.level = max(stage.level, parent.level + 1)
            if parent.source.seldom and parent.source is not stage.source:
                continue
            everywhere = timeless.intersection(parent.source.signature.writes)
            near = math.inf if everywhere else stage.source.margin
            # Tiles of another size stick out beyond this one's edges.
            aligned = parent.source.tile == stage.source.tile and not near
            beyond = near + (0.0 if aligned else parent.source.tile or math.inf)
            reached = {parent: near} | {s: beyond + far for s, far in parent.upstream.items()}
            for other, far in reached.items():
                stage.upstream[other] = max(stage.upstream.get(other, 0.0), far)
