"""NMF beside scikit-learn's, in float32 from one start: `python -m benchmarks.factorisation`.

The data are 30 s of music as a 1025 x 2585 spectrogram: magnitudes for Kullback-Leibler and
Euclidean, and powers for Itakura-Saito. scikit-learn takes its default 200 multiplicative steps.
Ours takes as many as it needs to reach the same loss, and is timed in a fresh call. The last
columns are for 200 of our textbook updates, which have no momentum and no sketch.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import soundfile
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.decomposition import non_negative_factorization
from threadpoolctl import threadpool_limits

from earwitness.demo import MELODY, PIANO
from knowledge_sources.factorisation.divergence import divergence
from knowledge_sources.factorisation.nmf import nmf
from knowledge_sources.units import Floats

FRAMES, WINDOW, HOP, RATE, RANK, STEPS = 2585, 2048, 512, 44_100, 32, 200
BETAS = {"Kullback-Leibler": 1.0, "Itakura-Saito": 0.0, "Euclidean": 2.0}
_DEMOS = Path(__file__).parents[1] / "demos" / "recordings"
Result = TypeVar("Result")


def spectrogram(paths: list[Path]) -> Floats:
    """Magnitudes of the recordings, end to end, with a 16-bit file's dither."""
    read = (soundfile.read(path, always_2d=True) for path in paths)
    audio = np.concatenate([soxr.resample(each.mean(axis=1), rate, RATE) for each, rate in read])
    audio = np.resize(audio, (FRAMES - 1) * HOP + WINDOW)
    audio += np.random.default_rng(0).normal(0, 2**-15, len(audio))
    heard = np.abs(np.fft.rfft(sliding_window_view(audio, WINDOW)[::HOP] * np.hanning(WINDOW))).T
    # scikit-learn clips its model at 1e-7, so the level keeps the dither well above that.
    return np.ascontiguousarray(1e3 * heard / heard.mean(), np.float32)


def timed(call: Callable[[], Result]) -> tuple[Result, float]:
    """What a call gives, and the lesser of two runs' CPU seconds."""
    seconds = []
    for _ in range(2):
        began = time.process_time()
        result = call()
        seconds.append(time.process_time() - began)
    return result, min(seconds)


def race(data: Floats, beta: float) -> str:
    """A table's cells: each run's loss and seconds, and our times as a share of theirs."""
    random, level = np.random.default_rng(0), np.sqrt(data.mean() / RANK)
    templates, activations = (
        np.abs(level * random.standard_normal(shape, np.float32))
        for shape in ((len(data), RANK), (RANK, FRAMES))
    )
    options = {"init": "custom", "solver": "mu", "beta_loss": beta, "max_iter": STEPS, "tol": 0}
    theirs, their_seconds = timed(
        lambda: non_negative_factorization(data, templates.copy(), activations.copy(), **options)
    )
    goal = divergence(data, theirs[0] @ theirs[1], beta)
    run = partial(nmf, data, beta=beta, templates=templates, activations=activations, tolerance=0)
    losses = run(iterations=STEPS).losses[1:]
    enough = min(10 * (1 + int((losses > goal).sum())), STEPS)
    cells = [f"{goal:.4g} in {their_seconds:.2f} s"]
    for steps, accelerated in ((enough, True), (STEPS, False)):
        ours, seconds = timed(partial(run, iterations=steps, accelerated=accelerated))
        loss = divergence(data, ours.model, beta)
        cells += [f"{loss:.4g} in {seconds:.2f} s", f"{seconds / their_seconds:.2f}"]
    return " | ".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    bundled = [PIANO, MELODY, _DEMOS / "prelude.ogg"]
    parser.add_argument("audio", type=Path, nargs="*", default=bundled, help="other music to use")
    magnitudes = spectrogram(parser.parse_args().audio)
    print("| Divergence | scikit-learn | Earwitness | Of their time | Textbook | Of their time |")
    print("|---" * 6 + "|")
    with threadpool_limits(1):
        for name, beta in BETAS.items():
            print(f"| {name} | {race(magnitudes if beta else magnitudes**2, beta)} |", flush=True)


if __name__ == "__main__":
    main()
