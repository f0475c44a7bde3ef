"""The knowledge sources that take speech from music, once there is a `Downmix`."""

from blackboard import KnowledgeSource
from knowledge_sources.speech.speaker import speaker
from knowledge_sources.speech.verdict import speech_judge, speech_stems
from knowledge_sources.speech.witnesses import fshmm, speech_network

SPEECH: tuple[KnowledgeSource, ...] = (speaker, speech_network, fshmm, speech_judge, speech_stems)
_OWN_TRUST = 0.3  # The FS-HMM deserves more of a say when it knows the very voice.


def for_speaker(model: str) -> list[KnowledgeSource]:
    """The same, listening for the voice in the text of a model."""
    changed = {
        speaker: speaker.configured(model=model),
        speech_judge: speech_judge.configured(trust=_OWN_TRUST),
    }
    return [changed.get(source, source) for source in SPEECH]
