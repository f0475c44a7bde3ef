"""Note accuracy, cross-validated by piece: `python -m benchmarks.accuracy SHARED [--ablate]`.

Each clip goes through the board with a judge that was fitted without its piece.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import soundfile
from threadpoolctl import threadpool_limits

from benchmarks.recordings import (
    FAMILIES,
    Clip,
    by_family,
    clips,
    f_measures,
    matched,
    note_rows,
    read_notes,
    table_row,
)
from blackboard import Blackboard, KnowledgeSource, calibration_error
from earwitness.audio.file import AudioFile
from earwitness.settings import choose_sources
from knowledge_sources.notes.judge.shaping import cut_at_restrikes
from knowledge_sources.notes.judge.verdict import judge_with
from knowledge_sources.spectrum.recording import recording_tiles
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import Candidate
from scheduler import Scheduler, Strategy, best_first, first_in_first_out
from training import judge

PUBLISHED = [
    (0.630, 0.434),
    (0.701, 0.168),
    (0.761, 0.650),
    (0.489, 0.322),
    (0.759, 0.591),
    (0.628, 0.224),
]
"""Basic Pitch's scores by family, which this scoring must reproduce before it scores anything."""
ABLATIONS = {
    "default": "plca monophonic harmonic_grouping harmonicity common_onset common_modulation "
    "attack onsets peak_tracking",
    "full": "proximity timbre own_templates language_model second_look minimum_volume "
    "shift_invariant multiple_cause sparse_coding",
}
ALONE = {"salience": "fast", "plca": "full"}
"""Each witness that is scored alone, and a profile in which it hears every tile."""

Found = tuple[Floats, float]
"""A clip's notes, and the CPU seconds that knowledge sources spent on them."""


def reason(
    board: Blackboard,
    sources: Iterable[KnowledgeSource],
    strategy: Strategy = best_first,
    seconds: float | None = None,
) -> Found:
    Scheduler(board, sources, strategy=strategy).run(seconds=seconds)
    return note_rows(board), sum(board.outcome(each).seconds for each in board.activations())


def trials(clip: Clip, seated: KnowledgeSource, *, ablate: bool) -> Iterator[tuple[str, Found]]:
    """Each row's label, and what it finds in one clip."""
    recording = Blackboard()
    recording.post(recording_tiles(AudioFile(clip.audio).blocks()))

    def sources(profile: str, *without: str) -> list[KnowledgeSource]:
        chosen = choose_sources(without, profile=profile)
        return [seated if each.name == "judge" else each for each in chosen]

    def copy(board: Blackboard, *withdrawn: str) -> Blackboard:
        # Truth maintenance then redoes only what rested on them, with a fresh run's result.
        board = board.at_step(len(board.journal))
        for name in withdrawn:
            board.withdraw(name)
        return board

    boards, took = {}, {}
    for profile in ("default", "full", "fast"):
        boards[profile], began = copy(recording), time.perf_counter()
        found = reason(boards[profile], sources(profile))
        took[profile] = time.perf_counter() - began
        yield f"`{profile}`", found
    left_out = {"default": "salience " + ABLATIONS["default"] * ablate}
    for profile, names in (ABLATIONS | left_out if ablate else left_out).items():
        for name in names.split():
            found = reason(copy(boards[profile], name), sources(profile, name))
            yield f"`{profile}` without `{name}`", found
    if ablate:
        for strategy in (best_first, first_in_first_out):
            found = reason(copy(recording), sources("default"), strategy, took["default"] / 2)
            yield f"half the time, `{strategy.__name__}`", found
        for witness, profile in ALONE.items():
            own = boards[profile].query(Candidate, replaced=True).where(witness=witness)
            yield witness, (np.column_stack([own.start, own.end, own.pitch, own.belief]), 0.0)


def row(label: str, found: Mapping[Clip, Found]) -> str:
    scores = {clip: f_measures(clip.truth, notes) for clip, (notes, _) in found.items()}
    right = np.concatenate([matched(clip.truth, notes) for clip, (notes, _) in found.items()])
    error = calibration_error(np.concatenate([notes[:, 3] for notes, _ in found.values()]), right)
    audio = sum(soundfile.info(clip.audio).duration for clip in found)
    cost = sum(seconds for _, seconds in found.values()) / audio
    return f"{table_row(label, scores)} {error:.3f} | {1000 * cost:.1f} |"


def row_alone(witness: str, found: Mapping[Clip, Found]) -> str:
    """A witness's own candidates, over the threshold that suits it best."""
    rows = {
        threshold: {c: f_measures(c.truth, _over(found[c][0], threshold)) for c in found}
        for threshold in np.arange(0.2, 0.7, 0.05)
    }
    best = max(rows, key=lambda each: sum(f[0] for f in by_family(rows[each]).values()))
    return table_row(f"`{witness}` alone, over {best:.2f}", rows[best]) + " | |"


def _over(candidates: Floats, threshold: float) -> Floats:
    start, end, pitch, belief = candidates.T
    end = cut_at_restrikes(start, end, pitch, belief > threshold)
    return np.column_stack([start, end, pitch])[(belief > threshold) & (end > start)]


def check_scoring(shared: Path, found: Sequence[Clip]) -> None:
    """Score Basic Pitch's saved notes, and stop unless that gives its published figures."""
    folder = shared / "peers" / "basic-pitch"
    scores = {
        clip: f_measures(clip.truth, read_notes(folder / clip.family / f"{clip.name}.notes.csv"))
        for clip in found
    }
    print(table_row("Basic Pitch 0.4", scores), "| |", flush=True)
    if np.abs(np.array(list(by_family(scores).values())) - PUBLISHED).max() > 0.001:
        raise SystemExit("the scoring does not reproduce Basic Pitch's figures")


def cross_validated(found: Sequence[Clip]) -> dict[Clip, KnowledgeSource]:
    """For each clip, a judge that has not seen its piece."""
    folds, dossiers = judge.folds(found), judge.hear_all(found)
    judges = {
        fold: judge_with(judge.fit(dossiers, {clip for clip in found if folds[clip] != fold}))
        for fold in set(folds.values())
    }
    return {clip: judges[folds[clip]] for clip in found}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds recordings/ and peers/")
    parser.add_argument("--ablate", action="store_true", help="add the ablations and the budgets")
    options = parser.parse_args()
    threadpool_limits(1)
    found = list(clips(options.shared))
    columns = ["", *FAMILIES, "mean onset F", "calibration error", "CPU ms"]
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    check_scoring(options.shared, found)
    results: dict[str, dict[Clip, Found]] = defaultdict(dict)
    for clip, seated in cross_validated(found).items():
        for label, result in trials(clip, seated, ablate=options.ablate):
            results[label][clip] = result
    for label, each in results.items():
        print((row_alone if label in ALONE else row)(label, each))


if __name__ == "__main__":
    main()
