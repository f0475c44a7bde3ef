"""The evidence for all that begins in a tile, so that a page can say why with no server.

It reads the claims by column: asking `board.why` of each note would take longer than the analysis.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from blackboard import Blackboard, Entry, Window
from blackboard.batch import DOUBTED, FINAL, Batch
from blackboard.claims import SUPPORTING
from earwitness import missing
from earwitness.viewer.layout import JUDGED, Columns, Tiles, shown_kinds, stands
from earwitness.wording import MEANINGS, as_clause, hundredths
from knowledge_sources.units import Ints
from knowledge_sources.vocabulary import (
    ONSET_STEP,
    TILE,
    Candidate,
    Case,
    EventRoll,
    Note,
    OnsetMap,
    Partial,
    Testimony,
)

_MOST_CITED = 12
_NO_KEY = 0  # No witness proposes this pitch, so its absence shows what they all did in a tile.


def tile_evidence(board: Blackboard, tiles: Tiles, tile: int) -> dict[str, Any]:
    """The `reasons` by id, and what answers "why not" for a note or, in `sounds`, for an event."""
    reasons: dict[str, Any] = {}
    for kind in shown_kinds(board):
        owned = tiles.owned(board, kind, tile)
        reasons |= _reasons(board, owned if kind in JUDGED else owned[stands(owned)])
    absence = board.why_not(Note, at=tile * TILE, pitch=_NO_KEY)
    steps = [vars(step) for step in absence.steps if missing._could_propose(board, step)]
    return {
        "reasons": reasons,
        "absence": {"summary": absence.summary.replace("such Note", "such note"), "steps": steps},
        "onsets": _onsets(board, tile),
        "candidates": _candidates(board, tiles.reaching(board, Candidate, tile)),
        "sounds": next(map(_sounds, tiles.owned(board, EventRoll, tile)), None),
    }


def meanings(board: Blackboard) -> dict[str, dict[str, str]]:
    """What each term is about, by the kind that it weighs."""
    found = dict(MEANINGS["Note"])
    for entry, batch in board.shelf(Testimony).batches(FINAL):
        if declared := board.declarations.get(entry.source):
            found[batch.columns["witness"][0]] = as_clause(declared.description)
    return MEANINGS | {"Note": found}


def _sounds(roll: EventRoll) -> dict[str, Any]:
    return {"labels": roll.labels, "step": roll.step, "hundredths": roll.hundredths.tolist()}


def _onsets(board: Blackboard, tile: int) -> dict[str, Any] | None:
    """The network's onset probabilities in and just around a tile, and what a proposal needs."""
    if (proposer := board.declarations.get(missing._PROPOSER)) is None:
        return None
    start, end = tile * TILE - missing._BEFORE, (tile + 1) * TILE + missing._AFTER
    rows = [
        {"start": round(time, 3), "hundredths": row}
        for each in board.window(OnsetMap, start, end)
        for n, row in enumerate(each.hundredths.tolist())
        if start - ONSET_STEP <= (time := each.start + n * ONSET_STEP) <= end
    ]
    return {
        "source": proposer.name,
        "threshold": proposer.settings["threshold"],
        "before": missing._BEFORE + ONSET_STEP,
        "after": missing._AFTER,
        "rows": rows,
    }


def _reasons(board: Blackboard, items: Window[Any]) -> dict[str, Any]:
    found: list[dict[str, Any]] = [{} for _ in range(len(items))]
    for entry, batch, rows in _deciding(board, items, FINAL):
        own = np.flatnonzero(rows >= 0)
        terms = {name: term[own].tolist() for name, term in batch.terms.items()}
        thresholds = np.nan_to_num(batch.columns["threshold"][own]).round(3).tolist()
        for n, row in enumerate(rows[own].tolist()):
            taking_part = {name: term[n] for name, term in terms.items() if term[n] == term[n]}
            shown = dict(zip(taking_part, hundredths(list(taking_part.values())), strict=True))
            found[row].update(source=entry.source, threshold=thresholds[n], hundredths=shown)
        for role, citers, cited, upto in _citations(board, entry, batch, rows):
            _cite(board, [found[row] for row in citers.tolist()], role, cited, upto)
    for row in np.flatnonzero(items.column("_verdict") > DOUBTED):
        found[row]["reason"] = board.why(items[row], depth=0).reason
    return dict(zip(map(items.hypothesis_type.schema.id, items.key.tolist()), found, strict=True))


def _cite(
    board: Blackboard, citers: list[dict[str, Any]], role: str, cited: Window[Any], upto: int
) -> None:
    """Add each of `cited` to the reasons of the hypothesis that cites it."""
    kind, supports = cited.hypothesis_type, role in SUPPORTING
    if supports and kind is Partial:
        values = (cited.start.round(3), cited.end.round(3), cited.hz.round(1), cited.level.round())
        for citer, partial in zip(citers, np.column_stack(values).tolist(), strict=True):
            citer.setdefault("partials", []).append(partial)
    elif supports and kind is Case:
        proposals = _proposals(board, cited, upto)
        for citer, key in zip(citers, cited.key.tolist(), strict=True):
            citer.setdefault("proposals", []).extend(sorted(proposals[key]))
    elif kind is not Testimony:  # The terms stand for that.
        for citer, each in zip(citers, cited, strict=True):
            if len(others := citer.setdefault("others", [])) < _MOST_CITED:
                about = {"role": role, "text": str(each), "kind": kind.__name__, "id": each.id}
                place = {"start": each.start, "pitch": each.pitch} if kind in (Case, Note) else {}
                others.append(about | place)


def _proposals(board: Blackboard, cases: Window[Case], upto: int) -> dict[int, list[Any]]:
    found: dict[int, list[Any]] = defaultdict(list)
    for entry, batch, rows in _deciding(board, cases, upto):
        for _, citers, cited, _ in _citations(board, entry, batch, rows):
            if cited.hypothesis_type is Candidate:
                values = (cases.key[citers], cited.witness, cited.belief.round(2))
                for key, witness, belief in zip(*(v.tolist() for v in values), strict=True):
                    found[key].append((witness or "a witness", belief))
    return found


def _candidates(board: Blackboard, candidates: Window[Candidate]) -> Columns:
    sources = np.full(len(candidates), "", object)
    for entry, _, rows in _deciding(board, candidates, FINAL):
        sources[rows[rows >= 0]] = entry.source
    places = {name: candidates.column(name).tolist() for name in ("start", "end", "pitch")}
    return places | {"source": sources.tolist()}


def _deciding(
    board: Blackboard, items: Window[Any], upto: int
) -> Iterator[tuple[Entry, Batch, Ints]]:
    """Each batch that decides some of `items`, with the item that each of its rows does, or -1."""
    if not len(items):
        return
    undecided = np.ones(len(items), bool)
    shelf = board.shelf(items.hypothesis_type)
    for entry, batch in shelf.batches(upto, items.start.min(), items.start.max()):
        rows = items.rows_of(batch.columns["key"])
        decides = (rows >= 0) & undecided[rows] & (items.belief[rows] == batch.columns["belief"])
        if decides.any():
            undecided[rows[decides]] = False
            yield entry, batch, np.where(decides, rows, -1)


def _citations(
    board: Blackboard, entry: Entry, batch: Batch, rows: Ints
) -> Iterator[tuple[str, Ints, Window[Any], int]]:
    """A role, the items that cite in it, what each cites, and the round that was read."""
    margin = declared.margin if (declared := board.declarations.get(entry.source)) else 0.0
    for group in batch.citations:
        citers = rows[group.rows]
        if (citers >= 0).any():
            read = board.shelf(group.kind).resolve(
                group.upto, entry.start - margin, entry.end + margin
            )
            cited = read.rows_of(group.keys)
            kept = (citers >= 0) & (cited >= 0)
            yield group.role, citers[kept], read[cited[kept]], group.upto
