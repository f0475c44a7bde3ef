"""Settings for knowledge sources, from TOML or a mapping, checked against their declarations."""

import codecs
import math
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from blackboard import KnowledgeSource
from earwitness.errors import CallError, blaming, require_known

Config = Mapping[str, Mapping[str, Any]] | str | os.PathLike[str]
"""A table of settings for each knowledge source, or the path of a TOML file that holds them."""

_LARGEST = 2**24  # Bytes. More is a recording given by mistake.
_KINDS = {bool: "true or false", int: "a whole number", float: "a finite number", str: "text"}


@contextmanager
def tables_of(config: Config | None) -> Iterator[Mapping[str, Any]]:
    """The tables. While they are in use, a refusal names their file."""
    if config is None or isinstance(config, Mapping):
        yield config or {}
        return
    import tomllib

    with blaming(config, CallError), Path(config).open("rb") as file:
        data = file.read(_LARGEST)
    try:
        yield tomllib.loads(decoded(data))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise CallError(f"{config}: it is not TOML: {error}") from error
    except CallError as error:
        raise CallError(f"{config}: {error}") from error


def decoded(data: bytes, errors: str = "strict") -> str:
    """A file's text. Windows' editors and shells often save it as UTF-16."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8-sig", errors)


def require_source(name: str, known: Collection[str]) -> None:
    """Refuse a name that is no knowledge source's."""
    advice = "`earwitness knowledge` lists them, and a plug-in's needs --plugin"
    require_known(name, known, "a knowledge source", advice)


def check_table(name: str, table: object, known: Mapping[str, KnowledgeSource]) -> None:
    """Refuse what no knowledge source could take, and say where a misplaced setting belongs."""
    if not isinstance(table, Mapping) and name not in known:
        homes = _homes(name, known) or "the name of its knowledge source, such as [peak_tracking]"
        raise CallError(f"{name!r} is outside any table: a setting goes under {homes}")
    require_source(name, known)
    for key in table if isinstance(table, Mapping) else ():
        if key not in known[name].signature.settings and (homes := _homes(key, known)):
            raise CallError(f"{key!r} is not a setting of {name}: it goes under {homes}")
    configured(known[name], table)


def configured(source: KnowledgeSource, table: object) -> KnowledgeSource:
    """`source` with the settings in `table`."""
    if not isinstance(table, Mapping):
        raise CallError(f"the settings of {source.name} go in a table, [{source.name}]")
    defaults = source.signature.settings
    for key in table:
        require_known(key, defaults, f"a setting of {source.name}")
    values = {key: _like(defaults[key], table[key], f"{source.name}.{key}") for key in table}
    return source.configured(**values) if values else source


def _homes(key: str, known: Mapping[str, KnowledgeSource]) -> str:
    return " or ".join(f"[{name}]" for name, s in known.items() if key in s.signature.settings)


def _like(default: object, value: Any, name: str) -> Any:
    """`value` with the type of the default that it replaces."""
    value = value.item() if isinstance(value, np.generic) else value
    if default is None:
        return value
    if isinstance(default, tuple) and isinstance(value, list | tuple):
        return tuple(_like(default[0], each, name) if default else each for each in value)
    if isinstance(default, bool) == isinstance(value, bool):
        if isinstance(default, float):
            if isinstance(value, int | float) and math.isfinite(value):
                return float(value)
        elif isinstance(value, type(default)):
            return value
    raise CallError(f"{name} must be {_KINDS.get(type(default), f'like {default!r}')}: {value!r}")
