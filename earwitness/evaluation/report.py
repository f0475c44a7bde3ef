"""What an evaluation found, as objects, as JSON data and as text."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from blackboard import Blackboard
from earwitness.errors import require_known
from earwitness.evaluation.causes import cause_of, evidence_on
from earwitness.evaluation.kinds import ENDS, EXTRA, MISSED, Fault
from knowledge_sources.units import note_name

_SIDES = {"extra": EXTRA, "missed": MISSED, "end": ENDS}
_LISTED = {"notes": EXTRA + MISSED, "all": EXTRA + MISSED + ENDS, "none": ()}


class Score(NamedTuple):
    """mir_eval's measures, and the number of notes that are `right`."""

    precision: float
    recall: float
    f_measure: float
    right: int


class Mistake(NamedTuple):
    """A note that is `extra`, `missed` or has a wrong `end`, as its `error` says.

    `cause` is what the other side's notes show. With a board, `evidence` is what the board made of
    the note, and `id` is the note's there, if it has one.
    """

    error: str
    kind: str
    onset: float
    offset: float
    pitch: float
    cause: str
    evidence: str = ""
    id: str = ""

    def __str__(self) -> str:
        opening = f"{self.onset:8.2f} s  {note_name(round(self.pitch)):<4} {self.error:<6}  "
        kind = "" if self.kind.startswith("other") else f"{self.kind}: "
        below = f"\n{' ' * len(opening)}{self.evidence}" if self.evidence else ""
        return f"{opening}{kind}{self.cause}{below}" + (f"  [{self.id}]" if self.id else "")


@dataclass(frozen=True, repr=False)
class Evaluation:
    """The scores by `onset` and `with_offset`, and the number of notes on each side.

    `advice` tells of a delay or a transposition that would mend much of the estimate.
    """

    onset: Score
    with_offset: Score
    reference_notes: int
    estimated_notes: int
    advice: str
    tolerance: float
    board: Blackboard | None = field(compare=False)
    _faults: list[Fault]

    @property
    def counts(self) -> dict[str, int]:
        """How many errors there are of each kind."""
        counted = Counter(fault.kind for fault in self._faults)
        return {kind: counted[kind] for kind in _LISTED["all"]}

    @cached_property
    def errors(self) -> list[Mistake]:
        """Every error, in order of time."""
        return list(self._mistakes("all"))

    def to_dict(self, errors: str = "all") -> dict[str, Any]:
        """The same as JSON data. `errors` lists `all`, `none`, or the extra and missed `notes`."""
        return {
            "onset": self.onset._asdict(),
            "with_offset": self.with_offset._asdict(),
            "reference_notes": self.reference_notes,
            "estimated_notes": self.estimated_notes,
            "advice": self.advice,
            "counts": self.counts,
            "errors": [each._asdict() for each in self._mistakes(errors)],
        }

    def text(self, errors: str = "notes") -> str:
        """The `errors`, chosen as for `to_dict`, and then the totals."""
        listed = "\n".join(map(str, self._mistakes(errors)))
        lines = [
            f"notes: {self.reference_notes} in the reference, "
            f"{self.estimated_notes} in the estimate",
            "             precision  recall      F  right",
        ]
        for name, it in ("onset", self.onset), ("with offset", self.with_offset):
            lines.append(
                f"{name:<11} {it.precision:10.3f} {it.recall:7.3f} {it.f_measure:6.3f} {it.right:6}"
            )
        counts = self.counts
        for side, kinds in _SIDES.items():
            if total := sum(counts[kind] for kind in kinds):
                found = sorted(filter(counts.get, kinds), key=lambda kind: -counts[kind])
                each = ", ".join(
                    f"{counts[kind]} {kind.removesuffix(f' {side}')}" for kind in found
                )
                lines.append(f"{total} {'with a wrong end' if side == 'end' else side}: {each}")
        return "\n\n".join(filter(None, [listed, "\n".join(lines), self.advice]))

    def __repr__(self) -> str:
        return self.text("none")

    def _mistakes(self, errors: str) -> Iterator[Mistake]:
        require_known(errors, _LISTED, "a choice of errors")
        for fault in self._faults:
            if fault.kind in _LISTED[errors]:
                side = next(side for side, kinds in _SIDES.items() if fault.kind in kinds)
                heard = () if self.board is None else evidence_on(self.board, fault, self.tolerance)
                yield Mistake(side, fault.kind, *fault.note, cause_of(fault), *heard)
