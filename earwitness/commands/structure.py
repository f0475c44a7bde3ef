"""`earwitness structure`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import earwitness
from earwitness.options import PATH, collection_options, plugin_option, report


@click.command(short_help="Show what repeats in each part, and the sections.")
@collection_options
@click.option(
    "--profile",
    metavar="NAME",
    help="fast, default or full, which adds separated sources.  [default: the board's]",
)
@click.option("--without", metavar="KS,...", multiple=True, help="Knowledge sources to leave out.")
@click.option("--config", metavar="TOML", type=PATH, help="Settings for knowledge sources.")
@plugin_option
def structure(audio: Sequence[Path], folder: Path, **options: Any) -> int:
    """Show what repeats in each part, and the sections, of AUDIO or MIDI files and folders."""
    return report(earwitness.find_structure_in_files(audio, folder, progress=True, **options))
