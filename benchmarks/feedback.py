"""Scores notes and chords without repetition feedback and with it, and the offered corrections."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

import earwitness
from benchmarks.harmony import SONGS, Piece, pieces, scores
from benchmarks.recordings import clips, matched, note_rows
from benchmarks.true_repeats import DRUM_CHANNEL, track_notes
from blackboard import Blackboard
from earwitness.analysis import fire_all, working_on
from knowledge_sources.catalogue import PROFILES
from knowledge_sources.repeats.feedback import FEEDBACK
from knowledge_sources.structure.bars import bars
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import Note

COLUMNS = (
    "notes without", "notes with", "lower threshold", "gained", "gained, right",
    "majmin without", "majmin with", "sevenths without", "sevenths with", "offers", "offers, right",
)  # fmt: skip
_CORRECTED = 10  # Of each kind of mistake, in each recording.
Figures = dict[str, float]


def written_notes(score: Path) -> Floats:
    """A MIDI file's pitched notes, as onset, offset and pitch. A unison is one note."""
    notes = np.vstack([notes for _, notes in track_notes(score)])
    notes = notes[(notes[:, 3] != DRUM_CHANNEL) & (notes[:, 1] > notes[:, 0]), :3]
    notes = notes[np.lexsort((notes[:, 0], notes[:, 2]))]
    return notes[np.diff(notes[:, 0] + 1e4 * notes[:, 2], prepend=-1) > 0.03]


def _by_pitch(truth: Floats, notes: Floats) -> np.ndarray:
    """`matched`, a few pitches at a time: mir_eval compares every note with every other."""
    right = np.zeros(len(notes), bool)
    for pitch in np.unique(notes[:, 2]):
        if len(near := truth[np.abs(truth[:, 2] - pitch) <= 0.5]):
            right[notes[:, 2] == pitch] = matched(near, notes[notes[:, 2] == pitch])
    return right


def onset_f(truth: Floats, notes: Floats) -> float:
    return float(2 * _by_pitch(truth, notes).sum() / (len(truth) + len(notes)))


def _ranked(board: Blackboard) -> Floats:
    """Every note that the judge weighed: those that stand, and then the likeliest others."""
    every = board.query(Note, rejected=True)
    others = every[board.query(Note).rows_of(every.key) < 0]
    rows = np.column_stack([others.start, others.end, others.pitch, others.belief])
    return np.vstack([note_rows(board), rows[np.argsort(-others.belief, kind="stable")]])


def offered(result: earwitness.Transcription, truth: Floats) -> Figures:
    """Corrects some mistakes of each kind, and counts the offers and those that are right."""
    rng, notes = np.random.default_rng(0), note_rows(result.board)
    listed, wrong = result.board.query(Note), np.flatnonzero(~_by_pitch(truth, notes))
    truth = np.c_[truth[:, :2], np.rint(truth[:, 2])]
    missed = truth[~_by_pitch(notes, truth) & (truth[:, 2] >= 21) & (truth[:, 2] <= 108)]
    for row in rng.permutation(wrong)[:_CORRECTED]:
        result.reject(listed[row])
    for onset, offset, pitch in rng.permutation(missed)[:_CORRECTED]:
        result.add(onset, offset, int(pitch))
    right = [
        ((np.abs(truth[:, 0] - o.onset) <= 0.05) & (truth[:, 2] == o.pitch)).any()
        == (o.action == "add")
        for o in result.offers
    ]
    return {"offers": len(right), "offers, right": sum(right)}


def compare(piece: Piece, truth: Floats | None, profile: str) -> Figures:
    """One recording's figures. One board is finished without the feedback, and then with it."""
    names = [each.name for each in FEEDBACK if each in PROFILES[profile]]
    extra = [] if bars in PROFILES[profile] else [bars]
    result = earwitness.transcribe(piece.audio, profile=profile, without=names, extra=extra, jobs=1)
    board, sources = result.board, [*result.sources, *FEEDBACK]
    chords, ranked, before = scores(piece, board), _ranked(board), note_rows(board)
    with working_on(piece.audio.name, False) as report:
        fire_all(board, sources, 1, report)
    found = {
        f"{rule} {side}": each[rule]
        for side, each in (("without", chords), ("with", scores(piece, board)))
        for rule in ("majmin", "sevenths")
        if rule in each
    }
    if truth is None:
        return found
    after = note_rows(board)
    gained = ~_by_pitch(before, after)
    return found | {
        "notes without": onset_f(truth, before),
        "notes with": onset_f(truth, after),
        "lower threshold": onset_f(truth, ranked[: len(after)]),
        "gained": gained.sum(),
        "gained, right": _by_pitch(truth, after)[gained].sum(),
        **offered(earwitness.Transcription(board, sources), truth),
    }


def _labelled(
    shared: Path, cache: Path, font: Path, songs: list[str], real: bool
) -> Iterator[tuple[Piece, Floats | None]]:
    for piece in pieces(shared, cache, font, pop909=False, rwc=songs):
        score = shared / "recordings" / "scores" / "rwc" / f"{piece.audio.stem}.mid"
        if score.exists():
            yield piece._replace(group="songs"), written_notes(score)
        elif real and piece.chords:
            yield piece, None
    for clip in clips(shared) if real else ():
        yield Piece("real notes", clip.audio), clip.truth


def _row(name: str, results: list[Figures]) -> str:
    cells = []
    for column in COLUMNS:
        values = [each[column] for each in results if column in each]
        counted = column.startswith(("gained", "offers"))
        cells.append(
            "" if not values else f"{sum(values)}" if counted else f"{np.mean(values):.4f}"
        )
    return f"| {name} | {' | '.join(cells)} |"


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--shared", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--cache", type=Path, required=True, help="Keeps the rendered songs.")
@click.option("--font", type=Path, default="/usr/share/sounds/sf2/FluidR3_GM.sf2")
@click.option("--profile", type=click.Choice(list(PROFILES)), default="full")
@click.option("--song", "songs", multiple=True, default=SONGS, help="A name in scores/rwc.")
@click.option("--real/--no-real", default=True, help="Also the labelled real recordings.")
def main(shared: Path, cache: Path, font: Path, profile: str, songs: list[str], real: bool) -> None:
    groups: dict[str, list[Figures]] = defaultdict(list)
    click.echo(f"| Recording | {' | '.join(COLUMNS)} |\n|{'---|' * (len(COLUMNS) + 1)}")
    for piece, truth in _labelled(shared, cache, font, songs, real):
        groups[piece.group].append(found := compare(piece, truth, profile))
        click.echo(_row(piece.audio.stem, [found]))
    for group, results in groups.items():
        click.echo(_row(f"**{group}**", results))


if __name__ == "__main__":
    main()
