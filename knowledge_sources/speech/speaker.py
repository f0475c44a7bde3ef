"""A speaker as a scaled HMM: how it is learned, and the text of its file."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from blackboard import Claim, Window, knowledge_source
from knowledge_sources.factorisation.fshmm import Component, best_gains, em_mu
from knowledge_sources.parts.learned import model_in, plain_name
from knowledge_sources.speech.network import BINS, FRAME_RATE
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import Downmix, Speaker

KIND = "earwitness speaker"
VERSION = 1
STATES = 32
SHIPPED = Path(__file__).with_name("readers.json")
_MOST_FRAMES = 120 * FRAME_RATE  # More would only take longer.
_ITERATIONS = 10
_MOST_STATES = 256
_RESTLESS = 0.05  # The share of moves that go anywhere, as no example has shown them all.
_DEPTH = 100.0  # Decibels from a template's peak to the least that a file may hold.


def sampled(powers: Iterable[Floats]) -> Floats:
    """Arrays of (BINS, frames) as one: all of them, or a fair sample if there are many."""
    rng = np.random.default_rng(0)
    kept, lots = np.empty((BINS, 0), np.float32), np.empty(0)
    for power in powers:
        # Frames stay or go a second at a time, so that the transitions between them are real.
        drawn = np.repeat(rng.random(power.shape[1] // FRAME_RATE + 1), FRAME_RATE)
        lots = np.concatenate([lots, drawn[: power.shape[1]]])
        chosen = np.sort(np.argsort(lots, kind="stable")[:_MOST_FRAMES])
        kept, lots = np.hstack([kept, power])[:, chosen], lots[chosen]
    return np.ascontiguousarray(kept)


def learn_speaker(name: str, power: Floats, states: int = STATES) -> Speaker:
    """A scaled HMM of clean speech, from its (bins, frames) `power` at the standard level."""
    shapes = power / power.mean(axis=0)
    # Each state starts between the average and one frame, drawn mostly from the louder ones.
    appeal = power.mean(axis=0, dtype=np.float64) ** 0.3
    seeds = np.random.default_rng(0).choice(len(appeal), states, False, appeal / appeal.sum())
    templates = np.sqrt(shapes[:, seeds] * shapes.mean(axis=1, keepdims=True))
    start = Component(
        templates, best_gains(power, templates), np.full((states, states), 1 / states)
    )
    (learned,) = em_mu(power, [start], _ITERATIONS).components
    templates = learned.templates / learned.templates.max(axis=0)
    transitions = (1 - _RESTLESS) * learned.transitions + _RESTLESS / states
    return Speaker(name, templates, transitions)


def as_component(speaker: Speaker, power: Floats) -> Component:
    """The speaker, clamped, and as loud in each frame as this `power`."""
    gains = best_gains(power, speaker.templates)
    return Component(speaker.templates, gains, speaker.transitions, free=False)


def model_text(speaker: Speaker) -> str:
    """A model as JSON, with its templates in decibels."""
    levels = np.maximum(10 * np.log10(speaker.templates.T.astype(float)), -_DEPTH).round(1)
    arrays = {"templates": levels.tolist(), "transitions": speaker.transitions.round(5).tolist()}
    model = {"kind": KIND, "version": VERSION, "name": speaker.name, **arrays}
    return json.dumps(model, separators=(",", ":")) + "\n"


@lru_cache(4)
def speaker_in(text: str) -> Speaker:
    """The inverse of `model_text`. A `ValueError` says what is wrong with any other text."""
    model = model_in(text, KIND, VERSION, "speech")
    try:
        name, levels = model["name"], np.array(model["templates"], float)
        moves = np.array(model["transitions"], float)
        states = len(levels)
        shaped = levels.shape == (states, BINS) and moves.shape == (states, states)
        sane = (np.abs(levels) <= _DEPTH).all() and ((moves > 1e-6) & (moves <= 1)).all()
        named = isinstance(name, str) and name == plain_name(name)
        if not (shaped and sane and named and states <= _MOST_STATES):
            raise ValueError
    except (ValueError, LookupError, TypeError, OverflowError):
        raise ValueError("the model is damaged") from None
    templates = (10 ** (levels.T / 10)).astype(np.float32, order="C")
    return Speaker(name, templates, moves / moves.sum(axis=1, keepdims=True))


@knowledge_source
def speaker(mix: Window[Downmix], model: str = "") -> Iterator[Claim[Speaker]]:
    """Offers a voice to listen for: the one in the text of a model, or else the shipped one."""
    voice = speaker_in(model or SHIPPED.read_text(encoding="utf-8"))
    yield Claim(voice, belief=1.0, prompted_by=mix)
