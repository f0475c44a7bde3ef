"""A correction that is offered for a repeat, and accepting it. None is made until then."""

from typing import TYPE_CHECKING, Any, NamedTuple

from earwitness.corrections.report import Changes
from earwitness.errors import CallError
from knowledge_sources.units import note_name
from knowledge_sources.vocabulary import (
    Chord,
    Note,
)

if TYPE_CHECKING:
    from earwitness.result import Transcription


class Offer(NamedTuple):
    """The `correction` with that number, for a `bar` that repeats its own with some `likeness`.

    `onset`, `offset` and `pitch` are the note's once the `action` is taken, or a chord's times.
    `name` is a chord's label or a part's name, and `target` the note or chord that would change.
    """

    correction: int
    bar: int
    likeness: float
    action: str
    onset: float
    offset: float
    pitch: int | None = None
    name: str = ""
    target: Note | Chord | None = None

    @property
    def id(self) -> str:
        """The correction's number and the bar's, such as `2.13`."""
        return f"{self.correction}.{self.bar}"

    @property
    def wording(self) -> str:
        """What it would do, such as `reject E4, 8.20 to 8.45 s`."""
        when = f"{self.onset:.2f} to {self.offset:.2f} s"
        if self.pitch is None:
            return f"relabel {when} as {self.name}"
        note = f"{note_name(self.pitch)}, {when}"
        if self.action == "change":
            note = f"{str(self.target).removeprefix('note ')} into {note}"
        return f"{self.action} {note}{self.name and ', to '}{self.name}"

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON data, with the `target`'s id."""
        target = self.target and self.target.id
        return {"id": self.id, "text": self.wording, **self._asdict(), "target": target}

    def __str__(self) -> str:
        repeat = f"bar {self.bar}, a repeat that is {self.likeness:.0%} alike"
        return f"offer {self.id}: {self.wording}, in {repeat}"


def accept(result: "Transcription", named: Offer | str | int) -> list[Changes]:
    """Make an offer's correction; or by a number, all of that correction's; or `all` there are."""
    name = named.id if isinstance(named, Offer) else str(named).strip()
    chosen = [o for o in result.offers if name in ("all", o.id, str(o.correction))]
    if not chosen:
        raise CallError("there are no offers" if name == "all" else f"there is no offer {name}")
    return [_made(result, offer) for offer in chosen]


def _made(result: "Transcription", offer: Offer) -> Changes:
    if isinstance(offer.target, Chord):
        return result.relabel(offer.target, offer.name)
    assert offer.pitch is not None
    if offer.target is None:
        return result.add(offer.onset, offer.offset, offer.pitch)
    if offer.action == "change":
        return result.change(
            offer.target, onset=offer.onset, offset=offer.offset, pitch=offer.pitch
        )
    return result.assign(offer.target, offer.name) if offer.name else result.reject(offer.target)
