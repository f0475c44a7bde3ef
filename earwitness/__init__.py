"""Turns a recording into notes, and shows its evidence.

result = earwitness.transcribe("piece.mp3")
result.save("piece.mid")
print(result.why(result.notes[0]))
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from earwitness.errors import (
    AudioError,
    CallError,
    DamagedAudioWarning,
    EarwitnessError,
    LabelError,
    MissingAudioWarning,
    ModelError,
    NotesError,
    OutputError,
    PluginError,
)

if TYPE_CHECKING:
    from earwitness.analysis import transcribe
    from earwitness.corrections.sharing import SharedBoard, editing
    from earwitness.evaluation.scoring import evaluate
    from earwitness.events.finding import find_events, find_events_in_files
    from earwitness.events.learning import learn_events
    from earwitness.exporting import export
    from earwitness.folder import transcribe_files
    from earwitness.instruments import learn_instrument
    from earwitness.result import TranscribedNote, Transcription, load
    from earwitness.separation.files import separate_file, separate_files
    from earwitness.separation.methods import separate
    from earwitness.settings import knowledge
    from earwitness.speakers import learn_speech
    from earwitness.structure.finding import find_structure, find_structure_in_files
    from earwitness.tracer.audio.opening import trace
    from earwitness.viewer.opening import view
    from earwitness.witness_weights import fit_witness

__version__ = "0.2.0"
__all__ = [
    "AudioError",
    "CallError",
    "DamagedAudioWarning",
    "EarwitnessError",
    "LabelError",
    "MissingAudioWarning",
    "ModelError",
    "NotesError",
    "OutputError",
    "PluginError",
    "SharedBoard",
    "TranscribedNote",
    "Transcription",
    "editing",
    "evaluate",
    "export",
    "find_events",
    "find_events_in_files",
    "find_structure",
    "find_structure_in_files",
    "fit_witness",
    "knowledge",
    "learn_events",
    "learn_instrument",
    "learn_speech",
    "load",
    "separate",
    "separate_file",
    "separate_files",
    "trace",
    "transcribe",
    "transcribe_files",
    "view",
]

# These need numpy, which `earwitness --help` should not wait for.
_LAZY = {
    "SharedBoard": "corrections.sharing",
    "TranscribedNote": "result",
    "Transcription": "result",
    "editing": "corrections.sharing",
    "evaluate": "evaluation.scoring",
    "export": "exporting",
    "find_events": "events.finding",
    "find_events_in_files": "events.finding",
    "find_structure": "structure.finding",
    "find_structure_in_files": "structure.finding",
    "fit_witness": "witness_weights",
    "knowledge": "settings",
    "learn_events": "events.learning",
    "learn_instrument": "instruments",
    "learn_speech": "speakers",
    "load": "result",
    "separate": "separation.methods",
    "separate_file": "separation.files",
    "separate_files": "separation.files",
    "trace": "tracer.audio.opening",
    "transcribe": "analysis",
    "transcribe_files": "folder",
    "view": "viewer.opening",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
