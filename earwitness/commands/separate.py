"""`earwitness separate`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import earwitness
from earwitness.options import PATH, collection_options, report
from earwitness.separation.request import AUTO, METHODS


@click.command(short_help="Write one WAV file for each talker, player or sound.")
@collection_options
@click.option(
    "--method",
    metavar="NAME",
    default=AUTO,
    show_default=True,
    help="".join(f"{name}, {each.purpose}; " for name, each in METHODS.items()) + f"or {AUTO}.",
)
@click.option("--sources", metavar="N", type=int, help="How many there are.  [default: found]")
@click.option("--model", metavar="MODEL", type=PATH, help="A model for the method, from `learn`.")
def separate(audio: Sequence[Path], folder: Path, **options: Any) -> int:
    """Write one WAV file for each talker or player in each AUDIO file, and its board."""
    return report(earwitness.separate_files(audio, folder, progress=True, **options))
