"""A bar's repeats raise expectations for its doubtful notes, and those prompt measurements.

Repeats only ever speak for a note, and only for one that has an onset of its own. So a note that
one playing adds stays, and a note that it leaves out is not put back.
"""

from collections.abc import Iterator

import numpy as np

from blackboard import (
    Claims,
    Decline,
    Links,
    Previous,
    Tile,
    Window,
    knowledge_source,
    log_odds,
)
from blackboard.intervals import Sweep
from knowledge_sources.curves import around
from knowledge_sources.notes.judge.clerk import SAME_NOTE
from knowledge_sources.notes.salience.decode import blur
from knowledge_sources.notes.second_round.adaptation import ROUNDS
from knowledge_sources.notes.testimony import testify
from knowledge_sources.repeats.echoes import Places, places
from knowledge_sources.repeats.likeness import EARLY, REGISTERS
from knowledge_sources.units import FPS, KEYS, LOWEST_KEY, Floats, Ints
from knowledge_sources.vocabulary import (
    TILE,
    Candidate,
    Case,
    Echo,
    ExpectedNote,
    Hearing,
    Note,
    Salience,
    Stream,
    Testimony,
)

WITNESS = "repeats"
_SURE = 0.85  # A note this believed needs no help.
_FOR_DOUBTFUL, _FOR_MISSING = 0.3, 0.5  # The share of the repeats that must have a note.
_REACH = 2  # Frames by which an onset may miss its place.
_FAINTEST = 0.07  # The onset probability that an expected note needs, to be proposed at all.
_MOST = 3.0  # Log-odds.


def support(there: Floats, here: Floats, trust: Floats) -> Floats:
    """The log-odds for a note, from its onset probability `here` and its mean in the repeats.

    `trust` is how many exact repeats those are worth. The network's mistakes repeat too, so part
    of what it heard here is taken off.
    """
    news = log_odds(there, limit=0.03) - 0.5 * log_odds(here, limit=0.03) + 0.3
    return np.asarray(np.clip(1.5 * trust / (trust + 0.7) * news, 0, _MOST))


def twins(ours: tuple[Floats, Ints], theirs: tuple[Floats, Ints]) -> Ints:
    """For each of our notes (start, pitch), the row of the nearest such of theirs, or -1."""
    a, b = (start + 1e6 * pitch for start, pitch in (ours, theirs))
    i, j = Sweep(a, a + SAME_NOTE, b, b + SAME_NOTE).pairs()
    nearest_last = np.argsort(-np.abs(a[i] - b[j]), kind="stable")
    found = np.full(len(a), -1)
    found[i[nearest_last]] = j[nearest_last]
    return found


def note_places(start: Floats, pitch: Ints, echoes: Window[Echo]) -> tuple[Places, Ints]:
    """Where each note would be in the bars that repeat its register, and at what pitch."""
    found = places(start, echoes, early=EARLY)
    names = np.array([each.name for each in REGISTERS])
    register = names[np.searchsorted([each.stop for each in REGISTERS], pitch, "right")]
    moved = pitch[found.moment] + found.echo.semitones
    kept = (found.echo.what == register[found.moment]) & np.isin(moved - LOWEST_KEY, range(KEYS))
    return found.only(kept), moved[kept]


def _missing(notes: Window[Note], cases: Window[Case], echoes: Window[Echo]) -> Floats:
    """Rows of start, end and pitch where a repeat has a note and this bar not even a case."""
    found, pitch = note_places(notes.start, notes.pitch, echoes)
    end = found.time + (notes.end - notes.start)[found.moment]
    rows = np.column_stack([np.maximum(found.time, 0), end, pitch]).round(3)
    rows = rows[twins((found.time, pitch), (cases.start, cases.pitch)) < 0]
    rows = rows[np.lexsort((rows[:, 0], rows[:, 2]))]
    return np.asarray(rows[np.diff(rows[:, 0] + 1e6 * rows[:, 2], prepend=-1) > SAME_NOTE])


@knowledge_source(rounds=ROUNDS)
def expected_notes(
    notes: Previous[Note], echoes: Window[Echo], cases: Previous[Case]
) -> Iterator[Claims[ExpectedNote]]:
    """Expects a doubtful note that repeats have too, and a missing one that most repeats have."""
    sure = notes[notes.belief >= _SURE]
    doubted = cases[twins((cases.start, cases.pitch), (sure.start, sure.pitch)) < 0]
    missing = _missing(notes, cases, echoes)
    start, end, pitch = np.vstack([np.c_[doubted.start, doubted.end, doubted.pitch], missing]).T
    found, moved = note_places(start, pitch := pitch.astype(int), echoes)
    twin = twins((found.time, moved), (notes.start, notes.pitch))
    repeats, heard, trust, agreeing = (
        np.bincount(found.moment, weights, len(start))
        for weights in (None, twin >= 0, found.trust, found.trust * (twin >= 0))
    )
    share = agreeing / (trust + 0.5)
    needed = np.repeat([_FOR_DOUBTFUL, _FOR_MISSING], [len(doubted), len(missing)])
    raised = np.flatnonzero(share > needed)
    cited = np.isin(found.moment, raised) & (twin >= 0)
    rows = raised.searchsorted(found.moment[cited])
    yield Claims(
        ExpectedNote,
        start=start[raised],
        end=np.maximum(end, start + 1 / FPS)[raised],
        pitch=pitch[raised],
        heard=heard[raised].astype(int),
        repeats=repeats[raised],
        belief=share[raised].round(2),
        because=(Links(rows, found.echo[cited]), Links(rows, notes[twin[cited]])),
    )


@expected_notes.precondition
def _most_doubt_first(notes: Previous[Note], echoes: Window[Echo]) -> float | Decline:
    if not len(notes):
        return Decline("no notes have been judged yet")
    return float(1 - notes.belief.mean()) if len(echoes) else Decline("no bar repeats another")


def _onsets_near(hearing: Hearing, times: Floats, pitch: Ints) -> Floats:
    onsets = np.minimum(blur(hearing.curves.array[0]), 1)
    return around(onsets, pitch - LOWEST_KEY, hearing.frame(times), -_REACH, _REACH + 1)


@knowledge_source(tile=TILE, margin=SAME_NOTE, rounds=ROUNDS)
def faint_onsets(
    expected: Window[ExpectedNote],
    heard: Window[Salience],
    streams: Window[Stream],
    cases: Previous[Case],
    tile: Tile,
) -> Iterator[Claims[Candidate]]:
    """Proposes an expected note that has an onset after all: a faint one, or one in a source."""
    free = twins((expected.start, expected.pitch), (cases.start, cases.pitch)) < 0
    own = expected[free & tile.owns(expected.start)]
    hearings: list[Hearing] = [*heard[tile.owns(heard.start)], *streams[tile.owns(streams.start)]]
    for hearing in hearings:
        near = _onsets_near(hearing, own.start, own.pitch)
        frames = hearing.frame(own.start) + near.argmax(axis=1) - _REACH
        start, owned = hearing.place(frames / FPS)
        kept = owned & (near.max(axis=1) >= _FAINTEST)
        yield Claims(
            Candidate,
            start=start[kept],
            end=np.maximum(own.end, start + 1 / FPS)[kept].round(3),
            pitch=own.pitch[kept],
            witness="faint_onsets",
            belief=near.max(axis=1)[kept].astype(float).round(2),
            because=hearing,
            prompted_by=own[kept],
        )


def _onsets(heard: Window[Salience], times: Floats, pitch: Ints) -> tuple[Floats, Ints]:
    """The onset probability at each place, and the row of the tile that holds it, or -1."""
    tiles = heard.start.searchsorted(np.maximum(times, 0), "right") - 1
    tiles[times >= heard.end[tiles]] = -1
    found, order = np.zeros(len(times)), np.argsort(tiles, kind="stable")
    bounds = tiles[order].searchsorted(np.arange(len(heard)))
    for hearing, rows in zip(heard, np.split(order, bounds)[1:], strict=True):
        found[rows] = _onsets_near(hearing, times[rows], pitch[rows]).max(axis=1)
    return found, tiles


@knowledge_source(essential=True)
def repeat_testimony(
    expected: Window[ExpectedNote],
    cases: Window[Case],
    echoes: Window[Echo],
    heard: Window[Salience],
) -> Iterator[Claims[Testimony]]:
    """Reports how clearly each case's pitch is struck at the same place in its bar's repeats."""
    prompt = twins((cases.start, cases.pitch), (expected.start, expected.pitch))
    own, prompts = cases[prompt >= 0], expected[prompt[prompt >= 0]]
    found, moved = note_places(own.start, own.pitch, echoes)
    struck, tiles = _onsets(heard, found.time, moved)
    sums = [np.bincount(found.moment, found.trust * each, len(own)) for each in (1, struck)]
    trust, total = np.array(sums, float)
    term = support(total / np.maximum(trust, 1e-9), _onsets(heard, own.start, own.pitch)[0], trust)
    said = np.flatnonzero(term > 0.02)
    cited = np.isin(found.moment, said) & (tiles >= 0)
    rows = said.searchsorted(found.moment[cited])
    because = Links(rows, found.echo[cited]), Links(rows, heard[tiles[cited]])
    yield testify(WITNESS, own[said], {"log_odds": term[said]}, because, prompted_by=prompts[said])


@faint_onsets.precondition
@repeat_testimony.precondition
def _expected(expected: Window[ExpectedNote], heard: Window[Salience]) -> float | Decline:
    if not len(expected):
        return Decline("no repeat leads one to expect a note here")
    return float(expected.belief.mean()) if len(heard) else Decline("salience did not listen here")
