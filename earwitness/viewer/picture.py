"""A result at a glance, for a notebook: its notes and chords, or its events."""

import io
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from earwitness.aside import events_alone
from earwitness.ladder import add_colour_key, draw_by_belief, label_pitches
from earwitness.result import Transcription
from earwitness.viewer.content import title_of
from earwitness.viewer.layout import Tiles
from earwitness.viewer.sound import sound_or_notice
from knowledge_sources.vocabulary import Chord, Event, Note, SoundClass

_MOST_SECONDS = 30.0
_LETTERS_ACROSS = 150
_HEAT = LinearSegmentedColormap.from_list("heat", ["white", "#e9e6e6", "#a9a4b6"])


def png(result: Transcription) -> bytes:
    """The opening of the recording as a piano roll."""
    end = min(max(result.seconds, 0.1), _MOST_SECONDS)
    figure = Figure(figsize=(11, 3.8), dpi=100, layout="constrained")
    if events_alone(result.board.meta):
        axes, rows = figure.subplots(2, sharex=True)
        _draw_spectrogram(axes, result, end)
        _draw_events(rows, result, end)
        axes.set_yticks([])
        found = f"{len(result.board.query(Event))} events"
    else:
        axes = rows = figure.subplots()
        _draw_spectrogram(axes, result, end)
        _draw_notes(axes, result, end)
        found = f"{len(result.board.query(Note))} notes"
    rows.set(xlim=(0, end), xlabel="seconds")
    shown = f", the first {end:.0f} of {result.seconds:.0f} s" if end < result.seconds else ""
    title = f"{title_of(result)}: {found}{shown}"
    axes.set_title(title, loc="left", size=11, pad=18, parse_math=False)
    file = io.BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()


def _draw_spectrogram(axes: Axes, result: Transcription, end: float) -> None:
    if sound := sound_or_notice(result.board, Path())[0]:
        levels = np.hstack([sound.levels(tile) for tile in range(Tiles(end).count)])
        extent = (0, levels.shape[1] / sound.fps, *sound.bands)
        axes.imshow(levels, _HEAT, aspect="auto", extent=extent, vmin=0, vmax=1)


def _draw_events(axes: Axes, result: Transcription, end: float) -> None:
    events = result.board.query(Event, 0, end)
    labels = sorted(result.board.query(SoundClass).label)
    rows = np.array([labels.index(each) for each in events.label], float)
    add_colour_key(axes, draw_by_belief(axes, events, rows, 0.8), "belief")
    axes.set_yticks(range(len(labels)), labels, size=8, parse_math=False)
    axes.set_ylim(len(labels) - 0.5, -0.5)


def _draw_notes(axes: Axes, result: Transcription, end: float) -> None:
    notes = result.board.query(Note, 0, end)
    add_colour_key(axes, draw_by_belief(axes, notes, notes.pitch, 1.2), "belief")
    low, high = (notes.pitch.min(), notes.pitch.max()) if notes else (48, 84)
    label_pitches(axes, low - 4, high + 8)
    _name_chords(axes, result, end)


def _name_chords(axes: Axes, result: Transcription, end: float) -> None:
    above = axes.get_xaxis_transform()
    for chord in result.board.query(Chord, 0, end):
        if (min(chord.end, end) - chord.start) / end * _LETTERS_ACROSS > len(chord.label):
            axes.text(chord.start, 1.015, chord.label, transform=above, size=8.5, color="0.3")
