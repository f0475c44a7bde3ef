"""A result in JAMS, the JSON format for music annotations."""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from blackboard import Window
from earwitness import __version__
from earwitness.aside import transcribed
from earwitness.exports.performance import notes_of
from earwitness.exports.titles import title_of
from knowledge_sources.vocabulary import Beat, Chord, Event, Key, Metre, Section

if TYPE_CHECKING:
    from earwitness.result import Transcription

_Observation = tuple[float, float, Any, float]  # Start, end, value and confidence.


def jams_bytes(result: "Transcription", quantize: bool = False) -> bytes:
    """An annotation for each part's notes, and for each other kind of result that there is."""
    board, seconds, annotations = result.board, round(result.seconds, 4), []
    sought = transcribed(board.meta)
    notes = notes_of(result, quantize) if sought else []
    names = dict.fromkeys([*(part.name for part in result.parts), *(note.part for note in notes)])
    for name in names or [""] * sought:
        own = [note for note in notes if note.part == name]
        rows = [(note.onset, note.offset, note.pitch, note.confidence) for note in own]
        columns = {key: [getattr(note, key) for note in own] for key in ("id", "velocity", "cents")}
        annotations.append(_annotation("note_midi", rows, seconds, part=name, **columns))
    for namespace, kind, value in (
        ("chord", Chord, lambda chord: chord.label),
        ("key_mode", Key, lambda key: key.label.replace(" ", ":")),
        ("beat", Beat, lambda beat: beat.number),
        ("tempo", Metre, lambda metre: metre.tempo),
        ("segment_open", Section, lambda section: section.label),
        ("tag_open", Event, lambda event: event.label),
    ):
        if found := board.query(kind):
            observed = _observed(found, map(value, found))
            annotations.append(_annotation(namespace, observed, seconds))
    about = {"title": title_of(board), "duration": seconds, "jams_version": "0.3.5"}
    if audio_hash := board.meta.get("audio", {}).get("hash"):
        about["identifiers"] = {"sha256": audio_hash}
    document = {"file_metadata": about, "annotations": annotations, "sandbox": {}}
    # Escapes keep it ASCII, because the `jams` package reads files in the system's encoding.
    return json.dumps(document, indent=1).encode() + b"\n"


def _observed(found: Window[Any], values: Iterable[Any]) -> Iterator[_Observation]:
    return zip(found.start.tolist(), found.end.tolist(), values, found.belief.tolist(), strict=True)


def _annotation(
    namespace: str, rows: Iterable[_Observation], seconds: float, **sandbox: Any
) -> dict[str, Any]:
    data = [
        {
            "time": round(start, 4),
            "duration": round(end - start, 4),
            "value": value,
            "confidence": round(confidence, 4),
        }
        for start, end, value, confidence in rows
    ]
    made_by = {"annotation_tools": f"earwitness {__version__}", "data_source": "program"}
    return {
        "namespace": namespace,
        "annotation_metadata": made_by,
        "time": 0,
        "duration": seconds,
        "data": data,
        "sandbox": sandbox,
    }
