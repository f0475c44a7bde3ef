"""The bars and the strands of a score, which need no listening."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from blackboard import Bulk, Claim, Window, knowledge_source
from knowledge_sources.structure.rolls import edges_of, note_roll
from knowledge_sources.units import KEYS, LOWEST_KEY
from knowledge_sources.vocabulary import Bar, Strand, Track, WrittenBars

_STEPS = 48  # They hold both triplets and sixteenths.


@knowledge_source(essential=True)
def written_bars(written: Window[WrittenBars]) -> Iterator[Claim[Bar]]:
    """Takes the bars from a MIDI file's tempos and time signatures."""
    given = written.first()
    for at, (start, end) in enumerate(pairwise(given.edges.tolist())):
        yield Claim(Bar(start, end, at + 1, int(given.beats[at])), because=given)


@knowledge_source(essential=True)
def track_strands(bars: Window[Bar], tracks: Window[Track]) -> Iterator[Claim[Strand]]:
    """Lays each track of a MIDI file out bar by bar."""
    for track in tracks:
        notes = track.notes - [0, 0, LOWEST_KEY]
        if track.drums:  # How long a drum's key is held makes no difference to its sound.
            notes[:, 1] = notes[:, 0]
        roll = Bulk(note_roll(notes, edges_of(bars), KEYS, _STEPS).astype(np.uint8))
        name, heard = f"track:{track.number:05}", f"the notes of the {track.name} track"
        span = bars.start[0], bars.end[-1]
        strand = Strand(*span, name, track.name, heard, not track.drums, True, roll)
        yield Claim(strand, because=track)
