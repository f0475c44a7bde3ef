"""A learned event model, and its file: a zip of plain arrays, with its description as JSON."""

import hashlib
import io
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from blackboard.belief import Weights
from knowledge_sources.events.erb import BANDS, STEPS, WIDE_RATE, Grid
from knowledge_sources.events.mixtures import STATES
from knowledge_sources.events.network import Layers, layer_shapes
from knowledge_sources.events.tracking import MEASURES
from knowledge_sources.units import Floats, Ints

FORMAT, VERSION = "earwitness events", 1
LARGEST_MODEL = 2**26
"""Bytes, packed or unpacked."""


@dataclass(frozen=True)
class EventClass:
    """A class as it was learned from a number of `examples`.

    Its events typically last `seconds`, give or take `spread` in the logarithm. `exemplars` names
    the examples that became templates. `score` is its F-measure on examples that were held out.
    """

    label: str
    examples: int
    seconds: float
    spread: float
    exemplars: tuple[str, ...]
    score: float | None = None


@dataclass(frozen=True, eq=False)
class EventModel:
    """All that finding events needs. `templates` is (classes, exemplars, states, bands).

    `presence` weighs the witnesses in each step. `judge` weighs how far a whole candidate's
    measures are from the `usual`, and it is accepted from a belief of `threshold`.
    """

    grid: Grid
    classes: tuple[EventClass, ...]
    templates: Floats
    networks: tuple[Layers, ...]
    presence: Weights
    judge: Weights
    usual: dict[str, float]
    threshold: float

    def terms(self, kinds: Ints, seconds: Floats, values: Floats) -> dict[str, Floats]:
        """The log-odds for candidates of these classes, lengths and rows of `MEASURES`."""
        measures = judged_measures(self.classes, kinds, seconds, values)
        return self.judge.terms({name: measures[name] - each for name, each in self.usual.items()})

    def to_bytes(self) -> bytes:
        """The model's file. The same model gives the same bytes."""
        about = {"format": FORMAT, "version": VERSION, "threshold": self.threshold}
        about["usual"] = self.usual
        about |= {name: asdict(getattr(self, name)) for name in ("grid", "presence", "judge")}
        about |= {"classes": list(map(asdict, self.classes)), "networks": len(self.networks)}
        arrays = {"templates": self.templates}
        for number, layers in enumerate(self.networks):
            arrays |= {f"{number}.{n}": each.astype(np.float16) for n, each in enumerate(layers)}
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(zipfile.ZipInfo("model.json"), json.dumps(about, indent=1))
            for name, array in arrays.items():
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as entry:
                    np.save(entry, array)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "EventModel":
        """Read a model's file. `ValueError` says what is wrong with it."""
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                about = json.loads(_entry(archive, "model.json"))
                if about["format"] != FORMAT:
                    raise KeyError(FORMAT)
                if about["version"] <= VERSION:
                    return _read(archive, about)
        except (*_MALFORMED, zipfile.BadZipFile, zlib.error) as error:
            raise ValueError("it is not a model from `learn events`, or it is damaged") from error
        raise ValueError("it was learned by a newer release: upgrade, or learn it again")


class ModelFile:
    """A model as a knowledge source's setting. A board records only the hash of its file."""

    def __init__(self, data: bytes) -> None:
        self.model, self._hash = EventModel.from_bytes(data), hashlib.sha256(data).hexdigest()

    def __repr__(self) -> str:
        return f"sha256:{self._hash}"


def judged_measures(
    classes: tuple[EventClass, ...], kinds: Ints, seconds: Floats, values: Floats
) -> dict[str, Floats]:
    """What the judge weighs, for candidates of these classes, lengths and rows of `MEASURES`."""
    usual, spread = np.array([(each.seconds, each.spread) for each in classes])[kinds].T
    oddness = np.log(seconds / usual) / spread
    lengths = {"length.short": np.clip(-oddness, 0, 6), "length.long": np.clip(oddness, 0, 2)}
    measures = dict(zip(MEASURES, values.T, strict=True))
    return {name: each for name, each in measures.items() if not np.isnan(each).any()} | lengths


_MALFORMED = (KeyError, TypeError, ValueError, EOFError, OSError, RuntimeError, MemoryError)


def _entry(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as entry:
        return entry.read(LARGEST_MODEL)


def _read(archive: zipfile.ZipFile, about: dict[str, Any]) -> EventModel:
    def array(name: str, shape: tuple[int, ...]) -> Floats:
        found: Floats = np.load(io.BytesIO(_entry(archive, f"{name}.npy"))).astype(np.float32)
        if found.shape != shape or not np.isfinite(found).all():
            raise ValueError(name)
        return found

    def weights(name: str) -> Weights:
        named = {str(key): float(value) for key, value in dict(about[name]["weights"]).items()}
        return Weights(float(about[name]["prior"]), named)

    classes = tuple(
        EventClass(**each | {"exemplars": tuple(each["exemplars"])}) for each in about["classes"]
    )
    grid, shapes = Grid(**about["grid"]), layer_shapes(len(classes))
    if grid.step not in STEPS or not 1000 <= grid.top_hz <= WIDE_RATE / 2:
        raise ValueError(grid)
    exemplars = max(len(each.exemplars) for each in classes)
    return EventModel(
        grid,
        classes,
        array("templates", (len(classes), exemplars, STATES, BANDS)),
        tuple(
            [array(f"{number}.{n}", shape) for n, shape in enumerate(shapes)]
            for number in range(about["networks"])
        ),
        weights("presence"),
        weights("judge"),
        {name: float(about["usual"][name]) for name in about["judge"]["weights"]},
        float(about["threshold"]),
    )
