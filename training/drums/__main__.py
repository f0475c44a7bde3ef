"""Renders the songs, trains the drum network and writes its weights."""

from pathlib import Path

import click
from threadpoolctl import threadpool_limits

from knowledge_sources.fitted import save_arrays
from knowledge_sources.rhythm.kit import WEIGHTS
from training.chords.material import drumless, examples
from training.command import material_options
from training.drums.fitting import fit_network
from training.drums.material import powers, stems
from training.sounds.library import Library


@click.command(help=__doc__, context_settings={"show_default": True})
@material_options(WEIGHTS)
def main(work: Path, output: Path, **folders: Path) -> None:
    library = Library(**folders)
    with threadpool_limits(1):
        songs = enumerate(examples(work, library))
        without = [powers(song.audio) for number, song in songs if drumless(number)]
        layers = fit_network(list(stems(work, library)), without)
    save_arrays(output, layers)


if __name__ == "__main__":
    main()
