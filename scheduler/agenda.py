"""The agenda: which activations are stale, which must wait, and which fires next.

An activation is stale when something in its windows may have changed. It waits while stale work
upstream could change them again, which saves firings; the result never depends on it.
"""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache

import numpy as np

from blackboard import Blackboard, Entry
from blackboard.arrays import Array, expand
from blackboard.journal import Change
from scheduler.firing import Task
from scheduler.plan import Stage
from scheduler.strategies import Strategy

_Slot = tuple[Stage, int]


class Agenda:
    """Follows a board's journal from step `since`, and keeps the stale activations in order."""

    def __init__(
        self, board: Blackboard, stages: list[Stage], strategy: Strategy, since: int = 0
    ) -> None:
        self._board, self._stages, self._strategy = board, stages, strategy
        self._cursor, self._since = since, since
        self._known: dict[Stage, set[int]] = {stage: set() for stage in stages}
        self._stale: dict[Stage, set[int]] = {stage: set() for stage in stages}
        self._unchecked: dict[Stage, set[int]] = {stage: set() for stage in stages}
        self._waiting: dict[_Slot, list[_Slot]] = defaultdict(list)
        self._ready: dict[_Slot, Task] = {}
        self._queue: list[tuple[tuple[float, ...], int, Task]] = []
        self._arrivals = itertools.count()
        self._essential_only = False
        self._readers: Callable[..., list[Stage]] = cache(
            lambda kind, round: [stage for stage in stages if stage.sees(kind, round)]
        )

    def __len__(self) -> int:
        """How many activations are stale."""
        return sum(map(len, self._stale.values()))

    def holds(self, task: Task) -> bool:
        """Whether a task is still ready, on the snapshot that it has."""
        return self._ready.get((task.stage, task.activation.tile)) is task

    def upcoming(self, count: int | None = None) -> list[Task]:
        """The ready tasks, best first."""
        live = (item for item in self._queue if self.holds(item[2]))
        best = (task for _, _, task in heapq.nsmallest(count or len(self._queue), live))
        return [task for task in best if not self._blocker(task.stage, task.activation.tile)]

    def narrow(self, *, essential_only: bool) -> None:
        """Leave aside, or take up again, every knowledge source that is not essential."""
        if essential_only != self._essential_only:
            self._essential_only = essential_only
            self._ready.clear()
            self._waiting.clear()
            self._unchecked = {stage: set(tiles) for stage, tiles in self._stale.items()}

    def refresh(self) -> Iterator[Entry]:
        """Rate whatever has become ready. Yields each refusal once it is on the board."""
        self._catch_up()
        while unchecked := [s for s in self._stages if self._unchecked[s] and self._considers(s)]:
            stage = unchecked[0]
            tiles = self._unchecked[stage]
            for tile in sorted(tiles):
                refusal = self._check(stage, tile)
                tiles.discard(tile)
                if refusal:
                    yield self.commit(stage, refusal)
                    self._catch_up()  # Whoever heard of the refusal may have changed the board.

    def best(self) -> Task | None:
        """The task to fire next. It stays on the agenda until its entry is committed."""
        while self._queue:
            task = self._queue[0][2]
            if self.holds(task) and not self._defer(task.stage, task.activation.tile):
                return task
            heapq.heappop(self._queue)
        return None

    def commit(self, stage: Stage, entry: Entry) -> Entry:
        """Put an activation's outcome on the board, and mark what it makes stale."""
        entry = self._board.record(entry)
        self._settle(stage, entry.activation.tile)
        self._catch_up(own=True)
        return entry

    def _considers(self, stage: Stage) -> bool:
        return stage.source.essential or not self._essential_only

    def _check(self, stage: Stage, tile: int) -> Entry | None:
        if self._defer(stage, tile):
            return None
        task = Task.snapshot(self._board, stage, tile)
        before = self._board.outcome(task.activation)
        if task.is_empty if before is None else before.reading == task.reading:
            self._settle(stage, tile)
            return None
        if (refusal := task.rate()) is None:
            task.arrival = next(self._arrivals)
            self._ready[stage, tile] = task
            priority = tuple(-part for part in self._strategy(task))
            heapq.heappush(self._queue, (priority, task.arrival, task))
        return refusal

    def _defer(self, stage: Stage, tile: int) -> bool:
        """Make an activation wait, even one that was ready, if work upstream of it is stale."""
        if blocker := self._blocker(stage, tile):
            self._waiting[blocker].append((stage, tile))
            self._ready.pop((stage, tile), None)
        return blocker is not None

    def _blocker(self, stage: Stage, tile: int) -> _Slot | None:
        for other, reach in stage.upstream.items():
            if (stale := self._stale[other]) and self._considers(other):
                start, end = stage.bounds(tile, reach)
                if other.source.tile is None or math.isinf(start):
                    return other, max(stale)
                size = other.source.tile
                for near in range(math.floor(start / size), math.ceil(end / size)):
                    if near in stale:
                        return other, near
        return None

    def _settle(self, stage: Stage, tile: int) -> None:
        self._stale[stage].discard(tile)
        self._ready.pop((stage, tile), None)
        for waiter, its_tile in self._waiting.pop((stage, tile), ()):
            if its_tile in self._stale[waiter] and (waiter, its_tile) not in self._ready:
                self._unchecked[waiter].add(its_tile)

    def _mark(self, stage: Stage, tiles: Iterable[int]) -> None:
        for tile in list(tiles):
            self._known[stage].add(tile)
            self._stale[stage].add(tile)
            self._unchecked[stage].add(tile)
            self._ready.pop((stage, tile), None)

    def _catch_up(self, *, own: bool = False) -> None:
        for entry in self._board.journal[self._cursor :]:
            source, tile, round = entry.activation
            for stage in self._stages:
                # Later rounds fall back on this one, and another's entry may have undone ours.
                if stage.source.name == source and stage.round >= round + own:
                    self._mark(stage, [0 if stage.source.tile is None else tile])
            for change in entry.changes:
                if readers := self._readers(change.kind, round):
                    start, end = self._disturbed(change)
                    for stage in readers:
                        self._mark(stage, self._tiles(stage, start, end))
        self._cursor = len(self._board.journal)

    def _disturbed(self, change: Change) -> tuple[Array, Array]:
        """The spans whose verdicts a change may alter: its own, and those of their rivals."""
        start, end = change.start, change.end
        if change.kind.schema.rivals is None or not len(start):
            return start, end
        low, high = start.min(), np.nextafter(end.max(), np.inf)
        for _, batch in self._board.shelf(change.kind).batches(None, low, high):
            rows = batch.intervals.overlapping(low, high)
            start = np.append(start, batch.columns["start"][rows])
            end = np.append(end, batch.columns["end"][rows])
        return start, end

    def _tiles(self, stage: Stage, start: Array, end: Array) -> Iterable[int]:
        size, margin = stage.source.tile, stage.source.margin
        if size is None:
            return [0]
        if not len(start):
            earlier = self._board.activations() if self._since else []
            return self._known[stage] | {a.tile for a in earlier if a.source == stage.source.name}
        # Rounding must never hide a tile; one too many costs only a look at an unchanged window.
        first = np.floor((start - margin) / size - 1e-9).astype(np.int64)
        last = np.floor((end + margin) / size + 1e-9).astype(np.int64)
        if first.max() - first.min() <= 3:
            return range(int(first.min()), int(last.max()) + 1)
        tiles: list[int] = np.unique(expand(first, last + 1)[1]).tolist()
        return tiles
