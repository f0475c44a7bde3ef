"""`earwitness adjust`."""

from pathlib import Path
from typing import Any

import click

import earwitness
from earwitness.console import say
from earwitness.errors import CallError
from earwitness.options import DONE, PATH, as_json_text, json_option, wish_options


@click.command(short_help="Choose which notes a board keeps.")
@click.argument("board", type=PATH)
@wish_options
@click.option("--reset", is_flag=True, help="First lift the options that the board has.")
@json_option
def adjust(board: Path, reset: bool, as_json: bool, **wishes: Any) -> int:
    """Choose which notes a board keeps, without analysis, and save it in place."""
    if not reset and all(value is None for value in wishes.values()):
        raise CallError("say what to adjust, or give --reset: see --help")
    with earwitness.editing(board) as result:
        changes = result.adjust(reset=reset, **wishes)
    say(as_json_text(changes.to_dict()) if as_json else str(changes))
    return DONE
