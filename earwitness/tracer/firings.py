"""Commands that show the work: what is to fire, what has fired, and what it cost."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from blackboard import Blackboard, Entry, Window, time_spent
from blackboard.batch import FINAL
from blackboard.journal import NO_ROUND
from earwitness.console import counted
from earwitness.errors import CallError, require_known
from earwitness.tracer.census import by_status, listing
from earwitness.tracer.command import command, whole_number
from earwitness.tracer.difference import compare, difference_table
from earwitness.tracer.layout import entry_table, indented, more, table
from earwitness.tracer.moving import latest
from earwitness.tracer.selection import Selection
from earwitness.tracer.session import Session
from scheduler.plan import plan

_BAR = 20


@command("agenda", "a")
def agenda(session: Session, words: list[str]) -> Iterator[str]:
    """what is ready, its rating, and why the first is first

    A rating comes from the knowledge source's precondition. A level counts the
    knowledge sources between it and the premises.
    """
    choice, coming = session.timeline.choice(), session.timeline.coming()
    if choice is None and coming:
        yield session.no_agenda()
        yield "These fired next:"
        yield from indented(
            [*entry_table(coming[: session.most]), *more(len(coming), session.most)]
        )
    elif choice is None:
        yield "Nothing fired after this step. Go `back` to see what was coming."
    elif not choice.tasks:
        yield "Nothing is left to fire."
    else:
        tasks = choice.tasks[: session.most]
        where = "where" * any(task.place for task in tasks)
        rows = [(f"{task.rating:.2f}", task.level, task.name, task.place) for task in tasks]
        yield from table([("rating", "level", "knowledge source", where), *rows], right=[0, 1])
        if len(tasks) < choice.ready:
            yield f"... {choice.ready - len(tasks)} more"
        yield f"{tasks[0]} is next: {choice.reason}."
        if choice.waiting:
            yield f"Waiting for these, and not yet rated: {choice.waiting} more."


@command("show [STEP]", "firing")
def show(session: Session, words: list[str]) -> Iterator[str]:
    """what the latest step, or another, read and changed"""
    timeline = session.timeline
    entry = _entry(session, words)
    before, after = (timeline.board.at_step(entry.step + n) for n in (0, 1))
    yield from entry_table([entry])
    if declared := timeline.board.declarations.get(entry.source):
        yield from indented(filter(None, [declared.description]))
        if choice := timeline.choices.get(entry.step):
            yield f"  Chosen because {choice.reason}."
        yield f"  It took {entry.seconds * 1000:.1f} ms."
    if windows := _windows(session, entry, before):
        yield "read"
        yield from indented(
            table(
                ((len(w), w.hypothesis_type.__name__, _cited(entry, w)) for w in windows), right=[0]
            )
        )
        if session.sources is None and entry.activation.round != NO_ROUND:
            yield "  (A saved board does not say which round a loop read. These are the latest.)"
    changes = [compare(before, after, change.kind, Selection()) for change in entry.changes]
    if lines := difference_table(changes, session.most and session.most // 2):
        yield "changed"
        yield from indented(lines)
    elif changes:
        yield "What stands is the same, to within 0.01 of belief."
    for change in entry.changes:
        ((_, rejected),) = by_status(after, change.kind, Selection(status="rejected"))
        if count := np.isin(rejected.key, change.added).sum():
            name = change.kind.__name__
            yield f"Rejected: {count} {name}. See `board {name} rejected`."


@command("read [WHAT]")
def read(session: Session, words: list[str]) -> Iterator[str]:
    """list the hypotheses that the latest step read"""
    wanted, entry = session.select(words), _entry(session, [])
    windows = _windows(session, entry, session.timeline.board.at_step(entry.step))
    lines = listing([("", wanted.narrow(each)) for each in windows], session.most)
    yield from lines or [f"Step {entry.step} read nothing{' like that' * bool(words)}."]


@command("log [SOURCE] [WHAT]", "l", "journal")
def log(session: Session, words: list[str]) -> Iterator[str]:
    """the steps so far; it takes the words of `break`"""
    wanted = session.select(words, entries=True)
    entries = list(filter(wanted.covers, session.timeline.happened))
    yield from latest(entries, session.most) or ["No such step has happened yet."]


@command("time", "t", "profile")
def time(session: Session, words: list[str]) -> Iterator[str]:
    """the CPU time of each knowledge source so far"""
    entries = session.timeline.happened
    if not (spent := time_spent(entries)):
        yield "No knowledge source has run yet."
        return
    events = Counter((entry.source, entry.event) for entry in entries)
    total, longest = sum(spent.values()), max(spent.values())
    rows = [
        (
            name,
            events[name, "fired"],
            events[name, "declined"],
            f"{seconds * 1000:.1f}",
            f"{seconds / (total or 1):.0%}",
            "#" * round(_BAR * seconds / (longest or 1)),
        )
        for name, seconds in spent.items()
    ]
    heading = ("knowledge source", "fired", "declined", "ms", "share", "")
    yield from table([heading, *rows[: session.most]], right=range(1, 5))
    yield from more(len(rows), session.most)
    yield f"{total * 1000:.1f} ms in all."


@command("sources [SOURCE]", "knowledge")
def sources(session: Session, words: list[str]) -> Iterator[str]:
    """the knowledge sources, or all about one"""
    declared = session.timeline.board.declarations
    for name in words:
        require_known(name, declared, "a knowledge source")
        each = declared[name]
        tiles = (
            f"tiles of {each.tile:g}, margin {each.margin:g}" if each.tile else "the whole board"
        )
        facts = {"reads": ", ".join(each.reads), "writes": ", ".join(each.writes), "on": tiles}
        yield f"{name}{' (off)' * (name in session.off)}: {each.description}"
        yield from indented(table([*facts.items(), *each.settings.items()]))
    if not words:
        rows = [(n, "off" * (n in session.off), each.description) for n, each in declared.items()]
        yield from table(rows) or ["This board has no knowledge sources."]


def _entry(session: Session, words: list[str]) -> Entry:
    journal = session.timeline.board.journal
    step = whole_number(words, session.timeline.position - 1, "a step's number", least=0)
    if not 0 <= step < len(journal):
        raise CallError(
            f"there is no such step: the journal has {counted(len(journal), 'step')}, from 0"
        )
    return journal[step]


def _windows(session: Session, entry: Entry, before: Blackboard) -> list[Window[Any]]:
    """What an entry's knowledge source saw, from the board just before it."""
    declared = before.declarations.get(entry.source)
    if declared is None or entry.event == "withdrawn":
        return []
    shelves = session.timeline.board.shelves
    reads = [(shelves[name].kind, FINAL) for name in declared.reads]
    for stage in plan(session.sources or ()):
        if (stage.source.name, stage.round) == (entry.source, entry.activation.round):
            reads = [(read.kind, upto) for read, upto in stage.reads]
    seen = entry.start - declared.margin, entry.end + declared.margin
    return [before.window(kind, *seen, upto) for kind, upto in reads]


def _cited(entry: Entry, window: Window[Any]) -> str:
    keys = [group.keys for batch in entry.batches for group in batch.citations]
    count = np.isin(window.key, np.concatenate(keys)).sum() if keys else 0
    return f"{count} cited" if count else ""


COMMANDS = (agenda, show, read, log, time, sources)
