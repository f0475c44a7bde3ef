"""All that a page can ask for, by name. A server makes each on demand; a file holds them all."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from blackboard import Blackboard
from blackboard.batch import FINAL
from earwitness.account import EARLY
from earwitness.aside import looked_for, transcribed
from earwitness.console import counted, printable
from earwitness.exports.performance import midi_of
from earwitness.result import Transcription
from earwitness.viewer import layout
from earwitness.viewer.history import History, journal
from earwitness.viewer.reasons import meanings, tile_evidence
from earwitness.viewer.sound import Sound, tuning_cents
from knowledge_sources.events.tracking import PROPOSE
from knowledge_sources.rhythm.kit import KIT
from knowledge_sources.units import KEYS, LOWEST_KEY
from knowledge_sources.vocabulary import (
    TILE,
    Candidate,
    Event,
    Key,
    Layer,
    Metre,
    PitchMap,
    SoundClass,
)

_FEWEST_DOUBTFUL, _MOST_DOUBTFUL = 5, 40
_LEAST_DOUBT = 0.01


def title_of(result: Transcription) -> str:
    """The recording's file name, without its folder."""
    return printable(Path(result.board.meta.get("audio", {}).get("path") or "Recording").name)


class Content:
    """One board's resources. `notice` says why there is no `sound`, if there is none.

    A board that another process has saved may have another journal, so it needs another `past`.
    """

    def __init__(
        self, result: Transcription, sound: Sound | None, notice: str, past: str = "file"
    ) -> None:
        self.result, self._board = result, result.board
        self._tiles = tiles = layout.Tiles(result.seconds)
        self._has_sound, self._notice, self._past = sound is not None, notice, past
        self._drawn = type(sound) if sound else Sound
        self._listeners = _witnesses(self._board, PitchMap)
        history = History(self._board, tiles, tuning_cents(self._board))

        data: dict[str, Callable[[], object]] = {
            "outline": self._outline,
            "review": self._review,
            "journal": partial(journal, self._board),
        }
        self.from_board: dict[str, Callable[[], bytes]] = {}
        if transcribed(self._board.meta):
            self.from_board["midi"] = partial(midi_of, result)
        self.from_sound: dict[str, Callable[[], bytes]] = {}
        for tile in range(tiles.count):
            data[f"evidence/{tile}"] = partial(tile_evidence, self._board, tiles, tile)
            data[f"history/{tile}"] = partial(history.of_tile, tile)
            for number, witness in enumerate(self._listeners):
                self.from_board[f"map/{number}/{tile}"] = partial(self._pitch_map, witness, tile)
            if sound is not None:
                self.from_sound[f"sound/{tile}"] = partial(sound.opus, tile)
                self.from_sound[f"spectrogram/{tile}"] = partial(sound.webp, tile)
        self.from_board |= {name: partial(_json, make) for name, make in data.items()}

    def update(self, version: str = "") -> dict[str, Any]:
        """The notes and lanes that differ from a page's `version`: all, if it is not known."""
        past, _, step = version.rpartition(":")
        whole, steps = past != self._past or not step.isdecimal(), len(self._board.journal)
        if whole:
            kinds = layout.everything(self._board, self._tiles)
        else:
            kinds = layout.changed_by(self._board.journal[int(step) :], self._board, self._tiles)
        return {"version": f"{self._past}:{steps}", "steps": steps, "whole": whole, "kinds": kinds}

    def _outline(self) -> dict[str, Any]:
        board, damage = self._board, self.result.damage
        warning = f"The audio is damaged: {damage}." if damage else ""
        return self.update() | {
            "name": Path(title_of(self.result)).stem,
            "seconds": self.result.seconds,
            "sound": self._has_sound,
            "transcribed": transcribed(board.meta),
            "events": {"classes": sorted(board.query(SoundClass).label), "needed": PROPOSE},
            "layers": [each.name for each in sorted(board.query(Layer), key=lambda it: it.number)],
            "drums": list(KIT),
            "notice": printable(f"{self._notice} {warning}".strip()),
            "cents": tuning_cents(board),
            "tile": TILE,
            "tiles": self._tiles.count,
            "fps": self._drawn.fps,
            "early": EARLY,
            "bands": {"low": self._drawn.bands[0], "high": self._drawn.bands[1]},
            "keys": {"low": LOWEST_KEY - 0.5, "high": LOWEST_KEY + KEYS - 0.5},
            "listeners": self._listeners,
            "proposers": _witnesses(board, Candidate),
            "folded": [kind.__name__ for kind in layout.FOLDED],
            "meanings": meanings(board),
            "descriptions": {name: each.description for name, each in board.declarations.items()},
            "review": self._review(),
        }

    def _review(self) -> dict[str, Any]:
        heard = transcribed(self._board.meta)
        notes = self.result.notes if heard else []
        part = {note.id: note.part for note in notes if note.part}
        count = min(max(len(notes) // 10, _FEWEST_DOUBTFUL), _MOST_DOUBTFUL)
        doubtful = [
            {
                "id": d.id,
                "start": d.onset,
                "pitch": d.pitch,
                "belief": d.belief,
                "stands": d.accepted,
            }
            for d in (self.result.doubtful(count) if heard else ())
            if d.doubt >= _LEAST_DOUBT
        ]
        return {
            "notes": len(notes),
            "facts": _facts(self._board),
            "corrections": len(self.result.corrections),
            "parts": [each.name for each in self.result.parts],
            "part": part,
            "doubtful": doubtful,
            "offers": [each.to_dict() for each in self.result.offers],
        }

    def _pitch_map(self, witness: str, tile: int) -> bytes:
        maps = self._tiles.owned(self._board, PitchMap, tile).where(witness=witness)
        return maps.first().strength.tobytes() if maps else b""


def _json(make: Callable[[], object]) -> bytes:
    return json.dumps(make(), separators=(",", ":"), allow_nan=False).encode()


def _witnesses(board: Blackboard, kind: layout.Kind) -> list[str]:
    """Those who claimed something of a kind, the one who is heard from most often first."""
    batches = (batch for _, batch in board.shelf(kind).batches(FINAL))
    names = [name for batch in batches for name in dict.fromkeys(batch.columns["witness"])]
    return sorted(set(names), key=lambda name: (-names.count(name), name != "salience", name))


def _facts(board: Blackboard) -> list[str]:
    """The key and the metre that last longest, and the number of events."""
    keys, metres = board.query(Key), board.query(Metre)
    facts = [keys[(keys.end - keys.start).argmax()].label] if keys else []
    if metres:
        metre = metres[(metres.end - metres.start).argmax()]
        facts.append(f"{metre.beats} beats in a bar, {metre.tempo:.0f} a minute")
    if looked_for(board, Event.__name__):
        count = len(board.query(Event))
        facts.append(counted(count, "event"))
    return facts
