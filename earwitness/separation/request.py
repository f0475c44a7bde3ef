"""The table of the ways to separate a recording, and a request for one. It loads none of them."""

import os
from dataclasses import dataclass
from importlib import import_module
from numbers import Integral
from typing import TYPE_CHECKING, NamedTuple

from earwitness.errors import CallError, require_known

if TYPE_CHECKING:
    from earwitness.separation.result import Separation


class Method(NamedTuple):
    """The module of this package that has the method's name holds its class, called `kind`."""

    kind: str
    purpose: str


METHODS = {
    "ica": Method("IcaSeparation", "for several microphones"),
    "parts": Method("PartSeparation", "which follows the notes"),
    "nmf": Method("NmfSeparation", "for one channel, blindly"),
    "speech": Method("SpeechSeparation", "for talking over music"),
}
AUTO = "auto"


@dataclass(frozen=True)
class Request:
    """What was asked for. Making one checks what is the same for every method."""

    method: str
    sources: int | None
    model: str | os.PathLike[str] | None

    def __post_init__(self) -> None:
        require_known(self.method, (AUTO, *METHODS), "a method")
        count = self.sources
        if count is not None and (not isinstance(count, Integral) or count < 1):
            raise CallError(f"sources must be a whole number, 1 or more, not {count!r}")

    def kinds(self) -> list[type["Separation"]]:
        """The methods to try, each if the one before it declines."""
        names = [self.method]
        if self.method == AUTO:
            names = ["ica", "parts"] if self.model is None else ["parts"]
        return [
            getattr(import_module(f"{__package__}.{name}"), METHODS[name].kind) for name in names
        ]
