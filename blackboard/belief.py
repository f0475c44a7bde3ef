"""Belief as a calibrated probability: log-odds, fitted weights, and a measure of calibration."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from blackboard.arrays import Array


def probability(log_odds: ArrayLike) -> Array:
    """The probability that log-odds stand for."""
    return np.asarray(np.exp(-np.logaddexp(0.0, -np.asarray(log_odds, float))))


def log_odds(belief: ArrayLike, *, limit: float = 1e-6) -> Array:
    """The log-odds of a probability, kept finite by holding it `limit` away from 0 and 1."""
    held = np.clip(np.asarray(belief, float), limit, 1 - limit)
    return np.asarray(np.log(held / (1 - held)))


@dataclass(frozen=True)
class Weights:
    """A logistic model that turns measures into a claim's `terms`.

    A measure is NaN where its witness did not run. It then adds nothing, unlike a measure that
    heard nothing. Measures named `witness.detail` add into one term, named `witness`.
    """

    prior: float
    weights: Mapping[str, float]

    def terms(self, measures: Mapping[str, ArrayLike]) -> dict[str, Array]:
        """The prior and each witness's share of the log-odds."""
        terms = {"prior": np.asarray(self.prior)}
        for name, values in measures.items():
            witness, share = name.partition(".")[0], self.weights[name] * np.asarray(values, float)
            if (before := terms.get(witness)) is not None:
                share = np.where(np.isnan(before), share, before + np.nan_to_num(share))
            terms[witness] = share
        return terms

    def belief(self, measures: Mapping[str, ArrayLike]) -> Array:
        """The probability that the terms add up to."""
        return probability(sum(np.nan_to_num(term) for term in self.terms(measures).values()))

    @classmethod
    def fit(
        cls,
        measures: Mapping[str, ArrayLike],
        truth: ArrayLike,
        *,
        importance: ArrayLike | None = None,
        shrinkage: float = 1.0,
    ) -> "Weights":
        """Fit weights to cases whose truth is known, each counted by its `importance`."""
        from sklearn.linear_model import LogisticRegression  # Takes a second to import.

        cases = np.nan_to_num(np.array(list(measures.values()), float).T)
        # Lighter cases make a heavier penalty, whose own keyword changed in scikit-learn 1.10.
        counts = np.ones(len(cases)) if importance is None else np.asarray(importance)
        model = LogisticRegression(solver="newton-cholesky")
        model.fit(cases, truth, sample_weight=counts / shrinkage)
        weights = dict(zip(measures, model.coef_[0].tolist(), strict=True))
        return cls(float(model.intercept_[0]), weights)


def calibration_error(belief: ArrayLike, truth: ArrayLike, *, bins: int = 10) -> float:
    """The expected gap between belief and how often it is right, over equal bins."""
    stated = np.asarray(belief, float)
    which = np.minimum((stated * bins).astype(int), bins - 1)
    gaps = np.bincount(which, stated - np.asarray(truth, float))
    return float(np.abs(gaps).sum() / max(len(stated), 1))
