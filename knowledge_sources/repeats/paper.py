"""Smith and Goto's method on the board, in place of the knowledge sources that label layers."""

from collections.abc import Iterator

import numpy as np

from blackboard import Bulk, Claim, Decline, KnowledgeSource, Tile, Window, knowledge_source
from knowledge_sources.harmony.timeline import joined
from knowledge_sources.paths import runs
from knowledge_sources.repeats.baseline import Channel, channel_repeats
from knowledge_sources.repeats.channels import CHANNEL_RATE, CHANNELS, six_channel_chroma
from knowledge_sources.structure.bars import bars
from knowledge_sources.structure.motifs import motifs, patterns
from knowledge_sources.structure.rolls import edges_of
from knowledge_sources.structure.sections import sections
from knowledge_sources.units import RATE
from knowledge_sources.vocabulary import (
    TILE,
    Bar,
    ChannelChroma,
    Layer,
    Recording,
    Repeat,
    Rest,
)

_MARGIN = 0.5  # Enough for the median over time, and a whole number of frames.


@knowledge_source(tile=TILE, margin=_MARGIN)
def channel_chroma(recording: Window[Recording], tile: Tile) -> Iterator[Claim[ChannelChroma]]:
    """Measures pitch classes at the left, centre and right, each as harmonic and percussive."""
    for own in recording[tile.owns(recording.start)]:
        lead = min(own.start - recording.start[0], _MARGIN)
        samples = np.concatenate([each.array for each in recording.samples])
        near = samples[round((own.start - lead - recording.start[0]) * RATE) :]
        chroma = six_channel_chroma(near[: round((lead + TILE + _MARGIN) * RATE)])
        kept = chroma[round(lead * CHANNEL_RATE) :][: round(TILE * CHANNEL_RATE)]
        yield Claim(ChannelChroma(own.start, own.end, Bulk(kept)), because=own)


@knowledge_source(essential=True)
def channel_classes(
    chroma: Window[ChannelChroma], bars: Window[Bar]
) -> Iterator[Claim[Layer] | Claim[Repeat] | Claim[Rest]]:
    """Sorts each channel's bars into classes, for the most coverage and the least strain."""
    frames = joined(chroma.start, chroma.strength, CHANNEL_RATE)
    for number, channel in enumerate(channel_repeats(frames, edges_of(bars), CHANNELS)):
        yield Claim(Layer(channel.name, number, ()), because=chroma)
        yield from _labelled(channel, bars, chroma)


@channel_classes.precondition
def _in_bars(chroma: Window[ChannelChroma], bars: Window[Bar]) -> float | Decline:
    return 0.05 if len(chroma) and len(bars) else Decline("there are no bars to compare")


def _labelled(
    channel: Channel, bars: Window[Bar], chroma: Window[ChannelChroma]
) -> Iterator[Claim[Repeat] | Claim[Rest]]:
    firsts: dict[int, Bar] = {}
    for bar, label in zip(bars, channel.labels, strict=True):
        if label is not None and (model := firsts.setdefault(label, bar)) != bar:
            alike = round(max(float(channel.similarity[bar.number - 1, model.number - 1]), 0), 2)
            yield Claim(
                Repeat(bar.start, bar.end, channel.name, bar.number, model.number, 0, alike),
                because=(bar, model, *chroma.during(bar.start, bar.end)),
            )
    for run in runs(channel.classes.labels):
        if channel.labels[run.start] is None:
            start, end = float(bars.start[run.start]), float(bars.end[run.stop - 1])
            rest = Rest(start, end, channel.name, run.start + 1, run.stop)
            yield Claim(rest, because=chroma.during(start, end))


CHANNEL_LAYERS: tuple[KnowledgeSource, ...] = (channel_chroma, channel_classes)
SMITH_GOTO = (bars, *CHANNEL_LAYERS, motifs, patterns, sections)
"""All that a transcription needs besides, to have the paper's structure."""
