"""Gives each bar its letter, and joins letters that always follow one another into patterns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from string import ascii_lowercase

from blackboard import Claim, Window, knowledge_source
from knowledge_sources.vocabulary import Bar, Layer, Motif, Pattern, Repeat, Rest


def letter(number: int) -> str:
    """The letters in turn from 0: a to z, and then aa, ab and so on."""
    return (letter(number // 26 - 1) if number >= 26 else "") + ascii_lowercase[number % 26]


def chains(letters: Sequence[str | None], heights: Sequence[int]) -> list[slice]:
    """Each playing of a recurring pattern, among letters that are None in silent bars.

    Y continues X's pattern if it always follows X, and only follows X (Smith and Goto, 2017).
    Their `heights` in semitones may change, but only together.
    """
    moves = [
        (last, this, high - low)
        for (last, low), (this, high) in pairwise(zip(letters, heights, strict=True))
    ]
    counts, steps = Counter(letters), Counter(moves)
    found: list[slice] = []
    for at, this in enumerate(letters):
        if this is None or counts[this] < 2:
            continue
        last = letters[at - 1] if at else None
        if last is not None and counts[last] == steps[moves[at - 1]] == counts[this]:
            found[-1] = slice(found[-1].start, at + 1)
        else:
            found.append(slice(at, at + 1))
    return found


@knowledge_source(essential=True)
def motifs(
    layers: Window[Layer], bars: Window[Bar], repeats: Window[Repeat], rests: Window[Rest]
) -> Iterator[Claim[Motif]]:
    """Gives bars that repeat one another the same letter."""
    for layer in layers:
        own = repeats.where(layer=layer.name)
        repeating = {each.bar: each for each in own}
        silent = {n for r in rests.where(layer=layer.name) for n in range(r.first, r.last + 1)}
        letters: dict[int, tuple[str, int]] = {}
        for bar in (each for each in bars if each.number not in silent):
            origin, height, path = bar.number, 0, []
            while step := repeating.get(origin):
                origin, height = step.model, height + step.semitones
                path.append(step)
            name, first = letters.setdefault(origin, (letter(len(letters)), height))
            motif = Motif(bar.start, bar.end, layer.name, bar.number, name, height - first)
            # A model rests on the surest of its repeats, and a bar heard once on nothing more.
            repeated = own.where(model=bar.number)
            evidence = path or ([repeated.best()] if repeated else [])
            yield Claim(motif, because=(*evidence, layer, bar))


def bar_by_bar(own: Window[Motif], bars: int) -> list[Motif | None]:
    """One layer's motif in each bar, or None where it is silent."""
    played = {each.bar: each for each in own}
    return [played.get(number) for number in range(1, bars + 1)]


@knowledge_source(essential=True)
def patterns(motifs: Window[Motif]) -> Iterator[Claim[Pattern]]:
    """Joins the motifs that always follow one another into longer patterns."""
    for layer in sorted(set(motifs.layer)):
        own, numbers = motifs.where(layer=layer), dict[str, int]()
        played = bar_by_bar(own, own.bar.max())
        heights = [each.semitones if each else 0 for each in played]
        for run in chains([each.letter if each else None for each in played], heights):
            bars = [each for each in played[run] if each]
            number = numbers.setdefault(bars[0].letter, len(numbers))
            labels = tuple(each.label for each in bars)
            pattern = Pattern(bars[0].start, bars[-1].end, layer, number, bars[0].bar, labels)
            yield Claim(pattern, because=bars)
