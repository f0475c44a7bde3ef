"""Speech against music: `python -m benchmarks.speech SHARED [PART...]`.

The parts are `paper`, `shipped`, `speaker` and `long`. The last needs a Unix.
"""

import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import fast_bss_eval
import numpy as np
import soundfile
import soxr

import earwitness
from benchmarks.running import run_parts
from benchmarks.speed import measure
from knowledge_sources.factorisation import fshmm
from knowledge_sources.factorisation.divergence import ITAKURA_SAITO, KULLBACK_LEIBLER
from knowledge_sources.factorisation.nmf import nmf
from knowledge_sources.separation.frames import power, to_signals, to_spectra
from knowledge_sources.spectrum.downmix import channel_weights
from knowledge_sources.speech.network import WINDOW, as_mask, speech_odds
from knowledge_sources.speech.speaker import as_component, learn_speaker, sampled
from knowledge_sources.speech.witnesses import HUSH
from knowledge_sources.units import RATE, Floats
from knowledge_sources.vocabulary import Speaker
from training.speech.readers import reading_power
from training.speech.split import readings

Method = Callable[[Floats, str], Floats]
"""From a mixture, and F or M for its speaker, to its speech."""

BACKINGS = ("beats/rock", "chords/guitarset-03_Jazz2-110-Bb_comp", "chords/winterreise-19")
BACKINGS += ("notes/ensemble/bach10-01", "notes/ensemble/urmp-38", "notes/ensemble/urmp-43")
_GROUPS = {"M+3dB": "Male, +3", "M-3dB": "Male, -3", "F+3dB": "Female, +3", "F-3dB": "Female, -3"}
_SPEECH_SPECTRA, _MUSIC_SPECTRA, _ITERATIONS = 16, 8, 30
_TESTED = 5 * RATE  # Samples at the end of a held-out reading. The voice is learned from the rest.


def mixtures(shared: Path) -> Iterator[tuple[str, Floats, Floats]]:
    """Each one's group, its samples, and its truth, shaped (2, samples)."""
    for path in sorted(shared.glob("recordings/speech/mixtures/*.truth.flac")):
        name = path.name.removesuffix(".truth.flac")
        mixture = soundfile.read(path.with_name(f"{name}.flac"))[0]
        yield name.partition("-")[2], mixture, soundfile.read(path)[0].T


def sdrs(truth: Floats, speech: Floats) -> Floats:
    """Of the speech, and of the music that it leaves. They may not change places."""
    found = np.array([speech, truth.sum(axis=0) - speech], float)
    return -fast_bss_eval.sdr_loss(found, truth, clamp_db=100, pairwise=True).diagonal()


def ours(mixture: Floats, model: Path | None = None) -> Floats:
    return earwitness.separate(mixture, rate=RATE, method="speech", model=model).stems["speech"]


def masked(mixture: Floats, mask: Callable[[np.ndarray], Floats]) -> Floats:
    """A mixture through the mask that is made from its spectra at the standard level."""
    spectra = to_spectra(mixture[None].astype(np.float32), WINDOW)
    level = np.float32(channel_weights([mixture[:, None]])[0])
    return to_signals(mask(level * spectra[:, 0])[:, None] * spectra, len(mixture))[0]


@cache
def _clean(shared: Path, sex: str) -> Floats:
    return sampled(map(reading_power, sorted(shared.glob(f"recordings/speech/train/{sex}-*"))))


@cache
def _chain(shared: Path, sex: str) -> Speaker:
    return learn_speaker(sex, _clean(shared, sex), _SPEECH_SPECTRA)


@cache
def _templates(shared: Path, sex: str, beta: float) -> Floats:
    """Of power under Itakura-Saito, and otherwise of magnitudes."""
    data = _clean(shared, sex) ** (1 if beta == ITAKURA_SAITO else 0.5)
    return nmf(data, _SPEECH_SPECTRA, beta=beta).templates


def as_in_paper(shared: Path, chains: int, mixture: Floats, sex: str) -> Floats:
    """Unguided, with a chain for the speech if there are 1 or 2, and for the music if 2."""

    def mask(spectra: np.ndarray) -> Floats:
        heard, rng = power(spectra) + np.float32(HUSH), np.random.default_rng(0)
        if chains:
            speech = [as_component(_chain(shared, sex), heard / 2)]
        else:
            templates = _templates(shared, sex, ITAKURA_SAITO)
            start = nmf(
                heard / 2, templates=templates, beta=ITAKURA_SAITO, free=False, iterations=1
            )
            speech = fshmm.nmf_components(start.templates, start.activations, free=False)
        sizes = [_MUSIC_SPECTRA] if chains == 2 else [1] * _MUSIC_SPECTRA
        music = [fshmm.random_component(heard / 2 / len(sizes), size, rng) for size in sizes]
        fit = fshmm.em_mu(heard, [*speech, *music], _ITERATIONS)
        return fshmm.wiener_gain(fit, slice(len(speech)))

    return masked(mixture, mask)


def semi_supervised(shared: Path, mixture: Floats, sex: str) -> Floats:
    def mask(spectra: np.ndarray) -> Floats:
        known, rank = _templates(shared, sex, KULLBACK_LEIBLER), _SPEECH_SPECTRA + _MUSIC_SPECTRA
        textbook = partial(nmf, iterations=_ITERATIONS, accelerated=False)
        found = textbook(np.abs(spectra), rank, templates=known, free=False)
        speech = known @ found.activations[:_SPEECH_SPECTRA]
        return speech / (found.templates @ found.activations + 1e-12)

    return masked(mixture, mask)


def _table(shared: Path, methods: dict[str, Method]) -> None:
    print(f"| SDR, speech / music (dB) | {' | '.join(_GROUPS.values())} | Mean | Cost |")
    print("|---" * 7 + "|")
    for name, method in methods.items():
        scores, costs = defaultdict(list), []
        for group, mixture, truth in mixtures(shared):
            began = time.process_time()
            speech = method(mixture, group[0])
            costs.append((time.process_time() - began) / (len(mixture) / RATE))
            scores[group].append(sdrs(truth, speech))
        means = [np.mean(scores[group], axis=0) for group in _GROUPS]
        cells = " | ".join("{:.1f} / {:.1f}".format(*each) for each in (*means, np.mean(means, 0)))
        # The median leaves out learning and loading, which happen once.
        print(f"| {name} | {cells} | {np.median(costs):.3f} |", flush=True)


def paper(shared: Path) -> None:
    names = ("IS-NMF speech, IS-NMF music", "S-HMM speech, IS-NMF music", "S-HMM speech and music")
    methods: dict[str, Method] = {names[n]: partial(as_in_paper, shared, n) for n in (2, 1, 0)}
    _table(shared, methods | {"Semi-supervised KL-NMF": partial(semi_supervised, shared)})


def shipped(shared: Path) -> None:
    def network(mixture: Floats, _: str) -> Floats:
        return masked(mixture, lambda spectra: as_mask(speech_odds(spectra)))

    _table(shared, {"The network alone": network, "`--method speech`": lambda x, _: ours(x)})
    print("\n| Alone | Error under the input: median | Worst | Untouched |\n|---|---|---|---|")
    for row, name in enumerate(("Speech", "Music")):
        alone = [truth[row] for _, _, truth in mixtures(shared)]
        lost = [(ours(each) - (0 if row else each)).var() / each.var() for each in alone]
        under = -10 * np.log10(np.maximum(lost, 1e-10))
        whole = f"{(under > 99).sum()} of {len(under)}"
        print(f"| {name} | {np.median(under):.0f} dB | {under.min():.0f} dB | {whole} |")


def speaker(shared: Path) -> None:
    """Readers whom nothing shipped has learned from, over real music as loud as they are."""
    print("| Speech SDR | Learned from | Shipped voice | Own voice | Better in |")
    print("|---|---|---|---|---|")
    for path in readings(shared / "recordings" / "speech" / "train")[1]:
        reading, scores = soundfile.read(path)[0], []
        lesson, speech = reading[:-_TESTED], reading[-_TESTED:]
        with tempfile.TemporaryDirectory() as folder:
            soundfile.write(Path(folder) / "lesson.wav", lesson, RATE)
            earwitness.learn_speech(folder, model := Path(folder) / "own.voice")
            for name in BACKINGS:
                music, rate = soundfile.read(shared / "recordings" / f"{name}.flac", always_2d=True)
                music = soxr.resample(music.mean(axis=1), rate, RATE)[_TESTED : 2 * _TESTED]
                truth = np.array([speech, music * speech.std() / music.std()])
                scores.append([sdrs(truth, ours(sum(truth), each))[0] for each in (None, model)])
        general, own = np.transpose(scores)
        cells = f"{general.mean():.1f} dB | {own.mean():.1f} dB | {(own > general).sum()}"
        print(f"| {path.stem} | {len(lesson) / RATE:.0f} s | {cells} of {len(own)} |", flush=True)


def long(shared: Path, minutes: int = 60) -> None:
    """The whole command, on a mono file at 44.1 kHz."""
    rate, pieces = 44_100, [mixture for _, mixture, _ in mixtures(shared)]
    piece = soxr.resample(np.concatenate(pieces), RATE, rate)
    with tempfile.TemporaryDirectory() as folder:
        with soundfile.SoundFile(path := Path(folder) / "long.wav", "w", rate, 1) as file:
            while (lacking := minutes * 60 * rate - file.frames) > 0:
                file.write(piece[:lacking])
        command = [str(Path(sys.executable).with_name("earwitness")), "separate", str(path)]
        _, memory, cpu = measure([*command, "--method", "speech", "-o", "{}"])
    print("| Audio | Cost | Memory |\n|---|---|---|")
    print(f"| {minutes} min | {cpu / (minutes * 60):.3f} | {memory:.0f} MB |")


if __name__ == "__main__":
    run_parts(__doc__, paper, shipped, speaker, long)
