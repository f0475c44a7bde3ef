"""Tasks and outcomes as lines of JSON, for the pipes between our own processes.

Whatever JSON lacks is a list that begins with its kind.
"""

import base64
import dataclasses
import json
import os
import pkgutil
from collections.abc import Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any


def as_line(value: object) -> bytes:
    """A message for plain data, paths, bytes, dataclasses and named tuples."""
    return json.dumps(_plain(value)).encode() + b"\n"


def from_line(line: bytes) -> Any:
    """The value in a message. One that was cut short raises `ValueError`."""
    return _rich(json.loads(line))


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, os.PathLike):
        return ["path", os.fspath(value)]
    if isinstance(value, bytes):
        return ["bytes", base64.b64encode(value).decode()]
    if isinstance(value, Mapping):
        return ["dict", [_plain(pair) for pair in value.items()]]
    if dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
        kind = type(value)
        names = getattr(kind, "_fields", None) or [each.name for each in dataclasses.fields(kind)]
        fields = {name: _plain(getattr(value, name)) for name in names}
        return [f"{kind.__module__}:{kind.__qualname__}", fields]
    return ["tuple" if isinstance(value, tuple) else "list", list(map(_plain, value))]


def _rich(plain: Any) -> Any:
    match plain:
        case ["path", text]:
            return Path(text)
        case ["bytes", text]:
            return base64.b64decode(text)
        case ["dict" | "tuple" | "list" as kind, items]:
            return {"dict": dict, "tuple": tuple, "list": list}[kind](map(_rich, items))
        case [name, fields]:
            return pkgutil.resolve_name(name)(**{key: _rich(each) for key, each in fields.items()})
    return plain
