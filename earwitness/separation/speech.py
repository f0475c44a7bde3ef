"""The method `speech`: one stem for the talking, and one for the music under it."""

from collections.abc import Iterator, Sequence

from blackboard import Hypothesis, KnowledgeSource
from earwitness.errors import CallError
from earwitness.separation.request import Request
from earwitness.separation.result import Separation
from earwitness.settings import read_model
from knowledge_sources.spectrum.downmix import downmix
from knowledge_sources.speech.knowledge import SPEECH, for_speaker
from knowledge_sources.speech.presence import SOUNDS
from knowledge_sources.speech.speaker import speaker_in
from knowledge_sources.speech.stems import speech_and_music
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import SpeechMask, SpeechStem


class SpeechSeparation(Separation):
    """Speech and music, each in every channel."""

    method = "speech"

    @classmethod
    def knowledge(cls, request: Request) -> Sequence[KnowledgeSource]:
        if request.sources not in (None, len(SOUNDS)):
            raise CallError(f"the method speech always finds 2 sources, not {request.sources}")
        if request.model is None:
            return [downmix, *SPEECH]
        return [downmix, *for_speaker(read_model(request.model, speaker_in))]

    @classmethod
    def foreseen(cls, request: Request) -> Sequence[str]:
        return SOUNDS

    @property
    def sources(self) -> dict[str, Hypothesis]:
        stems = {each.sound: each for each in self.board.query(SpeechStem, rejected=True)}
        return {sound: stems[sound] for sound in SOUNDS if sound in stems}

    def blocks(self) -> Iterator[Floats]:
        return speech_and_music(self._audio.blocks(), self.rate, self.board.query(SpeechMask))
