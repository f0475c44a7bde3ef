"""Fitting the weights and the threshold on scenes whose examples the witnesses never met."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from blackboard.belief import Weights
from knowledge_sources.events.mixtures import Scene
from knowledge_sources.events.model import EventClass, judged_measures
from knowledge_sources.events.tracking import MEASURES, Heard, propose
from knowledge_sources.units import Bools, Floats, Ints

LEAST_OVERLAP = 1 / 3
"""An event is right if it shares this much of the time that it and a true one cover."""
_MOST_STEPS = 100_000
_SURELY_WRONG = (
    {"templates.share": float(np.log(0.01)), "templates.lead": 0.0, "level": 0.0},
    {"network.mean": -2.0, "network.sure": 0.1},
    {"length.short": 6.0},
) * 5
"""Candidates that are usual but for these measures. They join those of the trials, because with
easy classes hardly any of those is wrong, and the judge would learn to accept everything."""
_THRESHOLDS = np.arange(20, 65, 5) / 100


class Calibration(NamedTuple):
    """The fitted parts of an `EventModel`, and its `classes` with their scores."""

    classes: tuple[EventClass, ...]
    presence: Weights
    judge: Weights
    usual: dict[str, float]
    threshold: float


def matched(found: Floats, truth: Floats) -> Bools:
    """Which rows of start, end and class are right. Each true one serves its best overlap only."""
    right = np.zeros(len(found), bool)
    for start, end, kind in truth if len(found) else ():
        shared = np.minimum(found[:, 1], end) - np.maximum(found[:, 0], start)
        overlap = shared / (np.maximum(found[:, 1], end) - np.minimum(found[:, 0], start))
        overlap[(found[:, 2] != kind) | right] = 0
        right[overlap.argmax()] |= overlap.max() >= LEAST_OVERLAP
    return right


def calibrate(
    trials: Sequence[tuple[Scene, Heard]], classes: tuple[EventClass, ...], step: float
) -> Calibration:
    """Fit how to weigh what was heard in scenes, and choose the threshold with the best F."""
    presence = _presence(trials, len(classes))
    rows, values, rights, wanted = [], [], [], []
    for scene, heard in trials:
        proposals = propose(heard, presence)[1]
        found = np.array([each[:3] for each in proposals]).reshape(-1, 3)
        truth = np.array(scene.marks, float).reshape(-1, 3)
        truth[:, :2] = truth[:, :2].clip(0, len(scene.power)) / 2
        rows.append(found)
        values += [each.values for each in proposals]
        rights.append(matched(found, truth))
        wanted.append(truth[:, 2])
    first, last, kinds = np.concatenate(rows).astype(int).T
    right, true_kinds = np.concatenate(rights), np.concatenate(wanted).astype(int)
    table = np.reshape(values, (-1, len(MEASURES)))
    measures = judged_measures(classes, kinds, (last - first) * step, table)
    # Measured from the usual, a term is for a candidate or against it as its sign says.
    usual = {name: float(each.sum() / max(len(each), 1)) for name, each in measures.items()}
    measures = {name: each - usual[name] for name, each in measures.items()}
    wrong = [
        {name: case[name] - usual[name] for name in case}
        for case in _SURELY_WRONG
        if case.keys() <= usual.keys()
    ]
    judge = _fitted(measures, right, wrong)

    belief = judge.belief(measures)
    scores = [_f_measure(belief >= each, right, len(true_kinds)) for each in _THRESHOLDS]
    # The scores are noisy, and flat around their best: the middle of that plateau is taken.
    threshold = round(float(np.median(_THRESHOLDS[scores >= np.max(scores) - 0.01])), 3)
    scored = tuple(
        replace(each, score=_class_score(kind, belief >= threshold, right, kinds, true_kinds))
        for kind, each in enumerate(classes)
    )
    return Calibration(scored, presence, judge, usual, threshold)


def _presence(trials: Sequence[tuple[Scene, Heard]], classes: int) -> Weights:
    evidence = [heard.evidence() for _, heard in trials]
    truth = np.concatenate([(scene.states(classes).T > 0).ravel() for scene, _ in trials])
    some = slice(None, None, len(truth) // _MOST_STEPS + 1)
    measures = {
        name: np.concatenate([each[name].ravel() for each in evidence])[some]
        for name in evidence[0]
    }
    return _fitted(measures, truth[some])


def _fitted(
    measures: dict[str, Floats], truth: Bools, wrong: Sequence[dict[str, float]] = ()
) -> Weights:
    """Fit to `measures`, and to some `wrong` cases that are average in whatever they leave out.

    One right and one wrong case, both wholly average, keep the fit finite if all were alike.
    """
    cases: list[dict[str, float]] = [{}, {}, *wrong]
    padded = {
        name: np.append(each, [case.get(name, each.sum() / max(len(each), 1)) for case in cases])
        for name, each in measures.items()
    }
    return Weights.fit(padded, np.append(truth, np.arange(len(cases)) == 0))


def _f_measure(accepted: Bools, right: Bools, wanted: int) -> float:
    return float(2 * (accepted & right).sum() / max(accepted.sum() + wanted, 1))


def _class_score(
    kind: int, accepted: Bools, right: Bools, kinds: Ints, true_kinds: Ints
) -> float | None:
    wanted = int((true_kinds == kind).sum())
    return round(_f_measure(accepted & (kinds == kind), right, wanted), 2) if wanted else None
