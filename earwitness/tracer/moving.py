"""Commands that move through a run, and the breakpoints that stop them."""

from collections.abc import Iterator

from blackboard import Entry
from earwitness.console import counted
from earwitness.errors import CallError, require_known
from earwitness.tracer.census import listing
from earwitness.tracer.command import command, whole_number
from earwitness.tracer.layout import entry_table, indented, more, table
from earwitness.tracer.selection import DECLINED
from earwitness.tracer.session import Session

_GLIMPSE = 5
_AT_START = "This is the start: only the premises are on the board."


@command("step [N]", "s", "next", "n")
def step(session: Session, words: list[str]) -> Iterator[str]:
    """go forward one firing, or N

    Refusals on the way are shown, but do not count. Enter steps again.
    """
    left, passed = whole_number(words, 1, "a number of firings, as in `step 5`"), []
    for entry in session.timeline.forward(session.pulse):
        passed.append(entry)
        if not (left := left - _counts(entry)):
            break
    yield from latest(passed, session.most)
    if left:
        yield _at_end(session)


@command("back [N]", "prev")
def back(session: Session, words: list[str]) -> Iterator[str]:
    """go back one firing, or N

    Every other command then sees the board as it was. Nothing is lost.
    """
    left = whole_number(words, 1, "a number of firings, as in `back 5`")
    for entry in session.timeline.backward():
        if not (left := left - _counts(entry)):
            break
    yield from _here(session)


@command("continue", "c", "run")
def continue_(session: Session, words: list[str]) -> Iterator[str]:
    """go forward to a breakpoint, or to the end

    Ctrl-C stops it after the firing in hand.
    """
    yield from _to_breakpoint(session, session.timeline.forward(session.pulse)) or [
        _at_end(session)
    ]


@command("reverse", "r")
def reverse(session: Session, words: list[str]) -> Iterator[str]:
    """go back to a breakpoint, or to the start"""
    yield from _to_breakpoint(session, session.timeline.backward()) or [_AT_START]


@command("goto STEP|start|end", "g")
def goto(session: Session, words: list[str]) -> Iterator[str]:
    """go to just after a step, past any breakpoints"""
    timeline = session.timeline
    if words == ["start"]:
        wanted: float = timeline.start
    elif words == ["end"]:
        wanted = float("inf")
    else:
        wanted = whole_number(words, None, "a step's number, `start` or `end`", least=0) + 1
    timeline.position = int(min(wanted, len(timeline.board.journal)))
    ahead = timeline.forward(session.pulse)
    while timeline.position < wanted:
        if next(ahead, None) is None:
            yield _at_end(session)
            return
    yield from _here(session)


@command("break [SOURCE] [WHAT]", "b")
def break_(session: Session, words: list[str]) -> Iterator[str]:
    """stop at a knowledge source, type, time or value

    The run stops just after a firing that meets every word: see `help what`.
    With no words, it lists the breakpoints.
    A refusal that changes nothing stops it only if you add `declined`.
    """
    points = session.breakpoints
    if words:
        number = max(points, default=0) + 1
        points[number] = session.select(words, entries=True)
        yield f"Breakpoint {number}: {points[number].text}"
        timeline = session.timeline
        if not timeline.live and not timeline.coming():
            yield "This is the last step: use `reverse`, or `goto start` and `continue`."
    else:
        yield from table((n, each.text) for n, each in points.items()) or ["No breakpoints."]


@command("delete [N]", "d", "clear")
def delete(session: Session, words: list[str]) -> Iterator[str]:
    """remove a breakpoint, or all of them"""
    for word in words:
        require_known(word, list(map(str, session.breakpoints)), "a breakpoint")
    if not session.breakpoints:
        raise CallError("there are no breakpoints")
    for number in sorted(set(map(int, words)) or session.breakpoints):
        yield f"Deleted breakpoint {number}: {session.breakpoints.pop(number).text}"


def latest(entries: list[Entry], most: int | None) -> list[str]:
    """The lines of the last few entries."""
    return [*more(len(entries), most, "earlier"), *entry_table(entries[-(most or 0) :])]


def _counts(entry: Entry) -> bool:
    return entry.event != DECLINED or bool(entry.changes)


def _to_breakpoint(session: Session, entries: Iterator[Entry]) -> list[str]:
    for entry in entries:
        for number, wanted in session.breakpoints.items():
            if (wanted.status == DECLINED or _counts(entry)) and wanted.covers(entry):
                lines = [f"Breakpoint {number}: {wanted.text}", *entry_table([entry])]
                if wanted.kind or wanted.values or wanted.digits or wanted.time:
                    made = [("claimed", each) for each in wanted.claimed(entry.batches)]
                    lost = [("dropped", each) for each in wanted.claimed(entry.replaced)]
                    lines += indented(listing(made or lost, session.most and _GLIMPSE))
                return lines
    return []


def _here(session: Session) -> list[str]:
    timeline = session.timeline
    at_start = timeline.position == timeline.start
    return [_AT_START] if at_start else entry_table(timeline.happened[-1:])


def _at_end(session: Session) -> str:
    board = session.timeline.board
    firings = counted(sum(entry.event == "fired" for entry in board.journal), "firing")
    held = (f"{len(board.query(kind))} {kind.__name__}" for kind in session.results())
    return f"This is the end, after {firings}: {', '.join(held) or 'nothing was concluded'}."


COMMANDS = (step, back, continue_, reverse, goto, break_, delete)
