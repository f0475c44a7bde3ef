"""Fits the judge's weights on the labelled recordings: `python -m training.judge SHARED`.

Each panel is fitted on what the board holds when its witnesses run. Copies of each clip with
witnesses dropped at random keep the beliefs calibrated when a user leaves one out.
"""

import argparse
import json
from collections.abc import Container, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

import earwitness
from benchmarks.recordings import FAMILIES, Clip, clips, f_measures
from blackboard import Weights, probability
from knowledge_sources.notes.judge.context import context
from knowledge_sources.notes.judge.evidence import gather_measures
from knowledge_sources.notes.judge.weighing import PANELS, WEIGHTS, Panel, first_terms
from knowledge_sources.units import Bools, Floats
from knowledge_sources.vocabulary import Candidate, Case, Testimony

RUNS: dict[str, list[dict[str, str]]] = {
    "classical": [{"without": "salience"}],
    "learned": [{"profile": "default"}, {"profile": "full"}, {"profile": "fast"}],
}
MEASURES = {
    "classical": {
        "attack": "ran early late level second octave_below twelfth_below onset",
        "common_modulation": "ran together",
        "common_onset": "ran born fundamental_born old die_together",
        "harmonicity": "ran proposed complete loudness mistuning spread",
        "monophonic": "ran lasts other swell dip",
        "plca": "ran proposed dip gain later mean",
        "proximity": "ran takes_over",
        "timbre": "ran level likeness",
        "register": "high",
    },
    "learned": {
        "salience": "proposed onset before released ends any_onset",
        "attack": "ran late octave_below onset",
        "common_modulation": "ran together",
        "common_onset": "ran old",
        "harmonicity": "ran fundamental odd spread",
        "monophonic": "ran proposed follows dip",
        "plca": "ran attack dip later share",
        "proximity": "ran takes_over",
        "timbre": "ran likeness",
        "language": "ran before after",
        "rehearing": "ran dip",
        "minimum_volume": "ran dip",
        "shift_invariant": "ran dip",
        "multiple_cause": "ran dip",
        "sparse_coding": "ran dip",
        "register": "low",
    },
}
"""What each panel weighs. `ran` is a witness's own constant, and `proposed` its own belief."""
_DROPPED = 0.15  # The chance that a copy of a clip lacks any one witness.
_COPIES = 2
_FULL_ONLY = "language proximity timbre minimum_volume shift_invariant multiple_cause sparse_coding"
_THRESHOLDS = np.arange(0.25, 0.56, 0.025)


@dataclass(frozen=True)
class Dossier:
    """One clip's cases as rows of start, end and pitch, with their measures and their truth."""

    clip: Clip
    truth: Floats
    cases: Floats
    measures: dict[str, Floats]
    right: Bools

    def first_log_odds(self, weights: Weights) -> Floats:
        return sum(np.nan_to_num(term) for term in first_terms(self.measures, weights).values())

    def around(self, weights: Weights) -> dict[str, Floats]:
        start, end, pitch = self.cases.T
        first = self.first_log_odds(weights)
        return {"first": first} | context(start, end, pitch, probability(first)).measures


def label(cases: Floats, truth: Floats) -> Bools:
    """For each true note, the nearest case that would match it is right."""
    gap = np.abs(cases[:, 0, None] - truth[:, 0])
    gap[(gap > 0.05) | (np.abs(cases[:, 2, None] - truth[:, 2]) > 0.5)] = np.inf
    right = np.zeros(len(cases), bool)
    for gaps in gap.T:
        if np.isfinite(free := np.where(right, np.inf, gaps)).any():
            right[free.argmin()] = True
    return right


def hear(clip: Clip, options: Mapping[str, Any]) -> Dossier:
    """Run a clip through the board, and collect what the judge is shown."""
    board = earwitness.transcribe(clip.audio, jobs=1, **options).board
    cases, *said = (board.query(kind, replaced=True) for kind in (Case, Testimony, Candidate))
    rows, truth = np.column_stack([cases.start, cases.end, cases.pitch]), clip.truth
    return Dossier(clip, truth, rows, gather_measures(cases, *said), label(rows, truth))


def _table(columns: Sequence[Mapping[str, Floats]], sizes: list[int]) -> dict[str, Floats]:
    return {
        name: np.concatenate(
            [
                each.get(name, np.full(size, np.nan))
                for each, size in zip(columns, sizes, strict=True)
            ]
        )
        for name in sorted({name for each in columns for name in each})
    }


def _scaled(weights: Weights, factor: float) -> Weights:
    scaled = {name: round(weight * factor, 3) for name, weight in weights.weights.items()}
    return Weights(round(weights.prior * factor, 3), scaled)


def fit_panel(dossiers: Sequence[Dossier], panel: str) -> Panel:
    """Fit one panel. Families count alike, as do the clips in one."""
    sizes = [len(each.right) for each in dossiers]
    in_family = {name: sum(each.clip.family == name for each in dossiers) for name in FAMILIES}
    shares = np.array([1 / max(in_family[each.clip.family], 1) for each in dossiers])
    importance = np.repeat(1500 * shares / [len(each.truth) for each in dossiers], sizes)
    right = np.concatenate([each.right for each in dossiers])

    whole = _table([each.measures for each in dossiers], sizes)
    chosen = [f"{who}.{name}" for who, names in MEASURES[panel].items() for name in names.split()]
    whole = {name: whole[name] for name in chosen}
    rng = np.random.default_rng(0)
    optional = sorted({name.partition(".")[0] for name in whole} - {"salience", "register"})
    copies = [whole]
    if "rehearing.ran" in whole:  # Relearning runs it without the rest of the full profile.
        copies.append({n: whole[n] for n in whole if n.partition(".")[0] not in _FULL_ONLY.split()})
    for _ in range(_COPIES):
        gone = {w: np.repeat(rng.random(len(sizes)) < _DROPPED, sizes) for w in optional}
        copies.append(
            {n: np.where(gone.get(n.partition(".")[0], False), np.nan, whole[n]) for n in whole}
        )
    testimony = Weights.fit(
        _table(copies, [len(right)] * len(copies)),
        np.tile(right, len(copies)),
        importance=np.tile(importance, len(copies)) / len(copies),
    )
    # Context is fitted beside the first belief, whose weight is then folded into the testimony's.
    for _ in range(2):
        around = _table([each.around(testimony) for each in dossiers], sizes)
        second = Weights.fit(around, right, importance=importance)
        testimony = _scaled(testimony, second.weights["first"])

    beliefs = np.split(second.belief(around), np.cumsum(sizes)[:-1])
    scores = [
        [f_measures(d.truth, d.cases[b >= each])[0] for d, b in zip(dossiers, beliefs, strict=True)]
        for each in _THRESHOLDS
    ]
    threshold = round(float(_THRESHOLDS[(scores @ shares).argmax()]), 3)
    rest = {name: weight for name, weight in second.weights.items() if name != "first"}
    return Panel(testimony, _scaled(Weights(second.prior, rest), 1), threshold)


def folds(found: Sequence[Clip], count: int = 5) -> dict[Clip, int]:
    """A fold for each clip. All clips of one piece share a fold."""
    pieces = sorted({clip.piece for clip in found})
    return {clip: pieces.index(clip.piece) % count for clip in found}


def hear_all(found: Sequence[Clip]) -> dict[str, list[Dossier]]:
    """Each panel's dossiers."""
    return {name: [hear(clip, run) for run in RUNS[name] for clip in found] for name in PANELS}


def fit(dossiers: Mapping[str, Sequence[Dossier]], on: Container[Clip]) -> dict[str, Panel]:
    """Both panels, from the dossiers of some of the clips."""
    return {name: fit_panel([d for d in dossiers[name] if d.clip in on], name) for name in PANELS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds recordings/notes")
    found = list(clips(parser.parse_args().shared))
    stored = {name: asdict(panel) for name, panel in fit(hear_all(found), found).items()}
    WEIGHTS.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
