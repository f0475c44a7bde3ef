"""A finished board, seen as stems."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np

from blackboard import Blackboard, Hypothesis, KnowledgeSource
from blackboard.atomic import replacing
from earwitness.account import Account
from earwitness.errors import AudioError, OutputError, blaming, require_known
from earwitness.outputs import stem_path
from earwitness.result import Transcription
from earwitness.separation.native import Native
from earwitness.separation.request import Request
from earwitness.separation.wav import write_stems
from knowledge_sources.units import Floats


class DeclinedError(AudioError):
    """A method does not apply to the recording, for a `reason`."""

    def __init__(self, name: str, method: str, reason: str) -> None:
        super().__init__(f"{name}: {method} declined: {reason}")
        self.reason = reason


class Separation(ABC):
    """The stems of a recording, and the `board` on which they were reasoned out.

    `analysis` is that board as a `Transcription`. `method` made them. `declined` says why ICA
    did not, if it was tried first. A method that `follows_notes` works on the transcription.
    """

    method: ClassVar[str]
    follows_notes: ClassVar[bool] = False

    def __init__(self, analysis: Transcription, audio: Native) -> None:
        self.analysis, self._audio, self.declined = analysis, audio, ""

    @classmethod
    @abstractmethod
    def knowledge(cls, request: Request) -> Sequence[KnowledgeSource]:
        """Every knowledge source from the recording to the result. A bad request raises."""

    @classmethod
    def foreseen(cls, request: Request) -> Sequence[str]:
        """The stems that there are sure to be, so that a file in the way costs no analysis."""
        return ()

    @classmethod
    def analysis_name(cls) -> str:
        """What begins the names of the method's knowledge sources on a board."""
        return cls.method

    def require_found(self, request: Request) -> None:
        """Raise `DeclinedError`, with the reason, if the board gives no stems."""
        if not self.names:
            declined = (each.reason for each in self.board.journal if each.event == "declined")
            raise DeclinedError(self._audio.name, self.method, next(declined, "nothing is heard"))

    @property
    def board(self) -> Blackboard:
        return self.analysis.board

    @property
    @abstractmethod
    def sources(self) -> dict[str, Hypothesis]:
        """What the board believes in, by the name of its stem."""

    @property
    def names(self) -> list[str]:
        """The stems' names, in order."""
        return list(self.sources)

    @property
    def unheard(self) -> tuple[str, ...]:
        """The stems that are all but silent, because their sources miss the first channel."""
        return ()

    @property
    def rate(self) -> float:
        """The sample rate of the input, and of the stems."""
        if not self._audio.rate:
            next(self._audio.blocks())
        return self._audio.rate

    @abstractmethod
    def blocks(self) -> Iterator[Floats]:
        """The stems a little at a time, shaped (stems, samples, channels). It reads the audio."""

    @cached_property
    def stems(self) -> dict[str, Floats]:
        """Each stem whole, as float32: with one axis, or shaped (samples, channels)."""
        whole = np.concatenate(list(self.blocks()), axis=1)
        return dict(zip(self.names, whole[..., 0] if whole.shape[2] == 1 else whole, strict=True))

    def why(self, name: str) -> Account:
        """The evidence for the source or the part of a stem."""
        require_known(name, self.sources, "a source")
        return self.analysis.why(self.sources[name])

    def save(self, prefix: str | os.PathLike[str]) -> list[Path]:
        """Write each stem as `PREFIX.NAME.wav`, atomically. It replaces existing files."""
        paths = [stem_path(Path(prefix), name) for name in self.names]
        with blaming(prefix, OutputError), ExitStack() as pending:
            scratch = [pending.enter_context(replacing(path)) for path in paths]
            write_stems(scratch, self.blocks(), self.rate, self.analysis.seconds)
        return paths

    def __repr__(self) -> str:
        return f"<Separation by {self.method}: {', '.join(self.names)}>"
