"""`earwitness evaluate`."""

from pathlib import Path
from typing import Any

import click

import earwitness
from earwitness.console import say
from earwitness.options import PATH, as_json_text, json_option


@click.command()
@click.argument("reference", type=PATH)
@click.argument("estimate", type=PATH)
@click.option(
    "--board", metavar="BOARD", type=PATH, help="The estimate's board.  [default: beside it]"
)
@click.option(
    "--tolerance",
    metavar="SECONDS",
    default=0.05,
    show_default=True,
    help="How far apart two onsets may be.",
)
@click.option(
    "--pedal/--no-pedal",
    default=True,
    show_default=True,
    help="Whether a MIDI file's sustain pedal lengthens its notes.",
)
@click.option(
    "--errors",
    type=click.Choice(["notes", "all", "none"]),
    default="notes",
    show_default=True,
    help="Which to list: extra and missed notes, wrong ends too, or none.",
)
@json_option
def evaluate(reference: Path, estimate: Path, errors: str, as_json: bool, **options: Any) -> None:
    """Score notes against the true ones, and explain each error.

    REFERENCE and ESTIMATE are each a MIDI file, a CSV file or a board.
    """
    found = earwitness.evaluate(reference, estimate, **options)
    say(as_json_text(found.to_dict(errors)) if as_json else found.text(errors))
