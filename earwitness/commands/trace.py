"""`earwitness trace`."""

from pathlib import Path
from typing import Any

import click

import earwitness
from earwitness.options import PATH, plugin_option


@click.command()
@click.argument("path", metavar="(AUDIO | BOARD)", type=PATH)
@click.option("--profile", metavar="NAME", help="For audio: fast, default or full.")
@click.option("--without", metavar="KS,...", multiple=True, help="Knowledge sources to leave out.")
@click.option("--config", metavar="TOML", type=PATH, help="Settings for knowledge sources.")
@plugin_option
def trace(path: Path, **options: Any) -> int:
    """Step through the reasoning, live on AUDIO or on a saved BOARD.

    It takes commands from the terminal or from a pipe. Start with `help`.
    """
    return earwitness.trace(path, **options).interact()
