"""What a result depends on, as the data that its board records."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import knowledge_sources
from blackboard import Blackboard, KnowledgeSource
from earwitness import __version__

if TYPE_CHECKING:
    from earwitness.audio.stream import Audio


def file_hash(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(*state: object) -> str:
    """The SHA-256 of JSON data."""
    return hashlib.sha256(json.dumps(state, sort_keys=True).encode()).hexdigest()


def record_origin(board: Blackboard, audio: "Audio", sources: Sequence[KnowledgeSource]) -> None:
    """Note on a board the audio that has been read onto it, and the method that analyses it."""
    damage = "; ".join(sorted(audio.damage))
    board.meta.update(method(sources), audio=audio.identity() | {"damage": damage})


def method(sources: Sequence[KnowledgeSource]) -> dict[str, Any]:
    """All that decides a result besides the audio, as it reads after saving."""
    settings = {source.name: dict(source.signature.settings) for source in sources}
    saved = json.loads(json.dumps(settings, default=repr))
    plugged = {source.name: source.version for source in sources if source.version}
    return {"settings": saved, "versions": _versions()} | ({"plugins": plugged} if plugged else {})


@cache
def _versions() -> dict[str, Any]:
    """The release, and hashes of the knowledge sources' code and of each model that they ship."""
    root = Path(knowledge_sources.__file__).parent
    hashes = {
        path.relative_to(root).as_posix(): file_hash(path)
        for path in sorted(root.rglob("*.*"))
        if path.suffix in (".py", ".json", ".npy", ".npz", ".onnx")
    }
    models = {name: each for name, each in hashes.items() if not name.endswith(".py")}
    code = "".join(each for name, each in hashes.items() if name not in models)
    return {
        "earwitness": __version__,
        "code": hashlib.sha256(code.encode()).hexdigest(),
        "models": models,
    }
