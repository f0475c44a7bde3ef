"""`earwitness events`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import earwitness
from earwitness.options import PATH, collection_options, report


@click.command(short_help="Find the sounds that a model has learned.")
@collection_options
@click.option(
    "--model", metavar="MODEL", type=PATH, required=True, help="The file from `learn events`."
)
@click.option(
    "--format",
    "formats",
    metavar="FORMAT,...",
    multiple=True,
    default=["csv"],
    show_default=True,
    help="What to write besides the board: csv, audacity, html.",
)
def events(audio: Sequence[Path], folder: Path, **options: Any) -> int:
    """Find the sounds that a model learned in each AUDIO file, or each in a folder."""
    return report(earwitness.find_events_in_files(audio, folder, progress=True, **options))
