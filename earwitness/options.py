"""The arguments, options and reports that several commands share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from earwitness.console import complain, printable, say
from earwitness.formats import FORMATS

if TYPE_CHECKING:
    from earwitness.collection.job import Outcome

DONE, BAD_INPUT, BAD_CALL, INTERRUPTED = 0, 1, 2, 130
_AT_A_GLANCE = 5  # Files, whose own lines need no summary.

# Paths are checked where they are used, so that a bad one is bad input and not a bad call.
PATH = click.Path(path_type=Path, readable=False)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
plugin_option = click.option(
    "--plugin",
    "plugins",
    metavar="FILE.py",
    type=PATH,
    multiple=True,
    help="Run a Python file, and add the knowledge sources that it declares.",
)
force_option = click.option(
    "--force", is_flag=True, help="Analyse again, and replace files that are in the way."
)


def whole_numbers(text: str) -> list[int]:
    """The value of an option such as `--bars 5,13`."""
    if not all(each.strip().isdecimal() for each in text.split(",")):
        raise ValueError(f"{text!r} is not a list of whole numbers, such as 5,13")
    return [int(each) for each in text.split(",")]


def folder_option(default: str) -> Callable[[Callable[..., int]], Callable[..., int]]:
    """The `-o` option."""
    return click.option(
        "-o",
        "--output",
        "folder",
        metavar="DIR",
        type=PATH,
        default=default,
        show_default=True,
        help="The folder to write in. It is created if it is missing.",
    )


def format_option(purpose: str) -> Callable[[Callable[..., int]], Callable[..., int]]:
    """The `--format` option."""
    return click.option(
        "--format",
        "formats",
        metavar="FORMAT,...",
        multiple=True,
        default=["midi"],
        show_default=True,
        help=f"{purpose}: {', '.join(FORMATS)}.",
    )


def export_flags(command: Callable[..., int]) -> Callable[..., int]:
    """What the commands that write notes take: `quantize`, `pitch_bends` and `sonify`."""
    for flag, purpose in (
        ("--sonify", "Also write the notes beside the recording, to check by ear."),
        ("--pitch-bends", "Follow each note's pitch with MIDI pitch bends."),
        ("--quantize", "Snap the notes to the beats and their divisions."),
    ):
        command = click.option(flag, is_flag=True, help=purpose)(command)
    return command


def wish_options(command: Callable[..., int]) -> Callable[..., int]:
    """The options that only change a decision, so a saved board can take them too."""
    for flag, metavar, kind, purpose in (
        ("--sensitivity", "X", float, "From -5 to 5: above 0 for more notes, below for fewer."),
        ("--shortest", "TIME", str, "Leave out shorter notes: 0.1 or 100ms."),
        ("--highest", "PITCH", str, "Leave out higher notes."),
        ("--lowest", "PITCH", str, "Leave out lower notes: a name such as E2, or a MIDI number."),
        ("--end", "TIME", str, "Leave out what starts later."),
        ("--start", "TIME", str, "Leave out what starts earlier: 90 or 1:30."),
    ):
        command = click.option(flag, metavar=metavar, type=kind, help=purpose)(command)
    return command


def collection_options(command: Callable[..., int]) -> Callable[..., int]:
    """What every analysis command takes: `audio`, `folder`, `jobs`, `cluster` and `force`."""
    for option in (
        force_option,
        click.option("--cluster", metavar="ADDRESS", help="A Dask scheduler to give the files to."),
        click.option(
            "--jobs",
            metavar="N",
            type=int,
            help="Files at a time, or threads for one file.  [default: one a core, up to 4]",
        ),
        folder_option("."),
        click.argument("audio", nargs=-1, required=True, type=PATH),
    ):
        command = option(command)
    return command


def report(outcomes: Iterable["Outcome"]) -> int:
    """Say what became of each file, sum up a collection, and give the exit status."""
    done, current, failed = 0, 0, []
    for each in outcomes:
        for warning in each.warnings():
            complain(f"warning: {each.audio}: {warning}")
        if each.error:
            complain(each.error)
            failed.append(str(each.audio))
        elif each.written:
            say("\n".join(map(printable, each.lines())))
            done += 1
        else:
            say(printable(f"{each.audio}: up to date"))
            current += 1
    if (count := done + current + len(failed)) > (1 if failed else _AT_A_GLANCE):
        names = f": {', '.join(sorted(failed))}" if failed else ""
        counts = f"{done} done, {current} done before, {len(failed)} failed"
        say(printable(f"{count} files: {counts}{names}"))
    return BAD_INPUT if failed else DONE


def as_json_text(data: object, indent: int | None = 2) -> str:
    """`data` as JSON. The module is imported late, to keep `--help` quick."""
    import json

    return json.dumps(data, indent=indent, default=repr)
