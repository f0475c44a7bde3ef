"""How well each blind learner tells true cases from false ones, and what it costs.

Run `python -m benchmarks.blind_learners SHARED`. Each is also weighed as a plug-in would be,
cross-validated by piece: once by what it adds to the judge, and once by its own accuracy.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import earwitness
from benchmarks.recordings import Clip, clips
from blackboard import Weights, calibration_error, log_odds, probability, time_spent
from earwitness.witness_weights import Trial, fit_beside, trial_of
from knowledge_sources.catalogue import PROFILES
from training.judge import folds

WITNESSES = ("shift_invariant", "multiple_cause", "sparse_coding", "minimum_volume")
COLUMNS = "Witness", "AUC of `dip`", "CPU ms", "Judge", "With `fit_witness`", "With its own odds"


def fit_alone(trials: list[Trial]) -> Weights:
    """The witness's likelihood ratio, as if it were independent of the others."""
    base = float(log_odds(np.concatenate([each.right for each in trials]).mean()))
    return fit_beside(each._replace(judged=0 * each.judged + base) for each in trials)


def scores(trials: Mapping[Clip, Trial], fit: Callable[[list[Trial]], Weights]) -> str:
    """The log loss and the calibration error over all cases."""
    fold = folds(list(trials))
    weights = {n: fit([t for c, t in trials.items() if fold[c] != n]) for n in set(fold.values())}
    totals = [
        trial.judged + sum(fitted.terms({n: trial.measures[n] for n in fitted.weights}).values())
        for clip, trial in trials.items()
        for fitted in [weights[fold[clip]]]
    ]
    total, right = np.concatenate(totals), np.concatenate([t.right for t in trials.values()])
    loss = np.logaddexp(0, np.where(right, -total, total)).mean()
    return f"{loss:.3f} / {calibration_error(probability(total), right):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds recordings/notes")
    learners = [source for source in PROFILES["full"] if source.name.startswith(WITNESSES)]
    trials, spent, seconds = defaultdict(dict), Counter(), 0.0
    for clip in clips(parser.parse_args().shared):
        result = earwitness.transcribe(clip.audio, extra=learners, jobs=1)
        spent.update(time_spent(result.board.journal))
        seconds += result.seconds
        for witness in WITNESSES:  # Each is then tried beside the default's witnesses alone.
            board = result.board.at_step(len(result.board.journal))
            for other in set(WITNESSES) - {witness}:
                board.withdraw(f"{other}_testimony")
            trials[witness][clip] = trial_of(witness, board, clip.truth)

    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for witness, tried in trials.items():
        right, dip = np.hstack([(each.right, each.measures["dip"]) for each in tried.values()])
        cost = 1000 * (spent[witness] + spent[f"{witness}_testimony"]) / seconds
        cells = [scores(tried, fit) for fit in (lambda _: Weights(0, {}), fit_beside, fit_alone)]
        print(
            f"| `{witness}` | {roc_auc_score(right, dip):.2f} | {cost:.1f} | {' | '.join(cells)} |"
        )


if __name__ == "__main__":
    main()
