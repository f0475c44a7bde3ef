"""Each part's own sound, cut out of the recording by Wiener masks that its notes shape."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from blackboard import Blackboard
from knowledge_sources.parts.note_model import RINGING, Score, part_spectra
from knowledge_sources.parts.roster import RESIDUAL, part_names, parts_on
from knowledge_sources.spectrum.stft import hann, quick_size
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import Instrument, Note

_HOP_SECONDS = 0.032
_OVERLAP = 4  # Hops in a window.
_TOP_HZ = 8000  # Above this, masks follow the highest octave that was modelled.
_MOST_FRAMES = 320  # Frames that are factorised together, unless all their stems take more than
_MOST_VALUES = 2**25  # this many samples.
_SHARPNESS = 1.3  # Masks are ratios of magnitudes to this power. 2 would trust the model too far.
_NOISE_DOUBT = 0.3  # Much of what is fitted as noise is the notes' own breath and reverberation.


def stem_names(board: Blackboard) -> list[str]:
    """The name of each stem that `part_stems` gives: the parts, highest first, then `residual`."""
    return [*(part.name for part in parts_on(board)), RESIDUAL]


def part_stems(board: Blackboard, blocks: Iterable[Floats], rate: float) -> Iterator[Floats]:
    """Split a recording into one stem for each part on its board, and a residual.

    `board` needs only its notes and parts, so a saved one will do, and corrections count.
    `blocks` is the recording at its own `rate`: finite floats shaped (samples, channels), in
    blocks of any length.

    This yields consecutive float32 blocks shaped (stems, samples, channels), with the stems in
    the order of `stem_names(board)`. Joined, they have the input's length, rate and channels,
    and they add up to it. Memory does not grow with the length. With no parts, the residual is
    the only stem.
    """
    parts, notes = parts_on(board), board.query(Note)
    numbers = {part.name: row for row, part in enumerate(parts)}
    part = np.array([numbers.get(name, -1) for name in part_names(board, notes)], int)
    notes, part = notes[part >= 0], part[part >= 0]
    learned = {each.name: each for each in board.query(Instrument)}
    score = Score(notes.start, notes.end, notes.pitch + notes.cents / 100, part)
    return score_stems(score, [learned.get(each.instrument) for each in parts], blocks, rate)


def score_stems(
    score: Score, parts: Sequence[Instrument | None], blocks: Iterable[Floats], rate: float
) -> Iterator[Floats]:
    """`part_stems` for notes from anywhere. `parts` has each one's learned instrument, or None."""
    hop = quick_size(_HOP_SECONDS * rate, 4)
    size = _OVERLAP * hop
    taper = hann(size).astype(np.float32)
    hz = np.fft.rfftfreq(size, 1 / rate)
    carried: Floats | float = 0.0
    for first, samples, wanted in _chunks(blocks, hop, len(parts) + 1):
        frames = sliding_window_view(samples, size, axis=0)[::hop]
        spectra = np.fft.rfft(frames * taper)
        times = (first + size / 2 + hop * np.arange(len(frames))) / rate
        near = (score.start < times[-1] + RINGING) & (score.end > times[0] - RINGING)
        stems = np.zeros((len(parts) + 1, *samples.shape), np.float32)
        masks = _masks(np.abs(spectra), times, hz, Score(*(each[near] for each in score)), parts)
        for stem, mask in zip(stems, masks, strict=False):
            pieces = np.fft.irfft(spectra * mask, size) * (taper * hop / (taper @ taper))
            for at in range(0, size, hop):
                piece = pieces[:, :, at : at + hop].transpose(0, 2, 1).reshape(-1, stem.shape[1])
                stem[at : at + len(piece)] += piece
        stems[:, : size - hop] += carried
        carried = stems[:, hop - size :].copy()
        stems = stems[:, wanted]
        stems[-1] = samples[wanted] - stems[:-1].sum(axis=0)
        if stems.shape[1]:
            yield stems


def _chunks(blocks: Iterable[Floats], hop: int, stems: int) -> Iterator[tuple[int, Floats, slice]]:
    """Runs of whole frames: the first sample's number, the samples, and which are then complete."""
    lead = (_OVERLAP - 1) * hop
    held: list[Floats] = []
    first, count = -lead, lead
    for block in chain(blocks, [None]):
        if block is not None:
            held = held or [np.zeros((lead, block.shape[1]), np.float32)]
            held.append(block)
            count += len(block)
        elif not held:
            return
        channels = held[0].shape[1]
        step = hop * int(
            np.clip(_MOST_VALUES // (_OVERLAP * hop * channels * stems), _OVERLAP, _MOST_FRAMES)
        )
        # Holding back half a run means that the last is never too short to learn from.
        while count >= lead + 1.5 * step:
            joined = held[0] if len(held) == 1 else np.concatenate(held, dtype=np.float32)
            yield first, joined[: step + lead], slice(max(-first, 0), step)
            held, first, count = [joined[step:]], first + step, count - step
    held.append(np.zeros((lead + -count % hop, channels), np.float32))
    yield first, np.concatenate(held, dtype=np.float32), slice(max(-first, 0), count)


def _masks(
    heard: Floats, times: Floats, hz: Floats, score: Score, parts: Sequence[Instrument | None]
) -> Iterator[Floats]:
    """Each part's share of `heard`, magnitudes shaped (frames, channels, bins)."""
    bins = int(hz.searchsorted(_TOP_HZ, "right"))
    heard = heard[:, :, :bins] / (heard.max() + np.float32(1e-30))
    seen = np.ascontiguousarray(heard.mean(axis=1).T)
    spectra = part_spectra(seen, times, hz[:bins], score, parts).transpose(0, 2, 1)
    spectra[-1] = _NOISE_DOUBT * spectra[-1] + 1e-12
    power = spectra**_SHARPNESS
    # A part's balance between the channels is heard where it has a bin to itself.
    alone = (power / power.sum(axis=0)) ** 4
    balance = np.einsum("pfb,fcb->pc", alone, heard**2, optimize=True) + np.float32(1e-12)
    balance = balance / balance.mean(axis=1, keepdims=True) + np.float32(1e-3)
    total = np.einsum("pfb,pc->fcb", power, balance, optimize=True)
    for own, channels in zip(power[:-1], balance, strict=False):
        mask = own[:, None] * channels[:, None] / total
        treble = mask[:, :, bins // 2 :].mean(axis=2, keepdims=True)
        yield np.concatenate([mask, np.repeat(treble, len(hz) - bins, axis=2)], axis=2)
