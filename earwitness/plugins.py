"""Other people's knowledge sources: from Python files, and from installed packages' entry points.

Only a caller's own words or an installation bring code in. A saved board never does.
"""

import copy
import hashlib
import os
import sys
import traceback
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from blackboard import Blackboard, DeclarationError, KnowledgeSource
from earwitness.errors import PluginError, blaming
from knowledge_sources.catalogue import PROFILES, RELEARNING
from scheduler import Scheduler

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

Plugins = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
"""One Python file that declares knowledge sources, or several."""
GROUP = "earwitness.plugins"
_LARGEST = 2**24  # Bytes. More is a recording given by mistake.


def plugin_paths(plugins: Plugins) -> list[Path]:
    """The files, as a list that can be sent to another process."""
    return list(map(Path, [plugins] if isinstance(plugins, str | os.PathLike) else plugins))


def installed_plugins() -> dict[str, "EntryPoint"]:
    """The installed packages' entry points, by name. Nothing of theirs is imported."""
    return _entry_points(tuple(sys.path))


def plugged_in(plugins: Plugins = (), skipped: Container[str] = ()) -> list[KnowledgeSource]:
    """The knowledge sources of the installed plug-ins that are not `skipped`, and of the files."""
    found = [
        _from_package(each) for name, each in installed_plugins().items() if name not in skipped
    ]
    for path in plugin_paths(plugins):
        with blaming(f"plug-in {path}", PluginError), path.open("rb") as file:
            code = file.read(_LARGEST)
        if path.suffix.lower() != ".py" or len(code) == _LARGEST:
            raise PluginError(f"plug-in {path}: it is not a Python file")
        found.append(_from_file(path, code))
    distinct = {(each[0].name, each[0].version): each for each in found}  # If one is named twice.
    return [source for each in distinct.values() for source in each]


@cache
def require_fitting(
    shipped: tuple[KnowledgeSource, ...], plugged: tuple[KnowledgeSource, ...]
) -> None:
    """Refuse, before any audio is read, the first that cannot share a board with the others."""
    for count, source in enumerate(plugged, 1):
        try:
            Scheduler(Blackboard(), [*shipped, *plugged[:count]])
        except DeclarationError as error:
            raise PluginError(f"plug-in {source.origin}: {error}") from error


@cache
def _entry_points(search_path: tuple[str, ...]) -> dict[str, "EntryPoint"]:
    # Importing `importlib.metadata` would add a twentieth to a short transcription.
    listings = (
        each for place in search_path for each in Path(place).glob("*-info/entry_points.txt")
    )
    if not any(GROUP.encode() in each.read_bytes() for each in listings):
        return {}
    from importlib.metadata import entry_points

    return {each.name: each for each in sorted(entry_points(group=GROUP), key=lambda e: e.name)}


@cache
def _from_file(path: Path, code: bytes) -> list[KnowledgeSource]:
    """The very bytes that are hashed are run: an import might find stale bytecode instead."""
    version = hashlib.sha256(code).hexdigest()
    module = ModuleType(f"earwitness_plugin_{version[:16]}")
    module.__file__ = str(path.absolute())
    sys.modules[module.__name__] = module  # Dataclasses look their module up.
    with _loading(str(path), module.__name__):
        exec(compile(code, path, "exec", dont_inherit=True), vars(module))
        return _declared(module, str(path), version)


@cache
def _from_package(entry: "EntryPoint") -> list[KnowledgeSource]:
    with _loading(entry.name, entry.module, f"; uninstall it, or use --without {entry.name}"):
        offered = entry.load()
        # An editable install changes its code without a new release.
        code = Path(sys.modules[entry.module].__file__ or "").read_bytes()
        version = f"{entry.dist and entry.dist.version} {hashlib.sha256(code).hexdigest()}"
        return _declared(offered, entry.name, version)


@contextmanager
def _loading(name: str, module: str, advice: str = "") -> Iterator[None]:
    """Turn any failure of a plug-in's code into one line, with the place in it that failed."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [f", line {n}" for frame, n in frames if frame.f_globals.get("__name__") == module]
        kind = "" if isinstance(error, DeclarationError) else f"{type(error).__name__}: "
        cause = f"{kind}{' '.join(str(error).split())}".removesuffix(": ")
        raise PluginError(f"plug-in {name}{''.join(lines[-1:])}: {cause}{advice}") from error


def _declared(offered: object, origin: str, version: str) -> list[KnowledgeSource]:
    """A knowledge source, a list of them, or those among a module's public names and lists."""
    values = [offered]
    if isinstance(offered, ModuleType):
        values = [value for name, value in vars(offered).items() if not name.startswith("_")]
    listed = (each for v in values for each in (v if isinstance(v, list | tuple) else [v]))
    shipped = {source.name: source.action for source in (*PROFILES["full"], *RELEARNING)}
    sources = []
    for source in dict.fromkeys(each for each in listed if isinstance(each, KnowledgeSource)):
        if source.name not in shipped:
            sources.append(marked := copy.copy(source))
            marked.origin, marked.version = origin, version
            _ = marked.signature  # This checks the declaration.
        elif source.action is not shipped[source.name]:  # One of ours is only imported.
            raise DeclarationError(f"{source.name!r} is the name of a shipped knowledge source")
    if not sources:
        raise DeclarationError("it declares nothing with @knowledge_source")
    return sources
