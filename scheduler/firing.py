"""A task is an activation with a snapshot of what it reads. Firing one changes nothing."""

import math
import time
from dataclasses import dataclass, field
from traceback import walk_tb
from typing import Any

import numpy as np

from blackboard import Blackboard, BlackboardError, ClaimError, Decline, Entry, Tile, Window
from blackboard.declaration import NOTHING_TO_READ, nothing_to_read
from blackboard.identity import array_key, combine, text_key
from blackboard.journal import Activation
from blackboard.packing import pack
from scheduler.plan import Stage


class KnowledgeSourceError(BlackboardError):
    """A precondition or an action raised. The cause is chained, and nothing was posted."""


@dataclass(eq=False)
class Task:
    """An activation on the agenda. Strategies choose among these.

    `arrival` counts up as tasks become ready, and `level` counts stages from the premises.
    """

    stage: Stage = field(repr=False)
    activation: Activation
    windows: dict[str, Window[Any]] = field(repr=False)
    rating: float = 1.0
    arrival: int = 0
    seconds: float = field(default=0.0, repr=False)

    def __post_init__(self) -> None:
        self.name, self.level = self.stage.source.name, self.stage.level
        self.writes = self.stage.source.signature.writes
        self.start, self.end = self.stage.bounds(self.activation.tile)
        read = (array_key(c) for each in self.windows.values() for c in (each.key, each.belief))
        self.reading = f"{combine(self.stage.fingerprint, read):016x}"

    @classmethod
    def snapshot(cls, board: Blackboard, stage: Stage, tile: int) -> "Task":
        """The task for one tile of a stage, as the board stands now."""
        start, end = stage.bounds(tile, stage.source.margin)
        windows = {r.argument: board.window(r.kind, start, end, upto) for r, upto in stage.reads}
        return cls(stage, Activation(stage.source.name, tile, stage.round), windows)

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing to read."""
        return nothing_to_read(self.windows.values(), self.stage.source.tile)

    def rate(self) -> Entry | None:
        """Ask the precondition. Set the rating, or give the entry that records a refusal."""
        source = self.stage.source
        if self.is_empty:
            return self._entry("declined", reason=NOTHING_TO_READ)
        if source.rate is None:
            return None
        began, arguments = time.thread_time(), self._arguments()
        try:
            rating = source.rate(**{name: arguments[name] for name in source.signature.rated_on})
            if isinstance(rating, bool | np.bool_) and not rating:
                rating = None
            if not isinstance(rating, Decline | None) and math.isnan(rating):
                raise ValueError("the rating is not a number")
        except Exception as error:
            raise self._failure("precondition", error) from error
        self.seconds = time.thread_time() - began
        if isinstance(rating, Decline | None):
            reason = rating.reason if rating else "its precondition was not met"
            return self._entry("declined", reason=reason, seconds=self.seconds)
        self.rating = float(rating)
        return None

    def fire(self) -> Entry:
        """Run the action, and give the entry that would commit its claims."""
        began = time.thread_time()
        read = [(self.windows[each.argument], upto) for each, upto in self.stage.reads]
        try:
            batches = pack(self.stage.source.action(**self._arguments()), read, self.stage.round)
            for kind in {batch.kind for batch in batches}.difference(self.writes):
                raise ClaimError(f"it claims a {kind.__name__}, which it does not say it writes")
        except Exception as error:
            raise self._failure("action", error) from error
        seconds = self.seconds + time.thread_time() - began
        return self._entry("fired", batches=batches, rating=self.rating, seconds=seconds)

    def _arguments(self) -> dict[str, Any]:
        signature = self.stage.source.signature
        tile = Tile(self.start, self.end, text_key(f"{self.name}/{self.activation.tile}"))
        return {
            **signature.settings,
            **self.windows,
            **dict.fromkeys(signature.tile_arguments, tile),
        }

    def _entry(self, event: Any, **details: Any) -> Entry:
        return Entry(
            self.activation, event, start=self.start, end=self.end, reading=self.reading, **details
        )

    def _failure(self, part: str, error: Exception) -> KnowledgeSourceError:
        place = f" at {self.start:g} to {self.end:g}" if math.isfinite(self.start) else ""
        if origin := self.stage.source.origin:
            code, frames = self.stage.source.action.__code__, walk_tb(error.__traceback__)
            lines = [f", line {n}" for at, n in frames if at.f_code.co_filename == code.co_filename]
            place += f" ({origin}{''.join(lines[-1:])})"
        return KnowledgeSourceError(
            f"the {part} of knowledge source {self.name!r} failed{place}: "
            f"{type(error).__name__}: {error}"
        )
