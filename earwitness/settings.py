"""Which knowledge sources run, and with what settings."""

import codecs
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from blackboard import Blackboard, Hypothesis, KnowledgeSource
from blackboard.declaration import Declaration
from earwitness.errors import CallError, ModelError, blaming, require_known
from knowledge_sources.catalogue import PROFILES, RELEARNING
from knowledge_sources.parts.cast import MOST_PARTS
from knowledge_sources.parts.learned import LARGEST_MODEL, instruments_in
from knowledge_sources.vocabulary import Instrument, Membership, Note, Recording

Config = Mapping[str, Mapping[str, Any]] | str | os.PathLike[str]
"""A table of settings for each knowledge source, or the path of a TOML file that holds them."""

_MOST_DEFAULT_JOBS = 4  # Firings share one interpreter, so more threads mostly wait.
_KINDS = {bool: "true or false", int: "a whole number", float: "a finite number", str: "text"}


def knowledge() -> list[Declaration]:
    """Every shipped knowledge source: its name, description, reads, writes and settings."""
    from knowledge_sources.patches import PATCHES
    from knowledge_sources.events.knowledge import EVENTS
    from knowledge_sources.separation.one_channel import ONE_CHANNEL
    from knowledge_sources.speech.knowledge import SPEECH  # No profile needs it.

    every = {each.name: each for name in ("full", "default") for each in PROFILES[name]}
    every |= {each.name: each for each in (*RELEARNING, *EVENTS, *SPEECH, *ONE_CHANNEL)}
    every |= {each.name: each for each in PATCHES}
    return [source.declaration for source in every.values()]


def choose_sources(
    without: str | Iterable[str] = (),
    config: Config | None = None,
    extra: Iterable[KnowledgeSource] = (),
    profile: str = "default",
    *,
    parts: int | None = None,
    model: str | os.PathLike[str] | None = None,
) -> list[KnowledgeSource]:
    """A profile's knowledge sources and the `extra` ones, configured, but for those left out.

    `parts` is how many there are, and `model` is a file from `learn_instrument`.
    """
    require_known(profile, PROFILES, "a profile")
    sources = [*PROFILES[profile], *([extra] if callable(extra) else extra)]
    for source in sources:
        if not isinstance(source, KnowledgeSource):
            raise CallError(f"extra: {source!r} is not declared with @knowledge_source")
    names = list(dict.fromkeys(source.name for source in (*PROFILES["full"], *sources)))
    left_out = split_names(without)
    tables = _tables(config)
    for name in (*left_out, *tables):
        require_known(name, names, "a knowledge source")
    sources = [_configured(source, tables.get(source.name, {})) for source in sources]
    for name, table in _part_tables(parts, model).items():
        if name in left_out:
            raise CallError(f"{' and '.join(table)} cannot be used without {name}")
        sources = [_configured(each, table) if each.name == name else each for each in sources]
    kept = [source for source in sources if source.name not in left_out]
    if left_out:
        possible, missing = reachable(kept), " and ".join(left_out)
        if Note not in possible:
            raise CallError(f"there can be no notes without {missing}")
        if (parts, model) != (None, None) and Membership not in possible:
            raise CallError(
                f"sources and model are for parts, and there are none without {missing}"
            )
    return kept


def recorded_sources(board: Blackboard) -> list[KnowledgeSource]:
    """The shipped knowledge sources that made a board, with the settings that it records."""
    shipped = {
        source.name: source for sources in (*PROFILES.values(), RELEARNING) for source in sources
    }
    return [
        _configured(
            source, {k: v for k, v in each.settings.items() if k in source.signature.settings}
        )
        for name, each in board.declarations.items()
        if (source := shipped.get(name)) is not None
    ]


def choose_jobs(jobs: int | None) -> int:
    """The number of threads: as asked, or one for each core that this process may use."""
    if jobs is None:
        affinity = getattr(os, "sched_getaffinity", None)
        return min(len(affinity(0)) if affinity else os.cpu_count() or 1, _MOST_DEFAULT_JOBS)
    if not isinstance(jobs, int | np.integer) or jobs < 1:
        raise CallError(f"jobs must be a whole number, 1 or more, not {jobs!r}")
    return int(jobs)


def split_names(names: str | Iterable[str]) -> list[str]:
    """Each name once, from a list or from text with commas."""
    text = names if isinstance(names, str) else ",".join(map(str, names))
    return list(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))


def read_model(model: str | os.PathLike[str], parse: Callable[[str], object]) -> str:
    """The text of a model's file, once `parse` has found nothing in it to raise `ValueError`."""
    with blaming(model, ModelError), Path(model).open("rb") as file:
        text = _text(file.read(LARGEST_MODEL), "replace")
    try:
        parse(text)
    except ValueError as error:
        raise ModelError(f"{model}: {error}") from error
    return text


def _tables(config: Config | None) -> Mapping[str, Any]:
    if config is None or isinstance(config, Mapping):
        return config or {}
    import tomllib

    try:
        with blaming(config, CallError):
            return tomllib.loads(_text(Path(config).read_bytes()))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise CallError(f"{config}: it is not TOML: {error}") from error


def _text(data: bytes, errors: str = "strict") -> str:
    """A file's text. Windows' editors and shells often save it as UTF-16."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8-sig", errors)


def _part_tables(parts: int | None, model: str | os.PathLike[str] | None) -> dict[str, Any]:
    """The model's text becomes a setting, so a board never needs the file again."""
    tables: dict[str, Any] = {}
    if parts is not None:
        if not isinstance(parts, int | np.integer) or not 1 <= parts <= MOST_PARTS:
            raise CallError(f"sources must be a whole number from 1 to {MOST_PARTS}, not {parts!r}")
        tables["cast"] = {"sources": int(parts)}
    if model is not None:
        tables["learned_instruments"] = {"model": read_model(model, instruments_in)}
    return tables


def _configured(source: KnowledgeSource, table: object) -> KnowledgeSource:
    if not isinstance(table, Mapping):
        raise CallError(f"the settings of {source.name} go in a table, [{source.name}]")
    defaults = source.signature.settings
    for key in table:
        require_known(key, defaults, f"a setting of {source.name}")
    values = {key: _like(defaults[key], table[key], f"{source.name}.{key}") for key in table}
    return source.configured(**values) if values else source


def _like(default: object, value: Any, name: str) -> Any:
    """`value` with the type of the default that it replaces."""
    if isinstance(default, tuple) and isinstance(value, list | tuple):
        return tuple(_like(default[0], each, name) if default else each for each in value)
    if isinstance(default, bool) == isinstance(value, bool):
        if isinstance(default, float):
            if isinstance(value, int | float | np.number) and math.isfinite(value):
                return float(value)
        elif default is None or isinstance(value, type(default)):
            return value
    raise CallError(f"{name} must be {_KINDS.get(type(default), f'like {default!r}')}: {value!r}")


def reachable(sources: Sequence[KnowledgeSource]) -> set[type[Hypothesis]]:
    """The types to which a chain of knowledge sources leads from the recording.

    Each needs its first window, and any summary of the whole recording, such as the tuning.
    """
    reached: set[type[Hypothesis]] = {Recording, Instrument}  # Parts do without a model.
    for _ in sources:
        for source in sources:
            first, *others = (read.kind for read in source.signature.reads)
            if reached >= {first, *(kind for kind in others if not kind.schema.timed)}:
                reached.update(source.signature.writes)
    return reached
