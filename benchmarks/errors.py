"""Sorts the errors on the labelled recordings by kind: `python -m benchmarks.errors SHARED`."""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.recordings import FAMILIES, clips, transcribed
from earwitness import evaluate
from earwitness.evaluation.kinds import EXTRA, MISSED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    found: dict[str, Counter[str]] = {family: Counter() for family in FAMILIES}
    for clip in clips(parser.parse_args().shared):
        found[clip.family].update(evaluate(clip.truth, transcribed(clip)).counts)
        found[clip.family]["true"] += len(clip.truth)
    print(f"| For 100 true notes | {' | '.join(FAMILIES)} |\n|---{'|---' * len(FAMILIES)}|")
    for kind in (*EXTRA, *MISSED):
        cells = (f"{100 * each[kind] / each['true']:.1f}" for each in found.values())
        print(f"| {kind} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
