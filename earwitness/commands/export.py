"""`earwitness export`."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import earwitness
from earwitness.console import complain, printable, say
from earwitness.options import DONE, PATH, export_flags, folder_option, format_option, wish_options


@click.command()
@click.argument("board", type=PATH)
@folder_option(".")
@format_option("What to write")
@export_flags
@wish_options
@click.option("--force", is_flag=True, help="Replace files that are in the way.")
def export(board: Path, folder: Path, formats: Sequence[str], **options: Any) -> int:
    """Write a board's results, with its corrections."""
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always", earwitness.MissingAudioWarning)
        written = earwitness.export(board, folder, formats=formats, **options)
    for each in warned:
        complain(f"warning: {board}: {each.message}")
    say(
        printable(
            f"{board}: {'wrote ' + ', '.join(map(str, written)) if written else 'up to date'}"
        )
    )
    return DONE
