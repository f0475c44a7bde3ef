"""The table of the files that a transcription can be written as."""

import io
from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from earwitness.cells import guarded
from earwitness.errors import CallError
from earwitness.graphs import GRAPH_LINES

if TYPE_CHECKING:
    from earwitness.result import Transcription

BOARD_SUFFIX = ".board"
MIDI_SUFFIXES = frozenset({".mid", ".midi", ".kar", ".rmi"})
EXPORT_OPTIONS = ("quantize", "pitch_bends")


class Format(NamedTuple):
    """`suffix` follows NAME in a folder of results. `endings` choose the format for `save`.

    `holds` names the type that the file is about, unless it takes whatever is on the board.
    `render` gives the file, whole or in pieces, and takes its `options` as keywords.
    """

    suffix: str
    endings: tuple[str, ...]
    render: Callable[..., bytes | Iterable[bytes]]
    holds: str = ""
    options: tuple[str, ...] = ()

    def write(self, result: "Transcription", path: Path, options: Collection[str]) -> None:
        """Write the file, with those of the `options` that it takes."""
        data = self.render(result, **{name: name in options for name in self.options})
        with path.open("wb") as file:
            file.writelines([data] if isinstance(data, bytes) else data)


def _quoted(text: str) -> str:
    """A field of a CSV file. A learned instrument's name may hold a comma, or a formula."""
    text = guarded(text)
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text


def _midi(result: "Transcription", **options: bool) -> bytes:
    from earwitness.exports.performance import midi_of  # `--help` should not wait for numpy.

    return midi_of(result, **options)


def _musicxml(result: "Transcription") -> bytes:
    from earwitness.notation.musicxml import musicxml_bytes  # music21 is slow to import.
    from earwitness.notation.score import score_of

    return musicxml_bytes(score_of(result))


def _jams(result: "Transcription", **options: bool) -> bytes:
    from earwitness.exports.jams import jams_bytes

    return jams_bytes(result, **options)


def _sonified(result: "Transcription", **options: bool) -> Iterable[bytes]:
    from earwitness.exports.sonifying import sonified

    return sonified(result, **options)


def _notes_csv(result: "Transcription", quantize: bool = False) -> bytes:
    from earwitness.exports.performance import notes_of

    rows = (
        f"{n.id},{n.onset:.4f},{n.offset:.4f},{n.pitch},{n.velocity},"
        f"{n.cents:z.1f},{n.confidence:.4f},{_quoted(n.part)}\n"
        for n in notes_of(result, quantize)
    )
    return "".join(["id,onset,offset,pitch,velocity,cents,confidence,part\n", *rows]).encode()


def _chords_lab(result: "Transcription") -> bytes:
    # Scoring tools expect no gaps, so a stretch with no chord is written as one labelled N.
    rows, reached = [], 0.0
    for chord in result.chords:
        rows += [(reached, chord.start, "N"), (chord.start, chord.end, chord.label)]
        reached = chord.end
    rows.append((reached, result.seconds, "N"))
    lines = (f"{a:.4f}\t{b:.4f}\t{label}\n" for a, b, label in rows if round(b, 4) > round(a, 4))
    return "".join(lines).encode()


def _beats_txt(result: "Transcription") -> bytes:
    return "".join(f"{beat.start:.4f}\t{beat.number}\n" for beat in result.beats).encode()


def _ladder_png(result: "Transcription") -> bytes:
    file = io.BytesIO()
    result.plot().savefig(file, format="png")
    return file.getvalue()


def _viewer_html(result: "Transcription") -> bytes:
    from earwitness.viewer.document import offline_page  # It brings the picture and audio codecs.

    return offline_page(result)


def _events_csv(result: "Transcription") -> bytes:
    from earwitness.events.listing import events_csv

    return events_csv(result.events)


def _audacity(result: "Transcription") -> bytes:
    from earwitness.events.listing import audacity_labels

    return audacity_labels(result.events)


def _structure_json(result: "Transcription") -> bytes:
    from earwitness.structure.listing import structure_json

    return structure_json(result.structure)


def _sections_lab(result: "Transcription") -> bytes:
    from earwitness.structure.listing import sections_lab

    return sections_lab(result.structure)


def _structure_png(result: "Transcription") -> bytes:
    from earwitness.structure.picture import structure_png

    return structure_png(result.structure)


def _graph(language: str, result: "Transcription") -> Iterable[bytes]:
    return map(str.encode, GRAPH_LINES[language](result.board.graph()))


FORMATS = {
    "midi": Format(".mid", (".mid", ".midi"), _midi, "Note", EXPORT_OPTIONS),
    "events": Format(".events.csv", (".events.csv",), _events_csv, "Event"),
    "csv": Format(".notes.csv", (".csv",), _notes_csv, "Note", ("quantize",)),
    "musicxml": Format(".musicxml", (".musicxml", ".xml"), _musicxml, "Note"),
    "jams": Format(".jams", (".jams",), _jams, "Note or Event or Section", ("quantize",)),
    "sonify": Format(".sonified.wav", (".wav",), _sonified, "Note", EXPORT_OPTIONS),
    "structure": Format(".structure.json", (".json",), _structure_json, "Section"),
    "sections": Format(".sections.lab", (".sections.lab",), _sections_lab, "Section"),
    "patterns": Format(".structure.png", (".structure.png",), _structure_png, "Section"),
    "chords": Format(".chords.lab", (".lab",), _chords_lab, "Chord"),
    "beats": Format(".beats.txt", (".beats.txt",), _beats_txt, "Beat"),
    "audacity": Format(".labels.txt", (".txt",), _audacity, "Event"),
    "html": Format(".html", (".html",), _viewer_html, "Note or Event"),
    "ladder": Format(".ladder.png", (".png",), _ladder_png, "Note"),
    "dot": Format(".dot", (".dot", ".gv"), partial(_graph, "dot")),
    "graphml": Format(".graphml", (".graphml",), partial(_graph, "graphml")),
}


def export_options(quantize: bool, pitch_bends: bool) -> list[str]:
    """The names of the options that are on."""
    return [name for name, on in zip(EXPORT_OPTIONS, (quantize, pitch_bends), strict=True) if on]


def format_of(name: str) -> Format:
    """The format that a file's name asks for."""
    for each in FORMATS.values():
        if name.lower().endswith(each.endings):
            return each
    endings = ", ".join(each.endings[0] for each in FORMATS.values())
    raise CallError(f"{name}: the name must end in {endings} or {BOARD_SUFFIX}")
