"""`earwitness correct`."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import earwitness
from earwitness.console import say
from earwitness.errors import CallError
from earwitness.options import PATH, as_json_text, json_option
from earwitness.times import seconds

if TYPE_CHECKING:
    from earwitness.corrections.report import Changes
    from earwitness.result import Transcription

_Command = Callable[..., None]
_NONE = {"corrections": "corrections", "offers": "offers", "doubtful": "decisions to check"}


def _repeatable(name: str, metavar: str, kind: Any, help: str) -> Callable[[_Command], _Command]:
    return click.option(name, metavar=metavar, type=kind, multiple=True, help=help)


@click.command()
@click.argument("board", type=PATH)
@click.option("--undo", count=True, help="Take back the latest correction.")
@_repeatable("--reject", "NOTE", str, "Say that a note was not played.")
@_repeatable("--move", "NOTE ONSET", (str, seconds), "Move a note, keeping its length.")
@_repeatable("--resize", "NOTE OFFSET", (str, seconds), "Give a note another end.")
@_repeatable("--repitch", "NOTE PITCH", (str, str), "Give a note another pitch.")
@_repeatable("--part", "NOTE PART", (str, str), "Move a note to another part, by its name.")
@_repeatable("--add", "ONSET OFFSET PITCH", (seconds, seconds, str), "Say that a note was played.")
@_repeatable("--relabel", "CHORD LABEL", (str, str), "Name a chord: Am, Eb:min7/b3.")
@_repeatable("--accept", "OFFER", str, "Repeat a correction where it is offered: 2.13, 2 or all.")
@click.option("--relearn", is_flag=True, help="Adapt to the corrections, and judge all again.")
@click.option("--audio", metavar="PATH", type=PATH, help="Where the audio has moved to.")
@click.option("--list", "listing", is_flag=True, help="List the corrections.")
@click.option("--offers", is_flag=True, help="List the corrections that are offered for repeats.")
@click.option("--doubtful", metavar="N", type=int, help="List the N decisions to check first.")
@json_option
def correct(
    board: Path,
    audio: Path | None,
    listing: bool,
    offers: bool,
    doubtful: int | None,
    as_json: bool,
    **asked: Any,
) -> None:
    """Correct a board, reason again, and save it in place.

    A NOTE is an id, or a pitch and a time such as E4@1.25. A CHORD is an id or a time. Options
    can be repeated and combined. They act in the order below, and either all are kept or none.
    """
    if audio and not asked["relearn"]:
        raise CallError("--audio goes with --relearn")
    said: dict[str, list[Any]] = {}
    if any(asked.values()):
        with earwitness.editing(board) as result:
            said["changes"] = list(_carry_out(result, audio, **asked))
    elif listing or offers or doubtful is not None:
        result = earwitness.load(board)
    else:
        raise CallError("say what to correct, or give --list, --offers or --doubtful: see --help")
    if listing:
        said["corrections"] = result.corrections
    if offers or "changes" in said:
        made = [each.correction.number for each in said.get("changes", ()) if each.correction]
        if (
            found := [each for each in result.offers if offers or each.correction in made]
        ) or offers:
            said["offers"] = found
    if doubtful is not None:
        said["doubtful"] = result.doubtful(doubtful)
    if as_json:
        say(as_json_text({name: [each.to_dict() for each in said[name]] for name in said}))
    else:
        say("\n".join("\n".join(map(str, said[name])) or f"no {_NONE[name]}" for name in said))
        if said.get("offers"):
            say("take them up with --accept all, or name one")


def _carry_out(result: "Transcription", audio: Path | None, **asked: Any) -> Iterator["Changes"]:
    from earwitness.corrections.naming import find_note

    for _ in range(asked["undo"]):
        yield result.undo()
    # One correction can change another note's id, so all are looked up first.
    rejected = [find_note(result.board, name) for name in asked["reject"]]
    edits: dict[Any, dict[str, Any]] = defaultdict(dict)
    for name, onset in asked["move"]:
        note = find_note(result.board, name)
        edits[note].update(onset=onset, offset=onset + note.end - note.start)
    for option, field in (("resize", "offset"), ("repitch", "pitch")):
        for name, value in asked[option]:
            edits[find_note(result.board, name)][field] = value
    assigned = [(find_note(result.board, name), part) for name, part in asked["part"]]
    yield from map(result.reject, dict.fromkeys(rejected))
    changed = {}
    for note, edit in edits.items():
        yield result.change(note, **edit)
        changed[note] = f"{edit.get('pitch', note.pitch)}@{edit.get('onset', note.start)}"
    yield from (result.assign(changed.get(note, note), part) for note, part in assigned)
    yield from (result.add(*note) for note in asked["add"])
    yield from (result.relabel(*chord) for chord in asked["relabel"])
    for offer in asked["accept"]:
        yield from result.accept(offer)
    if asked["relearn"]:
        yield result.relearn(audio, progress=True)
