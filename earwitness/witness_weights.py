"""Weighs a new witness by what it adds to the judge, on recordings whose notes are known."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from blackboard import Blackboard, Weights, probability
from earwitness.aside import require_transcribed
from earwitness.errors import CallError, require_known
from earwitness.evaluation.matching import matched
from earwitness.evaluation.reading import Notes, note_rows, opened
from earwitness.result import Transcription
from knowledge_sources.notes.judge.evidence import gather_measures
from knowledge_sources.notes.judge.weighing import shipped_panels, weigh
from knowledge_sources.units import Bools, Floats
from knowledge_sources.vocabulary import Candidate, Case, Testimony


class Trial(NamedTuple):
    """For each case that a witness spoke of: the log-odds without it, its measures, the truth."""

    judged: Floats
    measures: Mapping[str, Floats]
    right: Bools


def fit_witness(witness: str, examples: Iterable[tuple[Notes, Notes]]) -> Weights:
    """Weights for a witness's measures, to give to `testify`.

    Each example is a result or a saved board on which it testified, and the true notes in any form
    that `evaluate` takes. The judge's own log-odds are held fixed, so a measure earns weight only
    for what the other witnesses missed.
    """
    trials: list[Trial] = []
    heard: set[str] = set()
    for given, truth in examples:
        if not isinstance(result := opened(given), Transcription):
            raise CallError("each example is a result or a saved board, and then its true notes")
        require_transcribed(result.board.meta)
        heard.update(result.board.query(Testimony, replaced=True).witness)
        trials.append(trial_of(witness, result.board, note_rows(truth)))
    require_known(witness, sorted(heard), "a witness in these examples")
    return fit_beside(trials)


def trial_of(witness: str, board: Blackboard, truth: Floats) -> Trial:
    """How the judge and a witness fare against rows of true onset, offset and pitch."""
    cases = board.query(Case, replaced=True)
    said = board.query(Testimony, replaced=True), board.query(Candidate, replaced=True)
    others = gather_measures(cases, *said)
    own = {
        name.removeprefix(f"{witness}."): others.pop(name)
        for name in list(others)
        if name.rpartition(".")[0] == witness
    }
    spoke = ~np.isnan(own.pop("ran", np.full(len(cases), np.nan)))
    judged = weigh((cases.start, cases.end, cases.pitch), others, shipped_panels()).log_odds
    right = matched(truth, np.column_stack([cases.start, cases.end, cases.pitch]))
    measures = {n: each[spoke] for n, each in own.items() if n not in ("proposed", "log_odds")}
    return Trial(judged[spoke], measures, right[spoke])


def fit_beside(trials: Iterable[Trial]) -> Weights:
    """Logistic regression with the judge's log-odds as its offset.

    A weight's prior is a unit normal on its measure's own spread, so few cases give small weights.
    """
    spoken = [each for each in trials if len(each.right)]
    if not (names := sorted({name for each in spoken for name in each.measures})):
        raise CallError("there is nothing to weigh: the witness gives no measure but log_odds")
    judged, right = np.hstack([(each.judged, each.right) for each in spoken])
    table = np.hstack([[t.measures.get(n, 0 * t.judged) for n in names] for t in spoken])
    table = np.nan_to_num(table.T)
    mean, spread = table.mean(axis=0), np.where(np.ptp(table, axis=0) > 0, table.std(axis=0), 1)
    table = np.column_stack([np.ones(len(table)), (table - mean) / spread])

    def loss(weights: Floats) -> tuple[float, Floats]:
        total = judged + table @ weights
        surprise = np.logaddexp(0, total).sum() - right @ total + weights @ weights / 2
        return surprise, (probability(total) - right) @ table + weights

    fitted = minimize(loss, np.zeros(len(names) + 1), jac=True).x
    slopes = fitted[1:] / spread
    prior, *rounded = (float(f"{each:.4g}") for each in (fitted[0] - slopes @ mean, *slopes))
    return Weights(prior, dict(zip(names, rounded, strict=True)))
