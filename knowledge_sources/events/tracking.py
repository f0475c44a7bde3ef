"""From what the witnesses hear in each step to candidate events, by an HMM for each class.

Its states are absent, beginning, middle and end. An end may lead straight to another beginning,
which tells apart syllables that touch.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from blackboard.belief import Weights, log_odds
from knowledge_sources.curves import moving_mean
from knowledge_sources.events.templates import Decomposition
from knowledge_sources.factorisation.hmm import posteriors
from knowledge_sources.units import Floats, Ints

MEASURES = ("network.mean", "network.sure", "templates.share", "templates.lead", "rivals", "level")
"""What is measured of a candidate. Each is a mean over its steps."""
PROPOSE = 0.2
"""A class is proposed where its probability stays over this."""
_RARE = 1e-4
_TRANSITIONS = np.array(
    [
        [0.98, 0.02, _RARE, _RARE],
        [_RARE, 0.8, 0.2, _RARE],
        [_RARE, _RARE, 0.9, 0.1],
        [0.18, 0.02, _RARE, 0.8],
    ],
    np.float32,
)


class Heard(NamedTuple):
    """The witnesses' curves for some steps. `network` is (classes, states + 1, steps), if any."""

    templates: Decomposition
    network: Floats | None

    def evidence(self) -> dict[str, Floats]:
        """What speaks for each class in each step, each shaped (classes, steps)."""
        strength = moving_mean(self.templates.strength, 4)
        events = strength.sum(axis=0)
        found = {
            "templates.share": np.log(strength / (events + 1) + 0.01),
            "templates.lead": strength / (events + 0.1),
        }
        if self.network is not None:
            found["network.mean"] = log_odds(1 - self.network[:, 0], limit=1e-3)
        return found


class Proposal(NamedTuple):
    """A class's steps from `first` up to `last`, its `MEASURES`, and its likeliest exemplar.

    One that is `carried` began before `first`.
    """

    first: int
    last: int
    kind: int
    values: Floats
    exemplar: int
    carried: bool


def state_paths(heard: Heard, presence: Floats) -> Ints:
    """Each class's likeliest state in each step, given the probability that it is there."""
    within = heard.templates.states + 0.3
    if heard.network is not None:
        within = within * (heard.network[:, 1:] + 1e-6)
    within = within / within.max(axis=1, keepdims=True)
    absent = (1 - presence) * PROPOSE / (1 - PROPOSE)
    likelihood = np.concatenate([absent[:, None], presence[:, None] * within], axis=1)
    chances = posteriors(likelihood.astype(np.float32), _TRANSITIONS)
    return np.where(chances[:, 0] > 0.5, 0, 1 + chances[:, 1:].argmax(axis=1))


def runs(path: Ints) -> Iterator[tuple[int, int]]:
    """The first step of each event in one class's states, and the step after its last."""
    before, after = np.append(0, path), np.append(path, 0)
    again = (before > 1) & (after == 1)
    firsts = np.flatnonzero(again | ((before == 0) & (after > 0)))
    lasts = np.flatnonzero(again | ((before > 0) & (after == 0)))
    return zip(firsts.tolist(), lasts.tolist(), strict=True)


def propose(
    heard: Heard, weights: Weights, own: slice = slice(None)
) -> tuple[Floats, list[Proposal]]:
    """Each class's probability in each step, and the proposals cut to the `own` steps."""
    evidence = heard.evidence()
    presence = weights.belief(evidence)
    if heard.network is not None:
        evidence["network.sure"] = 1 - heard.network[:, 0]
    ranked = np.sort(np.vstack([presence, np.zeros_like(presence[0])]), axis=0)
    evidence["rivals"] = np.where(presence == ranked[-1], ranked[-2], ranked[-1])
    level = np.log1p(heard.templates.strength.sum(axis=0))
    evidence["level"] = np.broadcast_to(np.minimum(level, 3), presence.shape)
    curves = np.stack([evidence.get(name, np.full(presence.shape, np.nan)) for name in MEASURES])

    lowest, highest, _ = own.indices(presence.shape[1])
    found = []
    for kind, path in enumerate(state_paths(heard, presence)):
        for began, ended in runs(path):
            if (first := max(began, lowest)) < (last := min(ended, highest)):
                values = curves[:, kind, first:last].mean(axis=1)
                strength, exemplars, _ = heard.templates
                likest = (exemplars[kind, :, first:last] @ strength[kind, first:last]).argmax()
                found.append(Proposal(first, last, kind, values, int(likest), began < first))
    return presence, found
