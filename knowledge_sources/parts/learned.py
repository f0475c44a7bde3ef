"""Learned instruments as the text of a model, and the knowledge source that posts them."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from blackboard import Claim, Decline, Window, knowledge_source
from knowledge_sources.parts.families import FAMILIES
from knowledge_sources.parts.features import HARMONICS
from knowledge_sources.vocabulary import Downmix, Instrument

KIND = "earwitness instruments"
VERSION = 1
MOST_INSTRUMENTS = 64
LARGEST_MODEL = 2**22
"""More bytes than any model has."""
_LONGEST_NAME = 60
_RESERVED = '/\\:*?"<>|'  # By some file system, and a part's name goes into its stem's.


def plain_name(text: str) -> str:
    """The nearest name to `text` that can be part of a file's name anywhere."""
    safe = "".join(each if each.isprintable() and each not in _RESERVED else "_" for each in text)
    return safe[:_LONGEST_NAME].strip(" .") or "instrument"


def model_text(instruments: Iterable[Instrument]) -> str:
    """A model, as JSON."""
    described = [
        {
            "name": each.name,
            "family": each.family,
            "pitches": each.pitches.tolist(),
            "levels": each.levels.astype(float).round(2).tolist(),
        }
        for each in instruments
    ]
    return json.dumps({"kind": KIND, "version": VERSION, "instruments": described}) + "\n"


def model_in(text: str, kind: str, version: int, subject: str) -> Any:
    """The JSON of a model of this `kind` and `version`, as `earwitness learn SUBJECT` writes."""
    try:
        model = json.loads(text)
        if model["kind"] != kind:
            raise KeyError("kind")
        found = model["version"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ValueError(f"it is not a model from `earwitness learn {subject}`") from None
    if found != version:
        raise ValueError(f"it has format {found!r}, and this release reads format {version}")
    return model


def instruments_in(text: str) -> list[Instrument]:
    """The inverse of `model_text`. A `ValueError` says what is wrong with any other text."""
    model = model_in(text, KIND, VERSION, "instrument")
    try:
        instruments = list(map(_instrument, model["instruments"]))
        if not 0 < len({each.name for each in instruments}) == len(instruments) <= MOST_INSTRUMENTS:
            raise ValueError
    except (ValueError, LookupError, TypeError, OverflowError):
        raise ValueError("the model is damaged") from None
    return instruments


def _instrument(data: dict[str, Any]) -> Instrument:
    name, family = data["name"], data["family"]
    pitches, levels = np.array(data["pitches"], int), np.array(data["levels"], float)
    shaped = pitches.ndim == 1 and levels.shape == (len(pitches), HARMONICS)
    sane = shaped and (np.abs(levels) < 20).all() and ((pitches >= 0) & (pitches < 128)).all()
    if not (sane and family in FAMILIES and isinstance(name, str) and name == plain_name(name)):
        raise ValueError
    return Instrument(name, family, pitches, levels.astype(np.float32))


@knowledge_source
def learned_instruments(mix: Window[Downmix], model: str = "") -> Iterator[Claim[Instrument]]:
    """Offers the templates of your own instruments, from the text of a model."""
    yield from (Claim(each, belief=1.0, prompted_by=mix) for each in instruments_in(model))


@learned_instruments.precondition
def _has_model(model: str) -> float | Decline:
    return 1.0 if model else Decline("no model was given")
