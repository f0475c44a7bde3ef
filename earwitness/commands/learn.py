"""`earwitness learn`."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

import earwitness
from earwitness.console import complain, counted, printable, say
from earwitness.options import PATH


@click.group()
def learn() -> None:
    """Learn a model from your own recordings."""


def learning_options(command: Callable[..., None]) -> Callable[..., None]:
    """FOLDER, -o MODEL and --force."""
    output = click.option(
        "-o",
        "--output",
        "model",
        metavar="MODEL",
        type=PATH,
        required=True,
        help="The file to write.",
    )
    force = click.option("--force", is_flag=True, help="Replace MODEL if it exists.")
    return click.argument("folder", type=PATH)(output(force(command)))


@contextmanager
def told_warnings() -> Iterator[None]:
    """Give each warning one line, whether or not the work then fails."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", earwitness.DamagedAudioWarning)
        try:
            yield
        finally:
            for each in caught:
                complain(f"warning: {each.message}")


@learn.command()
@learning_options
def instrument(folder: Path, model: Path, force: bool) -> None:
    """Learn an instrument's templates, for --model.

    FOLDER holds recordings of it playing alone, and gives it its name. For several instruments,
    give each a sub-folder.
    """
    with told_warnings():
        learned = earwitness.learn_instrument(folder, model, force=force, progress=True)
    for it in learned:
        count = len(it.pitches)
        say(printable(f"{it.name} ({it.family}): {count} pitch{'es' * (count != 1)} in {model}"))


@learn.command()
@learning_options
def events(folder: Path, model: Path, force: bool) -> None:
    """Learn kinds of sound, for events --model.

    FOLDER holds a sub-folder of examples for each class, or recordings with label files of the same
    name: CSV, Audacity labels or Raven selection tables. Ten examples of a class are enough.
    """
    with told_warnings():
        learned = earwitness.learn_events(folder, model, force=force, progress=True)
    for it in learned.classes:
        tried = "" if it.score is None else f"; F-measure {it.score:.2f} in trial mixes"
        count = counted(it.examples, "example")
        say(printable(f"{it.label}: {count} of about {it.seconds:.2f} s{tried}"))
    say(printable(f"wrote {model}"))


@learn.command()
@learning_options
def speech(folder: Path, model: Path, force: bool) -> None:
    """Learn a voice, for separate --method speech --model.

    FOLDER holds recordings of one person speaking, with no music, and gives the voice its name.
    """
    with told_warnings():
        voice = earwitness.learn_speech(folder, model, force=force, progress=True)
    say(printable(f"learned {voice}, in {model}"))
