"""Renders players, mixes them, and trains the network that hears families and timbres."""

from pathlib import Path

import click
import numpy as np
from threadpoolctl import threadpool_limits

from knowledge_sources.fitted import save_arrays
from knowledge_sources.parts.network import WEIGHTS
from training.parts.fitting import fit
from training.parts.mixes import mix
from training.parts.sessions import session
from training.sounds.library import Library

SESSIONS = 1500
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_PATH = click.Path(path_type=Path)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--work", type=_PATH, required=True, help="Keeps the rendered players.")
@click.option("--packages", type=_FOLDER, required=True, help="The sample packages.")
@click.option("--speech", type=_FOLDER, required=True, help="Read speech, as FLAC files.")
@click.option("--fonts", type=_FOLDER, default="/usr/share/sounds/sf2", help="Sound fonts.")
@click.option("--output", type=_PATH, default=WEIGHTS, help="The .npz file to write.")
def main(work: Path, packages: Path, speech: Path, fonts: Path, output: Path) -> None:
    library = Library(fonts, packages, speech, scores=work)  # All the music here is composed.
    mixes = []
    with threadpool_limits(1):  # The order of sums depends on the number of threads.
        for number in range(SESSIONS):
            played, rng = session(work, library, number), np.random.default_rng(number)
            mixes += [mix(rng, played, alone=alone) for alone in (True, False, False)]
        model = fit([each for each in mixes if len(each.player)])
    save_arrays(output, model)


if __name__ == "__main__":
    main()
