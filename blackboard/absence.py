"""Why not: the first step that failed on the way to a hypothesis that does not stand."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from blackboard.arrays import among
from blackboard.batch import FINAL
from blackboard.declaration import NOTHING_TO_READ, Declaration, nothing_to_read, tile_bounds
from blackboard.explanation import Explanation, explain
from blackboard.hypotheses import Hypothesis
from blackboard.journal import Activation
from blackboard.ledger import Ledger
from blackboard.shelf import standing
from blackboard.window import Window

Cause = Literal["stands", "rejected", "not run", "declined", "never proposed"]
_STARVED = "had nothing to read here"


@dataclass(frozen=True)
class Step:
    """What one knowledge source did at the place in question."""

    source: str
    cause: Cause
    detail: str

    def __str__(self) -> str:
        return f"{self.source} {self.detail}"


@dataclass(frozen=True)
class Absence:
    """The answer to "why not".

    `nearest` explains the hypothesis that came closest, if one was claimed. `steps` run from the
    premises up. `probes` are read from stored evidence now, and are not recorded reasoning.
    """

    cause: Cause
    summary: str
    nearest: Explanation | None = None
    steps: tuple[Step, ...] = ()
    probes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON data."""
        return {
            "cause": self.cause,
            "summary": self.summary,
            "nearest": self.nearest and self.nearest.to_dict(),
            "steps": [vars(step) for step in self.steps],
            "probes": list(self.probes),
        }

    def __str__(self) -> str:
        lines = [self.summary, *(f"  {step}" for step in self.steps)]
        if self.probes:
            lines += ["Probing the stored evidence now:", *(f"  {each}" for each in self.probes)]
        return "\n".join(lines + ([str(self.nearest)] if self.nearest else []))


def explain_absence(
    board: Ledger, kind: type[Hypothesis], at: float | None, values: Mapping[str, Any]
) -> Absence:
    """Find why no `kind` with these values stands at a time."""
    name = kind.__name__
    if len(claimed := _here(board, kind, at).where(**values)):
        nearest = explain(board, (standing(claimed) or claimed).best(), depth=2)
        if nearest.status == "rejected":
            return Absence("rejected", f"This {name} was rejected: {nearest.reason}.", nearest)
        return Absence("stands", f"There is such a {name}; it is {nearest.status}.", nearest)

    chain = _upstream(board, name, set())
    steps = tuple(_step(board, declared, at, values) for declared in chain)
    probes = tuple(_probes(board, at, values))
    failed = _first_failure(board, name, {step.source: step for step in steps}, set())
    if failed is None:
        return Absence("never proposed", f"No such {name} was proposed.", None, steps, probes)
    return Absence(failed.cause, f"No such {name} was proposed: {failed}.", None, steps, probes)


def _here(board: Ledger, kind: type[Hypothesis], at: float | None) -> Window[Any]:
    return board.shelf(kind).resolve(FINAL, *(() if at is None else (at, at)))


def _writers(board: Ledger, written: str) -> list[Declaration]:
    return [each for _, each in sorted(board.declarations.items()) if written in each.writes]


def _upstream(board: Ledger, written: str, seen: set[str]) -> list[Declaration]:
    """The knowledge sources that lead to a type, each after those that it reads."""
    chain = []
    for writer in _writers(board, written):
        if writer.name not in seen:
            seen.add(writer.name)
            chain += [each for read in writer.reads for each in _upstream(board, read, seen)]
            chain.append(writer)
    return chain


def _first_failure(
    board: Ledger, written: str, steps: Mapping[str, Step], seen: set[str]
) -> Step | None:
    """The step to blame for a type's absence, or None if a writer ran and found nothing."""
    writers = [each for each in _writers(board, written) if each.name not in seen]
    seen.update(each.name for each in writers)
    if any(steps[each.name].cause in ("stands", "never proposed") for each in writers):
        return None
    for writer in writers:
        step = steps[writer.name]
        if step.cause == "not run":
            earlier = (_first_failure(board, read, steps, seen) for read in writer.reads)
            if failed := next(filter(None, earlier), None if step.detail == _STARVED else step):
                return failed
    return next((steps[w.name] for w in writers if steps[w.name].cause != "not run"), None)


def _step(
    board: Ledger, declared: Declaration, at: float | None, values: Mapping[str, Any]
) -> Step:
    name = declared.name
    kinds = [board.shelves[each].kind for each in declared.writes if each in board.shelves]
    alike = [kind for kind in kinds if values.keys() <= kind.schema.fields.keys()]
    for kind in alike if values else ():
        if (proposed := _proposed(board, name, kind, at, values)) is not None:
            why = explain(board, proposed, depth=0)
            if why.status == "rejected":
                return Step(name, "rejected", f"rejected {why.hypothesis}: {why.reason}")
            return Step(name, "stands", f"proposed {why.hypothesis}")

    seen = -math.inf, math.inf
    if declared.tile is None:
        tiles = [0]
    elif at is None:
        tiles = sorted({each.tile for each in board.activations() if each.source == name})
    else:
        tiles = [tile := math.floor(at / declared.tile)]
        seen = tile_bounds(tile, declared.tile, declared.margin)
    entries = [e for tile in tiles if (e := board.outcome(Activation(name, tile, FINAL)))]
    if any(entry.event == "fired" for entry in entries):
        detail = "fired, and proposed nothing like it" if alike else "fired"
        return Step(name, "never proposed", detail)
    read = (board.shelves[each].kind for each in declared.reads if each in board.shelves)
    if nothing_to_read((board.window(kind, *seen) for kind in read), declared.tile):
        return Step(name, "not run", _STARVED)
    if reasons := [entry.reason for entry in entries if entry.reason != NOTHING_TO_READ]:
        return Step(name, "declined", f"declined: {reasons[0]}")
    return Step(name, "not run", "did not run here")


def _proposed(
    board: Ledger, source: str, kind: type[Hypothesis], at: float | None, values: Mapping[str, Any]
) -> Hypothesis | None:
    """The most believed of a knowledge source's matching claims, from whichever tile."""
    near = board.shelf(kind).batches(FINAL, *(() if at is None else (at, at)))
    batches = [batch for entry, batch in near if entry.source == source]
    if not batches:
        return None
    here = _here(board, kind, at).where(**values)
    own = here[among(here.key, np.concatenate([batch.columns["key"] for batch in batches]))]
    return (standing(own) or own).best() if own else None


def _probes(board: Ledger, at: float | None, values: Mapping[str, Any]) -> Iterator[str]:
    for _, shelf in sorted(board.shelves.items()):
        if shelf.kind.probe is not Hypothesis.probe:
            yield from filter(None, (h.probe(at, **values) for h in _here(board, shelf.kind, at)))
