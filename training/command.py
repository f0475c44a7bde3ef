"""What the commands that fit chords, beats and drums share: their options and their material."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import TypeVar

import click
from threadpoolctl import threadpool_limits

from training.chords.material import Example, examples, held_out
from training.sounds.library import Library

T = TypeVar("T")
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_PATH = click.Path(path_type=Path)


def material_options(weights: Path) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """The options `work` and `output`, and one for each folder of a `Library`."""
    options = (
        click.option("--work", type=_PATH, required=True, help="Keeps the rendered songs."),
        click.option("--packages", type=_FOLDER, required=True, help="The sample packages."),
        click.option("--speech", type=_FOLDER, required=True, help="Read speech, as FLAC files."),
        click.option(
            "--scores", type=_FOLDER, required=True, help="POP909, a folder for each song."
        ),
        click.option("--fonts", type=_FOLDER, default="/usr/share/sounds/sf2", help="Sound fonts."),
        click.option("--output", type=_PATH, default=weights, help="The .npz file to write."),
    )
    return lambda command: reduce(lambda given, option: option(given), options[::-1], command)


def training_command(
    description: str | None,
    prepare: Callable[[Example], T],
    fit: Callable[[list[T], list[T], Path], None],
    weights: Path,
) -> click.Command:
    """A command that calls `fit` with the training songs, the held-out ones and a file to write."""

    @click.command(help=description, context_settings={"show_default": True})
    @material_options(weights)
    def command(work: Path, output: Path, **folders: Path) -> None:
        training: list[T] = []
        calibration: list[T] = []
        with threadpool_limits(1):  # The order of sums depends on the number of threads.
            for number, example in enumerate(examples(work, Library(**folders))):
                (calibration if held_out(number) else training).append(prepare(example))
            fit(training, calibration, output)

    return command
