"""Finds where each correction has yet to be made, in the bars that repeat its own."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from blackboard import Blackboard, Claims, Span, Window
from earwitness.corrections.offers import Offer
from earwitness.corrections.record import Correction, Premise, corrections_on
from knowledge_sources.notes.judge.rulings import SAME_ONSET
from knowledge_sources.parts.roster import membership_of
from knowledge_sources.repeats.chords import transposed_label
from knowledge_sources.repeats.recurrence import Recurrence, Recurrences
from knowledge_sources.structure.bars import bars
from knowledge_sources.structure.rolls import edges_of, pitch_frames
from knowledge_sources.units import KEYS, LOWEST_KEY, Floats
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

_RUBATO = 0.2  # Seconds by which a repeat's note may miss its place.
_ALL_BUT_EXACT = 0.9  # The likeness at which a note is offered that no witness proposed.
_CLEARER = 1.5  # Log-odds.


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


def _starting(
    board: Blackboard,
    kind: type[Span],
    start: float,
    pitch: int,
    within: float = SAME_ONSET,
    *,
    rejected: bool = False,
) -> Window[Any]:
    near = board.query(kind, start - within, start + within, rejected=rejected)
    return near[np.flatnonzero(np.abs(near.start - start) < within)].where(pitch=pitch)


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
        elif made.action == "add":
            yield from _to_add(board, offer, first.pitch + there.semitones)
        else:
            yield from _for_note(board, offer, made, first.pitch + there.semitones)


def _for_chord(board: Blackboard, offer: Offer, label: str) -> Iterator[Offer]:
    middle = (offer.onset + offer.offset) / 2
    for chord in board.query(Chord, middle, middle):
        shared = min(chord.end, offer.offset) - max(chord.start, offer.onset)
        # A longer chord also covers music that was not corrected.
        if chord.label != label and shared > 0.7 * (chord.end - chord.start):
            yield offer._replace(onset=chord.start, offset=chord.end, name=label, target=chord)


def _to_add(board: Blackboard, offer: Offer, pitch: int) -> Iterator[Offer]:
    """Players are never exactly in time, so a note that was proposed nearby lends its onset."""
    if _starting(board, Note, offer.onset, pitch, _RUBATO):
        return
    if proposed := _starting(board, Note, offer.onset, pitch, _RUBATO, rejected=True):
        onset = proposed.best().start
        yield offer._replace(
            onset=onset, offset=round(onset + offer.offset - offer.onset, 3), pitch=pitch
        )
    elif offer.likeness >= _ALL_BUT_EXACT:
        yield offer._replace(pitch=pitch)


def _far_clearer(board: Blackboard, note: Note, ruling: Ruling) -> bool:
    """Whether the witnesses are far surer of a note than of the one that a ruling struck out."""
    struck = _starting(board, Note, ruling.start, ruling.pitch, rejected=True)
    heard = [
        sum(term for name, term in board.why(each, depth=0).terms.items() if name != "correction")
        for each in (note, *struck)
    ]
    return heard[0] > max(heard[1:], default=np.inf) + _CLEARER


def _for_note(board: Blackboard, offer: Offer, made: Correction, pitch: int) -> Iterator[Offer]:
    if not (near := _starting(board, Note, offer.onset, pitch)):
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
    elif isinstance(old, Ruling) and not _far_clearer(board, note, old):
        yield offer
