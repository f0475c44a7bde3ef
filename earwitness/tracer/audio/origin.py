"""Where a run on a recording starts from: its audio, on a new board."""

from collections.abc import Sequence

from blackboard import Blackboard, KnowledgeSource
from earwitness.analysis import post_recording, working_on
from earwitness.audio.file import AudioFile
from earwitness.provenance import record_origin


def premises(
    audio: AudioFile, sources: Sequence[KnowledgeSource], board: Blackboard | None = None
) -> Blackboard:
    """A board, by default a new one, with the recording on it and nothing reasoned from it."""
    board = board or Blackboard()
    with working_on(audio.name, progress=False) as report:
        post_recording(board, audio, report)
    record_origin(board, audio, sources)
    return board
