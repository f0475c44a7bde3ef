"""How well each blind learner's measure tells true cases from false ones, and what it costs.

Run `python -m benchmarks.blind_learners SHARED`. No weight of the judge plays a part.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import earwitness
from benchmarks.recordings import clips
from blackboard import time_spent
from knowledge_sources.catalogue import PROFILES
from knowledge_sources.notes.judge.evidence import gather_measures
from knowledge_sources.vocabulary import Candidate, Case, Testimony
from training.judge import label

WITNESSES = ("shift_invariant", "multiple_cause", "sparse_coding")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds recordings/notes")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth clip")
    options = parser.parse_args()
    learners = [source for source in PROFILES["full"] if source.name.startswith(WITNESSES)]
    scored, spent, seconds = defaultdict(list), Counter(), 0.0
    for clip in list(clips(options.shared))[:: options.every]:
        result = earwitness.transcribe(clip.audio, extra=learners, jobs=1)
        cases, *said = (result.board.query(t, replaced=True) for t in (Case, Testimony, Candidate))
        right = label(np.column_stack([cases.start, cases.end, cases.pitch]), clip.truth)
        measures = gather_measures(cases, *said)
        for witness in WITNESSES:
            scored[witness].append([right, measures[f"{witness}.dip"]])
        spent.update(time_spent(result.board.journal))
        seconds += result.seconds

    print("| Witness | Cases | Area under the ROC curve | CPU ms for a second of audio |")
    print("|---|---|---|---|")
    for witness in WITNESSES:
        right, dip = np.hstack(scored[witness])
        cost = 1000 * (spent[witness] + spent[f"{witness}_testimony"]) / seconds
        print(f"| `{witness}` | {len(dip)} | {roc_auc_score(right, dip):.2f} | {cost:.1f} |")


if __name__ == "__main__":
    main()
