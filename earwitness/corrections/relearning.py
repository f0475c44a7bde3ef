"""Reasoning with the corrections known from the start, so that summaries learn from them."""

import os
from collections.abc import Sequence
from pathlib import Path

from blackboard import Blackboard, KnowledgeSource
from earwitness.analysis import analyse, fire_all, working_on
from earwitness.aside import analysis_of, carry_analyses
from earwitness.audio.file import AudioFile
from earwitness.audio.stream import Audio
from earwitness.corrections.reasoning import post_corrections
from earwitness.corrections.record import Correction
from earwitness.errors import AudioError, CallError
from earwitness.extending import with_claims_of
from earwitness.progress import Report
from earwitness.provenance import method
from earwitness.result import Transcription
from earwitness.settings import choose_jobs
from earwitness.steering import hinted
from knowledge_sources.catalogue import RELEARNING
from knowledge_sources.vocabulary import Recording


def relearn(
    result: Transcription, audio: str | os.PathLike[str] | None, progress: bool | Report
) -> Transcription:
    """`result`, once it has learned from its corrections. A saved board is analysed again."""
    old, jobs = result.board, choose_jobs(None)
    if not (result.corrections or old.meta.get("relearned")):
        raise CallError("there are no corrections to learn from")
    if all(tile.samples.present for tile in old.query(Recording)):
        learned = Transcription(old, _with_learners(result.sources))
        with working_on("relearning", progress) as report:
            fire_all(old, learned.sources, jobs, report)
    else:
        heard, board = _audio(old, audio), unrepeatable(old, result.sources)
        hinted(result.options, board)
        learned = taught(heard, result.sources, result.corrections, jobs, progress, board)
        board.meta = old.meta | {name: board.meta[name] for name in ("versions", "audio")}
        carry_analyses(old, board)  # Afterwards, as their saved spectra cannot be read.
    learned.board.meta["relearned"] = old.meta.get("relearned", 0) + 1
    return learned


def taught(
    audio: Audio,
    sources: Sequence[KnowledgeSource],
    corrections: Sequence[Correction],
    jobs: int,
    progress: bool | Report,
    board: Blackboard | None = None,
) -> Transcription:
    """An analysis that has the corrections from the start, and sources that learn from them."""
    board = board or Blackboard()
    post_corrections(board, corrections)
    learned = analyse(audio, _with_learners(sources), jobs, progress, board)
    # The settings are those that were asked for, so that the same request reuses this board.
    board.meta.update(method(sources), relearned=1)
    return learned


def _with_learners(sources: Sequence[KnowledgeSource]) -> list[KnowledgeSource]:
    names = {source.name for source in sources}
    return [*sources, *(source for source in RELEARNING if source.name not in names)]


def unrepeatable(old: Blackboard, sources: Sequence[KnowledgeSource]) -> Blackboard:
    """A new board, with the claims of the knowledge sources that are not at hand to fire again."""
    absent = old.declarations.keys() - {source.name for source in sources}
    return with_claims_of(old, {name for name in absent if not analysis_of(name, old.meta)})


def _audio(board: Blackboard, path: str | os.PathLike[str] | None) -> Audio:
    recorded = board.meta.get("audio", {})
    if not (path := path or recorded.get("path")) or not recorded.get("path"):
        raise AudioError("relearning needs the audio, and this board was not made from a file")
    if not os.path.lexists(path):
        raise AudioError(f"{path}: relearning needs this audio: if it has moved, give its new path")
    audio = AudioFile(Path(path))
    if audio.identity()["hash"] != recorded.get("hash"):
        audio.refuse("it is not the audio that this board was made from")
    return audio
