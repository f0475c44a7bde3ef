"""Separating files into a folder, beside whatever else their boards have given."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from earwitness.collection.job import Input, Item, Job, Outcome, require_writable
from earwitness.collection.runner import Paths, run_files
from earwitness.corrections.making import hold
from earwitness.corrections.pending import saved_corrections
from earwitness.folder import Transcribing, joined
from earwitness.progress import Report
from earwitness.provenance import digest, method
from earwitness.separation.methods import separated
from earwitness.separation.native import NativeFile
from earwitness.separation.request import Request
from earwitness.separation.result import DeclinedError, Separation
from earwitness.separation.stems import Stems
from earwitness.settings import choose_jobs
from knowledge_sources.parts.knowledge import PARTS
from knowledge_sources.parts.roster import RESIDUAL
from knowledge_sources.structure.knowledge import STRUCTURE


@dataclass(frozen=True, kw_only=True)
class Separated(Outcome):
    """What became of a file that was separated. With nothing `written`, it was up to date.

    `beliefs` has the id of each new stem's source or part, for `why`, and the belief in it.
    `declined` and `unheard` are as in `Separation`.
    """

    method: str
    stems: dict[str, Path]
    beliefs: dict[str, tuple[str, float]] = field(default_factory=dict)
    declined: str = ""
    unheard: tuple[str, ...] = ()

    def warnings(self) -> Iterator[str]:
        yield from super().warnings()
        for name in self.unheard:
            yield f"{name} is not in the first channel, so its stem is silent"
        if self.written and list(self.stems) == [RESIDUAL]:
            yield "no notes were heard, so the residual is all of it: try --method speech or nmf"

    def lines(self) -> Iterator[str]:
        others = ", ".join(str(path) for path in self.written if path not in self.stems.values())
        because = f" (ICA declined: {self.declined})" if self.declined else ""
        yield f"{self.audio}: separated by {self.method}{because}; wrote {others} and"
        for name, path in self.stems.items():
            belief = self.beliefs.get(name)
            yield f"  {path}" + ("  [{}] belief {:.2f}".format(*belief) if belief else "")


def separate_files(
    paths: Paths,
    folder: str | os.PathLike[str] = ".",
    *,
    method: str = "auto",
    sources: int | None = None,
    model: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    force: bool = False,
    progress: bool | Report = False,
) -> Iterator[Outcome]:
    """Write each file's stems and its board into `folder`, by the rules of `transcribe_files`.

    An outcome with no `error` is a `Separated`.
    """
    job = Separating(request=Request(method, sources, model), force=force)
    return run_files(job, paths, folder, jobs=jobs, cluster=cluster, progress=progress)


def separate_file(
    path: str | os.PathLike[str],
    folder: str | os.PathLike[str] = ".",
    *,
    method: str = "auto",
    sources: int | None = None,
    model: str | os.PathLike[str] | None = None,
    force: bool = False,
    progress: bool | Report = False,
) -> Separated:
    """Write one file's stems and its board into `folder`, unless they are there already.

    A failure raises, as does a file in the way. `force` replaces that, and analyses again.
    """
    job = Separating(request=Request(method, sources, model), force=force)
    job.check()
    item = Item(Input(Path(path), Path(folder), Path(path).stem))
    return job.survey(item) or job.run(item, choose_jobs(None), progress)


@dataclass(frozen=True, kw_only=True)
class Separating(Job):
    """Stems. A method that `auto` turned to records the state in which the first one declined."""

    request: Request

    def check(self) -> None:
        for kind in self.request.kinds():
            kind.knowledge(self.request)

    def survey(self, item: Item) -> Separated | None:
        item.outputs.check(item.audio, [], force=self.force)
        first, *others = kinds = self.request.kinds()
        for kind in kinds:
            stems = Stems(item, kind.method, force=self.force)
            chosen = kind is first or stems.recorded.get("after") == self._state(item, first)
            if chosen and (current := self._up_to_date(item, kind, stems)):
                return current
            if not others:
                stems.check(kind.foreseen(self.request))
        return None

    def run(self, item: Item, threads: int, progress: bool | Report) -> Separated:
        require_writable(item.folder)
        first, *others = self.request.kinds()
        try:
            return self._separate(item, first, "", threads, progress)
        except DeclinedError as error:
            if not others:
                raise
            declined = error.reason
        stems = Stems(item, others[0].method, force=self.force)
        stems.check(others[0].foreseen(self.request))
        return self._up_to_date(item, others[0], stems) or self._separate(
            item, others[0], declined, threads, progress
        )

    @property
    def _transcribing(self) -> Transcribing:
        choice = {"parts": self.request.sources, "model": self.request.model}
        added = [source.name for source in PARTS]
        return Transcribing(choice=choice, added=added, follows=True, force=self.force)

    def _state(self, item: Item, kind: type[Separation]) -> str:
        """A hash of all that decides a method's stems."""
        if not kind.follows_notes:
            return digest(method(kind.knowledge(self.request)))
        made = saved_corrections(item.outputs.board, item.meta) if item.meta else []
        lessons = [each.to_dict() for each in made], item.meta.get("relearned", 0)
        job = self._transcribing
        later = {source.name for source in STRUCTURE}  # These change no note and no part.
        sources = [source for source in job.sources(item) if source.name not in later]
        return digest(method(sources), *lessons, job.steering(item))

    def _up_to_date(self, item: Item, kind: type[Separation], stems: Stems) -> Separated | None:
        files = stems.recorded["files"]
        if self.force or not files or stems.recorded["state"] != self._state(item, kind):
            return None
        stems.check(files)
        if not stems.current:
            return None
        paths = {stem: stems.path(stem) for stem in files}
        return Separated(**vars(item.up_to_date()), method=kind.method, stems=paths)

    def _separate(
        self,
        item: Item,
        kind: type[Separation],
        declined: str,
        threads: int,
        progress: bool | Report,
    ) -> Separated:
        native, state = NativeFile(item.path, item.audio.identity()), self._state(item, kind)
        stems = Stems(item, kind.method, force=self.force)
        with ExitStack() as pending:
            if kind.follows_notes:
                whole = self._transcribing.result(item, pending, threads, progress)
                if item.meta:
                    hold(whole, saved_corrections(item.outputs.board, item.meta))
                found = kind(whole, native)
                record = stems.render(found, pending)
            else:
                found = separated(kind, self.request, item.audio, native, threads, progress)
                record = stems.render(found, pending)
                whole = joined(
                    item, kind.analysis_name(), found.analysis, pending, force=self.force
                )
            if declined:
                record["after"] = self._state(item, self.request.kinds()[0])
            whole.board.meta.setdefault("stems", {})[kind.method] = record | {"state": state}
            paths = {stem: stems.path(stem) for stem in found.names}
            written = (*paths.values(), *item.outputs.write(whole, []))
        return Separated(
            item.path,
            item.outputs.board,
            written,
            damage=whole.damage,
            method=kind.method,
            stems=paths,
            beliefs={name: (h.id, found.board.belief(h)) for name, h in found.sources.items()},
            declined=declined,
            unheard=found.unheard,
        )
