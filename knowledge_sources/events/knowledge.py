"""The knowledge sources that find sound events. Each takes the learned `model` as its setting."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from blackboard import Bulk, Claim, Claims, KnowledgeSource, Links, Tile, Window, knowledge_source
from knowledge_sources.events.background import steady_background
from knowledge_sources.events.erb import erb_spectrogram
from knowledge_sources.events.model import EventModel, ModelFile
from knowledge_sources.events.network import REACH, features, hear_states
from knowledge_sources.events.templates import Decomposition, decompose
from knowledge_sources.events.tracking import Heard, propose
from knowledge_sources.spectrum.downmix import downmix
from knowledge_sources.units import Floats, Ints
from knowledge_sources.vocabulary import (
    TILE,
    Background,
    Downmix,
    ErbSpectrogram,
    Event,
    EventCandidate,
    EventRoll,
    Recording,
    SoundClass,
    SoundStates,
    TemplateFit,
    WideRecording,
)

_NEIGHBOURS = 0.1  # Any margin shows a tile the whole of the two beside it.
_CONTEXT = 64  # The steps of its neighbours over which a tile's HMMs settle.
_ROLL_STEP = 0.04


def _learned(model: ModelFile | None) -> EventModel:
    if model is None:
        raise ValueError("it needs a model from `learn events`")
    return model.model


def _own(window: Window[Any], tile: Tile) -> Any:
    """The hypothesis that covers a tile, or None past the recording's ends."""
    own = window[window.start == tile.start]
    return own.first() if own else None


def _with_context(
    window: Window[Any], tile: Tile, field: str, reach: int, axis: int
) -> tuple[Floats, slice]:
    """A tile's array with up to `reach` of its neighbours' along `axis`, and where its own lies."""
    pieces, before, length = [], 0, 0
    for each in window:
        array = np.moveaxis(getattr(each, field).array, axis, 0)
        if each.start < tile.start:
            array, before = array[-reach:], min(reach, len(array))
        elif each.start > tile.start:
            array = array[:reach]
        else:
            length = len(array)
        pieces.append(np.moveaxis(array, 0, axis))
    return np.concatenate(pieces, axis), slice(before, before + length)


@knowledge_source
def sound_classes(
    recording: Window[Recording], model: ModelFile | None = None
) -> Iterator[Claim[SoundClass]]:
    """Names the kinds of sound that an event model has learned."""
    for each in _learned(model).classes:
        yield Claim(SoundClass(each.label, each.examples, each.seconds))


@knowledge_source(tile=TILE, margin=_NEIGHBOURS)
def erb_bands(
    recording: Window[WideRecording],
    mix: Window[Downmix],
    tile: Tile,
    model: ModelFile | None = None,
) -> Iterator[Claim[ErbSpectrogram]]:
    """Measures power in bands as wide as the ear's, at the pace of the learned sounds."""
    grid = _learned(model).grid
    if mix and (own := _own(recording, tile)):
        samples, inside = _with_context(recording, tile, "samples", 4 * grid.hop, 0)
        power = erb_spectrogram(samples @ np.array(mix.first().weights, np.float32), grid)
        frames = 2 * -((inside.start - inside.stop) // (2 * grid.hop))
        kept = power[inside.start // grid.hop :][:frames].copy()
        yield Claim(ErbSpectrogram(own.start, own.end, Bulk(kept)), because=mix.first())


@knowledge_source(tile=TILE, margin=_NEIGHBOURS)
def background(spectrograms: Window[ErbSpectrogram], tile: Tile) -> Iterator[Claim[Background]]:
    """Takes the steady noise from the quiet moments of a tile and its neighbours."""
    if own := _own(spectrograms, tile):
        steady = steady_background(np.concatenate([each.power.array for each in spectrograms]))
        yield Claim(Background(own.start, own.end, Bulk(steady)), because=own)


@knowledge_source(tile=TILE)
def event_templates(
    spectrograms: Window[ErbSpectrogram],
    backgrounds: Window[Background],
    model: ModelFile | None = None,
) -> Iterator[Claim[TemplateFit]]:
    """Explains the sound by PLCA, with a template for each class, exemplar and sound state."""
    for own, steady in zip(spectrograms, backgrounds, strict=False):
        fit = decompose(own.power.array, steady.power.array, _learned(model).templates)
        yield Claim(TemplateFit(own.start, own.end, *map(Bulk, fit)), because=(own, steady))


@knowledge_source(tile=TILE, margin=_NEIGHBOURS)
def event_network(
    spectrograms: Window[ErbSpectrogram],
    backgrounds: Window[Background],
    tile: Tile,
    model: ModelFile | None = None,
) -> Iterator[Claim[SoundStates]]:
    """Hears each class's sound state, with networks that practised on mixes of the examples."""
    if (networks := _learned(model).networks) and (steady := _own(backgrounds, tile)):
        power, inside = _with_context(spectrograms, tile, "power", 2 * REACH, 0)
        chances = hear_states(networks, features(power, steady.power.array))
        kept = Bulk(chances[..., inside.start // 2 : inside.stop // 2].copy())
        because = (_own(spectrograms, tile), steady)
        yield Claim(SoundStates(steady.start, steady.end, kept), because=because)


@knowledge_source(tile=TILE, margin=_NEIGHBOURS)
def event_tracking(
    fits: Window[TemplateFit],
    states: Window[SoundStates],
    tile: Tile,
    model: ModelFile | None = None,
) -> Iterator[Claim[EventRoll] | Claim[EventCandidate]]:
    """Follows each class through beginning, middle and end with an HMM, and proposes events."""
    if (fit := _own(fits, tile)) is None:
        return
    learned = _learned(model)
    parts = [_with_context(fits, tile, name, _CONTEXT, -1) for name in Decomposition._fields]
    network = _with_context(states, tile, "chances", _CONTEXT, -1)[0] if states else None
    own, step = parts[0][1], learned.grid.step
    heard = Heard(Decomposition(*(array for array, _ in parts)), network)
    presence, proposals = propose(heard, learned.presence, own)
    because = (fit, _own(states, tile)) if states else (fit,)

    pooled = round(_ROLL_STEP / step)
    peaks = np.maximum.reduceat(presence[:, own], np.arange(0, own.stop - own.start, pooled), 1)
    labels = tuple(each.label for each in learned.classes)
    roll = EventRoll(fit.start, fit.end, labels, pooled * step, (100 * peaks).astype(np.uint8))
    yield Claim(roll, because=because)
    for first, last, kind, values, exemplar, carried in proposals:
        start, end = (min(fit.start + (at - own.start) * step, fit.end) for at in (first, last))
        names = learned.classes[kind].exemplars
        about = labels[kind], carried, names[exemplar % len(names)], values.astype(np.float32)
        if round(end, 4) > round(start, 4):
            yield Claim(EventCandidate(round(start, 4), round(end, 4), *about), because=because)


def joined_candidates(candidates: Window[EventCandidate]) -> Ints:
    """A number for each candidate, which it shares with any that it carries on from."""
    numbers: list[int] = []
    latest: dict[str, tuple[float, int]] = {}
    count = 0
    for each in candidates:
        end, number = latest.get(each.label, (-1.0, 0))
        if not (each.carried and end == each.start):
            number, count = count, count + 1
        latest[each.label] = each.end, number
        numbers.append(number)
    return np.array(numbers)


@knowledge_source(essential=True)
def event_judge(
    candidates: Window[EventCandidate],
    classes: Window[SoundClass],
    model: ModelFile | None = None,
) -> Iterator[Claims[Event]]:
    """Weighs each candidate event, with weights that were fitted on examples held out."""
    if not (candidates and classes):
        return
    learned, whole = _learned(model), joined_candidates(candidates)
    firsts = np.unique(whole, return_index=True)[1]
    lengths = candidates.end - candidates.start
    seconds = np.bincount(whole, lengths).astype(float)
    columns = np.stack(list(candidates.values)).T
    values = np.stack([np.bincount(whole, each * lengths) / seconds for each in columns], axis=1)
    labels = candidates.label[firsts].tolist()
    kinds = _places(labels, [each.label for each in learned.classes])
    yield Claims(
        Event,
        start=candidates.start[firsts],
        end=np.round(candidates.start[firsts] + seconds, 4),
        label=labels,
        because=(Links(whole, candidates), classes[_places(labels, classes.label.tolist())]),
        terms=learned.terms(kinds, seconds, values),
        threshold=learned.threshold,
    )


def _places(labels: Sequence[str], among: Sequence[str]) -> Ints:
    return np.array([among.index(label) for label in labels])


EVENTS = (
    sound_classes,
    erb_bands,
    background,
    event_templates,
    event_network,
    event_tracking,
    event_judge,
)


def event_sources(model: ModelFile) -> list[KnowledgeSource]:
    """Every knowledge source from the recording to the events, given the model."""
    return [
        downmix,
        *(it.configured(model=model) if "model" in it.signature.settings else it for it in EVENTS),
    ]
