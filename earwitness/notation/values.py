"""Cuts a voice into note values that show where the beats are."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from earwitness.exports.quantising import STEPS
from earwitness.notation.voices import Stack

_BEATS = (6, 4, 3, 2, 1)  # The whole numbers of beats that one value can write.


class Value(NamedTuple):
    """A note, chord or rest of `length` steps. `struck` is when its notes began.

    A `triplet` shares a beat that is divided in three. It is `tied` to the next value.
    """

    start: int
    length: int
    pitches: tuple[int, ...]
    struck: int
    tied: bool
    triplet: bool


def values_of(
    stacks: Sequence[Stack], line: int, start: int, end: int, *, compound: bool
) -> list[Value]:
    """The values that fill a bar, with rests between the `stacks` that reach into it.

    The bar `line` is before `start` in a pickup. In `compound` time a beat is a dotted quarter, so
    threes need no bracket.
    """
    filled, reached = [], start
    for stack in stacks:
        filled += [Stack(reached, stack.start, ())] * (stack.start > reached) + [stack]
        reached = stack.end
    filled += [Stack(reached, end, ())] * (reached < end)
    edges = {edge for stack in filled for edge in stack[:2] if start <= edge <= end}
    threes = {(edge - line) // STEPS for edge in edges if edge % 3}
    bar, values = _Bar((end - line) // STEPS, threes, compound), []
    for stack in filled:
        first, last = max(stack.start, start) - line, min(stack.end, end) - line
        for at, length in bar.cut(first, last, rest=not stack.pitches):
            tied = bool(stack.pitches) and line + at + length < stack.end
            triplet = at // STEPS in threes and not compound
            values.append(Value(line + at, length, stack.pitches, stack.start, tied, triplet))
    return values


class _Bar(NamedTuple):
    beats: int
    threes: set[int]
    compound: bool

    def cut(self, at: int, last: int, *, rest: bool) -> Iterator[tuple[int, int]]:
        """The start and length of each value, taking the longest that reads well at each step."""
        while at < last:
            length = next(n for n in self._lengths(at, last, rest) if at + n <= last)
            yield at, length
            at += length

    def _lengths(self, at: int, last: int, rest: bool) -> Iterator[int]:
        beat, within = divmod(at, STEPS)
        plain = not (rest or self.compound or {beat, beat + 1} & self.threes)
        halved = self.beats % 2 == 0 and beat % 2 == 1  # The next beat starts half of the bar.
        if not within:
            for beats in _BEATS[:-1]:
                writable = beats in (2, 4) or not self.compound
                placed = not halved or (beats == 2 and last == at + 2 * STEPS and not rest)
                if writable and placed and not (rest and beats == 3):
                    yield beats * STEPS
            if plain and not halved and last == at + 3 * STEPS // 2:
                yield 3 * STEPS // 2
            yield STEPS
        elif within == STEPS // 2 and plain and not halved:
            yield from (n for n in (3 * STEPS // 2, STEPS) if at + n <= last and last % 12 == 0)
        if beat in self.threes:
            sizes = (16, 12, 8, 4) if not rest else (16, 8, 4)
            yield from (n for n in sizes if within + n <= STEPS and (n == 4 or within % 8 == 0))
        elif self.compound:
            yield from (n for n in (12, 6, 3) if within % n == 0)
        else:
            for size in (18, 12, 9, 6, 3):
                aligned = within % size == 0 and size % 9 if rest else within % min(size, 6) == 0
                if within + size <= STEPS and (aligned or size == 3):
                    yield size
