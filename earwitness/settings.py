"""Which knowledge sources run, and with what settings."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from blackboard import Blackboard, Hypothesis, KnowledgeSource
from blackboard.declaration import Declaration
from earwitness.config import Config, check_table, configured, decoded, require_source, tables_of
from earwitness.errors import CallError, ModelError, blaming, require_known
from earwitness.plugins import Plugins, installed_plugins, plugged_in, require_fitting
from knowledge_sources.catalogue import PROFILES, RELEARNING
from knowledge_sources.parts.cast import MOST_PARTS
from knowledge_sources.parts.learned import LARGEST_MODEL, instruments_in
from knowledge_sources.vocabulary import Hint, Instrument, Membership, Note, Recording, Wish
from knowledge_sources.wishes import cropping

_MOST_DEFAULT_JOBS = 4  # Firings share one interpreter, so more threads mostly wait.


def knowledge(plugins: Plugins = ()) -> list[Declaration]:
    """Every knowledge source's name, description, reads, writes and settings.

    The shipped ones come first, and then those of the installed plug-ins and of `plugins`.
    """
    every = _shipped() | {each.name: each for each in plugged_in(plugins)}
    return [source.declaration for source in every.values()]


def _shipped() -> dict[str, KnowledgeSource]:
    """Those that no profile holds are imported only here."""
    from knowledge_sources.events.knowledge import EVENTS
    from knowledge_sources.patches import PATCHES
    from knowledge_sources.repeats.paper import CHANNEL_LAYERS
    from knowledge_sources.separation.one_channel import ONE_CHANNEL
    from knowledge_sources.speech.knowledge import SPEECH
    from knowledge_sources.structure.knowledge import WRITTEN_STRUCTURE

    every = {each.name: each for name in ("full", "default") for each in PROFILES[name]}
    every |= {each.name: each for each in (*RELEARNING, *EVENTS, *SPEECH, *ONE_CHANNEL)}
    return every | {
        each.name: each for each in (cropping, *PATCHES, *WRITTEN_STRUCTURE, *CHANNEL_LAYERS)
    }


def choose_sources(
    without: str | Iterable[str] = (),
    config: Config | None = None,
    extra: Iterable[KnowledgeSource] = (),
    profile: str = "default",
    *,
    parts: int | None = None,
    model: str | os.PathLike[str] | None = None,
    plugins: Plugins | None = (),
) -> list[KnowledgeSource]:
    """A profile's knowledge sources, plug-ins' and `extra` ones, configured, but for some.

    `parts` is how many there are, and `model` is a file from `learn_instrument`. Installed
    plug-ins join the files in `plugins`, unless that is None.
    """
    require_known(profile, PROFILES, "a profile")
    left_out = split_names(without)
    plugged = [] if plugins is None else plugged_in(plugins, skipped=left_out)
    sources = [*PROFILES[profile], *plugged, *([extra] if callable(extra) else extra)]
    for source in sources:
        if not isinstance(source, KnowledgeSource):
            raise CallError(f"extra: {source!r} is not declared with @knowledge_source")
    require_fitting(PROFILES[profile], tuple(s for s in plugged if s.name not in left_out))
    known = {source.name: source for source in sources}
    for name in left_out:
        if name not in known:
            require_source(name, [*_shipped(), *known, *installed_plugins()])
    with tables_of(config) as tables:
        for name, table in tables.items():
            if name not in left_out:
                check_table(name, table, known if name in known else _shipped() | known)
        sources = [configured(source, tables.get(source.name, {})) for source in sources]
    for name, table in _part_tables(parts, model).items():
        if name in left_out:
            raise CallError(f"{' and '.join(table)} cannot be used without {name}")
        sources = [configured(each, table) if each.name == name else each for each in sources]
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
    groups = (*PROFILES.values(), RELEARNING, [cropping])
    shipped = {source.name: source for sources in groups for source in sources}
    return [
        configured(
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
        text = decoded(file.read(LARGEST_MODEL), "replace")
    try:
        parse(text)
    except ValueError as error:
        raise ModelError(f"{model}: {error}") from error
    return text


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


def reachable(sources: Sequence[KnowledgeSource]) -> set[type[Hypothesis]]:
    """The types to which a chain of knowledge sources leads from the recording.

    Each needs its first window, and any summary of the whole recording, such as the tuning.
    """
    reached: set[type[Hypothesis]] = {Recording, Instrument, Hint, Wish}  # Three are optional.
    for _ in sources:
        for source in sources:
            first, *others = (read.kind for read in source.signature.reads)
            if reached >= {first, *(kind for kind in others if not kind.schema.timed)}:
                reached.update(source.signature.writes)
    return reached
