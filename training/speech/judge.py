"""Fits the belief that speech and music are there: `python -m training.speech.judge SHARED`.

It prints how they do on readings and pieces that they were not fitted on.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from blackboard import Weights, calibration_error
from earwitness.analysis import analyse, open_audio
from knowledge_sources.spectrum.downmix import downmix
from knowledge_sources.speech.presence import CREDIBLE, SOUNDS, WEIGHTS, measures
from knowledge_sources.speech.speaker import speaker
from knowledge_sources.speech.witnesses import fshmm, speech_network
from knowledge_sources.units import RATE, Bools, Floats, Ints
from knowledge_sources.vocabulary import SpeechFit, SpeechHint
from training.speech.passages import FOLDS, passages

Columns = dict[str, Floats]
_SHRINKAGE = 0.03


def _measured(samples: Floats) -> dict[str, dict[str, float]]:
    witnesses = [downmix, speaker, speech_network, fshmm]
    board = analyse(open_audio(samples, RATE), witnesses, 1, False).board
    hint, fits = board.query(SpeechHint).first(), board.query(SpeechFit)
    models = fits.first().odds.array if len(fits) else None
    return measures(hint.power.array, hint.odds.array, models)


def _rows(columns: Columns, chosen: Bools) -> Columns:
    return {name: values[chosen] for name, values in columns.items()}


def _cross_validated(columns: Columns, present: Bools, folds: Ints) -> Floats:
    belief = np.empty(len(present))
    for fold in range(FOLDS):
        own = folds == fold
        fitted = Weights.fit(_rows(columns, ~own), present[~own], shrinkage=_SHRINKAGE)
        belief[own] = fitted.belief(_rows(columns, own))
    return belief


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    cases = [
        (each.fold, each.kind, each.truth.any(axis=1), _measured(each.truth.sum(axis=0)))
        for each in passages(parser.parse_args().shared)
    ]
    folds, kinds, truths, measured = map(np.array, zip(*cases, strict=True))
    model = {}
    for sound, present in zip(SOUNDS, truths.T, strict=True):
        names = measured[0][sound]
        columns = {name: np.array([each[sound][name] for each in measured]) for name in names}
        belief = _cross_validated(columns, present, folds)
        print(f"{sound}: calibration error {calibration_error(belief, present):.3f}; heard in")
        for kind in dict.fromkeys(kinds):
            heard = belief[kinds == kind] >= CREDIBLE
            print(f"  {heard.sum()} of {len(heard)} passages of {kind}")
        fitted = Weights.fit(columns, present, shrinkage=_SHRINKAGE)
        rounded = {name: round(weight, 3) for name, weight in fitted.weights.items()}
        model[sound] = {"prior": round(fitted.prior, 3), "weights": rounded}
    WEIGHTS.write_text(json.dumps(model, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
