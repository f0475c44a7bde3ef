"""A correction in one bar is offered for the bars that repeat it. None is made until accepted."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from blackboard import Blackboard, Claims, Span, Window
from earwitness.corrections.record import Correction, Premise, corrections_on
from earwitness.corrections.report import Changes
from earwitness.errors import CallError
from knowledge_sources.notes.judge.rulings import SAME_ONSET
from knowledge_sources.parts.roster import membership_of
from knowledge_sources.repeats.chords import transposed_label
from knowledge_sources.repeats.echoes import pitch_frames
from knowledge_sources.repeats.recurrence import Recurrence, Recurrences
from knowledge_sources.structure.bars import bars
from knowledge_sources.structure.rolls import edges_of
from knowledge_sources.units import KEYS, LOWEST_KEY, Floats, note_name
from knowledge_sources.vocabulary import (
    Bar,
    Beat,
    Chord,
    Note,
    PitchMap,
    Placing,
    Recording,
    Relabelling,
    Ruling,
)
from scheduler import Scheduler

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


def offers_on(board: Blackboard) -> list[Offer]:
    """Where each correction has yet to be made in a repeat. It needs no audio."""
    corrections, maps = corrections_on(board), board.query(PitchMap)
    if not corrections or not maps or len(edges := _bar_edges(board)) < 3:
        return []
    recurrences = Recurrences(pitch_frames(maps, edges)[0], edges)
    seconds = board.query(Recording).end.max()
    by_bar: dict[int, list[Offer]] = defaultdict(list)
    for correction in corrections:
        if _words_on(board, correction.premises[-1]).number.max() == correction.number:
            for offer in _offered(board, correction, recurrences):
                found = by_bar[offer.bar]
                rivals = [each for each in found if _same_place(offer, each)]
                # The later word wins, but an offer keeps its id when another repeat accepts it.
                if offer.onset < seconds and not any(_agree(offer, each) for each in rivals):
                    found[:] = [*(each for each in found if each not in rivals), offer]
    return sorted(chain(*by_bar.values()), key=lambda offer: (offer.correction, offer.bar))


def accept(result: "Transcription", named: Offer | str | int) -> list[Changes]:
    """Make an offer's correction; or by a number, all of that correction's; or `all` there are."""
    name = named.id if isinstance(named, Offer) else str(named).strip()
    chosen = [o for o in offers_on(result.board) if name in ("all", o.id, str(o.correction))]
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


def _bar_edges(board: Blackboard) -> Floats:
    """The board's own bars, or else those that its beats give."""
    if not board.query(Bar) and (beats := board.query(Beat)):
        board, times = Blackboard(), beats.start
        board.post(Claims(Beat, start=times, end=times, number=beats.number, belief=beats.belief))
        Scheduler(board, [bars]).run()
    return edges_of(board.query(Bar))


def _agree(ours: Offer, theirs: Offer) -> bool:
    apart = max(abs(ours.onset - theirs.onset), abs(ours.offset - theirs.offset))
    effects = {(each.action, each.pitch, each.name) for each in (ours, theirs)}
    return len(effects) == 1 and apart < SAME_ONSET


def _same_place(ours: Offer, theirs: Offer) -> bool:
    if (ours.action == "assign") != (theirs.action == "assign"):
        return False
    if ours.target is not None and ours.target == theirs.target:
        return True
    return ours.pitch == theirs.pitch and abs(ours.onset - theirs.onset) < SAME_ONSET


def _starting(board: Blackboard, kind: type[Span], start: float, pitch: int) -> Window[Any]:
    near = board.query(kind, start - SAME_ONSET, start + SAME_ONSET)
    return near[(near.pitch == pitch) & (np.abs(near.start - start) < SAME_ONSET)]


def _words_on(board: Blackboard, like: Premise, there: Recurrence | None = None) -> Window[Any]:
    """The premises of one kind about its own note or chord, or about that which is `there`."""
    place = there or like
    if isinstance(like, Relabelling):
        return board.query(Relabelling, middle := (place.start + place.end) / 2, middle)
    return _starting(board, type(like), place.start, like.pitch + (there.semitones if there else 0))


def _offered(board: Blackboard, made: Correction, recurrences: Recurrences) -> Iterator[Offer]:
    first = made.premises[0]
    pitch = None if isinstance(first, Relabelling) else first.pitch
    for there in recurrences.of(first.start, first.end, pitch):
        if _words_on(board, first, there):
            continue  # A person has already ruled there.
        offer = Offer(made.number, there.bar, there.likeness, made.action, there.start, there.end)
        if isinstance(first, Relabelling):
            yield from _for_chord(board, offer, transposed_label(first.label, there.semitones))
        else:
            yield from _for_note(board, offer, made, first.pitch + there.semitones)


def _for_chord(board: Blackboard, offer: Offer, label: str) -> Iterator[Offer]:
    middle = (offer.onset + offer.offset) / 2
    for chord in board.query(Chord, middle, middle):
        shared = min(chord.end, offer.offset) - max(chord.start, offer.onset)
        # A longer chord also covers music that was not corrected.
        if chord.label != label and shared > 0.7 * (chord.end - chord.start):
            yield offer._replace(onset=chord.start, offset=chord.end, name=label, target=chord)


def _for_note(board: Blackboard, offer: Offer, made: Correction, pitch: int) -> Iterator[Offer]:
    near = _starting(board, Note, offer.onset, pitch)
    if made.action == "add" and not near:
        yield offer._replace(pitch=pitch)
    if made.action == "add" or not near:
        return
    note, old, new = near.best(), made.premises[0], made.premises[-1]
    offer = offer._replace(onset=note.start, offset=note.end, pitch=pitch, target=note)
    if isinstance(new, Placing):
        if (member := membership_of(board, note)) and member.part != new.part:
            yield offer._replace(name=new.part)
    elif isinstance(old, Ruling) and isinstance(new, Ruling) and new.played:
        onset = max(round(note.start + new.start - old.start, 4), 0.0)
        end = note.end if new.end == old.end else round(onset + new.end - new.start, 4)
        pitch += new.pitch - old.pitch
        differs = (onset, pitch) != (note.start, note.pitch) or abs(end - note.end) > SAME_ONSET
        if differs and onset < end and 0 <= pitch - LOWEST_KEY < KEYS:
            yield offer._replace(onset=onset, offset=end, pitch=pitch)
    else:
        yield offer
