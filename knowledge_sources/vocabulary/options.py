"""A person's options, and what they leave out."""

from typing import Any

import numpy as np

from blackboard import Hypothesis, Span, hypothesis
from knowledge_sources.units import Bools, note_name


@hypothesis
class Option(Hypothesis):
    """The `value` that a person gave for an `option`."""

    option: str
    value: float

    @property
    def typed(self) -> str:
        """As it is given on the command line."""
        pitched = self.option in ("lowest", "highest")
        return f"--{self.option} {note_name(int(self.value)) if pitched else f'{self.value:.10g}'}"

    def __str__(self) -> str:
        return f"your option {self.typed}"


@hypothesis
class Hint(Option):
    """An option that changes what is heard: `start`, `end`, `tempo` or `tuning`."""


@hypothesis
class Wish(Option):
    """An option that only changes what is kept: `sensitivity`, or one of the limits in `bars`."""

    def bars(self, start: Any, end: Any, pitch: Any) -> Bools:
        """Whether each note is past this limit. A note is in the time range that it starts in."""
        past = {
            "start": start < self.value,
            "end": start >= self.value,
            "lowest": pitch < self.value,
            "highest": pitch > self.value,
            "shortest": end - start < self.value - 1e-9,
        }
        return np.asarray(past.get(self.option, np.zeros_like(start, bool)))

    def probe(self, at: float | None, **values: Any) -> str | None:
        barred = at is not None and self.bars(at, np.inf, values.get("pitch", np.nan))
        return f"{self} rules it out in any case" if barred else None


@hypothesis
class LeftOut(Span):
    """A stretch outside the time range that is asked for `by` an option."""

    by: str

    def __str__(self) -> str:
        return f"left out by {self.by}"
