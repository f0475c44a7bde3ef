"""How a knowledge source is declared. Its annotations say what it reads and writes."""

import collections.abc
import copy
import inspect
import math
import types
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn, TypeVar, overload

from blackboard.arrays import Array
from blackboard.claims import Claim, Claims
from blackboard.errors import DeclarationError
from blackboard.hypotheses import Hypothesis, is_hypothesis_type
from blackboard.window import Previous, Window

Action = Callable[..., Iterable[Claim[Any] | Claims[Any]]]
NOTHING_TO_READ = "there is nothing to read"
Precondition = TypeVar("Precondition", bound=Callable[..., Any])


@dataclass(frozen=True)
class Tile:
    """Annotates an argument that receives the activation's stretch of time and random seed."""

    start: float
    end: float
    seed: int

    def owns(self, time: Array) -> Array:
        """Whether each time is in this tile and no other. Use it to claim each thing once."""
        owned: Array = (self.start <= time) & (time < self.end)
        return owned


def tile_bounds(tile: int, size: float | None, margin: float = 0.0) -> tuple[float, float]:
    """The stretch of time that a tile covers, widened by `margin`."""
    if size is None:
        return -math.inf, math.inf
    return tile * size - margin, (tile + 1) * size + margin


def nothing_to_read(windows: Iterable[Window[Any]], tile: float | None) -> bool:
    """Whether an activation lacks anything to fire on. For a tile, only what has a time counts."""
    return not any(len(w) for w in windows if tile is None or w.hypothesis_type.schema.timed)


@dataclass(frozen=True)
class Decline:
    """What a precondition returns, instead of None, to say why its action should not fire."""

    reason: str


@dataclass(frozen=True)
class Read:
    """An argument that receives a window."""

    argument: str
    kind: type[Hypothesis]
    previous: bool


@dataclass(frozen=True)
class Declaration:
    """A knowledge source as plain data, which the board keeps and saves."""

    name: str
    description: str
    reads: list[str]
    writes: list[str]
    settings: dict[str, Any]
    tile: float | None
    margin: float


@dataclass(frozen=True)
class Signature:
    """What a knowledge source's annotations declare."""

    reads: tuple[Read, ...]
    writes: tuple[type[Hypothesis], ...]
    tile_arguments: tuple[str, ...]
    settings: Mapping[str, Any]
    rated_on: tuple[str, ...]


class KnowledgeSource:
    """A precondition and an action over windows of the board. Calling it calls the action.

    An application that loads one from elsewhere may note its `origin`, and its code's `version`.
    """

    origin = version = ""

    def __init__(
        self,
        action: Action,
        *,
        name: str | None = None,
        tile: float | None = None,
        margin: float = 0.0,
        rounds: int | None = None,
        essential: bool = False,
        seldom: bool = False,
    ) -> None:
        self.action = action
        self.name = name or action.__name__
        self.__doc__ = action.__doc__
        self.tile, self.margin, self.rounds = tile, margin, rounds
        self.essential, self.seldom = essential, seldom
        self.rate: Callable[..., float | Decline | None] | None = None
        self._overrides: dict[str, Any] = {}

    def __call__(self, *args: Any, **kwargs: Any) -> Iterable[Claim[Any] | Claims[Any]]:
        return self.action(*args, **(self._overrides | kwargs))

    def __repr__(self) -> str:
        return f"<knowledge source {self.name}>"

    def precondition(self, rate: Precondition) -> Precondition:
        """Decorate the function that rates an activation, or declines it with None or `Decline`.

        It takes any of the action's arguments, by name.
        """
        self.rate = rate
        vars(self).pop("signature", None)
        return rate

    def configured(self, **settings: Any) -> "KnowledgeSource":
        """A copy with other values for its settings: the action's arguments that have defaults."""
        for name in settings.keys() - self.signature.settings.keys():
            known = ", ".join(self.signature.settings) or "none"
            self._refuse(f"has no setting {name!r} (it has: {known})")
        changed = copy.copy(self)
        changed._overrides = self._overrides | settings
        del changed.signature
        return changed

    @property
    def declaration(self) -> Declaration:
        """The declaration as plain data."""
        signature = self.signature
        return Declaration(
            self.name,
            (inspect.getdoc(self.action) or "").partition("\n")[0],
            list(dict.fromkeys(read.kind.__name__ for read in signature.reads)),
            [kind.__name__ for kind in signature.writes],
            dict(signature.settings),
            self.tile,
            self.margin,
        )

    @cached_property
    def signature(self) -> Signature:
        """The checked declaration. Raises `DeclarationError` if it is wrong."""
        hints = self._hints(self.action)
        reads, tiles, settings = [], [], {}
        for name, parameter in inspect.signature(self.action).parameters.items():
            origin, kinds = typing.get_origin(hints.get(name)), typing.get_args(hints.get(name))
            if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
                self._refuse(f"argument {name!r} must be a plain, named argument")
            elif origin in (Window, Previous):
                if not is_hypothesis_type(kinds[0]):
                    self._refuse(f"argument {name!r}: {kinds[0]} is not declared with @hypothesis")
                reads.append(Read(name, kinds[0], origin is Previous))
            elif hints.get(name) is Tile:
                tiles.append(name)
            elif parameter.default is not parameter.empty:
                settings[name] = self._overrides.get(name, parameter.default)
            else:
                self._refuse(
                    f"argument {name!r} must be annotated Window[T], Previous[T] or Tile, "
                    "or be a setting with a default"
                )
        self._check_options(reads)
        writes = tuple(dict.fromkeys(self._written(hints.get("return"))))
        return Signature(tuple(reads), writes, tuple(tiles), settings, self._rated_on(hints))

    def _hints(self, function: Callable[..., Any]) -> dict[str, Any]:
        try:
            return typing.get_type_hints(function)
        except NameError as error:
            self._refuse(f"has an annotation that cannot be read: {error}")

    def _written(self, returns: Any) -> Iterator[type[Hypothesis]]:
        origin, items = typing.get_origin(returns), typing.get_args(returns)
        iterable = isinstance(origin, type) and issubclass(origin, collections.abc.Iterable)
        item = items[0] if iterable and items else None
        several = typing.get_origin(item) in (typing.Union, types.UnionType)
        for claim in typing.get_args(item) if several else [item]:
            if typing.get_origin(claim) not in (Claim, Claims):
                self._refuse(
                    "must be annotated to return Iterator[Claim[T]] or Iterator[Claims[T]]"
                )
            (claimed,) = typing.get_args(claim)
            for kind in typing.get_args(claimed) or [claimed]:
                if not is_hypothesis_type(kind):
                    self._refuse(f"returns {kind}, which is not declared with @hypothesis")
                yield kind

    def _rated_on(self, hints: Mapping[str, Any]) -> tuple[str, ...]:
        if self.rate is None:
            return ()
        wanted, own = inspect.signature(self.rate).parameters, self._hints(self.rate)
        for name in wanted:
            if name not in inspect.signature(self.action).parameters:
                self._refuse(f"precondition's argument {name!r} is not one of the action's")
            if name in own and name in hints and own[name] != hints[name]:
                self._refuse(f"precondition's argument {name!r} differs in type from the action's")
        return tuple(wanted)

    def _check_options(self, reads: list[Read]) -> None:
        if not reads:
            self._refuse("reads nothing, so nothing would trigger it: add a Window[T] argument")
        if self.tile is None and self.margin:
            self._refuse("has a margin but no tile")
        if self.tile is not None:
            if not (0 < self.tile < math.inf and 0 <= self.margin < math.inf):
                self._refuse("needs a tile above 0 and a margin of 0 or more")
            if not any(read.kind.schema.timed for read in reads):
                self._refuse("has a tile, but reads no Span")
        looping = [read.argument for read in reads if read.previous]
        if looping and (self.rounds is None or self.rounds < 1):
            self._refuse(f"argument {looping[0]!r} reads the previous round: bound it with rounds=")
        if self.rounds is not None and not looping:
            self._refuse("has rounds, but no Previous[T] argument")

    def _refuse(self, problem: str) -> NoReturn:
        raise DeclarationError(f"knowledge source {self.name!r} {problem}")


@overload
def knowledge_source(action: Action, /, **options: Any) -> KnowledgeSource: ...
@overload
def knowledge_source(
    *,
    name: str | None = None,
    tile: float | None = None,
    margin: float = 0.0,
    rounds: int | None = None,
    essential: bool = False,
    seldom: bool = False,
) -> Callable[[Action], KnowledgeSource]: ...
def knowledge_source(
    action: Action | None = None, /, **options: Any
) -> KnowledgeSource | Callable[[Action], KnowledgeSource]:
    """Describe a knowledge source. Listing it for a scheduler registers and checks it.

    It fires once for each `tile` of time and sees `margin` beyond it, or else once for the whole
    board. `rounds` bounds the loop that its `Previous` arguments close. An `essential` one fires
    even when a run's budget is spent, to draw conclusions from what was gathered. Nobody waits for
    one that `seldom` posts anything: its readers fire again when it does.
    """
    if action is None:
        return lambda action: KnowledgeSource(action, **options)
    return KnowledgeSource(action, **options)
