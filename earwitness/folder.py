"""The jobs that write a recording's board and formats into a folder, and only what is left."""

import os
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, ClassVar, Unpack

from blackboard import KnowledgeSource
from earwitness.analysis import analyse, analyse_aside
from earwitness.aside import graft, transcribed
from earwitness.audio.stream import Audio
from earwitness.collection.job import Item, Job, Outcome, require_writable
from earwitness.collection.runner import Paths, run_files
from earwitness.config import Config
from earwitness.console import counted
from earwitness.corrections.pending import saved_corrections
from earwitness.corrections.relearning import taught
from earwitness.errors import CallError
from earwitness.extending import ADDED, board_sources, sources_with, with_claims_of
from earwitness.outputs import choose_exports, choose_formats, require_sought
from earwitness.plugins import Plugins, plugin_paths
from earwitness.progress import Report
from earwitness.provenance import digest, method
from earwitness.result import Transcription
from earwitness.settings import split_names
from earwitness.steering import (
    Chosen,
    Steering,
    choose_steering,
    grant,
    has_heard,
    hinted,
    steering_of,
)
from knowledge_sources.vocabulary import Note


def transcribe_files(
    paths: Paths,
    folder: str | os.PathLike[str] = ".",
    *,
    formats: str | Iterable[str] = "midi",
    quantize: bool = False,
    pitch_bends: bool = False,
    sonify: bool = False,
    profile: str = "default",
    sources: int | None = None,
    model: str | os.PathLike[str] | None = None,
    without: str | Iterable[str] = (),
    config: Config | None = None,
    plugins: Plugins = (),
    jobs: int | None = None,
    cluster: str | None = None,
    force: bool = False,
    progress: bool | Report = False,
    **steering: Unpack[Steering],
) -> Iterator[Outcome]:
    """Write each file's board and `formats` into `folder`, as the outcomes are asked for.

    A folder among the `paths` is mirrored there. A file that fails has an `error` in its outcome,
    and costs no other file its result. A file in the way raises `OutputError` before any analysis.
    `force` replaces it, and analyses again. The other keywords are those of `transcribe`.
    """
    choice = {
        "profile": profile,
        "parts": sources,
        "model": model,
        "without": split_names(without),
        "config": config,
        "plugins": plugin_paths(plugins),
    }
    formats, options = choose_exports(
        split_names(formats), quantize=quantize, pitch_bends=pitch_bends, sonify=sonify
    )
    chosen = choose_steering(steering)
    job = Transcribing(formats=formats, options=options, choice=choice, chosen=chosen, force=force)
    return run_files(job, paths, folder, jobs=jobs, cluster=cluster, progress=progress)


@dataclass(frozen=True, kw_only=True)
class Writing(Job):
    """A job whose results are `formats`, all of which a saved board can give again."""

    formats: Sequence[str] = ()
    options: Sequence[str] = ()

    @abstractmethod
    def reusable(self, item: Item) -> bool:
        """Whether the saved board holds the analysis that is asked for."""

    @abstractmethod
    def result(
        self, item: Item, lock: ExitStack, threads: int, progress: bool | Report
    ) -> Transcription:
        """A board that holds the analysis. If that is the saved one, `lock` keeps others out."""

    @abstractmethod
    def found(self, result: Transcription) -> str:
        """What to tell a person about the result, such as `12 notes`."""

    def survey(self, item: Item) -> Outcome | None:
        outputs = item.outputs
        outputs.ask(self.formats, self.options)
        outputs.check(item.audio, self.formats, force=self.force)
        if self.force or not self.reusable(item) or outputs.outdated:
            return None
        return item.up_to_date() if set(self.formats) <= set(outputs.intact) else None

    def run(self, item: Item, threads: int, progress: bool | Report) -> Outcome:
        require_writable(item.folder)
        item.outputs.ask(self.formats, self.options)
        reused = not self.force and self.reusable(item)
        wanted = [key for key in self.formats if not (reused and key in item.outputs.intact)]
        with ExitStack() as lock:
            result = self.result(item, lock, threads, progress)
            written = tuple(item.outputs.write(result, wanted))
        asked = {item.outputs.board, *map(item.outputs.path, self.formats)}
        return Outcome(
            item.path,
            item.outputs.board,
            written,
            len(result.board.query(Note)),
            result.damage,
            found=self.found(result),
            refreshed=tuple(path for path in written if path not in asked),
        )


@dataclass(frozen=True, kw_only=True)
class Transcribing(Writing):
    """A transcription, and whatever is built on it.

    `choice` holds keywords of `choose_sources`. `added` names knowledge sources of the full profile
    that run too, now and in every later transcription on the board. A job that `follows` takes the
    profile and the settings of the board that is there, with `choice`'s `parts` and `model`.
    `chosen` holds the ranges and other options, or is None to keep the board's.
    """

    choice: Mapping[str, Any] = field(default_factory=dict)
    added: Sequence[str] = ()
    follows: bool = False
    chosen: Chosen | None = None

    def check(self) -> None:
        require_sought(choose_formats(self.formats), sources_with(self.added, self.choice))

    def survey(self, item: Item) -> Outcome | None:
        current = super().survey(item)
        added = set(self.added) <= set(item.meta.get(ADDED, ()))
        return current if added and self.steering(item) == steering_of(item.meta) else None

    def steering(self, item: Item) -> Chosen:
        """The options for a file."""
        return steering_of(item.meta) if self.chosen is None else self.chosen

    def sources(self, item: Item) -> Sequence[KnowledgeSource]:
        """The knowledge sources for a file."""
        added = [*item.meta.get(ADDED, ()), *self.added]
        followed = board_sources(item.meta, added, self.choice) if self.follows else None
        return followed or sources_with(added, self.choice)

    def reusable(self, item: Item) -> bool:
        if not (meta := item.meta) or not transcribed(meta):
            return False
        wanted = method(self.sources(item))
        if self.follows:  # The board may hold a user's own knowledge sources as well.
            wanted["settings"] = meta.get("settings", {}) | wanted["settings"]
        return wanted.items() <= meta.items() and has_heard(meta, self.steering(item))

    def result(
        self, item: Item, lock: ExitStack, threads: int, progress: bool | Report
    ) -> Transcription:
        result = None
        if not self.force and self.reusable(item):
            lock.enter_context(item.outputs.locked())
            result = item.saved(force=True)  # If it is damaged, analysing mends it.
        result = result or self.analyse(item, threads, progress)
        try:
            grant(result, self.steering(item))
        except CallError as error:  # The same options may suit other files.
            item.audio.refuse(str(error))
        if added := sorted({*item.meta.get(ADDED, ()), *self.added}):
            result.board.meta[ADDED] = added
        return result

    def analyse(self, item: Item, threads: int, progress: bool | Report) -> Transcription:
        """A new analysis, which learns from the corrections if the board that it replaces did.

        One that `follows` keeps what plug-ins claimed there, as a board never runs their code.
        """
        sources, meta = self.sources(item), item.meta
        absent = meta.get("plugins", {}).keys() - {source.name for source in sources}
        old = item.saved(force=True) if self.follows and absent else None
        board = hinted(self.steering(item), with_claims_of(old.board, absent) if old else None)
        if meta.get("relearned") and (lessons := saved_corrections(item.outputs.board, meta)):
            result = taught(item.audio, sources, lessons, threads, progress, board)
        else:
            result = analyse(item.audio, sources, threads, progress, board)
        for part in ("settings", "plugins") if old else ():
            result.board.meta.setdefault(part, {}).update({n: meta[part][n] for n in absent})
        return result

    def found(self, result: Transcription) -> str:
        notes = len(result.board.query(Note))
        return counted(notes, "note")


@dataclass(frozen=True, kw_only=True)
class Listening(Writing):
    """An analysis that needs no notes. `name` begins its knowledge sources' names on the board."""

    name: ClassVar[str]

    @abstractmethod
    def sources(self) -> Sequence[KnowledgeSource]:
        """Every knowledge source from the recording to the results, configured."""

    def check(self) -> None:
        require_sought(choose_formats(self.formats), self.sources())

    def reusable(self, item: Item) -> bool:
        return bool(item.meta.get("analyses", {}).get(self.name) == digest(method(self.sources())))

    def result(
        self, item: Item, lock: ExitStack, threads: int, progress: bool | Report
    ) -> Transcription:
        if not self.force and self.reusable(item):
            lock.enter_context(item.outputs.locked())
            if saved := item.saved(force=False):
                return saved
        heard = self.listen(item.audio, threads, progress)
        return joined(item, self.name, heard, lock, force=self.force)

    def listen(self, audio: Audio, threads: int, progress: bool | Report) -> Transcription:
        """The analysis, on a board of its own."""
        return analyse_aside(self.name, audio, self.sources(), threads, progress)


def joined(
    item: Item, name: str, heard: Transcription, lock: ExitStack, *, force: bool
) -> Transcription:
    """The saved board, locked and as it is by now, with the analysis `name` from `heard` on it."""
    lock.enter_context(item.outputs.locked())
    if (whole := item.saved(force=force)) is None:
        return heard
    graft(whole.board, heard.board, name)
    return whole
