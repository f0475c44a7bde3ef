"""Scores drum strokes against the songs' MIDI, and counts those heard where there are no drums."""

from pathlib import Path

import click
import mir_eval
import numpy as np

from benchmarks.harmony import listen, pieces
from benchmarks.recordings import clips
from benchmarks.true_repeats import DRUM_CHANNEL, track_notes
from blackboard import Window
from knowledge_sources.rhythm.drums import DRUMS
from knowledge_sources.rhythm.kit import KIT
from knowledge_sources.vocabulary import Stroke


def stroke_scores(score: Path, strokes: Window[Stroke]) -> list[float]:
    """Each drum's F-measure at 50 ms. Two keys struck together are one stroke."""
    onset, _, key, channel = np.vstack([notes for _, notes in track_notes(score)]).T
    scores = []
    for drum, keys in KIT.items():
        true = np.sort(onset[(channel == DRUM_CHANNEL) & np.isin(key, keys)])
        apart = true[np.diff(true, prepend=-1) > 0.02]
        scores.append(mir_eval.onset.f_measure(apart, strokes.where(drum=drum).start)[0])
    return scores


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--shared", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--cache", type=Path, required=True, help="Keeps the rendered songs.")
@click.option("--font", type=Path, default="/usr/share/sounds/sf2/FluidR3_GM.sf2")
def main(shared: Path, cache: Path, font: Path) -> None:
    click.echo(f"| Song | {' | '.join(KIT)} |\n|{'---|' * (len(KIT) + 1)}")
    rows, drumless = {}, [clip.audio for clip in clips(shared)]
    for piece in pieces(shared, cache, font, pop909=False):
        if piece.group == "eight songs":
            score = shared / "recordings" / "scores" / "rwc" / f"{piece.audio.stem}.mid"
            rows[score.stem] = stroke_scores(score, listen(piece.audio, DRUMS).query(Stroke))
        elif piece.group == "chords":
            drumless.append(piece.audio)
    for name, row in (*rows.items(), ("**mean**", np.mean(list(rows.values()), axis=0))):
        click.echo(f"| {name} | {' | '.join(f'{each:.3f}' for each in row)} |")
    counts = [len(listen(audio, DRUMS).query(Stroke)) for audio in drumless]
    click.echo(f"\nStrokes in {len(counts)} real recordings without drums: {sum(counts)}")


if __name__ == "__main__":
    main()
