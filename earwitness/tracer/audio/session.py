"""A tracer's session on a recording."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from blackboard import Blackboard, Hypothesis, KnowledgeSource, NotOnBoardError
from earwitness.aside import analysis_of, require_transcribed, transcribed, what_was_done
from earwitness.console import counted
from earwitness.corrections.reasoning import post_corrections, post_wishes
from earwitness.corrections.relearning import unrepeatable
from earwitness.errors import AudioError, CallError
from earwitness.locating import audio_of
from earwitness.provenance import method
from earwitness.result import Transcription
from earwitness.steering import hinted, wishes_in
from earwitness.tracer.audio.origin import premises
from earwitness.tracer.selection import Selection
from earwitness.tracer.session import Session
from knowledge_sources.units import parse_pitch
from knowledge_sources.vocabulary import Beat, Chord, Key, Note, Timbres
from scheduler import best_first

_PITCH = re.compile(r"[A-Ha-h][#♯b♭]?-?[0-9]|pitch=[^.]*")


class AudioSession(Session):
    """`opened` is a sound file or a board. `saved` is the board that keeps the corrections."""

    def __init__(
        self, opened: Path, board: Blackboard, sources: Sequence[KnowledgeSource] | None
    ) -> None:
        super().__init__(board, sources, best_first)
        self.opened, self.saved = opened, None if sources else opened

    def spell(self, word: str) -> str:
        if not _PITCH.fullmatch(word):
            return word
        try:
            return f"pitch={parse_pitch(word.removeprefix('pitch='))}"
        except ValueError as error:
            raise CallError(str(error)) from error

    def results(self) -> list[type[Hypothesis]]:
        made = super().results()
        return [kind for kind in (Note, Chord, Key, Beat) if kind in made] or made

    def introduction(self) -> Iterator[str]:
        result = Transcription(self.main.board)
        about = f"{self.opened}: {result.seconds:.1f} s"
        if self.main.live:
            sources = counted(len(result.board.declarations), "knowledge source")
            yield f"{about}, live, with {sources}."
        else:
            notes = counted(len(result.board.query(Note)), "note")
            if not transcribed(result.board.meta):
                notes = f"{what_was_done(result.board.meta)} but not transcribed"
            yield f"{about}, {notes}, at the last of {len(result.board.journal)} saved steps."
            yield f"A saved board keeps no agendas, samples or spectra. {self._remedy()}"
        if result.damage:
            yield f"The audio is damaged: {result.damage}."

    def why(self, item: Hypothesis) -> str:
        if self.most is None:
            return super().why(item)
        return str(Transcription(self.timeline.view).why(item))

    def why_not(self, kind: type[Hypothesis], wanted: Selection) -> str:
        pitch, time = wanted.values.get("pitch", ""), wanted.time
        if (
            kind is Note
            and time
            and time[0] == time[1]
            and pitch.isdigit()
            and len(wanted.values) == 1
        ):
            return str(Transcription(self.timeline.view).why(at=time[0], pitch=pitch))
        return super().why_not(kind, wanted)

    def no_agenda(self) -> str:
        if self.main.live:
            return super().no_agenda()
        return f"A saved board keeps no agendas. {self._remedy()}"

    def prepare_to_rerun(self) -> Iterator[str]:
        if self.main.live:
            return
        try:
            yield from self.restart()
        except AudioError as error:
            # As after a correction, the timbres measured for the old notes serve the new ones.
            sources = Transcription(self.main.board).sources
            self.sources = [each for each in sources if Timbres not in each.signature.writes]
            yield f"{error}, so only the stored evidence can be weighed again."
            yield from self._caveats(self.sources)

    def cannot_rerun(self, error: Exception) -> Exception:
        if isinstance(error.__cause__, NotOnBoardError) and not self.main.live:
            return CallError("that needs the audio: what must fire again reads samples or spectra")
        return error

    def restart(self) -> list[str]:
        """Begin a live run on the same audio, with the same settings and corrections."""
        require_transcribed(self.main.board.meta)
        old = Transcription(self.main.board, self.sources)
        audio = audio_of(old.board, self.opened.parent)
        caveats = list(self._caveats(old.sources))
        board = premises(audio, old.sources, unrepeatable(old.board, old.sources))
        if old.corrections:
            post_corrections(board, old.corrections)
        post_wishes(hinted(old.options, board), wishes_in(old.options))
        self.begin(board, old.sources, best_first)
        return [f"Running live from {audio.name}, whose hash matches.", *caveats]

    def _caveats(self, sources: Sequence[KnowledgeSource]) -> Iterator[str]:
        board = self.main.board
        recorded = {name for name in board.declarations if not analysis_of(name, board.meta)}
        if absent := sorted(recorded - {source.name for source in sources}):
            yield f"These are not at hand to fire, so their saved claims stay: {', '.join(absent)}."
        if board.meta.get("versions") != method([])["versions"]:
            yield "The code or the models have changed since then, so the results may differ."

    def _remedy(self) -> str:
        try:
            audio_of(self.main.board, self.opened.parent)
        except AudioError as error:
            return f"It cannot run from the audio: {error}."
        return "`restart` runs live from the audio."
