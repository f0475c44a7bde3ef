"""The options that steer a transcription: checking them, and putting them on a board.

`meta["hints"]` has those that the analysis listened with, and `meta["wishes"]` those that now
decide what is kept. A time range is both.
"""

import math
from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any, TypedDict

from blackboard import Blackboard
from earwitness.account import pitch_number
from earwitness.aside import require_transcribed
from earwitness.errors import CallError, require_known
from knowledge_sources.vocabulary import Hint

if TYPE_CHECKING:
    from earwitness.result import Transcription


class Wishes(TypedDict, total=False):
    """The options that only change a decision. None is as if one were not given.

    Times are seconds, or text such as `1:30`. Pitches are MIDI numbers or names. A `sensitivity`
    above 0 gives more notes, and one below 0 fewer.
    """

    start: float | str | None
    end: float | str | None
    lowest: int | str | None
    highest: int | str | None
    shortest: float | str | None
    sensitivity: float | None


class Steering(Wishes, total=False):
    """Also those that change what is heard: beats a minute, and the hertz of A4."""

    tempo: float | None
    tuning: float | None


Chosen = Mapping[str, float]
"""Options that have been checked, as numbers."""

HINTS, WISHES = "hints", "wishes"
_HEARD = ("start", "end", "tempo", "tuning")
_RANGES = {
    "sensitivity": (-5, 5, ""),
    "tempo": (30, 300, " beats a minute"),
    "tuning": (390, 495, " Hz"),
}


def choose_steering(options: Mapping[str, Any], known: type = Steering) -> dict[str, float]:
    """The options that were given, as numbers, if they make sense together."""
    for name in options:
        require_known(name, known.__annotations__, "a keyword here")
    chosen = {name: _number(name, value) for name, value in options.items() if value is not None}
    if chosen.get("start", 0) >= chosen.get("end", math.inf):
        raise CallError(f"end must be after start: {chosen.get('start', 0):g} to {chosen['end']:g}")
    if chosen.get("lowest", 0) > chosen.get("highest", math.inf):
        raise CallError("lowest must not be above highest")
    return {name: value for name, value in chosen.items() if value or name == "highest"}


def steering_of(meta: Mapping[str, Any]) -> dict[str, float]:
    """The options in force on a board."""
    return {**meta.get(HINTS, {}), **meta.get(WISHES, {})}


def hints_in(chosen: Chosen) -> dict[str, float]:
    """Those that an analysis must know from its start."""
    return {name: chosen[name] for name in _HEARD if name in chosen}


def wishes_in(chosen: Chosen) -> dict[str, float]:
    """Those that a finished board can take on."""
    return {name: chosen[name] for name in Wishes.__annotations__ if name in chosen}


def hinted(chosen: Chosen, board: Blackboard | None = None) -> Blackboard:
    """A board, by default a new one, with the hints on it."""
    board = board or Blackboard()
    if hints := hints_in(chosen):
        board.post(Hint(*each) for each in hints.items())
        board.meta[HINTS] = hints
    return board


def has_heard(meta: Mapping[str, Any], chosen: Chosen) -> bool:
    """Whether a board's analysis serves these options: the same hints, and as much time or more."""
    heard = meta.get(HINTS, {})
    return (
        all(heard.get(name) == chosen.get(name) for name in ("tempo", "tuning"))
        and heard.get("start", 0) <= chosen.get("start", 0)
        and heard.get("end", math.inf) >= chosen.get("end", math.inf)
    )


def adjusted(meta: Mapping[str, Any], wishes: Mapping[str, Any], *, reset: bool) -> Chosen:
    """A board's options with these in their place. `reset` first lifts all that can be lifted."""
    require_transcribed(meta)
    given = {name: value for name, value in wishes.items() if value is not None}
    choose_steering(wishes, Wishes)
    chosen = choose_steering((meta.get(HINTS, {}) if reset else steering_of(meta)) | given)
    if not has_heard(meta, chosen):
        heard = meta[HINTS]
        edges = (Hint(name, heard[name]).typed for name in ("start", "end") if name in heard)
        raise CallError(
            f"this board was made with {' '.join(edges)}: transcribe the audio again to hear more"
        )
    return chosen


def grant(result: "Transcription", chosen: Chosen) -> None:
    """Make these the only wishes in force, and decide again about what they touch."""
    board, wishes = result.board, wishes_in(chosen)
    if wishes == board.meta.get(WISHES, {}):
        return
    if wishes.get("start", -1) >= result.seconds:
        raise CallError(f"the recording ends at {result.seconds:.2f} seconds, before the start")
    from earwitness.corrections.reasoning import amending, post_wishes  # `why` does without them.

    with amending(board, result.sources, cropped=not wishes.keys().isdisjoint(("start", "end"))):
        post_wishes(board, wishes)


def _number(name: str, value: Any) -> float:
    if name in ("lowest", "highest"):
        return float(pitch_number(f"{value:g}" if isinstance(value, float) else value))
    if isinstance(value, str) and name not in _RANGES:
        from earwitness.tables import seconds_in

        try:
            return seconds_in(value.strip(), 1.0, pointed=True)
        except ValueError as error:
            raise CallError(f"{name}: {error}") from error
    least, most, unit = _RANGES.get(name, (0, 1e9, " seconds"))
    if isinstance(value, bool) or not isinstance(value, Real) or not least <= float(value) <= most:
        limits = f"from {least} to {most}" if name in _RANGES else "0 or more"
        raise CallError(f"{name} must be {limits}{unit}, not {value!r}")
    return float(value)
