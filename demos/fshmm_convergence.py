"""How fast EM and EM-MU fit a factorial scaled HMM, after Ozerov, Févotte and Charbit (2009).

Both start from the same random models of a piano recording. It writes fshmm_convergence.png.
"""

import numpy as np
import soundfile
import soxr
from matplotlib.figure import Figure

from earwitness.demo import PIANO
from knowledge_sources.factorisation.fshmm import em, em_mu, random_component
from knowledge_sources.separation.frames import power, to_spectra

ITERATIONS = 100
MODELS = {
    "two chains of 3 states": [3, 3],
    "a chain of 4 states, and NMF of rank 4": [4, 1, 1, 1, 1],
    "NMF of rank 8": [1] * 8,
}

audio, rate = soundfile.read(PIANO, always_2d=True, dtype="float32")
samples = soxr.resample(audio.mean(axis=1), rate, 8000)[: 6 * 8000]
heard = power(to_spectra(samples[None] / samples.std(), 512)[:, 0]) + 1e-6

figure = Figure(figsize=(11, 3.8), layout="constrained")
panels = figure.subplots(1, len(MODELS), sharey=True)
for axes, (title, sizes) in zip(panels, MODELS.items(), strict=True):
    rng = np.random.default_rng(0)
    start = [random_component(heard / len(sizes), states, rng) for states in sizes]
    slow, fast = (np.array(fit(heard, start, ITERATIONS).likelihoods) for fit in (em, em_mu))
    print(f"{title}: EM-MU passes {ITERATIONS} iterations of EM in {(fast < slow[-1]).sum()}")
    for name, likelihoods in (("EM", slow), ("EM-MU", fast)):
        axes.plot(np.arange(1, ITERATIONS + 1), likelihoods[1:] / heard.size, label=name)
    axes.set(title=title, xlabel="iteration", xscale="log")
panels[0].set_ylabel("log-likelihood for each cell")
panels[0].legend(frameon=False)
figure.savefig("fshmm_convergence.png")
