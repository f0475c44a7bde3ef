"""The command line. Each command is a thin call into the Python API, which it imports late."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import earwitness
from earwitness.commands.adjust import adjust
from earwitness.commands.correct import correct
from earwitness.commands.evaluate import evaluate
from earwitness.commands.events import events
from earwitness.commands.export import export
from earwitness.commands.learn import learn
from earwitness.commands.separate import separate
from earwitness.commands.structure import structure
from earwitness.commands.trace import trace
from earwitness.commands.view import view
from earwitness.console import complain, say
from earwitness.errors import CallError, EarwitnessError
from earwitness.graphs import GRAPH_LINES
from earwitness.options import (
    BAD_CALL,
    BAD_INPUT,
    DONE,
    INTERRUPTED,
    PATH,
    as_json_text,
    collection_options,
    export_flags,
    folder_option,
    force_option,
    format_option,
    json_option,
    plugin_option,
    report,
    whole_numbers,
    wish_options,
)
from earwitness.times import seconds


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # Left to click, this would print an empty line first.
            raise click.Abort from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(earwitness.__version__, message="%(prog)s %(version)s")
def commands() -> None:
    """Turn recordings into notes, and ask for the evidence."""


@commands.command(short_help="Write the notes of recordings, and their boards.")
@collection_options
@format_option("What to write besides the board")
@export_flags
@wish_options
@click.option("--tempo", metavar="BPM", type=float, help="Beats a minute.  [default: found]")
@click.option("--tuning", metavar="HZ", type=float, help="The pitch of A4.  [default: found]")
@click.option(
    "--profile",
    metavar="NAME",
    default="default",
    help="How much work to spend: fast, default or full.",
)
@click.option(
    "--sources", metavar="N", type=int, help="How many parts there are.  [default: found]"
)
@click.option("--model", metavar="MODEL", type=PATH, help="Instruments from `learn instrument`.")
@click.option("--without", metavar="KS,...", multiple=True, help="Knowledge sources to leave out.")
@click.option("--config", metavar="TOML", type=PATH, help="Settings for knowledge sources.")
@plugin_option
def transcribe(audio: Sequence[Path], folder: Path, **options: Any) -> int:
    """Write the notes of each AUDIO file, or each in a folder, and its board."""
    return report(earwitness.transcribe_files(audio, folder, progress=True, **options))


@commands.command()
@click.argument("board", type=PATH)
@click.argument("id", required=False)
@click.option("--at", metavar="TIME", type=seconds, help="A time in the recording: 90 or 1:30.")
@click.option("--pitch", metavar="PITCH", help="A name such as E4 or F#3, or a MIDI number.")
@click.option("--kind", metavar="TYPE", help="In place of a pitch: chord, key, beat or any type.")
@click.option("--label", metavar="CLASS", help="In place of a pitch: a class of sound event.")
@click.option("--part", metavar="NAME", help="A row of the structure, with --bars.")
@click.option("--bars", metavar="N,M", type=whole_numbers, help="One bar, or two to compare.")
@click.option("--graph", type=click.Choice(list(GRAPH_LINES)), help="Print the evidence graph.")
@json_option
def why(board: Path, id: str | None, graph: str | None, as_json: bool, **place: Any) -> None:
    """Show the evidence for a result, or why there is none.

    Give an ID from the CSV file (its first few digits will do), or --at with --pitch or --kind.
    """
    if graph and as_json:
        raise CallError("give either --graph or --json")
    result = earwitness.load(board)
    account = result.why(id, **place)
    if not graph:
        say(as_json_text(account.to_dict()) if as_json else str(account))
    elif account.explanation is None:
        raise EarwitnessError("nothing was proposed there, so there is no graph: leave out --graph")
    else:
        lines = GRAPH_LINES[graph](result.board.graph(account.explanation.hypothesis))
        say("".join(lines).rstrip())


@commands.command()
@plugin_option
@json_option
def knowledge(plugins: Sequence[Path], as_json: bool) -> None:
    """List the knowledge sources and their settings."""
    declared = earwitness.knowledge(plugins)
    if as_json:
        say(as_json_text([vars(each) for each in declared]))
        return
    for each in declared:
        say(f"{each.name}: {each.description}")
        say(f"    {', '.join(each.reads)} -> {', '.join(each.writes)}")
        for name, value in each.settings.items():
            say(f"    {name} = {as_json_text(value, indent=None)}")


@commands.command()
@folder_option("earwitness-demo")
@force_option
def demo(folder: Path, force: bool) -> int:
    """Transcribe the bundled recordings, and draw the reasoning."""
    from earwitness.demo import MELODY, PIANO

    options: dict[str, Any] = {"formats": "midi,csv,ladder,html", "force": force, "progress": True}
    return report(earwitness.transcribe_files([MELODY, PIANO], folder, **options))


commands.add_command(adjust)
commands.add_command(correct)
commands.add_command(evaluate)
commands.add_command(events)
commands.add_command(export)
commands.add_command(separate)
commands.add_command(structure)
commands.add_command(learn)
commands.add_command(trace)
commands.add_command(view)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and give its exit status."""
    # Analysis runs BLAS on one thread, so starting more as numpy loads would be wasted time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # Importing makes many objects and next to no garbage.
    bytes(30_000_000)  # Having freed a block this large, glibc reuses smaller ones' pages.
    atexit.register(gc.freeze)  # The last collection only delays the exit.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Being told to stop unwinds like Ctrl-C, which removes half-written files.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return int(commands.main(arguments, "earwitness", standalone_mode=False) or DONE)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_CALL
    except click.UsageError as error:
        complain(error.format_message())
        return BAD_CALL
    except (click.Abort, KeyboardInterrupt):
        complain("interrupted")
        return INTERRUPTED
    except Exception as error:
        from blackboard import BlackboardError

        if not isinstance(error, EarwitnessError | BlackboardError | OSError):
            raise
        complain(error)
        return BAD_CALL if isinstance(error, CallError) else BAD_INPUT
    finally:
        signal.signal(signal.SIGTERM, before)
